//! The configs of one run of `check`, of which each file takes the nearest.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::file::{self, ConfigFile};
use super::flags::starts;
use super::{Config, LintArgs};
use crate::baseline::Baseline;

pub struct Configs {
    /// Files that are passed by name get no more attention than those found in a folder.
    pub force_exclude: bool,
    /// The baselines that the configs of the checked files name.
    pub baseline_files: Vec<PathBuf>,
    /// Findings that `check` neither reports nor fixes.
    pub baseline: Baseline,
    /// The first is for files under no config file.
    all: Vec<Config>,
    /// The folder that each governs.
    folders: Vec<PathBuf>,
    args: LintArgs,
    starts: Vec<PathBuf>,
    /// From the command line, which wins over every file.
    pedantic: Option<bool>,
}

impl Configs {
    /// Starts with the nearest config at or above each of `paths`.
    pub fn new(args: &LintArgs, pedantic: Option<bool>, paths: &[PathBuf]) -> Result<Self> {
        let (baseline_files, baseline, all, folders) = Default::default();
        let (args, starts, force_exclude) = (args.clone(), starts(paths), false);
        let mut configs = Configs {
            force_exclude,
            baseline_files,
            baseline,
            all,
            folders,
            args,
            starts,
            pedantic,
        };
        let mut files = configs.args.file.files(&configs.starts)?;
        // A config that is named governs paths outside its own folder too.
        let named = files.pop_if(|_| configs.args.file.config.is_some());
        configs.add(PathBuf::new(), named, true)?;
        for file in files {
            configs.add(file.root.clone(), Some(file), true)?;
        }
        Ok(configs)
    }

    /// Adds the configs that a walk has come across. Only a checked one can stop the run.
    pub fn add_nested(
        &mut self,
        found: Vec<&Path>,
        is_checked: impl Fn(&Path) -> bool,
    ) -> Result<()> {
        let mut folders: Vec<_> = found.into_iter().filter_map(Path::parent).collect();
        folders.retain(|_| self.args.file.is_searching());
        folders.sort();
        folders.dedup();
        for folder in folders {
            if self.folders.iter().any(|known| known == folder)
                || self.at(folder).excludes(folder, true)
            {
                continue;
            }
            match (file::in_folder(folder), is_checked(folder)) {
                (Ok(Some(file)), is_checked) => {
                    self.add(folder.to_owned(), Some(file), is_checked)?
                }
                (Err(error), true) => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    fn add(&mut self, folder: PathBuf, file: Option<ConfigFile>, is_checked: bool) -> Result<()> {
        let mut config = self.args.overriding(file.into_iter().collect(), &self.starts)?;
        config.pedantic = self.pedantic.unwrap_or(config.pedantic);
        self.baseline_files.extend(config.baseline_files.drain(..).filter(|_| is_checked));
        self.all.push(config);
        self.folders.push(folder);
        Ok(())
    }

    pub fn all(&self) -> &[Config] {
        &self.all
    }

    /// Which of [`Configs::all`] governs an absolute path.
    pub fn position(&self, absolute: &Path) -> usize {
        let above = (1..self.all.len()).filter(|&at| absolute.starts_with(&self.folders[at]));
        above.max_by_key(|&at| self.folders[at].as_os_str().len()).unwrap_or(0)
    }

    pub fn at(&self, absolute: &Path) -> &Config {
        &self.all[self.position(absolute)]
    }

    /// The first step from `start` down to `file` that the config above it excludes.
    pub fn excluded_on_the_way<'f>(&self, start: &Path, file: &'f Path) -> Option<&'f Path> {
        let own = self.at(file);
        let is_below = |step: &&Path| step.as_os_str().len() > start.as_os_str().len();
        let is_excluded = |step: &&Path| {
            step.parent().is_some_and(|folder| self.at(folder).excludes(step, *step != file))
        };
        // Most files have one config all the way, which can be asked once.
        let is_plainly_kept = std::ptr::eq(own, self.at(start)) && !own.excludes(file, false);
        file.ancestors()
            .take_while(|it| !is_plainly_kept && is_below(it))
            .filter(is_excluded)
            .last()
    }
}
