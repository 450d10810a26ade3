//! The files under check and around them, each parsed only if something needs it.

pub mod cargo;
mod compiled;
mod field_text;
mod file;
mod handles;
mod index;
mod mentions;
mod names;
pub mod python_class;
mod python_imports;
mod python_reach;
mod python_text;
mod python_uses;
mod read;
pub mod script_imports;
mod script_text;
mod skim;
mod walk;
mod word_search;

use std::path::{Path, PathBuf};
use std::sync::{OnceLock, mpsc};
use std::thread;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

pub use file::{Attention, File, Parsed};
pub use handles::{Doc, Expr, same_name};
pub use mentions::CODE;
use python_imports::last_names;
pub use python_imports::parent;
pub use python_uses::is_given_as_format;
pub use read::Overlay;
use read::read;
pub use walk::{Skipped, ignored};

use super::languages::Language;
use crate::config::Config;
use index::Index;
use skim::Skimmer;

pub struct Project<'a> {
    pub config: &'a Config,
    pub skimmer: Skimmer<'a>,
    pub files: Vec<File>,
    pub skipped: Vec<Skipped>,
    overlay: &'a Overlay,
    parses_all: bool,
    /// Each file by the last name of its module, and by the last two.
    by_ending: Index,
    /// The Go and C# files, by the name of their folder.
    by_folder: Index,
    /// The files of each language, by the names that they may take from others.
    by_mention: [OnceLock<Index>; mentions::CODE.len()],
    passed_on: python_reach::Answers,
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
        let (found, to_skim) = mpsc::channel();
        let (skimmer, mut skimmed, skipped) = thread::scope(|scope| {
            let walk = scope.spawn(move || walk::checked(paths, config, &found));
            let skimmer = Skimmer::new(config);
            let skim = |(argument, mut file): (usize, File)| {
                let skipped_as = file.skim(&skimmer, overlay, parse_all);
                (Box::new(file), argument, skipped_as)
            };
            let skimmed: Vec<_> = to_skim.into_iter().par_bridge().map(skim).collect();
            (skimmer, skimmed, walk.join().expect("the walk does not panic"))
        });
        let (mut files, mut skipped) = (Vec::with_capacity(skimmed.len()), skipped?);
        skimmed.par_sort_unstable_by(|a, b| (a.0.key(), a.1).cmp(&(b.0.key(), b.1)));
        skimmed.dedup_by(|a, b| a.0.key() == b.0.key());
        for (file, _, skipped_as) in skimmed {
            match skipped_as {
                Some(why) => skipped.push(Skipped { path: file.path, why }),
                None => files.push(*file),
            }
        }
        let (by_ending, by_folder, by_mention, passed_on, packages, manifests) = Default::default();
        let mut project = Project {
            config,
            skimmer,
            files,
            skipped,
            overlay,
            parses_all: parse_all,
            by_ending,
            by_folder,
            by_mention,
            passed_on,
            packages,
            manifests,
        };
        if project.files.iter().any(|file| file.is_suspect || !file.classes.is_empty()) {
            project.widen(paths);
            project.suspect_passed_on();
        }
        Ok(project)
    }

    /// Adds the rest of the projects that `paths` lie in, so that names resolve as they would
    /// in a check of the whole.
    fn widen(&mut self, paths: &[PathBuf]) {
        let context = walk::context(paths, &self.files, self.config);
        self.files.extend(context);
        let files = self.files.iter();
        let endings = files.clone().zip(0..).flat_map(|(file, at)| {
            let [_, folder, stem] = last_names("", &file.module);
            [["", stem], [folder, stem]].map(|ending| (index::hash(ending), at))
        });
        self.by_ending = Index::new(endings);
        let shares_folder = |file: &File| matches!(file.language, Language::Go | Language::CSharp);
        let sharing = files.clone().zip(0..).filter(|(file, _)| shares_folder(file));
        self.by_folder =
            Index::new(sharing.map(|(file, at)| (index::hash(file.folder_name()), at)));
        let roots =
            files.filter(|file| file.is_package_root() && file.language == Language::Python);
        self.packages = roots.map(|file| file.module.clone()).collect();
    }

    pub fn doc<'p>(&'p self, file: &'p File) -> Doc<'p> {
        let parsed = file
            .parsed
            .get_or_init(|| read(&file.absolute, self.overlay, |contents| file.parse(contents)));
        Doc { project: self, file, parsed }
    }

    pub fn suspects(&self) -> impl ParallelIterator<Item = Doc<'_>> {
        let suspects: Vec<_> = self.files.iter().filter(|file| file.is_suspect).collect();
        suspects.into_par_iter().with_max_len(1).map(|file| self.doc(file))
    }

    /// The files whose module's path ends in `path`, each with the part before that.
    pub fn ending_in(&self, path: &str) -> impl Iterator<Item = (&File, &str)> {
        let [_, folder, stem] = last_names("", path);
        let files = self.by_ending.get(index::hash([folder, stem])).map(|at| &self.files[at]);
        files.filter_map(move |file| Some((file, file.module.strip_suffix(path)?)))
    }

    /// The Go or the C# files in any folder of this name.
    pub fn in_folders_named(
        &self,
        name: &str,
        language: Language,
    ) -> impl Iterator<Item = &File> + use<'_> {
        let files = self.by_folder.get(index::hash(name)).map(|at| &self.files[at]);
        files.filter(move |file| file.language == language)
    }

    pub fn is_package(&self, folder: &str) -> bool {
        self.packages.contains(folder)
    }

    /// Hands a file's text to `look`, without keeping it. One that cannot be read is empty.
    fn peek<T>(&self, file: &File, look: impl FnOnce(&str) -> T) -> T {
        match file.parsed.get() {
            Some(parsed) => look(&parsed.source.text),
            None => read(&file.absolute, self.overlay, |contents| {
                look(contents.as_ref().map_or("", |contents| &contents.text))
            }),
        }
    }

    /// The text of any file, such as a manifest.
    pub fn text(&self, absolute: &Path) -> Option<String> {
        read(absolute, self.overlay, |contents| Some(contents.ok()?.text.into_owned()))
    }
}
