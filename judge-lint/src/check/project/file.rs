//! One file: where it is, and what reading and parsing it gives.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock, Mutex, OnceLock};
use std::{fs, io};

use regex::Regex;
use rustc_hash::FxHashMap;

use super::mentions::Mentions;
use super::read::{Contents, Overlay, read};
use super::skim::Skimmer;
use super::{parent, walk};
use crate::check::languages::{Language, notebook};
use crate::check::syntax::{Builder, Module, Text, VarId};
use crate::source::Source;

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
    pub attention: Attention,
    /// It is under check, and its text suggests a judge.
    pub is_suspect: bool,
    is_package_root: bool,
    /// Classes that make it a suspect if some other file passes one on.
    pub(super) classes: Vec<String>,
    pub(super) parsed: OnceLock<Box<Parsed>>,
    pub(super) mentions: OnceLock<Mentions>,
    pub(super) own_crate: OnceLock<Option<Box<(String, PathBuf)>>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attention {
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
    pub definitions: Mutex<Definitions>,
}

/// What each name and qualifier that was looked up stands for: a file's position and its variable.
type Definitions = FxHashMap<(String, Option<String>), Option<(usize, VarId)>>;

impl File {
    pub(super) fn new(
        path: PathBuf,
        absolute: PathBuf,
        language: Language,
        attention: Attention,
    ) -> Self {
        let (classes, parsed, mentions, own_crate) = Default::default();
        let whole = absolute.to_string_lossy();
        let bare = whole.rsplit_once('.').map_or(&*whole, |(bare, _)| bare).replace('\\', "/");
        let folder = PACKAGE_ROOTS.iter().find_map(|root| bare.strip_suffix(root));
        let (module, is_package_root) = (folder.unwrap_or(&bare).to_owned(), folder.is_some());
        File {
            path,
            absolute,
            module,
            language,
            attention,
            is_suspect: false,
            is_package_root,
            classes,
            parsed,
            mentions,
            own_crate,
        }
    }

    /// What files are sorted by.
    pub(super) fn key(&self) -> &OsStr {
        self.absolute.as_os_str()
    }

    /// The name that other files import it by.
    pub fn stem(&self) -> &str {
        self.module[parent(&self.module).len()..].trim_start_matches('/')
    }

    /// The package that its relative imports start from.
    pub fn folder(&self) -> &str {
        if self.is_package_root() { &self.module } else { parent(&self.module) }
    }

    /// The name of its own folder, then of each above it. One that is not Unicode is empty.
    pub fn folder_names(&self) -> impl Iterator<Item = &str> {
        self.absolute.iter().rev().skip(1).map(|name| name.to_str().unwrap_or_default())
    }

    pub fn folder_name(&self) -> &str {
        self.folder_names().next().unwrap_or_default()
    }

    pub fn is_beside(&self, other: &File) -> bool {
        self.absolute.parent() == other.absolute.parent()
    }

    pub(super) fn is_notebook(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    }

    /// Whether it stands for its folder, as `__init__.py` does.
    pub fn is_package_root(&self) -> bool {
        self.is_package_root
    }

    /// Reads the file, and parses it if it may hold a judge. Returns why it was skipped, if it was.
    pub(super) fn skim(
        &mut self,
        skimmer: &Skimmer,
        overlay: &Overlay,
        parse_all: bool,
    ) -> Option<&'static str> {
        let is_named = self.attention == Attention::Named;
        if !is_named && walk::is_minified(self) {
            return Some("minified");
        }
        let is_large =
            || fs::metadata(&self.absolute).is_ok_and(|file| file.len() > MAX_DATA_BYTES);
        if !is_named && matches!(self.language, Language::Json | Language::Text) && is_large() {
            return Some("a data file of more than 1 MiB");
        }
        let mut classes = Vec::new();
        self.is_suspect = read(&self.absolute, overlay, |contents| {
            if let Ok(Contents { text, .. }) = &contents {
                if self.language.imports_by_path() {
                    self.mentions.get_or_init(|| Mentions::of(text, self));
                }
                if !is_named && !parse_all && !skimmer.may_hold_judge(text, self, &mut classes) {
                    return false;
                }
            }
            classes.clear();
            self.parsed.get_or_init(|| self.parse(contents));
            true
        });
        self.classes = classes;
        None
    }

    /// The file as it would be with another text.
    pub fn parse_text(&self, text: String) -> Parsed {
        *self.parse(Ok(Contents { text: text.into(), is_lossy: false }))
    }

    pub(super) fn parse(&self, contents: io::Result<Contents>) -> Box<Parsed> {
        let failed = |why: String| {
            let mut builder = Builder::default();
            builder.fail(0, why);
            builder.finish()
        };
        let (text, is_lossy, refusal) = match contents.and_then(Contents::if_parsable) {
            Ok(Contents { text, is_lossy }) => (text.into_owned(), is_lossy, None),
            Err(error) => (String::new(), false, Some(error.to_string())),
        };
        let (module, code) = match (refusal, self.is_notebook().then(|| notebook::code(&text))) {
            (Some(why), _) => (failed(why), None),
            (None, Some(Err(error))) => (failed(format!("it is not a notebook: {error}")), None),
            (None, Some(Ok(code))) => (self.language.parse(&self.path, &code.value), Some(code)),
            (None, None) => (self.language.parse(&self.path, &text), None),
        };
        let source = Arc::new(Source::new(self.path.clone(), text));
        let (talks_to_models, definitions) = Default::default();
        Box::new(Parsed { source, module, code, is_lossy, talks_to_models, definitions })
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
