//! Reads a data set's rows into the types that state its layout.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::trials::input;

/// A row of another layout is reported with the field that it lacks.
pub fn read_rows<Row: DeserializeOwned>(
    path: &Path,
    data_set: &str,
    columns: &[&str],
    mut take: impl FnMut(Row) -> Result<()>,
) -> Result<()> {
    input::read_rows(path, columns, |row| {
        let mut missing = columns.to_vec();
        missing.retain(|&name| !row.fields.contains_key(name));
        let not_a_row = || format!("not a {data_set} row");
        anyhow::ensure!(missing.is_empty(), "{}: no `{}`", not_a_row(), missing.join("`, `"));
        take(serde_json::from_value(row.fields.into()).with_context(not_a_row)?)
    })
}

#[derive(Deserialize)]
#[serde(expecting = "a message with `role` and `content`")]
pub struct Message {
    role: String,
    pub content: String,
}

/// A conversation as text, each turn led by its speaker.
pub fn transcript(messages: &[Message]) -> String {
    let turns: Vec<_> =
        messages.iter().map(|message| format!("{}: {}", message.role, message.content)).collect();
    turns.join("\n\n")
}

/// A text that is present and not blank.
pub fn written(text: Option<&String>) -> Option<&str> {
    text.map(String::as_str).filter(|text| !text.trim().is_empty())
}
