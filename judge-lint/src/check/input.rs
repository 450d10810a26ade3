//! The arguments that say what `check` and `list` look at.

use std::path::PathBuf;

use anyhow::Result;

use super::files::{Skipped, ignored};
use super::job::Job;
use crate::config::{Configs, LintArgs};
use crate::output::one_line;

#[derive(clap::Args)]
pub struct Input {
    /// Files and folders
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Turn on the rules that are only advice
    #[arg(long, overrides_with = "no_pedantic")]
    pedantic: bool,
    /// Leave them off, whatever the config says
    #[arg(long)]
    no_pedantic: bool,
    /// Skip hidden, vendored and generated files even when they are passed by name
    #[arg(long)]
    force_exclude: bool,
    /// Say which files and folders were skipped, and why
    #[arg(long)]
    pub show_skipped: bool,
    /// Parse every file, even those that lack every word of the vocabulary
    #[arg(long, hide = true)]
    parse_all: bool,
    #[command(flatten)]
    config: LintArgs,
}

impl Input {
    pub fn open(&self) -> Result<Job> {
        let pedantic = (self.pedantic || self.no_pedantic).then_some(self.pedantic);
        let mut configs = Configs::new(&self.config, pedantic, &self.paths)?;
        configs.force_exclude = self.force_exclude;
        Job::open(&self.paths, None, configs, self.parse_all)
    }
}

pub fn show_skipped(skipped: &[Skipped], paths: &[PathBuf]) {
    let mut skipped = [skipped, &ignored(paths)].concat();
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    for Skipped { path, why } in skipped {
        anstream::eprintln!("skipped {}: {}", one_line(&path.to_string_lossy()), why.reason());
    }
}
