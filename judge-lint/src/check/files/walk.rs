//! Lists what lies under a folder, as Git would.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashSet;

use super::skipped::VENDORED;
use super::{Skip, Skipped, roots};
use crate::check::languages::Language;

pub enum Entry {
    File(PathBuf, Language),
    Skipped(Skipped),
}

/// Outside a repository, only the ignore files inside the folder count.
fn builder(folder: &Path) -> WalkBuilder {
    let is_in_repository = roots::is_repository(roots::around(folder, false));
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).require_git(is_in_repository).parents(is_in_repository);
    builder
}

pub fn under(folder: &Path) -> Vec<Entry> {
    down_to(folder, None)
}

/// A `depth` of 1 gives only the folder's own files.
pub fn down_to(folder: &Path, depth: Option<usize>) -> Vec<Entry> {
    let (found, entries) = mpsc::channel();
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let entry = match entry {
            Ok(entry) => classify(entry),
            Err(error) => failed_path(error)
                .map(|path| Entry::Skipped(Skipped { path, why: Skip::Unreadable })),
        };
        entry.map_or(WalkState::Continue, |entry| {
            _ = found.send(entry);
            WalkState::Skip
        })
    };
    builder(folder).max_depth(depth).build_parallel().run(|| Box::new(&visit));
    entries.try_iter().collect()
}

/// `None` for a folder to enter, and for a file in no known language.
fn classify(entry: DirEntry) -> Option<Entry> {
    let kind = entry.file_type().filter(|_| entry.depth() > 0)?;
    let why = Skip::by_name(entry.file_name(), kind.is_dir())
        .or(kind.is_symlink().then_some(Skip::Link))
        .or((!kind.is_dir() && !kind.is_file()).then_some(Skip::Special));
    if let Some(why) = why {
        return Some(Entry::Skipped(Skipped { path: entry.into_path(), why }));
    }
    let language = kind.is_file().then(|| Language::of_file(entry.path()))??;
    Some(Entry::File(entry.into_path(), language))
}

fn failed_path(error: ignore::Error) -> Option<PathBuf> {
    match error {
        ignore::Error::WithDepth { err, .. } => failed_path(*err),
        ignore::Error::WithPath { path, .. } => Some(path),
        _ => None,
    }
}

/// What an ignore file such as `.gitignore` hides under `paths`. The walk never sees those.
pub fn ignored(paths: &[PathBuf]) -> Vec<Skipped> {
    let is_entered = |name: &OsStr| name != ".git" && !VENDORED.iter().any(|known| name == *known);
    let mut hidden = Vec::new();
    for path in paths.iter().filter(|path| path.is_dir()) {
        let folder = crate::location::absolute(path);
        let walk = builder(&folder).filter_entry(move |it| is_entered(it.file_name())).build();
        let seen: FxHashSet<_> = walk.flatten().map(DirEntry::into_path).collect();
        let folders = seen.iter().filter(|folder| !folder.is_symlink());
        let children = folders.filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let unseen =
            children.filter(|it| !seen.contains(&it.path()) && is_entered(&it.file_name()));
        hidden.extend(unseen.map(|child| Skipped {
            path: reached_from(path, &folder, &child.path()),
            why: Skip::Ignored,
        }));
    }
    hidden
}

/// An absolute path as it is reached from the argument `given`, which stands for `outer`.
pub fn reached_from(given: &Path, outer: &Path, absolute: &Path) -> PathBuf {
    match absolute.strip_prefix(outer).unwrap_or(absolute) {
        inside if inside.as_os_str().is_empty() => given.to_owned(),
        inside if given == Path::new(".") => inside.to_owned(),
        inside => given.join(inside),
    }
}
