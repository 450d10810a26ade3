//! Rows from JSON: one object after another, or one array of them.

use anyhow::{Context, Result, anyhow};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Value};

use super::{Fields, Found};

/// Reads on from the next line after a bad one, so that all of them are reported.
pub fn read_lines(text: &str, found: Found) {
    let mut rest = text.trim_start();
    loop {
        let mut values = Deserializer::from_str(rest).into_iter();
        let Some(value) = values.next() else { return };
        let line_end = || rest.find('\n').unwrap_or(rest.len());
        let used = if value.is_ok() { values.byte_offset() } else { line_end() };
        if !found(text.len() - rest.len(), object(value)) {
            return;
        }
        rest = rest[used..].trim_start();
    }
}

pub fn read_array(text: &str, found: Found) -> Result<()> {
    for row in serde_json::from_str::<Vec<&RawValue>>(text).context("not a JSON array")? {
        let offset = row.get().as_ptr().addr() - text.as_ptr().addr();
        if !found(offset, object(serde_json::from_str(row.get()))) {
            break;
        }
    }
    Ok(())
}

fn object(value: serde_json::Result<Value>) -> Result<Fields> {
    match value {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err(anyhow!("not a JSON object")),
        Err(error) => {
            // The parser counts lines from the start of the row, which would mislead.
            let message = error.to_string();
            Err(anyhow!("not valid JSON: {}", message.split(" at line ").next().unwrap_or("")))
        }
    }
}
