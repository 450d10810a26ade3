//! What is left out, and why.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::File;

pub(super) const VENDORED: &[&str] = &[
    "node_modules", "bower_components", "vendor", "_vendor", "vendored", "third_party",
    "site-packages", "venv", "__pycache__", "_next",
];
const RECORDED: &[&str] = &["cassettes", "vcr_cassettes", "__snapshots__", "__recordings__"];
const GENERATED: &[&str] = &[".d.ts", ".d.mts", ".d.cts", "-lock.json", "-lock.yaml"];
/// Words in the names of hidden folders that hold a project's own prompts or agents.
const FOR_AGENTS: &[&str] = &[
    "prompt", "agent", "skill", "github", "claude", "cursor", "codex", "gemini", "windsurf",
    "kiro", "opencode",
];

/// A file or folder that was not checked.
#[derive(Clone)]
pub struct Skipped {
    pub path: PathBuf,
    pub why: Skip,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    Excluded,
    Ignored,
    Hidden,
    Vendored,
    Recordings,
    Generated,
    Minified,
    Link,
    Special,
    Deleted,
    NoCode,
    /// It was named, so its user expects it to be checked.
    UnknownLanguage,
    LargeData,
    Unreadable,
}

impl Skip {
    pub fn reason(self) -> &'static str {
        match self {
            Skip::Excluded => "excluded by the config",
            Skip::Ignored => "listed in .gitignore or .ignore",
            Skip::Hidden => "hidden",
            Skip::Vendored => "vendored",
            Skip::Recordings => "recordings, which `judge-lint audit` reads",
            Skip::Generated => "generated",
            Skip::Minified => "minified",
            Skip::Link => "a symbolic link",
            Skip::Special => "not a regular file",
            Skip::Deleted => "deleted",
            Skip::NoCode => "neither code nor a prompt",
            Skip::UnknownLanguage => "no front end reads this kind of file",
            Skip::LargeData => "a data file of more than 1 MiB",
            Skip::Unreadable => "it could not be opened",
        }
    }

    pub(super) fn by_name(name: &OsStr, is_dir: bool) -> Option<Self> {
        let name = name.to_str().unwrap_or_default();
        if name.starts_with('.') && !FOR_AGENTS.iter().any(|word| name.contains(word)) {
            Some(Skip::Hidden)
        } else if is_dir && VENDORED.contains(&name) {
            Some(Skip::Vendored)
        } else if is_dir && RECORDED.contains(&name) {
            Some(Skip::Recordings)
        } else {
            GENERATED.iter().any(|ending| name.ends_with(ending)).then_some(Skip::Generated)
        }
    }
}

pub fn is_vendored(path: &Path) -> bool {
    path.iter().any(|folder| VENDORED.iter().any(|name| folder == *name))
}

/// Whether a script is nearly all long lines of calls. A long string or table has few brackets.
pub fn is_minified(file: &File, text: &str) -> bool {
    const LONG_LINE: usize = 1000;
    const BYTES_A_BRACKET: usize = 200;
    let is_dense = |line: &&str| {
        line.len() > LONG_LINE
            && memchr::memchr_iter(b'(', line.as_bytes()).count() * BYTES_A_BRACKET > line.len()
            && memchr::memchr_iter(b' ', line.as_bytes()).count() * 12 < line.len()
    };
    let dense_bytes = || text.lines().filter(is_dense).map(str::len).sum::<usize>();
    ["js", "mjs", "cjs"].iter().any(|extension| file.has_extension(extension))
        && (file.stem().ends_with(".min") || dense_bytes() * 3 > text.len() * 2)
}
