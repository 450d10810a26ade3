//! Settings from `judge-lint.toml`, or from a table in `pyproject.toml`, `Cargo.toml` or `package.json`.

mod file;
mod flags;
mod nearest;
mod patterns;

use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use judge_order::{Role, Vocabulary};

use self::file::{ConfigFile, RuleName, Severities};
pub use self::file::{is_config_file, names as config_file_names};
pub use self::flags::{ConfigArgs, LintArgs};
pub use self::nearest::Configs;
use self::patterns::Patterns;
use crate::finding::Finding;
use crate::location;
use crate::rule::{Rule, Severity};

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
    /// What chose its files and overrode them.
    pub flags: LintArgs,
    /// The baselines that the config files name.
    baseline_files: Vec<PathBuf>,
    /// One for each config file, the innermost first.
    layers: Vec<Layer>,
    /// From the command line, which wins over every file.
    flagged: Severities,
    flagged_out: Vec<Patterns>,
    named_out: Vec<PathBuf>,
}

/// The settings of one config file that go by path.
struct Layer {
    /// The folder that it governs.
    reach: PathBuf,
    exclude: Patterns,
    rules: Severities,
    /// The last that applies wins.
    overrides: Vec<(Patterns, Severities)>,
}

impl Config {
    fn new(mut files: Vec<ConfigFile>) -> Result<Self> {
        files.sort_by(|a, b| b.root.cmp(&a.root));
        let mut config = Config::default();
        for ConfigFile { root, settings } in files {
            let words = &settings.words;
            for (role, names) in [
                (Role::Evidence, &words.evidence),
                (Role::Reasoning, &words.reasoning),
                (Role::Verdict, &words.verdict),
                (Role::Other, &words.other),
            ] {
                names.iter().for_each(|name| config.vocabulary.add(name, role));
            }
            config.sinks.extend(settings.sinks);
            config.judges.extend(settings.judges);
            config.allowed.extend(settings.allow_verdict_first);
            config.pedantic |= settings.pedantic;
            config.baseline_files.extend(settings.baseline.map(|path| root.join(path)));
            let overrides = settings.overrides.into_iter();
            config.layers.push(Layer {
                exclude: Patterns::new(&root, &settings.exclude)?,
                rules: settings.rules,
                overrides: overrides
                    .map(|entry| Ok((Patterns::new(&root, &entry.paths)?, entry.rules)))
                    .collect::<Result<_>>()?,
                reach: root,
            });
        }
        Ok(config)
    }

    fn layer(&self, absolute: &Path) -> Option<&Layer> {
        self.layers.iter().find(|layer| absolute.starts_with(&layer.reach))
    }

    pub fn excludes(&self, path: &Path, is_dir: bool) -> bool {
        if self.flagged_out.is_empty() && self.layers.iter().all(|layer| layer.exclude.is_empty()) {
            return false;
        }
        // A walk gives resolved paths, and resolving each again would slow it.
        let is_resolved = self.layer(path).is_some_and(|layer| layer.reach.is_absolute())
            && !path.components().any(|part| part == Component::ParentDir);
        let path = if is_resolved { path.to_owned() } else { location::absolute(path) };
        let of_file = self.layer(&path).map(|layer| &layer.exclude);
        of_file.into_iter().chain(&self.flagged_out).any(|patterns| patterns.hold(&path, is_dir))
            || self.named_out.iter().any(|named| path.starts_with(named))
    }

    /// The severity that the user set for a rule at a path, if any.
    pub fn severity(&self, rule: &Rule, path: &Path) -> Option<Severity> {
        let name = RuleName(rule.name);
        if !self.tables().any(|rules| rules.contains_key(&name)) {
            return None;
        }
        let path = location::absolute(path);
        let of_file = self.layer(&path).into_iter().flat_map(|layer| {
            let applying = layer.overrides.iter().filter(|(paths, _)| paths.hold(&path, false));
            applying.map(|(_, rules)| rules).rev().chain([&layer.rules])
        });
        [&self.flagged].into_iter().chain(of_file).find_map(|rules| rules.get(&name).copied())
    }

    fn tables(&self) -> impl Iterator<Item = &Severities> {
        let overrides = self.layers.iter().flat_map(|layer| &layer.overrides);
        let general = self.layers.iter().map(|layer| &layer.rules);
        general.chain(overrides.map(|(_, rules)| rules)).chain([&self.flagged])
    }

    /// Whether judges without reasoning are of interest.
    pub fn wants_advice(&self) -> bool {
        let mut set = self.tables().filter_map(|rules| rules.get(&RuleName("missing-reasoning")));
        self.pedantic || set.any(|severity| *severity != Severity::Off)
    }

    pub fn is_on(&self, rule: &Rule, path: &Path) -> bool {
        let by_default = self.pedantic || rule.default != Severity::Off;
        self.severity(rule, path).map_or(by_default, |severity| severity != Severity::Off)
    }

    /// Gives a finding its configured severity; `None` if its rule is off there.
    pub fn apply(&self, finding: Finding) -> Option<Finding> {
        let (rule, path) = (finding.rule, &finding.place.path);
        let severity = self.severity(rule, path).unwrap_or(finding.severity);
        self.is_on(rule, path).then_some(Finding { severity, ..finding })
    }
}
