//! Sets of paths, written as in `.gitignore`.

use std::path::Path;
use std::str::FromStr;

use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use serde::Deserialize;

/// One line, known to be well formed.
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl FromStr for Pattern {
    type Err = ignore::Error;

    fn from_str(line: &str) -> Result<Self, Self::Err> {
        // Git matches nothing with `./src` or `src\old`, which people write all the same.
        let line = line.trim().replace('\\', "/");
        let line = line.strip_prefix("./").map_or(line.clone(), |rest| format!("/{rest}"));
        GitignoreBuilder::new("").allow_unclosed_class(false).add_line(None, &line)?;
        Ok(Pattern(line))
    }
}

impl TryFrom<String> for Pattern {
    type Error = ignore::Error;

    fn try_from(line: String) -> Result<Self, Self::Error> {
        line.parse()
    }
}

impl Pattern {
    pub fn as_path(&self) -> &Path {
        Path::new(&self.0)
    }
}

pub struct Patterns(Gitignore);

impl Patterns {
    pub fn new(root: &Path, lines: &[Pattern]) -> Result<Self> {
        let mut builder = GitignoreBuilder::new(root);
        for Pattern(line) in lines {
            builder.add_line(None, line)?;
        }
        Ok(Patterns(builder.build()?))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether an absolute path, or a folder around it, is in the set.
    pub fn hold(&self, path: &Path, is_dir: bool) -> bool {
        path.strip_prefix(self.0.path()).is_ok_and(|inside| {
            inside != Path::new("")
                && self.0.matched_path_or_any_parents(inside, is_dir).is_ignore()
        })
    }
}
