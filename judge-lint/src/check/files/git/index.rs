//! The paths in Git's index, of versions 2 to 4, as `git help gitformat-index` gives them.

use std::fs;
use std::path::Path;

use super::{Folders, pack, text};

/// An entry starts with ten numbers of four bytes, such as the file's times and size.
const STAT_BYTES: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;

/// The files and submodules that the repository at `root` tracks: sorted, from the root, with `/`.
pub fn tracked(root: &Path) -> Vec<String> {
    let Folders { own, common } = Folders::of(root);
    let config = text(&common.join("config")).to_lowercase().replace([' ', '\t'], "");
    let is_sha256 = config.lines().any(|line| line.starts_with("objectformat=sha256"));
    let index = fs::read(own.join("index")).unwrap_or_default();
    paths(&index, if is_sha256 { 32 } else { 20 }).unwrap_or_default()
}

fn paths(index: &[u8], id_length: usize) -> Option<Vec<String>> {
    let (&version, rest) = index.strip_prefix(b"DIRC\0\0\0")?.split_first()?;
    let (&count, mut rest) = rest.split_first_chunk().filter(|_| matches!(version, 2..=4))?;
    let (mut paths, mut path) = (Vec::new(), Vec::new());
    for _ in 0..u32::from_be_bytes(count) {
        let entry = rest;
        let (&flags, after) = entry.get(STAT_BYTES + id_length..)?.split_first_chunk()?;
        rest =
            if u16::from_be_bytes(flags) & HAS_MORE_FLAGS == 0 { after } else { after.get(2..)? };
        // Version 4 says how much to cut from the path before, and gives only the new ending.
        let cut = if version == 4 { pack::distance(&mut rest)? as usize } else { path.len() };
        path.truncate(path.len().checked_sub(cut)?);
        let end = memchr::memchr(0, rest)?;
        path.extend(&rest[..end]);
        paths.push(String::from_utf8_lossy(&path).into_owned());

        let length = entry.len() - rest.len() + end + 1;
        rest = entry.get(if version == 4 { length } else { length.next_multiple_of(8) }..)?;
    }
    Some(paths)
}
