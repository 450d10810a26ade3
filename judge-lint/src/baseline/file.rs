//! The baseline on disk: JSON, sorted, with one entry a line and no line numbers.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;

use super::{Counts, Key};
use crate::location;
use crate::own_file::OwnFile;

const VERSION: u64 = 1;
/// A formatter may have moved the version to the end, so the whole file must read as one.
const BASELINE: OwnFile = OwnFile { kind: "a baseline", is_one: |path, _| read(path).is_ok() };

#[derive(Deserialize)]
struct Header {
    #[serde(rename = "judge-lint-baseline")]
    version: u64,
}

#[derive(Deserialize)]
struct Body {
    findings: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    path: String,
    rule: String,
    subject: String,
    count: u32,
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Counts>> {
    let shown = location::shown(path);
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.with_context(|| format!("cannot read {}", shown.display()))?,
    };
    let counts = parse(&encoding_rs::UTF_8.decode(&bytes).0, &location::folder_of(path));
    counts.map(Some).with_context(|| format!("cannot use {} as a baseline", shown.display()))
}

fn parse(text: &str, folder: &Path) -> Result<Counts> {
    let mut counts = Counts::new();
    if text.trim().is_empty() {
        return Ok(counts);
    }
    if text.lines().any(|line| line.starts_with("<<<<<<<")) {
        bail!("it has a merge conflict; take either side, and run --write-baseline again");
    }
    let Header { version } = serde_json::from_str(text)?;
    if version > VERSION {
        bail!("it has version {version}, and this judge-lint reads up to {VERSION}; upgrade it");
    }
    for Entry { path, rule, subject, count } in serde_json::from_str::<Body>(text)?.findings {
        let key = Key { path: location::absolute(&folder.join(path)), rule, subject };
        *counts.entry(key).or_default() += count as usize;
    }
    Ok(counts)
}

pub fn write(path: &Path, counts: &Counts) -> Result<()> {
    let folder = location::folder_of(path);
    // Sorted as written, so that the order is the same on every system.
    let entries: BTreeMap<_, _> = counts
        .iter()
        .map(|(key, count)| {
            ((location::relative(&key.path, &folder), &key.rule, &key.subject), count)
        })
        .collect();
    let lines = entries.iter().map(|((path, rule, subject), count)| {
        let [path, rule, subject] = [path, *rule, *subject].map(|text| json!(text));
        format!("\n    {{\"path\": {path}, \"rule\": {rule}, \"subject\": {subject}, \"count\": {count}}}")
    });
    let lines = lines.collect::<Vec<_>>().join(",");
    let text =
        format!("{{\n  \"judge-lint-baseline\": {VERSION},\n  \"findings\": [{lines}\n  ]\n}}\n");
    BASELINE.replace(path, &text)
}
