//! Paths in forms that do not depend on the folder that the command was run from.

use std::path::{Component, Path, PathBuf};

/// With links and `..` resolved, as far as the path exists.
pub fn absolute(path: &Path) -> PathBuf {
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let existing = whole.ancestors().find_map(|start| {
        let mut resolved = dunce::canonicalize(start).ok()?;
        resolved.extend(whole.strip_prefix(start).ok()?);
        Some(resolved)
    });
    existing.unwrap_or(whole)
}

/// The absolute folder that a file is named in, even if the file is a link.
pub fn folder_of(file: &Path) -> PathBuf {
    absolute(&Path::new(".").join(file.parent().unwrap_or(file)))
}

/// The way from an absolute folder to an absolute path, with `/` on every system.
pub fn relative(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Component::ParentDir);
    slashed(&up.chain(path.components().skip(shared)).collect::<PathBuf>())
}

pub fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// For messages: from the current folder, if it lies inside.
pub fn shown(path: &Path) -> PathBuf {
    path.strip_prefix(absolute(Path::new("."))).unwrap_or(path).to_owned()
}

/// The Git repository around the current folder, whose root a code host counts paths from.
pub struct Repository(PathBuf);

impl Repository {
    /// Outside any, the current folder stands in.
    pub fn current() -> Self {
        let here = absolute(Path::new("."));
        let root = here.ancestors().find(|folder| folder.join(".git").exists());
        Repository(root.unwrap_or(&here).to_owned())
    }

    /// From the root, or absolute for a path outside.
    pub fn path(&self, path: &Path) -> PathBuf {
        let path = absolute(path);
        path.strip_prefix(&self.0).unwrap_or(&path).to_owned()
    }
}
