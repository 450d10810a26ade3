//! One file: where it is, and what reading and parsing it gives.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::{fs, io};

use regex::Regex;

use super::mentions::Mentions;
use super::skim::Skimmer;
use super::{Overlay, parent, walk};
use crate::check::languages::{Language, notebook};
use crate::check::syntax::{Builder, Module, Text};
use crate::source::Source;

/// Several times the largest bundle that people publish unminified.
const MAX_BYTES: usize = 16 << 20;
/// A larger file is not read even to see whether it may hold a judge.
const MAX_SKIMMED_BYTES: u64 = 256 << 20;
/// A larger JSON or text file is a data set, and no schema or prompt.
const MAX_DATA_BYTES: u64 = 1 << 20;
const PACKAGE_ROOTS: &[&str] = &["/__init__", "/index", "/mod"];

pub struct File {
    /// As reached from the command line's argument.
    pub path: PathBuf,
    pub absolute: PathBuf,
    /// Its absolute path as an import spells it: no extension, and a package is its folder.
    pub module: String,
    pub language: Language,
    pub standing: Standing,
    /// It is under check, and its text suggests a judge.
    pub is_suspect: bool,
    /// Classes that make it a suspect if some other file passes one on.
    pub(super) classes: Vec<String>,
    pub(super) parsed: OnceLock<Box<Parsed>>,
    pub(super) mentions: OnceLock<Mentions>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Given on the command line.
    Named,
    /// In a folder that was.
    Found,
    /// Elsewhere in the project: it resolves names, and gets no findings.
    Context,
}

pub struct Parsed {
    pub source: Arc<Source>,
    pub module: Module,
    /// A notebook's code, which the module's spans then count in.
    code: Option<Text>,
    /// Some bytes were not text, and stand replaced.
    pub is_lossy: bool,
    talks_to_models: OnceLock<bool>,
}

/// A file's text, and whether bytes had to be replaced.
pub(super) fn read<'b>(
    path: &Path,
    overlay: &'b Overlay,
    buffer: &'b mut Vec<u8>,
) -> io::Result<(Cow<'b, str>, bool)> {
    if let Some(text) = overlay.get(path) {
        return Ok((text.into(), false));
    }
    buffer.clear();
    io::Read::read_to_end(&mut io::Read::take(fs::File::open(path)?, MAX_SKIMMED_BYTES), buffer)?;
    let (text, _, is_lossy) = encoding_rs::UTF_8.decode(buffer);
    Ok((text, is_lossy))
}

impl File {
    pub(super) fn new(
        path: PathBuf,
        absolute: PathBuf,
        language: Language,
        standing: Standing,
    ) -> Self {
        let (classes, parsed, mentions) = Default::default();
        let whole = absolute.to_string_lossy();
        let bare = whole.rsplit_once('.').map_or(&*whole, |(bare, _)| bare).replace('\\', "/");
        let folder = PACKAGE_ROOTS.iter().find_map(|root| bare.strip_suffix(root));
        let module = folder.unwrap_or(&bare).to_owned();
        File {
            path,
            absolute,
            module,
            language,
            standing,
            is_suspect: false,
            classes,
            parsed,
            mentions,
        }
    }

    /// The name that other files import it by.
    pub fn stem(&self) -> &str {
        self.module.rsplit('/').next().unwrap_or_default()
    }

    /// The package that its relative imports start from.
    pub fn folder(&self) -> &str {
        if self.is_package_root() { &self.module } else { parent(&self.module) }
    }

    pub(super) fn is_notebook(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    }

    /// Whether it stands for its folder, as `__init__.py` does.
    pub fn is_package_root(&self) -> bool {
        self.absolute.file_stem().is_some_and(|stem| stem != self.stem())
    }

    /// Reads the file, and parses it if it may hold a judge. Returns why it was skipped, if it was.
    pub(super) fn skim(
        &mut self,
        skimmer: &Skimmer,
        overlay: &Overlay,
        buffer: &mut Vec<u8>,
        parse_all: bool,
    ) -> Option<&'static str> {
        let is_named = self.standing == Standing::Named;
        if !is_named && walk::is_minified(self) {
            return Some("minified");
        }
        let is_large =
            || fs::metadata(&self.absolute).is_ok_and(|file| file.len() > MAX_DATA_BYTES);
        if !is_named && matches!(self.language, Language::Json | Language::Text) && is_large() {
            return Some("a data file of more than 1 MiB");
        }
        let text = read(&self.absolute, overlay, buffer);
        if let Ok((text, _)) = &text {
            if self.language.imports_by_path() {
                self.mentions = Mentions::of(text, self).into();
            }
            let mut classes = Vec::new();
            if !is_named && !parse_all && !skimmer.may_hold_judge(text, self, &mut classes) {
                self.classes = classes;
                return None;
            }
        }
        self.is_suspect = true;
        self.parsed = self.parse(text).into();
        None
    }

    /// The file as it would be with another text.
    pub fn parse_text(&self, text: String) -> Parsed {
        *self.parse(Ok((text.into(), false)))
    }

    pub(super) fn parse(&self, text: io::Result<(Cow<str>, bool)>) -> Box<Parsed> {
        let failed = |why: String| {
            let mut builder = Builder::default();
            builder.fail(0, why);
            builder.finish()
        };
        let (text, is_lossy, refusal) = match text {
            Ok((text, _)) if text.len() > MAX_BYTES => {
                (String::new(), false, Some(format!("it is larger than {} MiB", MAX_BYTES >> 20)))
            }
            Ok((text, is_lossy)) => (text.into_owned(), is_lossy, None),
            Err(error) => (String::new(), false, Some(error.to_string())),
        };

        let (module, code) = match (refusal, self.is_notebook().then(|| notebook::code(&text))) {
            (Some(why), _) => (failed(why), None),
            (None, Some(Err(error))) => (failed(format!("it is not a notebook: {error}")), None),
            (None, Some(Ok(code))) => (self.language.parse(&self.path, &code.value), Some(code)),
            (None, None) => (self.language.parse(&self.path, &text), None),
        };
        let source = Arc::new(Source::new(self.path.clone(), text));
        Box::new(Parsed { source, module, code, is_lossy, talks_to_models: OnceLock::new() })
    }
}

impl Parsed {
    /// The text that the module's spans count in.
    pub fn text(&self) -> &str {
        self.code.as_ref().map_or(&self.source.text, |code| &code.value)
    }

    /// Where a span of the module stands in the file.
    pub fn in_file(&self, span: &std::ops::Range<usize>) -> std::ops::Range<usize> {
        let text = &self.source.text;
        match &self.code {
            Some(code) => code.locate(span, text),
            None => {
                text.floor_char_boundary(span.start.min(span.end))
                    ..text.floor_char_boundary(span.end)
            }
        }
    }

    /// Names such as `output_type` and `entity` mean a model only in a file that deals with one.
    pub fn talks_to_models(&self) -> bool {
        static WORDS: LazyLock<Regex> = LazyLock::new(|| {
            let words = "llm|open_?ai|anthropic|gemini|claude|gpt-|ollama|bedrock|mistral|genai|vertex|prompt|\
                         judge|grader|chat.?(completion|client|model|message|option)|langchain|instructor|\
                         dspy|\\bagents?\\b|agent\\(|aiagent|kernel|\\brig::|generate_?content|model\\.(a_)?generate|\
                         (responses|messages|completions)\\.(create|parse)|[._]ai\\b";
            Regex::new(&format!("(?i-u){words}").replace(".?", "[._]?")).expect("a fixed pattern")
        });
        *self.talks_to_models.get_or_init(|| WORDS.is_match(self.text()))
    }
}
