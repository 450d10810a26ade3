//! Finds and parses config files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Deserializer};
use toml::de::{DeTable, DeValue, ValueDeserializer};

use super::patterns::Pattern;
use crate::finding::Place;
use crate::location;
use crate::rule::Severity;
use crate::rule::known_rule;
use crate::source::Source;
use crate::suggest::suggestion;

const OWN_FILE: &str = "judge-lint.toml";
/// Other tools' files, and the tables in them under which ours may stand.
const HOSTS: &[(&str, &[&[&str]])] = &[
    ("pyproject.toml", &[&["tool"]]),
    ("Cargo.toml", &[&["workspace", "metadata"], &["package", "metadata"]]),
];
const NPM_FILE: &str = "package.json";
const TABLE_NAMES: [&str; 2] = ["judge-lint", "judge_lint"];

pub struct ConfigFile {
    /// Its folder, which its paths and patterns start from.
    pub root: PathBuf,
    pub settings: Settings,
}

#[derive(Deserialize)]
struct Package {
    #[serde(rename = "judge-lint", alias = "judge_lint")]
    settings: Option<Settings>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case", expecting = "a table")]
pub struct Settings {
    pub exclude: Vec<Pattern>,
    pub baseline: Option<PathBuf>,
    pub pedantic: bool,
    pub sinks: Vec<String>,
    pub judges: Vec<String>,
    pub allow_verdict_first: Vec<String>,
    pub words: Words,
    pub rules: Severities,
    pub overrides: Vec<Override>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table")]
pub struct Words {
    pub evidence: Vec<String>,
    pub reasoning: Vec<String>,
    pub verdict: Vec<String>,
    pub other: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `paths` and `rules`")]
pub struct Override {
    pub paths: Vec<Pattern>,
    pub rules: Severities,
}

pub type Severities = BTreeMap<RuleName, Severity>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RuleName(pub &'static str);

impl<'de> Deserialize<'de> for RuleName {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        known_rule(&String::deserialize(from)?).map(RuleName).map_err(serde::de::Error::custom)
    }
}

/// The nearest config at or above each of these absolute paths, each once.
pub fn nearest(starts: &[PathBuf]) -> Result<Vec<ConfigFile>> {
    let (mut found, mut searched) = (Vec::new(), FxHashSet::default());
    for start in starts {
        let folders = start.ancestors().skip(usize::from(!start.is_dir()));
        let mut unsearched = folders.take_while(|folder| searched.insert(*folder));
        found.extend(unsearched.find_map(|folder| in_folder(folder).transpose()).transpose()?);
    }
    Ok(found)
}

pub fn in_folder(folder: &Path) -> Result<Option<ConfigFile>> {
    let mut files = names().map(|name| folder.join(name)).filter(|path| path.is_file());
    files.find_map(|path| read(&path).transpose()).transpose()
}

/// The files that may hold a config. In one folder the first wins.
pub fn names() -> impl Iterator<Item = &'static str> {
    [OWN_FILE].into_iter().chain(HOSTS.iter().map(|host| host.0)).chain([NPM_FILE])
}

pub fn is_config_file(path: &Path) -> bool {
    path.file_name().is_some_and(|own| names().any(|name| own == name))
}

pub fn named(path: &Path) -> Result<ConfigFile> {
    read(path)?.with_context(|| format!("{} has no judge-lint table", path.display()))
}

fn read(path: &Path) -> Result<Option<ConfigFile>> {
    let shown = location::shown(path);
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", shown.display()))?;
    let source = Source::new(shown, encoding_rs::UTF_8.decode(&bytes).0.into_owned());
    let host = HOSTS.iter().find(|(name, _)| path.ends_with(name));
    let is_npm = path.ends_with(NPM_FILE);
    // Another tool's file is none of our business unless it names us.
    if (host.is_some() || is_npm) && !TABLE_NAMES.iter().any(|name| source.text.contains(name)) {
        return Ok(None);
    }
    let failed =
        |offset, message: &str| anyhow!("{}: {}", Place::at(&source, offset), reworded(message));
    let in_toml =
        |error: toml::de::Error| failed(error.span().map_or(0, |at| at.start), error.message());
    let in_json = |error: serde_json::Error| {
        let (message, line) = (error.to_string(), source.line_range(error.line()));
        let offset = (line.start + error.column().saturating_sub(1)).min(line.end);
        failed(offset, message.rsplit_once(" at line ").map_or(&message, |(words, _)| words))
    };
    let settings = match host {
        Some((_, parents)) => hosted(&source.text, parents).map_err(in_toml)?,
        None if is_npm => serde_json::from_str::<Package>(&source.text).map_err(in_json)?.settings,
        None => Some(toml::from_str(&source.text).map_err(in_toml)?),
    };
    Ok(settings.map(|settings| ConfigFile { root: location::folder_of(path), settings }))
}

fn hosted(text: &str, parents: &[&[&str]]) -> Result<Option<Settings>, toml::de::Error> {
    let document = DeTable::parse(text)?;
    let document = toml::Spanned::new(document.span(), DeValue::Table(document.into_inner()));
    let table = parents.iter().find_map(|keys| {
        let parent = keys.iter().try_fold(&document, |at, key| at.get_ref().get(*key))?;
        TABLE_NAMES.iter().find_map(|name| parent.get_ref().get(*name))
    });
    table.map(|table| Settings::deserialize(ValueDeserializer::from(table.clone()))).transpose()
}

/// Puts serde's message in a config's terms, and its list of names as a suggestion.
fn reworded(message: &str) -> String {
    let unknown = [("unknown field `", "key"), ("unknown variant `", "severity")];
    let suggested = unknown.iter().find_map(|(start, noun)| {
        let (given, known) = message.strip_prefix(start)?.rsplit_once("`, expected")?;
        let hint = match (given, known_rule(given)) {
            ("tool", _) => format!("in {OWN_FILE}, settings stand at the top, under no header"),
            (_, Ok(_)) if *noun == "key" => "a rule's severity goes in the `rules` table".into(),
            _ => suggestion(given, known.split('`').skip(1).step_by(2)),
        };
        Some(format!("unknown {noun} `{given}`; {hint}"))
    });
    suggested.unwrap_or_else(|| {
        message
            .replace("a sequence", "a list in square brackets")
            .replace("wanted string or table", r#"a severity is "error", "warning" or "off""#)
    })
}
