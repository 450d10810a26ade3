//! The files under check and around them, each parsed only if something needs it.

pub mod cargo;
mod handles;
mod memo;
mod names;
mod scan;
mod search;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock};

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub use handles::{Doc, Expr};
pub use names::{folded, lists, same_name};
pub use search::{Search, Suspicion};

use super::files::{File, Overlay, Parsed, Tree, read};
use super::prefilter::Telling;
use super::syntax::Word;
use crate::config::Configs;
use memo::{Memo, locked};
use scan::Scan;

pub struct Project {
    pub configs: Configs,
    pub tree: Tree,
    pub telling: Telling,
    /// The prefilter is off: every file is parsed whole.
    parses_all: bool,
    overlay: Overlay,
    /// One for each file.
    known: Vec<Known>,
    scan: OnceLock<Scan>,
    /// The files that have changed since the scan.
    changed: FxHashSet<usize>,
    /// Each file's position, by the last name of its module.
    by_stem: FxHashMap<Word, Vec<usize>>,
    /// The folders that a file such as `__init__.py` stands for.
    packages: FxHashSet<String>,
    memo: Memo,
}

/// What has been worked out from one file's text alone.
#[derive(Default)]
struct Known {
    parsed: OnceLock<Box<Parsed>>,
    suspicion: OnceLock<Suspicion>,
    /// By a question's address and its word.
    answers: Mutex<FxHashMap<(usize, Word), bool>>,
    /// The position of the file that each of its imports means.
    imports: Mutex<FxHashMap<Word, Option<usize>>>,
}

/// What to open a project for.
pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    /// Those of `paths` that need not be on disk.
    pub unsaved: &'a [PathBuf],
    /// Names that get a file parsed, beside the words of the vocabulary.
    pub telling_names: Vec<&'static str>,
    pub parse_all: bool,
}

impl Project {
    /// Finds the files, and reads none yet.
    pub fn open(request: Request, mut configs: Configs) -> Result<Self> {
        let tree = Tree::find(request.paths, request.unsaved, &mut configs)?;
        let mut by_stem = FxHashMap::<Word, Vec<usize>>::default();
        for (position, file) in tree.files.iter().enumerate() {
            by_stem.entry(file.stem().into()).or_default().push(position);
        }
        let roots = tree.files.iter().filter(|file| file.is_package_root());
        Ok(Project {
            telling: Telling::new(configs.all(), request.telling_names),
            parses_all: request.parse_all,
            overlay: Overlay::default(),
            known: tree.files.iter().map(|_| Known::default()).collect(),
            scan: OnceLock::new(),
            changed: FxHashSet::default(),
            by_stem,
            packages: roots.map(|file| file.module.clone()).collect(),
            memo: Memo::default(),
            configs,
            tree,
        })
    }

    /// From now on, reads these texts in place of their files.
    pub fn set_overlay(&mut self, overlay: &Overlay) {
        let old = std::mem::replace(&mut self.overlay, overlay.clone());
        let paths = overlay.keys().chain(old.keys());
        paths.filter(|&path| overlay.get(path) != old.get(path)).for_each(|path| self.forget(path));
    }

    /// Drops all that rests on the text of a file, which has changed.
    pub fn forget(&mut self, absolute: &Path) {
        self.memo = Memo::default();
        if let Some(position) = self.tree.position(absolute) {
            self.known[position] = Known::default();
            self.changed.extend(self.scan.get().map(|_| position));
        }
    }

    pub fn files(&self) -> &[File] {
        &self.tree.files
    }

    pub fn position(&self, file: &File) -> usize {
        self.files().element_offset(file).expect("every file is the project's")
    }

    fn known(&self, file: &File) -> &Known {
        &self.known[self.position(file)]
    }

    pub fn doc<'p>(&'p self, file: &'p File) -> Doc<'p> {
        let parse = || Box::new(read(&file.absolute, &self.overlay, |text| file.parse(text)));
        Doc { project: self, file, parsed: self.known(file).parsed.get_or_init(parse) }
    }

    /// The files beside `from` whose module's path ends in `path`, each with the part before that.
    pub fn ending_in(&self, from: &File, path: &str) -> impl Iterator<Item = (&File, &str)> {
        let named = self.by_stem.get(path.rsplit('/').next().unwrap_or(path)).into_iter().flatten();
        let own = named.map(|&at| &self.files()[at]).filter(|file| file.root == from.root);
        own.filter_map(move |file| Some((file, file.module.strip_suffix(path)?)))
    }

    /// The file that `from` means by `module`, for which `find` is asked only once.
    pub fn import<'p>(
        &'p self,
        from: &File,
        module: &str,
        find: impl FnOnce() -> Option<&'p File>,
    ) -> Option<&'p File> {
        let mut imports = locked(&self.known(from).imports);
        let position = imports.get(module).copied().unwrap_or_else(|| {
            *imports.entry(module.into()).or_insert(find().map(|file| self.position(file)))
        });
        position.map(|at| &self.files()[at])
    }

    pub fn is_package(&self, folder: &str) -> bool {
        self.packages.contains(folder)
    }

    /// The text of any file, such as a manifest.
    pub fn text(&self, absolute: &Path) -> Option<String> {
        read(absolute, &self.overlay, |contents| Some(contents.ok()?.text.into_owned()))
    }
}
