//! Finds a table's separator and its header, below any title and empty rows.

use std::cmp::Reverse;
use std::io::Read;

use csv::{Reader, ReaderBuilder, StringRecord};

/// Of separators that fit equally well, the last is taken.
const SEPARATORS: [u8; 4] = *b"|;,\t";
/// How many rows of titles and notes may stand above the header.
const HEADER_WITHIN: usize = 30;

pub struct Header {
    separator: u8,
    /// As they are written, without the space around them. Empty if the table has no header.
    pub names: Vec<String>,
    /// How many rows come before the data: the header, and those above it.
    pub rows: usize,
}

impl Header {
    /// The header in the `start` of a table is the row that names the most of the `wanted` columns.
    /// Where none names any, it is the first row that is as wide as the table.
    pub fn find(start: &str, wanted: &[&str]) -> Self {
        let with_separator = |separator| {
            let rows = reader(separator, start.as_bytes()).into_records().take(HEADER_WITHIN);
            let rows: Vec<_> = rows.flatten().collect();
            let named = |row: &StringRecord| {
                wanted
                    .iter()
                    .filter(|column| row.iter().any(|name| same_name(name, column)))
                    .count()
            };
            let best =
                rows.iter().map(named).zip(0..).max_by_key(|&(named, at)| (named, Reverse(at)));
            let by_names = best.filter(|&(named, _)| named > 0);
            let at = by_names.map(|(_, at)| at).or_else(|| first_full_row(&rows));
            let names = at.map(|at| rows[at].iter().map(|name| name.trim().to_owned()).collect());
            let header = Header {
                separator,
                names: names.unwrap_or_default(),
                rows: at.map_or(0, |at| at + 1),
            };
            // A quoted JSON cell shows the separator before it, whatever commas it holds.
            let json_cells =
                memchr::memmem::find_iter(start.as_bytes(), &[separator, b'"', b'{']).count();
            ((by_names.map(|(named, _)| named), json_cells, commonest_width(&rows)), header)
        };
        let found = SEPARATORS.map(with_separator).into_iter().max_by_key(|(fit, _)| *fit);
        found.expect("there are separators").1
    }

    /// Reads the whole table, the header and the rows above it included.
    pub fn reader<R: Read>(&self, table: R) -> Reader<R> {
        reader(self.separator, table)
    }
}

/// Whether two names differ only as `Answer A` does from `answer_a`.
pub fn same_name(one: &str, other: &str) -> bool {
    fn plain(name: &str) -> impl Iterator<Item = u8> {
        let letters = name.trim().bytes().map(|byte| byte.to_ascii_lowercase());
        letters.map(|byte| if matches!(byte, b' ' | b'-') { b'_' } else { byte })
    }
    plain(one).eq(plain(other))
}

fn reader<R: Read>(separator: u8, table: R) -> Reader<R> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(64 << 10);
    builder.from_reader(table)
}

/// How many rows share a width of several cells, and that width.
fn commonest_width(rows: &[StringRecord]) -> Option<(usize, usize)> {
    let widths = rows.iter().map(StringRecord::len).filter(|&width| width > 1);
    widths
        .clone()
        .map(|width| (widths.clone().filter(|&other| other == width).count(), width))
        .max()
}

/// None if data comes first: no header holds JSON or a line break.
fn first_full_row(rows: &[StringRecord]) -> Option<usize> {
    let filled = |row: &StringRecord| row.iter().filter(|cell| !cell.trim().is_empty()).count();
    let widest = rows.iter().map(filled).max()?;
    let mut above_data = rows.iter().take_while(|row| !row.as_slice().contains(['{', '\n']));
    // A data frame leaves its index unnamed.
    above_data.position(|row| {
        filled(row) > 0 && filled(row) + usize::from(row.get(0) == Some("")) >= widest
    })
}
