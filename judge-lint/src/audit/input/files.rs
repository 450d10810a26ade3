//! Finds the files to read. Recordings are usually git-ignored, so no ignore file applies.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashSet;
use walkdir::{DirEntry, WalkDir};

use super::format::UNREAD;
use crate::config::Config;

const RECORDINGS: &[&str] = &[
    "json", "jsonl", "ndjson", "har", "yaml", "yml", "csv", "tsv", "sse", "eval", "zip", "log",
    "txt", "parquet",
];
const COMPRESSED: &[&str] = &["gz", "zst", "zstd"];
const TOOL_FOLDERS: &[&str] = &[".git", "node_modules", "site-packages", "__pycache__", "__MACOSX"];
/// A text file with such a name holds examples of replies, not replies.
const INSTRUCTIONS: &[&str] = &["prompt", "template", "example", "readme", "instruction", "rubric"];

pub struct Input {
    pub path: PathBuf,
    /// Given on the command line, and not merely found in a folder.
    pub is_named: bool,
    /// None for a pipe, or for what the walk could not read.
    pub size: Option<u64>,
    /// Where the lines to read start, in a file of lines that has been added to.
    pub from_byte: u64,
}

/// The files to read, and those of a folder that may hold replies but cannot be read.
#[derive(Default)]
pub struct Files {
    pub inputs: Vec<Input>,
    pub unread: Vec<PathBuf>,
}

impl Input {
    fn new(path: PathBuf, is_named: bool, size: Option<u64>) -> Self {
        Input { path, is_named, size, from_byte: 0 }
    }

    pub fn is_stdin(&self) -> bool {
        self.path == Path::new("-")
    }

    pub fn is_compressed(&self) -> bool {
        COMPRESSED.contains(&last_extension(&self.path).as_str())
    }

    /// Whether its size says nothing of how much it holds.
    pub fn is_packed(&self) -> bool {
        self.is_compressed() || matches!(&*self.extension(), "zip" | "eval")
    }

    pub fn extension(&self) -> String {
        extension(&self.path)
    }
}

/// The files in and below `paths`, each once, in a stable order.
pub fn collect(paths: &[PathBuf], config: &Config) -> Result<Files> {
    let mut files = Files::default();
    for path in paths {
        if path == Path::new("-") {
            files.inputs.push(Input::new(path.clone(), true, None));
            continue;
        }
        let found =
            fs::metadata(path).with_context(|| format!("cannot read {}", path.display()))?;
        if found.is_dir() {
            walk(path, config, &mut files);
        } else if !config.excludes(path, false) {
            let size = found.is_file().then_some(found.len());
            files.inputs.push(Input::new(path.clone(), true, size));
        }
    }
    let mut seen = FxHashSet::default();
    files.inputs.retain(|Input { path, .. }| {
        seen.insert(dunce::canonicalize(path).unwrap_or(path.clone()))
    });
    Ok(files)
}

fn walk(folder: &Path, config: &Config, files: &mut Files) {
    let is_wanted = |entry: &DirEntry| {
        let is_dir = entry.file_type().is_dir();
        let is_tools = is_dir && TOOL_FOLDERS.iter().any(|name| entry.file_name() == *name);
        entry.depth() == 0 || !is_tools && !config.excludes(entry.path(), is_dir)
    };
    for entry in WalkDir::new(folder).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        let (path, size) = match entry {
            Ok(entry) if !may_be_recording(entry.path()) => {
                let extension = extension(entry.path());
                let is_unread = UNREAD.iter().any(|kind| kind.extensions.contains(&&*extension));
                files
                    .unread
                    .extend((is_unread && entry.file_type().is_file()).then(|| entry.into_path()));
                continue;
            }
            // This follows a link to a file, and leaves out pipes, which would never end.
            Ok(entry) => match fs::metadata(entry.path()) {
                Ok(found) if !found.is_file() => continue,
                found => (entry.into_path(), found.ok().map(|found| found.len())),
            },
            Err(error) => (error.path().unwrap_or(folder).to_owned(), None),
        };
        files.inputs.push(Input::new(path, false, size));
    }
}

pub fn may_be_recording(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = extension(path);
    RECORDINGS.contains(&extension.as_str())
        && !name.starts_with("._")
        && !(extension == "txt" && INSTRUCTIONS.iter().any(|word| name.contains(word)))
}

/// In lower case, looking through the suffixes of compression and rotation: `app.log.1.gz`,
/// `calls.jsonl.2026-10-05` and `app.log-20261005`.
pub fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let suffixes =
        name.trim_start_matches('.').split_once('.').map_or("", |(_, suffixes)| suffixes);
    let is_stamp = |c: char| c.is_ascii_digit() || "-_:".contains(c);
    let is_rotation = |suffix: &str| {
        suffix.starts_with(is_stamp) && suffix.chars().all(|c| is_stamp(c) || c == 't')
    };
    let own =
        suffixes.rsplit('.').find(|suffix| !COMPRESSED.contains(suffix) && !is_rotation(suffix));
    own.and_then(|suffix| suffix.split('-').next()).unwrap_or_default().to_owned()
}

fn last_extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
