//! What Git knows of a path: whether it is tracked, and whether it was deleted or only mistyped.
//!
//! `check` runs none of a project's tools, so this reads `.git` itself.

mod index;
mod objects;
mod pack;

use std::collections::BinaryHeap;
use std::fs;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;
use rustc_hash::FxHashSet;

use super::roots::is_repository;
use crate::location;
pub use index::tracked;
use objects::{Id, Objects};

/// A mistyped path is looked for in all of these before it is refused.
const MAX_COMMITS: usize = 5000;
const FOLDER_MODE: &[u8] = b"40000";

/// The repository that was last asked about, as a list of changed files names only one.
#[derive(Default)]
pub struct History(Option<Repository>);

impl History {
    /// Whether a file at this absolute path is staged, or is in one of the latest commits.
    pub fn had(&mut self, file: &Path) -> bool {
        let Some(root) = file.ancestors().find(|folder| is_repository(folder)) else {
            return false;
        };
        if self.0.as_ref().is_none_or(|open| open.root != root) {
            self.0 = Some(Repository::open(root));
        }
        self.0.as_mut().is_some_and(|open| open.had(&location::relative(file, root)))
    }
}

struct Repository {
    root: PathBuf,
    /// Sorted.
    staged: Vec<String>,
    objects: Objects,
    /// The top folder of each commit read so far, the newest first.
    trees: Vec<Id>,
    waiting: BinaryHeap<Commit>,
    seen: FxHashSet<Id>,
}

/// Ordered by time.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Commit {
    time: u64,
    /// `None` for a tag.
    tree: Option<Id>,
    parents: Vec<Id>,
}

/// Where Git keeps what belongs to one worktree, and what all of them share.
struct Folders {
    own: PathBuf,
    common: PathBuf,
}

impl Folders {
    fn of(root: &Path) -> Self {
        // In a worktree or a submodule, `.git` is a file that names the folder.
        let own =
            root.join(text(&root.join(".git")).trim().strip_prefix("gitdir: ").unwrap_or(".git"));
        Folders { common: own.join(text(&own.join("commondir")).trim()), own }
    }
}

impl Repository {
    fn open(root: &Path) -> Self {
        let Folders { own, common } = Folders::of(root);
        let mut repository = Repository {
            root: root.to_owned(),
            staged: tracked(root),
            objects: Objects::open(&common.join("objects")),
            trees: Vec::new(),
            waiting: BinaryHeap::new(),
            seen: FxHashSet::default(),
        };
        let refs = walkdir::WalkDir::new(common.join("refs")).into_iter().flatten();
        let lists = [
            own.join("HEAD"),
            own.join("FETCH_HEAD"),
            common.join("packed-refs"),
            common.join("shallow"),
        ];
        for list in refs.map(walkdir::DirEntry::into_path).chain(lists) {
            let text = text(&list);
            let ids = text.lines().filter_map(|line| id(line.split_whitespace().next()?));
            ids.for_each(|id| repository.meet(id));
        }
        repository
    }

    fn had(&mut self, path: &str) -> bool {
        let (names, mut searched) = (path.split('/').collect::<Vec<_>>(), FxHashSet::default());
        self.staged.binary_search_by_key(&path, String::as_str).is_ok()
            || (0..MAX_COMMITS)
                .map_while(|nth| {
                    let tree = self.tree(nth)?;
                    Some(self.holds(tree, &names, &mut searched))
                })
                .any(|is_held| is_held)
    }

    fn tree(&mut self, nth: usize) -> Option<Id> {
        while self.trees.len() <= nth {
            let commit = self.waiting.pop()?;
            self.trees.extend(commit.tree);
            commit.parents.into_iter().for_each(|parent| self.meet(parent));
        }
        Some(self.trees[nth].clone())
    }

    fn meet(&mut self, commit: Id) {
        let Some(bytes) =
            self.seen.insert(commit.clone()).then(|| self.objects.read(&commit)).flatten()
        else {
            return;
        };
        let text = String::from_utf8_lossy(&bytes);
        let header = text.lines().take_while(|line| !line.is_empty());
        let values = |key| header.clone().filter_map(move |line| line.strip_prefix(key));
        let time = values("committer ").find_map(|line| line.rsplit(' ').nth(1)?.parse().ok());
        self.waiting.push(Commit {
            time: time.unwrap_or(0),
            tree: values("tree ").find_map(id),
            parents: values("parent ").chain(values("object ")).filter_map(id).collect(),
        });
    }

    /// Whether `names` lead from a tree to a file. Most commits share most of their folders.
    fn holds(&mut self, tree: Id, names: &[&str], searched: &mut FxHashSet<(Id, usize)>) -> bool {
        let [name, rest @ ..] = names else { return false };
        let is_new = searched.insert((tree.clone(), names.len()));
        let bytes = is_new.then(|| self.objects.read(&tree)).flatten().unwrap_or_default();
        match entry(&bytes, name, tree.len()) {
            Some((FOLDER_MODE, inner)) => self.holds(inner.to_vec(), rest, searched),
            found => found.is_some() && rest.is_empty(),
        }
    }
}

/// The mode and id of a name in a tree, whose entries are `MODE NAME\0ID`.
fn entry<'t>(mut tree: &'t [u8], name: &str, id_length: usize) -> Option<(&'t [u8], &'t [u8])> {
    loop {
        let (head, rest) = tree.split_at(memchr::memchr(0, tree)?);
        let (mode, own) = head.split_at(memchr::memchr(b' ', head)?);
        let (id, rest) = rest[1..].split_at_checked(id_length)?;
        if own[1..] == *name.as_bytes() {
            return Some((mode, id));
        }
        tree = rest;
    }
}

/// Of SHA-1 or SHA-256.
fn id(hex: &str) -> Option<Id> {
    HEXLOWER.decode(hex.as_bytes()).ok().filter(|id| matches!(id.len(), 20 | 32))
}

fn text(path: &Path) -> String {
    fs::read_to_string(path).unwrap_or_default()
}
