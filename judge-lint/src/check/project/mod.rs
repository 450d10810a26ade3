//! The files under check and around them, each parsed only if something needs it.

pub mod cargo;
mod compiled;
mod field_text;
mod file;
mod loc;
mod mentions;
pub mod python_class;
mod python_imports;
pub mod python_text;
mod script_text;
mod skim;
mod walk;
mod word_search;

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use file::read;
pub use file::{File, Parsed, Standing};
pub use loc::{Doc, Loc, same_name};
pub use python_imports::parent;
pub use walk::{Skipped, ignored};

use super::languages::Language;
use crate::config::Config;
use mentions::Mentions;
use skim::Skimmer;

/// Files differ a thousandfold in cost, so a core takes only a few at a time.
const BATCH: usize = 32;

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

impl<'a> Project<'a> {
    /// Finds the files and parses those that may hold a judge, or all of them if `parse_all`.
    pub fn open(
        paths: &[PathBuf],
        config: &'a Config,
        overlay: &'a Overlay,
        parse_all: bool,
    ) -> Result<Self> {
        let (walked, skimmer) =
            rayon::join(|| walk::checked(paths, config), || Skimmer::new(config));
        let (mut files, mut skipped) = walked?;
        let passed_over: Vec<_> = files
            .par_iter_mut()
            .with_max_len(BATCH)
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
        let suspects: Vec<_> =
            self.files.par_iter().with_max_len(BATCH).map(is_passed_on).collect();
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
        self.files
            .par_iter()
            .with_max_len(BATCH)
            .filter(|file| file.is_suspect)
            .map(|file| self.doc(file))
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
        file.mentions.get_or_init(|| {
            let code = (!file.language.is_data()).then(|| self.text(&file.absolute)).flatten();
            Mentions::of(&code.unwrap_or_default(), file)
        })
    }
}
