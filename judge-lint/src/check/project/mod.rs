//! The files under check and around them, each parsed only if something needs it.

pub mod cargo;
mod compiled;
mod field_text;
mod loc;
mod mentions;
pub mod python_class;
mod python_imports;
pub mod python_text;
mod script_text;
mod skim;
mod walk;
mod word_search;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, OnceLock};
use std::{fs, io};

use anyhow::Result;
use rayon::prelude::*;
use regex::Regex;
use rustc_hash::{FxHashMap, FxHashSet};

pub use loc::{Doc, Loc, same_name};
pub use python_imports::parent;
pub use walk::{Skipped, ignored};

use super::languages::{Language, notebook};
use super::syntax::{Builder, Module, Text};
use crate::config::Config;
use crate::source::Source;
use mentions::Mentions;
use skim::Skimmer;

/// Several times the largest bundle that people publish unminified.
const MAX_BYTES: usize = 16 << 20;
/// A larger file is not read even to see whether it may hold a judge.
const MAX_SKIMMED_BYTES: u64 = 256 << 20;

const PACKAGE_ROOTS: &[&str] = &["/__init__", "/index", "/mod"];

/// Texts to read in place of files, by absolute path.
pub type Overlay = FxHashMap<PathBuf, String>;

pub struct Project<'a> {
    pub config: &'a Config,
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    overlay: &'a Overlay,
    by_stem: FxHashMap<String, Vec<usize>>,
    /// Each name that a script imports, as a hash, with the script's index; sorted.
    by_mention: Vec<(u32, u32)>,
    /// The folders with an `__init__.py`.
    packages: FxHashSet<String>,
    pub manifests: cargo::Manifests,
}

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
    classes: Vec<String>,
    parsed: OnceLock<Box<Parsed>>,
    mentions: OnceLock<Mentions>,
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

impl<'a> Project<'a> {
    /// Finds the files and parses those that may hold a judge, or all of them if `parse_all`.
    pub fn open(
        paths: &[PathBuf],
        config: &'a Config,
        overlay: &'a Overlay,
        parse_all: bool,
    ) -> Result<Self> {
        let (mut files, mut skipped) = walk::checked(paths, config)?;
        let skimmer = Skimmer::new(config);
        let passed_over: Vec<_> = files
            .par_iter_mut()
            .map_init(Vec::new, |buffer, file| file.skim(&skimmer, overlay, buffer, parse_all))
            .collect();
        let mut reasons = passed_over.into_iter();
        files.retain(|file| {
            let why = reasons.next().flatten();
            skipped.extend(why.map(|why| Skipped { path: file.path.clone(), why }));
            why.is_none()
        });
        let (by_stem, by_mention, packages, manifests) = Default::default();
        let mut project =
            Project { config, files, skipped, overlay, by_stem, by_mention, packages, manifests };
        if project.files.iter().any(|file| file.is_suspect || !file.classes.is_empty()) {
            project.widen(paths);
            project.suspect_passed_on();
        }
        Ok(project)
    }

    fn suspect_passed_on(&mut self) {
        let needs_scripts = |file: &File| {
            file.is_suspect && !file.language.is_compiled() || !file.classes.is_empty()
        };
        if self.files.iter().any(needs_scripts) {
            self.list_mentions();
        }
        let is_passed_on = |file: &File| {
            file.classes.iter().any(|class| {
                self.importing(class, file)
                    .into_iter()
                    .any(|importer| self.may_pass_on(importer, class))
            })
        };
        let suspects: Vec<_> = self.files.par_iter().map(is_passed_on).collect();
        self.files
            .iter_mut()
            .zip(suspects)
            .for_each(|(file, is_suspect)| file.is_suspect |= is_suspect);
    }

    /// Adds the rest of the projects that `paths` lie in, so that names resolve as they would
    /// in a check of the whole.
    fn widen(&mut self, paths: &[PathBuf]) {
        let context = walk::context(paths, &self.files, self.config);
        self.files.extend(context);
        for (index, file) in self.files.iter().enumerate() {
            self.by_stem.entry(file.stem().to_owned()).or_default().push(index);
            if file.is_package_root() && file.language == Language::Python {
                self.packages.insert(file.module.clone());
            }
        }
    }

    /// Notes which names the files of these languages mention, on all cores.
    pub fn index_mentions(&self, wanted: impl Fn(Language) -> bool + Sync) {
        self.files.par_iter().filter(|file| wanted(file.language)).for_each(|file| {
            self.mentions(file);
        });
    }

    pub fn doc<'p>(&'p self, file: &'p File) -> Doc<'p> {
        let parsed = file
            .parsed
            .get_or_init(|| file.parse(read(&file.absolute, self.overlay, &mut Vec::new())));
        Doc { project: self, file, parsed }
    }

    pub fn suspects(&self) -> impl ParallelIterator<Item = Doc<'_>> {
        self.files.par_iter().filter(|file| file.is_suspect).map(|file| self.doc(file))
    }

    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = &File> + use<'_, 'a> {
        self.by_stem.get(stem).into_iter().flatten().map(|&index| &self.files[index])
    }

    /// A job that frees what was parsed.
    pub fn into_garbage(self) -> impl FnOnce() + Send + use<> {
        let files = self.files;
        move || drop(files)
    }

    pub fn is_package(&self, folder: &str) -> bool {
        self.packages.contains(folder)
    }

    /// Hands a file's text to `look`, without keeping it.
    fn peek(&self, file: &File, look: impl FnOnce(&str) -> bool) -> bool {
        match file.parsed.get() {
            Some(parsed) => look(&parsed.source.text),
            None => read(&file.absolute, self.overlay, &mut Vec::new())
                .is_ok_and(|(text, _)| look(&text)),
        }
    }

    /// The text of any file, such as a manifest.
    pub fn text(&self, absolute: &Path) -> Option<String> {
        Some(read(absolute, self.overlay, &mut Vec::new()).ok()?.0.into_owned())
    }

    fn mentions<'p>(&'p self, file: &'p File) -> &'p Mentions {
        file.mentions
            .get_or_init(|| Mentions::of(&self.text(&file.absolute).unwrap_or_default(), file))
    }
}

/// A file's text, and whether bytes had to be replaced.
fn read<'b>(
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
    fn new(path: PathBuf, absolute: PathBuf, language: Language, standing: Standing) -> Self {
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

    fn is_notebook(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "ipynb")
    }

    /// Whether it stands for its folder, as `__init__.py` does.
    pub fn is_package_root(&self) -> bool {
        self.absolute.file_stem().is_some_and(|stem| stem != self.stem())
    }

    /// Reads the file, and parses it if it may hold a judge. Returns why it was skipped, if it was.
    fn skim(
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

    fn parse(&self, text: io::Result<(Cow<str>, bool)>) -> Box<Parsed> {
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
