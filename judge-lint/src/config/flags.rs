//! The flags that choose a config, and those that override it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};

use super::Config;
use super::file::{self, ConfigFile, RuleName};
use super::patterns::{Pattern, Patterns};
use crate::location;
use crate::rule::Severity;
use crate::rule::known_rule;

const HEADING: &str = "Config";

#[derive(Clone, Default, clap::Args)]
pub struct ConfigArgs {
    /// Read this config file, instead of looking upward for one
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    pub config: Option<PathBuf>,
    /// Read no config file
    #[arg(long, conflicts_with = "config", help_heading = HEADING)]
    isolated: bool,
}

/// For the commands that report findings in files.
#[derive(Clone, Default, clap::Args)]
pub struct LintArgs {
    #[command(flatten)]
    pub(super) file: ConfigArgs,
    /// Skip these paths, in place of the config's `exclude`
    #[arg(long, value_name = "PATTERN", help_heading = HEADING)]
    exclude: Vec<Pattern>,
    /// Skip these paths too
    #[arg(long, value_name = "PATTERN", help_heading = HEADING)]
    extend_exclude: Vec<Pattern>,
    /// Set a rule to error, warning or off, such as `optional-reasoning=error`
    #[arg(long, value_name = "RULE=SEVERITY", help_heading = HEADING)]
    #[arg(value_parser = rule_setting, value_delimiter = ',')]
    rule: Vec<(RuleName, Severity)>,
}

impl ConfigArgs {
    /// The settings that govern `paths`: for each, the nearest config at or above it.
    pub fn load(&self, paths: &[PathBuf]) -> Result<Config> {
        Config::new(self.files(&starts(paths))?)
    }

    pub(super) fn is_searching(&self) -> bool {
        self.config.is_none() && !self.isolated
    }

    pub(super) fn files(&self, starts: &[PathBuf]) -> Result<Vec<ConfigFile>> {
        match &self.config {
            Some(path) => Ok(vec![file::named(path)?]),
            None if self.isolated => Ok(Vec::new()),
            None => file::nearest(starts),
        }
    }
}

impl LintArgs {
    pub fn load(&self, paths: &[PathBuf]) -> Result<Config> {
        let starts = starts(paths);
        self.overriding(self.file.files(&starts)?, &starts)
    }

    /// The settings of these files, with the flags over them.
    pub(super) fn overriding(
        &self,
        mut files: Vec<ConfigFile>,
        starts: &[PathBuf],
    ) -> Result<Config> {
        if !self.exclude.is_empty() {
            files.iter_mut().for_each(|file| file.settings.exclude.clear());
        }
        let mut config = Config::new(files)?;
        if self.file.config.is_some() {
            // A config that is named governs paths outside its own folder too.
            config.layers.iter_mut().for_each(|layer| layer.reach.clear());
        }
        config.flags = self.clone();
        config.flagged = self.rule.iter().copied().collect();

        let lines = [&self.exclude[..], &self.extend_exclude].concat();
        if !lines.is_empty() {
            let here = location::absolute(".".as_ref());
            let outside = starts.iter().filter(|start| !start.starts_with(&here));
            let roots = outside.map(|start| match start.is_dir() {
                true => start.clone(),
                false => location::folder_of(start),
            });
            let mut roots: Vec<_> = roots.chain([here.clone()]).collect();
            roots.dedup();
            config.flagged_out =
                roots.iter().map(|root| Patterns::new(root, &lines)).collect::<Result<_>>()?;
            // No pattern can match `../old` or an absolute path, which a shell completes to.
            let literal = lines.iter().filter_map(|line| dunce::canonicalize(line.as_path()).ok());
            config.named_out =
                literal.filter(|path| !starts.iter().any(|start| is_above(path, start))).collect();
        }
        Ok(config)
    }
}

/// `/src` means this folder's `src`, even on a machine where the project lies under `/src`.
fn is_above(folder: &Path, path: &Path) -> bool {
    path != folder && path.starts_with(folder)
}

/// Where to look upward from.
pub(super) fn starts(paths: &[PathBuf]) -> Vec<PathBuf> {
    let mut starts: Vec<_> = paths.iter().map(|path| location::absolute(path)).collect();
    if starts.is_empty() {
        starts.push(location::absolute(".".as_ref()));
    }
    starts
}

fn rule_setting(text: &str) -> Result<(RuleName, Severity), String> {
    let (name, severity) = text.split_once('=').unwrap_or((text, ""));
    let name = known_rule(name)?;
    let severity = Severity::deserialize(StrDeserializer::<Error>::new(severity.trim()))
        .map_err(|_| format!("write `{name}=error`, `{name}=warning` or `{name}=off`"))?;
    Ok((RuleName(name), severity))
}
