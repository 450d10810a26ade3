//! Settings from `judge-lint.toml`, or from a table in `pyproject.toml` or `Cargo.toml`.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use judge_order::{Role, Vocabulary};

use crate::finding::Finding;
use crate::rule::{Rule, Severity};

#[derive(clap::Args)]
pub struct ConfigArgs {
    /// Read this config file, instead of looking upward for one
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Default)]
pub struct Config {
    pub vocabulary: Vocabulary,
    /// Further keywords, keys and functions that hand a schema to a model.
    pub sinks: Vec<String>,
    /// Declarations, by name, that a model writes.
    pub judges: Vec<String>,
    /// Judges, by name, that give the verdict first on purpose.
    pub allowed: Vec<String>,
    pub pedantic: bool,
    exclude: Option<Gitignore>,
    /// General settings first; the last that applies wins.
    severities: Vec<(Option<Gitignore>, BTreeMap<String, Severity>)>,
}

impl ConfigArgs {
    /// The config that governs `paths`: the nearest one above the first of them.
    pub fn load(&self, paths: &[PathBuf]) -> Result<Config> {
        let start = paths.first().filter(|path| path.exists());
        let found = match &self.config {
            Some(path) => Some((path.clone(), file::named(path)?)),
            None => file::find(start.map_or(Path::new("."), PathBuf::as_path))?,
        };
        let Some((path, settings)) = found else { return Ok(Config::default()) };
        let root = dunce::canonicalize(&path)?.parent().map(Path::to_owned).unwrap_or_default();
        Config::new(&root, settings).with_context(|| format!("in {}", path.display()))
    }
}

impl Config {
    fn new(root: &Path, settings: file::Settings) -> Result<Self> {
        let mut vocabulary = Vocabulary::default();
        let words = &settings.words;
        for (role, names) in [
            (Role::Evidence, &words.evidence),
            (Role::Reasoning, &words.reasoning),
            (Role::Verdict, &words.verdict),
            (Role::Other, &words.other),
        ] {
            names.iter().for_each(|name| vocabulary.add(name, role));
        }
        let mut severities = vec![(None, settings.rules)];
        for entry in settings.overrides {
            severities.push((Some(patterns(root, &entry.paths)?), entry.rules));
        }
        let has_excludes = !settings.exclude.is_empty();
        Ok(Config {
            vocabulary,
            sinks: settings.sinks,
            judges: settings.judges,
            allowed: settings.allow_verdict_first,
            pedantic: settings.pedantic,
            exclude: has_excludes.then(|| patterns(root, &settings.exclude)).transpose()?,
            severities,
        })
    }

    pub fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        self.exclude.as_ref().is_some_and(|patterns| matches(patterns, path, is_dir))
    }

    /// The severity that the user set for a rule at a path, if any.
    pub fn severity(&self, rule: &Rule, path: &Path) -> Option<Severity> {
        self.severities.iter().rev().find_map(|(paths, rules)| {
            let severity = *rules.get(rule.name)?;
            paths.as_ref().is_none_or(|paths| matches(paths, path, false)).then_some(severity)
        })
    }

    /// Whether judges without reasoning are of interest.
    pub fn wants_advice(&self) -> bool {
        let turns_on = |rules: &BTreeMap<_, _>| {
            rules.get("missing-reasoning").is_some_and(|set| *set != Severity::Off)
        };
        self.pedantic || self.severities.iter().any(|(_, rules)| turns_on(rules))
    }

    /// Gives a finding its configured severity; `None` if its rule is off there.
    pub fn apply(&self, finding: Finding) -> Option<Finding> {
        let is_on = self.pedantic || finding.rule.default != Severity::Off;
        let set = self.severity(finding.rule, &finding.place.path);
        let severity = set.unwrap_or(if is_on { finding.severity } else { Severity::Off });
        (severity != Severity::Off).then_some(Finding { severity, ..finding })
    }
}

fn patterns(root: &Path, lines: &[String]) -> Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(root);
    for line in lines {
        builder.add_line(None, line)?;
    }
    Ok(builder.build()?)
}

fn matches(patterns: &Gitignore, path: &Path, is_dir: bool) -> bool {
    let Ok(path) = dunce::canonicalize(path) else { return false };
    path.starts_with(patterns.path())
        && patterns.matched_path_or_any_parents(path, is_dir).is_ignore()
}
