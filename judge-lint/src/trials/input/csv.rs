//! Rows from a spreadsheet's export.

use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};
use csv::StringRecord;

use super::{Fields, Found};
use crate::output::excerpt;
use crate::text_file::{Header, same_name};

/// Read as a last row of its own, unless an open quotation mark swallows it.
const END: &str = "\n\u{4}";

pub fn read(text: &str, columns: &[&str], found: Found) -> Result<()> {
    let layout = find_header(text, columns)?;
    // Valid text in memory, in rows of any length, leaves the reader nothing to fail on.
    let records = layout.reader(text.as_bytes().chain(END.as_bytes())).into_records().flatten();
    let mut records = records.skip(layout.rows - 1);
    let header = records.next().unwrap_or_default();
    let names: Vec<_> = header.iter().map(str::trim).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    for name in names.iter().filter(|name| !name.is_empty()) {
        ensure!(seen.insert(name.to_lowercase()), "two columns are named `{name}`");
    }
    // Spaces around an answer are part of it, unless the whole file was typed with them.
    let is_spaced = header.len() > 1 && header.iter().skip(1).all(|name| name.starts_with(' '));
    for mut record in records {
        let is_blank = record.iter().all(|cell| cell.trim().is_empty());
        // Files that were joined end to end repeat their header.
        if !is_blank && record != header && record.as_slice() != END.trim_start() {
            let offset = record.position().map_or(0, |position| position.byte() as usize);
            if is_spaced {
                record.trim();
            }
            if !found(offset, fields(&names, &record)) {
                break;
            }
        }
    }
    Ok(())
}

fn find_header(text: &str, columns: &[&str]) -> Result<Header> {
    ensure!(!columns.is_empty(), "not JSON");
    let header = Header::find(&text[..text.floor_char_boundary(1 << 20)], columns);
    let mut missing = columns.to_vec();
    missing.retain(|column| !header.names.iter().any(|name| same_name(name, column)));
    if missing.is_empty() {
        return Ok(header);
    }
    let first = excerpt(text.trim_start().lines().next().unwrap_or_default(), 80);
    bail!("no column is named `{}`; the file starts with: {first}", missing.join("` or `"))
}

fn fields(names: &[&str], record: &StringRecord) -> Result<Fields> {
    ensure!(!record.as_slice().ends_with(END), "a quotation mark is never closed");
    if record.iter().skip(names.len()).any(|cell| !cell.trim().is_empty()) {
        let (cells, columns) = (record.len(), names.len());
        return Err(anyhow!(
            "{cells} cells for {columns} columns; quote text that holds the separator"
        ));
    }
    let cells = names.iter().zip(record).filter(|(name, _)| !name.is_empty());
    Ok(cells.map(|(&name, cell)| (name.to_owned(), cell.into())).collect())
}
