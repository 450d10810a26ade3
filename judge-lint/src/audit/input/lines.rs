//! Cuts text into batches of whole lines.

use std::io::{self, Read};

use memchr::{memchr, memchr_iter, memrchr};

use super::{BATCH_BYTES, Batch, MAX_RECORD_BYTES, Sink, too_large};

/// Gives the number of line ends.
pub fn split(mut reader: impl Read, is_log: bool, sink: Sink) -> usize {
    let (mut line, mut bytes) = (1, Vec::new());
    // Whether `bytes` is the middle of a line that was refused.
    let mut is_skipping = false;
    loop {
        let mut searched = bytes.len();
        let has_more = fill(&mut reader, &mut bytes);
        let first_end = memchr(b'\n', &bytes[searched..]).map(|end| searched + end);
        if !is_skipping && first_end.unwrap_or(bytes.len()) > MAX_RECORD_BYTES {
            sink(Batch::unreadable(line, too_large()));
            is_skipping = true;
        }
        if is_skipping {
            bytes = first_end.map_or(Vec::new(), |end| bytes[end..].to_vec());
            (is_skipping, searched) = (first_end.is_none(), 0);
        }
        let end = match has_more {
            Ok(false) => bytes.len(),
            _ => memrchr(b'\n', &bytes[searched..]).map_or(0, |end| searched + end + 1),
        };
        if end > 0 {
            let rest = bytes.split_off(end);
            let mut ends: Vec<_> = memchr_iter(b'\n', &bytes).collect();
            let lines = ends.len();
            ends.extend((bytes.last() != Some(&b'\n')).then_some(end));
            sink(Batch::Lines { first_line: line, bytes, ends, is_log });
            (line, bytes) = (line + lines, rest);
        }
        match has_more {
            Ok(true) => continue,
            Ok(false) => {}
            Err(error) => sink(Batch::unreadable(line, error)),
        }
        return line - 1;
    }
}

/// Appends a batch's worth, and says whether there may be more. What came before an error stays.
fn fill(reader: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    // Growing by steps would hold two copies of a very long line; untouched room costs nothing.
    let is_long = bytes.len() > 8 * BATCH_BYTES;
    bytes.reserve(if is_long { MAX_RECORD_BYTES + BATCH_BYTES - bytes.len() } else { BATCH_BYTES });
    Ok(reader.take(BATCH_BYTES as u64).read_to_end(bytes)? == BATCH_BYTES)
}
