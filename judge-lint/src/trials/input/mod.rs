//! Reads items, tables and data sets as rows, from CSV, JSONL or a JSON array, gzipped or not.

mod csv;
mod json;

use std::borrow::Cow;
use std::fs::File;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};
use unicode_normalization::UnicodeNormalization;

use crate::source::LineCounter;
use crate::text_file;
pub use crate::text_file::same_name;

/// The most text that is held at once, after unzipping.
pub const MAX_TEXT: u64 = 1 << 30;
const MAX_CELL: usize = 2000;
const MAX_PROBLEMS: usize = 20;

pub type Fields = Map<String, Value>;

/// Takes a row and the offset at which it starts, and says whether to read on.
type Found<'a> = &'a mut dyn FnMut(usize, Result<Fields>) -> bool;

pub struct Row {
    pub line: usize,
    pub fields: Fields,
}

/// A file's bytes as UTF-8, less any byte-order mark.
pub fn open(path: &Path) -> Result<impl BufRead + use<>> {
    let cannot_read = || format!("cannot read {}", path.display());
    // Opening a named pipe would wait for ever.
    ensure!(path.metadata().with_context(cannot_read)?.is_file(), "{}: not a file", cannot_read());
    let text = File::open(path).and_then(text_file::decoded).with_context(cannot_read)?;
    Ok(BufReader::with_capacity(1 << 16, text))
}

/// A file's text, with `\n` for every line end.
pub fn read_text(path: &Path, limit: u64) -> Result<String> {
    let (mut text, name) = (String::new(), path.display());
    match open(path)?.take(limit + 1).read_to_string(&mut text) {
        Ok(size) if size as u64 > limit => bail!("{name} is over the limit of {} MB", limit >> 20),
        Ok(_) if text.contains('\r') => Ok(text.replace("\r\n", "\n").replace('\r', "\n")),
        Ok(_) => Ok(text),
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            bail!("{name} is not UTF-8 text; save it as UTF-8")
        }
        Err(error) => Err(error).with_context(|| format!("cannot read {name}")),
    }
}

/// Hands each row to `take`, and reports by line those that were unreadable or that it refused.
/// A CSV header is the first row that names all of `columns`.
pub fn read_rows(
    path: &Path,
    columns: &[&str],
    mut take: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    let text = read_text(path, MAX_TEXT)?;
    let (mut problems, mut rows) = (Vec::new(), 0);
    let mut lines = LineCounter::new(&text);
    let mut found = |offset: usize, fields: Result<Fields>| {
        let from_row = text.as_bytes().get(offset..).unwrap_or_default().trim_ascii_start();
        let line = 1 + lines.lines_above(text.len() - from_row.len());
        rows += 1;
        if let Err(problem) = fields.and_then(|fields| take(Row { line, fields })) {
            problems.push(format!("{}:{line}: {problem:#}", path.display()));
        }
        problems.len() < MAX_PROBLEMS
    };
    match text.trim_start().chars().next() {
        None => Ok(()),
        Some('[') => json::read_array(&text, &mut found),
        Some('{') => {
            json::read_lines(&text, &mut found);
            Ok(())
        }
        Some(_) => csv::read(&text, columns, &mut found),
    }
    .with_context(|| path.display().to_string())?;
    ensure!(rows > 0, "{} holds no rows", path.display());
    let more = if problems.len() == MAX_PROBLEMS { " or more" } else { "" };
    match problems.as_slice() {
        [] => Ok(()),
        [only] => bail!("{only}"),
        all => bail!("{}{more} lines cannot be used\n  {}", all.len(), all.join("\n  ")),
    }
}

/// A field by its name however spelled. Null counts as absent.
pub fn field<'a>(fields: &'a Fields, name: &str) -> Option<&'a Value> {
    let alike = || fields.iter().find(|(key, _)| same_name(key, name)).map(|(_, value)| value);
    fields.get(name).or_else(alike).filter(|value| !value.is_null())
}

/// A value as a cell would show it, so that `7`, `7.0` and `"7"` are one id.
pub fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Number(number) if number.is_f64() => {
            number.as_f64().unwrap_or_default().to_string().into()
        }
        other => other.to_string().into(),
    }
}

/// A short field such as an id or a label, trimmed and with its accents composed. Blank counts as absent.
pub fn cell<'a>(fields: &'a Fields, name: &str) -> Result<Option<Cow<'a, str>>> {
    Ok(match field(fields, name) {
        None => None,
        Some(Value::Array(_) | Value::Object(_)) => bail!("`{name}` must be a single value"),
        Some(Value::String(text)) if text.len() > MAX_CELL => {
            bail!("`{name}` is over the limit of {MAX_CELL} bytes")
        }
        Some(Value::String(text)) if text.is_ascii() => Some(text.trim().into()),
        Some(Value::String(text)) => Some(text.trim().nfc().collect()),
        Some(value) => Some(as_text(value)),
    }
    .filter(|text| !text.is_empty()))
}

pub fn required_cell<'a>(fields: &'a Fields, name: &str) -> Result<Cow<'a, str>> {
    cell(fields, name)?.with_context(|| format!("`{name}` is missing"))
}
