//! Finds the files to check, and the rest of the project around them.

use std::ffi::OsStr;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};

use anyhow::{Context, Result};
use ignore::{DirEntry, WalkBuilder, WalkState};
use rustc_hash::FxHashSet;

use super::{Attention, File};
use crate::check::languages::Language;
use crate::config::Config;

const VENDORED: &[&str] = &[
    "node_modules", "bower_components", "vendor", "_vendor", "vendored", "third_party",
    "site-packages", "venv", "__pycache__", "_next",
];
/// Folders of recorded replies, which are `audit`'s to read.
const RECORDED: &[&str] = &["cassettes", "vcr_cassettes", "__snapshots__", "__recordings__"];
const GENERATED: &[&str] = &[".d.ts", ".d.mts", ".d.cts", "-lock.json", "-lock.yaml"];
const PROJECT_MARKS: &[&str] = &[
    ".git", "pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts",
];

/// A file or folder that was not checked.
#[derive(Clone)]
pub struct Skipped {
    pub path: PathBuf,
    pub why: &'static str,
}

impl Skipped {
    pub const UNREADABLE: &str = "it could not be opened";
}

/// Sends each file in and under `paths`, with the index of its path, as soon as it is found.
pub fn checked(
    paths: &[PathBuf],
    config: &Config,
    found: &Sender<(usize, File)>,
) -> Result<Vec<Skipped>> {
    let mut skipped = Vec::new();
    let named = if config.force_exclude { Attention::Found } else { Attention::Named };
    for (index, path) in paths.iter().enumerate() {
        let send = |file| _ = found.send((index, file));
        let absolute = dunce::canonicalize(path)
            .with_context(|| format!("cannot check {}", path.display()))?;
        let mut skip = |why| skipped.push(Skipped { path: path.clone(), why });
        match Language::of(path) {
            _ if config.excludes(&absolute, absolute.is_dir()) => skip("excluded by the config"),
            _ if config.force_exclude
                && let Some(why) = reason_on_the_way(&absolute) =>
            {
                skip(why)
            }
            _ if absolute.is_dir() => {
                skipped.extend(under(path, &absolute, Attention::Found, config, send))
            }
            _ if !absolute.is_file() => skip("not a regular file"),
            Some(language) => send(File::new(path.clone(), absolute, language, named)),
            None => skip("no front end reads this kind of file"),
        }
    }
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(skipped)
}

/// What an ignore file such as `.gitignore` hides under `paths`. The walk never sees those.
pub fn ignored(paths: &[PathBuf]) -> Vec<Skipped> {
    let is_entered = |name: &OsStr| name != ".git" && !VENDORED.iter().any(|known| name == *known);
    let mut hidden = Vec::new();
    for path in paths.iter().filter(|path| path.is_dir()) {
        let walk = WalkBuilder::new(path)
            .hidden(false)
            .require_git(false)
            .filter_entry(move |entry| is_entered(entry.file_name()))
            .build();
        let seen: FxHashSet<_> = walk.flatten().map(DirEntry::into_path).collect();
        let children = seen
            .iter()
            .filter(|folder| !folder.is_symlink())
            .filter_map(|folder| folder.read_dir().ok())
            .flatten()
            .flatten();
        let unseen = children
            .filter(|child| !seen.contains(&child.path()) && is_entered(&child.file_name()));
        let shown =
            unseen.map(|child| child.path().strip_prefix(".").map_or(child.path(), Path::to_owned));
        hidden.extend(shown.map(|path| Skipped { path, why: "listed in .gitignore or .ignore" }));
    }
    hidden
}

/// The files of the surrounding projects that are not among `known`.
pub fn context(paths: &[PathBuf], known: &[File], config: &Config) -> Vec<File> {
    let absolute: Vec<_> = paths.iter().filter_map(|path| dunce::canonicalize(path).ok()).collect();
    let folders: FxHashSet<_> = absolute
        .iter()
        .filter_map(|path| if path.is_dir() { Some(&**path) } else { path.parent() })
        .collect();
    let mut roots: Vec<_> = folders
        .into_iter()
        .map(|folder| project_root(folder, !absolute.iter().any(|path| path == folder)))
        .collect();
    roots.sort();
    roots.dedup_by(|inner, outer| inner.starts_with(outer));
    roots.retain(|root| !absolute.iter().any(|path| path == root));

    let here = dunce::canonicalize(".").unwrap_or_default();
    let (found, files) = mpsc::channel();
    for root in &roots {
        under(root, root, Attention::Context, config, |file| _ = found.send(file));
    }
    let known: FxHashSet<_> = known.iter().filter(|_| !roots.is_empty()).map(File::key).collect();
    let mut files: Vec<_> = files.try_iter().filter(|file| !known.contains(file.key())).collect();
    files.sort_unstable_by(|a, b| a.key().cmp(b.key()));
    for file in &mut files {
        file.path = file.absolute.strip_prefix(&here).unwrap_or(&file.absolute).to_owned();
    }
    files
}

/// The nearest Python project, or the repository, or the nearest manifest; else
/// the outermost Python package; else the folder itself.
fn project_root(folder: &Path, is_file_named: bool) -> &Path {
    let is_installed = |folder: &Path| VENDORED.iter().any(|name| folder.ends_with(name));
    let has_mark = |folder: &&Path| {
        let is_csharp_project = |entry: std::fs::DirEntry| {
            entry.path().extension().is_some_and(|found| found == "csproj")
        };
        PROJECT_MARKS.iter().any(|mark| folder.join(mark).exists())
            || folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_csharp_project))
    };
    let outward = folder.ancestors().take_while(|folder| !is_installed(folder));
    let packages = outward.clone().filter(|folder| folder.join("__init__.py").exists());
    let is_home = |root: &&Path| std::env::home_dir().is_some_and(|home| home == *root);
    // A folder of scripts without a manifest is most likely the one that the command runs in.
    let here = std::env::current_dir().ok().filter(|_| is_file_named);
    let working = || folder.ancestors().take(4).find(|outer| Some(*outer) == here.as_deref());
    // A crate or a package is often one of several in a repository, which use each other.
    let mut marked = outward.filter(|root| !is_home(root)).filter(has_mark);
    let repository = marked.clone().find(|root| root.join(".git").exists());
    let is_python =
        |root: &&Path| ["pyproject.toml", "setup.py"].iter().any(|mark| root.join(mark).exists());
    let nearest = marked.next();
    nearest
        .filter(is_python)
        .or(repository)
        .or_else(|| marked.find(|root| root.join("Cargo.toml").exists()))
        .or(nearest)
        .or_else(|| packages.last())
        .or_else(|| working().filter(|root| !is_home(root) && root.parent().is_some()))
        .unwrap_or(folder)
}

fn under(
    shown: &Path,
    root: &Path,
    attention: Attention,
    config: &Config,
    found: impl Fn(File) + Sync,
) -> Vec<Skipped> {
    let (skip, skipped) = mpsc::channel();
    let show = |path: &Path| {
        if shown.as_os_str() == root.as_os_str() {
            return path.to_owned();
        }
        let inside = path.strip_prefix(root).unwrap_or(path);
        if shown == Path::new(".") { inside.to_owned() } else { shown.join(inside) }
    };
    let visit = |entry: Result<DirEntry, ignore::Error>| {
        let outcome = match entry {
            Ok(entry) if entry.depth() == 0 => return WalkState::Continue,
            Ok(entry) => {
                match (reason_to_skip(&entry, attention, config), Language::of(entry.path())) {
                    (Some(why), _) => Err(Skipped { path: show(entry.path()), why }),
                    (None, Some(language))
                        if entry.file_type().is_some_and(|kind| kind.is_file()) =>
                    {
                        Ok(File::new(show(entry.path()), entry.into_path(), language, attention))
                    }
                    _ => return WalkState::Continue,
                }
            }
            Err(ignore::Error::WithDepth { ref err, .. })
                if let ignore::Error::WithPath { path, .. } = &**err =>
            {
                Err(Skipped { path: show(path), why: Skipped::UNREADABLE })
            }
            Err(ignore::Error::WithPath { path, .. }) => {
                Err(Skipped { path: show(&path), why: Skipped::UNREADABLE })
            }
            Err(_) => return WalkState::Continue,
        };
        match outcome {
            Ok(file) => found(file),
            Err(passed_over) => _ = skip.send(passed_over),
        }
        WalkState::Skip
    };
    WalkBuilder::new(root)
        .hidden(false)
        .require_git(false)
        .build_parallel()
        .run(|| Box::new(&visit));
    skipped.try_iter().collect()
}

fn reason_to_skip(entry: &DirEntry, attention: Attention, config: &Config) -> Option<&'static str> {
    let is_dir = entry.file_type().is_some_and(|kind| kind.is_dir());
    let is_file = entry.file_type().is_some_and(|kind| kind.is_file());
    let is_excluded = || attention != Attention::Context && config.excludes(entry.path(), is_dir);
    reason_in_name(entry.file_name(), is_dir)
        .or_else(|| entry.path_is_symlink().then_some("a symbolic link"))
        .or_else(|| (!is_dir && !is_file).then_some("not a regular file"))
        .or_else(|| is_excluded().then_some("excluded by the config"))
}

fn reason_in_name(name: &OsStr, is_dir: bool) -> Option<&'static str> {
    let name = name.to_str().unwrap_or_default();
    if name.starts_with('.') && name != ".github" {
        Some("hidden")
    } else if is_dir && VENDORED.contains(&name) {
        Some("vendored")
    } else if is_dir && RECORDED.contains(&name) {
        Some("recordings, which `judge-lint audit` reads")
    } else {
        GENERATED.iter().any(|ending| name.ends_with(ending)).then_some("generated")
    }
}

/// Why a walk from the current folder would not reach a path.
fn reason_on_the_way(absolute: &Path) -> Option<&'static str> {
    let inside = crate::location::shown(absolute);
    let mut steps = inside.ancestors().filter(|step| step.is_relative());
    steps.find_map(|step| reason_in_name(step.file_name()?, step.is_dir()))
}

/// Minified code shows itself in a few samples, so the rest need not be read.
pub fn is_minified(file: &File) -> bool {
    const SAMPLE: usize = 4096;
    let has_no_layout = || -> std::io::Result<bool> {
        let (mut opened, mut sample) = (std::fs::File::open(&file.absolute)?, [0; SAMPLE]);
        let length = opened.metadata()?.len();
        [0, length / 3, length * 2 / 3]
            .into_iter()
            .try_fold(0, |dense, offset| {
                opened.seek(SeekFrom::Start(offset))?;
                opened.read_exact(&mut sample)?;
                let count = |byte| memchr::memchr_iter(byte, &sample).count();
                Ok(dense + usize::from(count(b'\n') < SAMPLE / 500 && count(b' ') < SAMPLE / 12))
            })
            .map(|dense| dense >= 2)
    };
    let is_script = file
        .path
        .extension()
        .is_some_and(|ending| ["js", "mjs", "cjs"].iter().any(|known| ending == *known));
    is_script && (file.stem().ends_with(".min") || has_no_layout().unwrap_or(false))
}
