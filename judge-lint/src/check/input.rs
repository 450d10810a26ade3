//! The arguments that say what `check` and `list` look at.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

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
        ensure!(
            self.paths.iter().all(|path| path != Path::new("-")),
            "to check standard input, say which file it stands for: `check --stdin-filename FILE`"
        );
        self.open_paths(&self.paths, &[])
    }

    /// For a text on standard input that stands for this file.
    pub fn open_piped(&self, name: &Path) -> Result<Job> {
        let is_same = |path: &PathBuf| ["-".as_ref(), ".".as_ref(), name].contains(&&**path);
        ensure!(
            self.paths.iter().all(is_same),
            "--stdin-filename checks one file, and takes no other path"
        );
        ensure!(
            !name.is_dir(),
            "--stdin-filename needs a file's name, and {} is a folder",
            name.display()
        );
        let paths = &[name.to_owned()];
        self.open_paths(paths, paths)
    }

    fn open_paths(&self, paths: &[PathBuf], unsaved: &[PathBuf]) -> Result<Job> {
        let pedantic = (self.pedantic || self.no_pedantic).then_some(self.pedantic);
        let mut configs = Configs::new(&self.config, pedantic, paths)?;
        configs.force_exclude = self.force_exclude;
        Job::open(paths, unsaved, configs, self.parse_all)
    }
}

pub fn show_skipped(skipped: &[Skipped], paths: &[PathBuf]) {
    let mut skipped = [skipped, &ignored(paths)].concat();
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    for Skipped { path, why } in skipped {
        anstream::eprintln!("skipped {}: {}", one_line(&path.to_string_lossy()), why.reason());
    }
}
