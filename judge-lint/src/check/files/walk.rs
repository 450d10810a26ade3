//! Lists what lies under a folder, as Git would.

use std::ffi::OsStr;
use std::path::{MAIN_SEPARATOR_STR, Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::{FxHashMap, FxHashSet};

use super::skipped::VENDORED;
use super::{Skip, Skipped, git, roots};
use crate::check::languages::Language;

pub enum Entry {
    File(PathBuf, Language),
    Skipped(Skipped),
    /// One that was entered.
    Folder(PathBuf),
    /// A file in no known language.
    Foreign(PathBuf),
}

impl Entry {
    fn path(&self) -> &Path {
        let (Entry::File(path, _)
        | Entry::Skipped(Skipped { path, .. })
        | Entry::Folder(path)
        | Entry::Foreign(path)) = self;
        path
    }
}

pub struct Walk {
    /// What no ignore file hides.
    pub visible: Vec<Entry>,
    /// What Git's ignore files match, but Git tracks and so does not ignore.
    pub tracked: Vec<Entry>,
}

pub fn under(folder: &Path) -> Vec<Entry> {
    let Walk { mut visible, tracked } = down_to(folder, None);
    visible.extend(tracked);
    visible
}

/// A `depth` of 1 gives only the folder's own files.
pub fn down_to(folder: &Path, depth: Option<usize>) -> Walk {
    let repository = Some(roots::around(folder, false)).filter(|it| roots::is_repository(it));
    let mut builder = WalkBuilder::new(folder);
    builder.hidden(false).max_depth(depth);
    // Outside a repository, only the ignore files inside the folder count.
    builder.require_git(repository.is_some()).parents(repository.is_some());
    let visible = run(&builder);

    let missed = tracked_but_missed(repository, &visible);
    if missed.is_empty() {
        return Walk { visible, tracked: Vec::new() };
    }
    // A second walk goes only to those. `.ignore` still counts, as it is there to hide tracked files.
    let ways: FxHashSet<_> =
        missed.iter().flat_map(|it| it.ancestors()).map(Path::to_owned).collect();
    builder.git_ignore(false).git_exclude(false).git_global(false);
    let mut tracked = run(builder.filter_entry(move |it| ways.contains(it.path())));
    let is_submodule = |it: &&Entry| matches!(it, Entry::Folder(path) if missed.contains(path));
    let submodules = tracked.iter().filter(is_submodule).filter(|_| depth.is_none());
    let inside: Vec<_> = submodules.flat_map(|it| under(it.path())).collect();
    tracked.extend(inside);
    Walk { visible, tracked }
}

fn run(builder: &WalkBuilder) -> Vec<Entry> {
    let (found, entries) = mpsc::channel();
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let entry = match entry {
            Ok(entry) => classify(entry),
            Err(error) => failed_path(error)
                .map(|path| Entry::Skipped(Skipped { path, why: Skip::Unreadable })),
        };
        let is_skipped = matches!(entry, Some(Entry::Skipped(_)));
        entry.into_iter().for_each(|entry| _ = found.send(entry));
        if is_skipped { WalkState::Skip } else { WalkState::Continue }
    };
    builder.build_parallel().run(|| Box::new(&visit));
    entries.try_iter().collect()
}

fn classify(entry: DirEntry) -> Option<Entry> {
    let kind = entry.file_type()?;
    let why = Skip::by_name(entry.file_name(), kind.is_dir())
        .or(kind.is_symlink().then_some(Skip::Link))
        .or((!kind.is_dir() && !kind.is_file()).then_some(Skip::Special))
        .filter(|_| entry.depth() > 0);
    let path = entry.into_path();
    Some(match why {
        Some(why) => Entry::Skipped(Skipped { path, why }),
        None if kind.is_dir() => Entry::Folder(path),
        None => match Language::of_file(&path) {
            Some(language) => Entry::File(path, language),
            None => Entry::Foreign(path),
        },
    })
}

fn failed_path(error: ignore::Error) -> Option<PathBuf> {
    match error {
        ignore::Error::WithDepth { err, .. } => failed_path(*err),
        ignore::Error::WithPath { path, .. } => Some(path),
        _ => None,
    }
}

/// The tracked paths that a walk neither met nor skipped on purpose, in the repository `around` it
/// and in those inside it. The disk is not asked, so some may have been deleted.
fn tracked_but_missed(around: Option<&Path>, met: &[Entry]) -> FxHashSet<PathBuf> {
    let skipped = met.iter().filter(|it| matches!(it, Entry::Skipped(_))).map(Entry::path);
    let inner = skipped.filter(|path| path.ends_with(".git")).filter_map(Path::parent);
    let repositories: FxHashSet<_> = inner.chain(around).collect();
    let mut missed = FxHashSet::default();
    if repositories.is_empty() {
        return missed;
    }
    // As text, which is far quicker to hash than a path.
    let met: FxHashMap<&OsStr, _> = met.iter().map(|it| (it.path().as_os_str(), it)).collect();
    for root in repositories {
        let paths = git::tracked(root).into_iter();
        missed.extend(paths.map(|it| root.join(it.replace('/', MAIN_SEPARATOR_STR))).filter(
            |path| {
                let nearest = || path.ancestors().find_map(|it| met.get(it.as_os_str()));
                !met.contains_key(path.as_os_str()) && matches!(nearest(), Some(Entry::Folder(_)))
            },
        ));
    }
    missed
}

/// What an ignore file such as `.gitignore` hides under `paths`. The walk never sees those.
pub fn ignored(paths: &[PathBuf]) -> Vec<Skipped> {
    let is_vendored = |path: &Path| VENDORED.iter().any(|name| path.ends_with(name));
    let mut hidden = Vec::new();
    for path in paths.iter().filter(|path| path.is_dir()) {
        let folder = crate::location::absolute(path);
        let entries = under(&folder);
        let met: FxHashSet<_> = entries.iter().map(Entry::path).collect();
        let entered = entries.iter().filter(|it| matches!(it, Entry::Folder(_)));
        let entered: FxHashSet<_> = entered.map(Entry::path).collect();
        let children = entered.iter().filter_map(|it| it.read_dir().ok()).flatten().flatten();
        let unseen = children
            .map(|it| it.path())
            .filter(|it| !met.contains(it.as_path()) && !is_vendored(it) && !it.ends_with(".git"));
        hidden.extend(
            unseen.map(|it| Skipped { path: reached_from(path, &folder, &it), why: Skip::Ignored }),
        );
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
