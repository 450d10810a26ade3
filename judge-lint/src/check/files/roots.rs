//! Where the project around a path starts.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use super::skipped::VENDORED;

const MANIFESTS: &[&str] = &[
    "pyproject.toml", "setup.py", "package.json", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "Gemfile", "judge-lint.toml",
];

pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Whether a folder holds many projects and is none: the root, the home or the temporary folder.
pub fn is_shared(folder: &Path) -> bool {
    static SHARED: LazyLock<[Option<PathBuf>; 2]> =
        LazyLock::new(|| [std::env::home_dir(), dunce::canonicalize(std::env::temp_dir()).ok()]);
    folder.parent().is_none() || SHARED.iter().flatten().any(|shared| shared == folder)
}

/// The repository, else the outermost manifest or Python package, else the folder itself.
pub fn around(folder: &Path, is_file_named: bool) -> &Path {
    let is_own =
        |outer: &&Path| !is_shared(outer) && !VENDORED.iter().any(|name| outer.ends_with(name));
    let outward = folder.ancestors().take_while(is_own);
    let is_marked = |outer: &&Path| {
        let is_dotnet = |entry: std::fs::DirEntry| {
            entry.path().extension().is_some_and(|found| found == "csproj" || found == "sln")
        };
        MANIFESTS.iter().chain(&["__init__.py"]).any(|name| outer.join(name).exists())
            || outer.read_dir().is_ok_and(|entries| entries.flatten().any(is_dotnet))
    };
    // A file is most likely one of the project that the command runs in.
    let here = dunce::canonicalize(".").ok().filter(|_| is_file_named);
    let is_here = |outer: &&Path| Some(*outer) == here.as_deref();
    let repository = outward.clone().find(|outer| is_repository(outer));
    repository
        .or_else(|| outward.filter(|outer| is_here(outer) || is_marked(outer)).last())
        .unwrap_or(folder)
}
