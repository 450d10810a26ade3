//! Files in no known language that cannot hold a judge, of which a list of changed files has many.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::Skip;

const EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "webp", "avif", "ico", "svg", "pdf", "mp3", "mp4", "wav", "woff",
    "woff2", "ttf", "otf", "zip", "gz", "jar", "whl", "parquet", "css", "scss", "sass", "less",
    "map", "lock", "lockb", "lockfile", "sum", "mod", "sln", "csproj", "typed", "pem", "crt",
    "log",
];
const NAMES: &[&str] = &[
    "LICENSE", "LICENCE", "COPYING", "NOTICE", "AUTHORS", "CODEOWNERS", "VERSION", "Dockerfile",
    "Makefile", "Procfile", "Gemfile", "Pipfile", "MANIFEST.in", "setup.cfg", "tox.ini",
];
/// Git looks this far for a zero byte, to tell whether a file is binary.
const SNIFFED_BYTES: u64 = 8000;

pub fn holds_no_code(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    let extension = path.extension().unwrap_or_default();
    // Such as `.gitignore` and `.python-version`, but not `.cursorrules`.
    Skip::by_name(name, false).is_some()
        || NAMES.iter().any(|known| name == *known)
        || EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        || is_binary(path)
}

fn is_binary(path: &Path) -> bool {
    let mut start = Vec::new();
    let was_read = File::open(path).and_then(|it| it.take(SNIFFED_BYTES).read_to_end(&mut start));
    was_read.is_ok() && start.contains(&0) && encoding_rs::Encoding::for_bom(&start).is_none()
}
