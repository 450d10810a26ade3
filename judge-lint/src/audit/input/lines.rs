//! Cuts text into batches of whole lines.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr, memchr_iter, memrchr_iter};

use super::{BATCH_BYTES, Batch, MAX_RECORD_BYTES, Sink, too_large};

/// An entry of a log that goes on for longer is cut into pieces.
const MAX_ENTRY_BYTES: usize = 8 * BATCH_BYTES;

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
            _ => last_break(&bytes, searched, is_log),
        };
        if end > 0 {
            let rest = bytes.split_off(end);
            let (records, lines) = records(&bytes, line, is_log);
            sink(Batch::Lines { bytes, records, is_log });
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

/// Where the last record starts that does so after `from`; 0 if none does.
fn last_break(bytes: &[u8], from: usize, is_log: bool) -> usize {
    let keeps_entries = is_log && bytes.len() <= MAX_ENTRY_BYTES;
    let mut starts = memrchr_iter(b'\n', &bytes[from..]).map(|end| from + end + 1);
    let opens_entry = |start: &usize| bytes.get(*start).is_some_and(|&byte| !continues_entry(byte));
    starts.find(|start| !keeps_entries || opens_entry(start)).unwrap_or(0)
}

/// Whether a line of a log that starts so belongs to the line above, as in an indented body.
fn continues_entry(first: u8) -> bool {
    matches!(first, b' ' | b'\t' | b'}' | b']' | b')')
}

/// The lines that are not blank, or a log's entries, each with the number of its first line; and
/// how many line ends there are.
fn records(bytes: &[u8], first_line: usize, is_log: bool) -> (Vec<(usize, Range<usize>)>, usize) {
    let (mut records, mut start, mut line) = (Vec::new(), 0, first_line);
    let ends = memchr_iter(b'\n', bytes).chain([bytes.len()]);
    for (end, next_line) in ends.zip(first_line + 1..) {
        if !(is_log && bytes.get(end + 1).is_some_and(|&byte| continues_entry(byte))) {
            records
                .extend((!bytes[start..end].trim_ascii().is_empty()).then_some((line, start..end)));
            (start, line) = (end + 1, next_line);
        }
    }
    (records, line - first_line - 1)
}

/// Appends a batch's worth, and says whether there may be more. What came before an error stays.
fn fill(reader: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<bool> {
    // Growing by steps would hold two copies of a very long line; untouched room costs nothing.
    let is_long = bytes.len() > 8 * BATCH_BYTES;
    bytes.reserve(if is_long { MAX_RECORD_BYTES + BATCH_BYTES - bytes.len() } else { BATCH_BYTES });
    Ok(reader.take(BATCH_BYTES as u64).read_to_end(bytes)? == BATCH_BYTES)
}
