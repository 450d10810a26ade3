//! Finds and parses the config file.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::rule::Severity;

/// Each file that may hold settings, and the tables in it that do.
const HOMES: &[(&str, &[&[&str]])] = &[
    ("judge-lint.toml", &[&[]]),
    ("pyproject.toml", &[&["tool", "judge-lint"]]),
    (
        "Cargo.toml",
        &[&["workspace", "metadata", "judge-lint"], &["package", "metadata", "judge-lint"]],
    ),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    pub exclude: Vec<String>,
    pub pedantic: bool,
    pub sinks: Vec<String>,
    pub judges: Vec<String>,
    pub allow_verdict_first: Vec<String>,
    pub words: Words,
    pub rules: BTreeMap<String, Severity>,
    pub overrides: Vec<Override>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    pub evidence: Vec<String>,
    pub reasoning: Vec<String>,
    pub verdict: Vec<String>,
    pub other: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub paths: Vec<String>,
    pub rules: BTreeMap<String, Severity>,
}

pub fn find(start: &Path) -> Result<Option<(PathBuf, Settings)>> {
    for folder in dunce::canonicalize(start)?.ancestors() {
        for path in HOMES.iter().map(|(name, _)| folder.join(name)).filter(|path| path.is_file()) {
            if let Some(settings) = read(&path)? {
                return Ok(Some((path, settings)));
            }
        }
    }
    Ok(None)
}

pub fn named(path: &Path) -> Result<Settings> {
    read(path)?.with_context(|| format!("{} has no judge-lint table", path.display()))
}

fn read(path: &Path) -> Result<Option<Settings>> {
    let failed = || format!("cannot read {}", path.display());
    let tables = HOMES.iter().find(|(name, _)| path.ends_with(name)).unwrap_or(&HOMES[0]).1;
    let text = fs::read_to_string(path).with_context(failed)?;
    // Another tool's file is none of our business unless it names us.
    if !tables[0].is_empty() && !text.contains("judge-lint") {
        return Ok(None);
    }
    let document: toml::Value = toml::from_str(&text).with_context(failed)?;
    let table =
        tables.iter().find_map(|keys| keys.iter().try_fold(&document, |at, key| at.get(key)));
    table.map(|table| table.clone().try_into().with_context(failed)).transpose()
}
