//! Reads CSV and its kin, as programs and spreadsheets save them.

use std::sync::Arc;

use csv::ByteRecord;

use super::metered::Meter;
use super::{BATCH_BYTES, Batch, Sink, Text};
use crate::text_file::{Header, lossy};

pub fn split(text: Text, sink: Sink) {
    let (found, meter) = (Header::find(&lossy(&text.head), &[]), Meter::default());
    let mut reader = found.reader(meter.on(text.into_reader()));
    let (header, mut row): (Arc<[String]>, _) = (found.names.into(), ByteRecord::new());
    let mut rows_to_skip = found.rows;
    loop {
        let (mut rows, mut held) = (Vec::new(), 0);
        let has_more = loop {
            meter.reset();
            match reader.read_byte_record(&mut row) {
                Ok(true) if rows_to_skip > 0 => rows_to_skip -= 1,
                Ok(true) if held >= BATCH_BYTES => {
                    rows.push(trimmed(&row));
                    break Ok(true);
                }
                Ok(true) => rows.push(trimmed(&row)),
                end => break end,
            }
            held += row.as_slice().len() + 8 * row.len() + size_of::<ByteRecord>();
        };
        sink(Batch::Rows { header: header.clone(), rows });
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
