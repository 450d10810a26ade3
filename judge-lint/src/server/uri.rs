//! `file:` URIs.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::location;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~').remove(b':');

/// `None` for any other scheme, such as that of a buffer with no name.
pub fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = percent_decode_str(uri.strip_prefix("file:")?).decode_utf8().ok()?;
    let local = ["//localhost/", "///"].iter().find_map(|start| rest.strip_prefix(start));
    let path = PathBuf::from(match local {
        Some(with_drive) if cfg!(windows) => with_drive.to_owned(),
        Some(from_root) => format!("/{from_root}"),
        None => rest.to_string(),
    });
    path.is_absolute().then_some(path)
}

pub fn of_path(absolute: &Path) -> String {
    let path = location::slashed(absolute);
    let encoded = utf8_percent_encode(&path, ESCAPED);
    match path.bytes().take_while(|byte| *byte == b'/').count() {
        0 => format!("file:///{encoded}"),
        1 => format!("file://{encoded}"),
        // A Windows share starts with its host.
        _ => format!("file:{encoded}"),
    }
}
