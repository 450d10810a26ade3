//! Lends out a file's text. Most is only looked at, and fresh memory costs more than reading does.

use std::borrow::Cow;
use std::cell::Cell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

/// Several times the largest bundle that people publish unminified.
const MAX_PARSED_BYTES: usize = 16 << 20;
/// A larger file is not read even to see whether it may hold a judge.
const MAX_READ_BYTES: usize = 256 << 20;

/// Texts to read in place of files, by absolute path.
pub type Overlay = FxHashMap<PathBuf, String>;

pub struct Contents<'a> {
    pub text: Cow<'a, str>,
    /// Some bytes were not text, and stand replaced.
    pub is_lossy: bool,
}

impl Contents<'_> {
    pub fn is_parsable(&self) -> bool {
        self.text.len() <= MAX_PARSED_BYTES
    }

    pub fn if_parsable(self) -> io::Result<Self> {
        if self.is_parsable() { Ok(self) } else { Err(too_large()) }
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("it is larger than {} MiB", MAX_PARSED_BYTES >> 20))
}

pub fn read<T>(path: &Path, overlay: &Overlay, look: impl FnOnce(io::Result<Contents>) -> T) -> T {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    if let Some(text) = overlay.get(path) {
        return look(Ok(Contents { text: text.into(), is_lossy: false }));
    }
    let mut buffer = BUFFER.take();
    let seen = look(fill(path, &mut buffer).map(|bytes| {
        let (text, _, is_lossy) = encoding_rs::UTF_8.decode(bytes);
        Contents { text, is_lossy }
    }));
    buffer.truncate(MAX_PARSED_BYTES);
    buffer.shrink_to(MAX_PARSED_BYTES);
    BUFFER.set(buffer);
    seen
}

fn fill<'b>(path: &Path, buffer: &'b mut Vec<u8>) -> io::Result<&'b [u8]> {
    let mut file = File::open(path)?;
    let mut length = 0;
    loop {
        if length == buffer.len() {
            // Only a file that outgrows the buffer is worth asking for its size.
            let size = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX).max(length);
            let size = Some(size).filter(|&size| size <= MAX_READ_BYTES).ok_or_else(too_large)?;
            buffer.resize(size + 1, 0);
        }
        match file.read(&mut buffer[length..])? {
            0 => return Ok(&buffer[..length]),
            more => length += more,
        }
    }
}
