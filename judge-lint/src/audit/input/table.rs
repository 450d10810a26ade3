//! Reads CSV and its kin, as programs and spreadsheets save them.

use std::io::Read;
use std::sync::Arc;

use csv::{ByteRecord, ReaderBuilder};

use super::metered::Meter;
use super::{BATCH_BYTES, Batch, Sink};

/// A title and empty rows may come before the header.
const ROWS_SAMPLED: usize = 12;

/// The separator that gives the most rows the same width.
pub fn delimiter(head: &[u8]) -> u8 {
    let fit = |&delimiter: &u8| {
        let rows = builder(delimiter).from_reader(head).into_byte_records().take(ROWS_SAMPLED);
        let widths: Vec<_> = rows.flatten().map(|row| row.len()).filter(|&len| len > 1).collect();
        let alike = |width: &usize| widths.iter().filter(|other| *other == width).count();
        let quoted_cells = memchr::memmem::find_iter(head, &[delimiter, b'"', b'{']).count();
        (quoted_cells, widths.iter().map(|width| (alike(width), *width)).max())
    };
    // Of equals, the last wins.
    [b'|', b';', b',', b'\t'].into_iter().max_by_key(fit).unwrap_or(b',')
}

fn builder(delimiter: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).buffer_capacity(64 << 10);
    builder
}

pub fn split(delimiter: u8, reader: impl Read, sink: Sink) {
    let meter = Meter::default();
    let mut reader = builder(delimiter).from_reader(meter.on(reader));
    let (mut header, mut row) = (None, ByteRecord::new());
    loop {
        let (mut rows, mut held) = (Vec::new(), 0);
        let has_more = loop {
            meter.reset();
            match reader.read_byte_record(&mut row) {
                Ok(true) if held >= BATCH_BYTES => {
                    rows.push(trimmed(&row));
                    break Ok(true);
                }
                Ok(true) => rows.push(trimmed(&row)),
                end => break end,
            }
            held += row.as_slice().len() + 8 * row.len() + size_of::<ByteRecord>();
        };
        let header = header.get_or_insert_with(|| take_header(&mut rows)).clone();
        sink(Batch::Rows { header, rows });
        match has_more {
            Ok(true) => {}
            Ok(false) => return,
            Err(error) => return sink(Batch::unreadable(reader.position().line() as usize, error)),
        }
    }
}

/// A copy without the spare room that the longest row so far has left in `row`.
fn trimmed(row: &ByteRecord) -> ByteRecord {
    let mut copy = ByteRecord::with_capacity(row.as_slice().len(), row.len());
    copy.extend(row);
    copy.set_position(row.position().cloned());
    copy
}

/// Removes the header and whatever is above it. A table that starts with a reply has none.
fn take_header(rows: &mut Vec<ByteRecord>) -> Arc<[String]> {
    let filled = |row: &ByteRecord| row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count();
    let sample = &rows[..rows.len().min(ROWS_SAMPLED)];
    let widest = sample.iter().map(filled).max().unwrap_or(0);
    let mut above_replies = sample.iter().take_while(|row| !row.as_slice().contains(&b'{'));
    // A data frame leaves its index unnamed.
    let is_header = |row: &ByteRecord| filled(row) + usize::from(row.get(0) == Some(b"")) >= widest;
    let Some(at) = above_replies.position(|row| filled(row) > 0 && is_header(row)) else {
        return Arc::new([]);
    };
    let names =
        rows[at].iter().map(|name| String::from_utf8_lossy(name).trim().to_owned()).collect();
    rows.drain(..=at);
    names
}
