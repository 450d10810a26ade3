//! `judge-lint check`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::analysis::{Analysis, Job};
use super::project::{Overlay, Skipped, ignored};
use super::repair::repair;
use super::{baselined, fix, summary};
use crate::baseline::{Baseline, Rewrite};
use crate::config::{Config, LintArgs};
use crate::finding::Safety;
use crate::location;
use crate::outcome::Outcome;
use crate::output::{self, OutputArgs, counted, one_line};

const BASELINE: &str = "Baseline";

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge-lint check                  check the current folder
  judge-lint check src/judge.py     check one file, resolved against its project
  judge-lint check --diff           show what --fix would change
  judge-lint check --write-baseline judge-lint-baseline.json    accept today's findings
  judge-lint check --baseline judge-lint-baseline.json          and fail only on new ones")]
pub struct Args {
    /// Move reasoning ahead of verdicts, and stop what sorts them, where that is safe
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long)]
    diff: bool,
    /// Also take the fixes that may change what the program does
    #[arg(long)]
    unsafe_fixes: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    input: Input,
    /// Neither report nor fix the findings in this file
    #[arg(long, value_name = "FILE", group = "baselines", help_heading = BASELINE)]
    baseline: Option<PathBuf>,
    /// Record the findings in this file, and exit 0
    #[arg(long, value_name = "FILE", group = "baselines", help_heading = BASELINE)]
    #[arg(conflicts_with = "diff")]
    write_baseline: Option<PathBuf>,
    /// Set the config's baseline aside
    #[arg(long, group = "baselines", help_heading = BASELINE)]
    no_baseline: bool,
}

/// What `check` and `list` look at.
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
    /// Parse every file, even those whose text suggests no judge
    #[arg(long, hide = true)]
    parse_all: bool,
    #[command(flatten)]
    config: LintArgs,
}

impl Input {
    pub fn with_job<T>(&self, then: impl FnOnce(Job) -> Result<T>) -> Result<T> {
        then(self.job(&self.config()?))
    }

    fn config(&self) -> Result<Config> {
        let mut config = self.config.load(&self.paths)?;
        config.pedantic = (config.pedantic || self.pedantic) && !self.no_pedantic;
        config.force_exclude = self.force_exclude;
        Ok(config)
    }

    fn job<'a>(&'a self, config: &'a Config) -> Job<'a> {
        Job { paths: &self.paths, config, parse_all: self.parse_all, is_last_job: true }
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    let mut config = args.input.config()?;
    let rewrite = args.write_baseline.as_deref().map(Rewrite::open).transpose()?;
    config.baseline = match &args.baseline {
        Some(path) => Baseline::read(std::slice::from_ref(path))?,
        None if args.no_baseline || rewrite.is_some() => Baseline::default(),
        None => Baseline::read(&config.baseline_files)?,
    };
    if args.fix && rewrite.as_ref().is_some_and(|rewrite| !rewrite.is_empty()) {
        bail!(
            "this would also fix the findings that the baseline accepts; run --fix first, and then --write-baseline"
        );
    }
    let is_fixing = args.fix || args.diff;
    let job = Job { is_last_job: !is_fixing, ..args.input.job(&config) };
    let mut analysis = job.analyse(&Overlay::default())?;
    if args.input.show_skipped {
        show_skipped(&analysis.skipped, job.paths);
    }
    let least = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    if args.diff {
        return show_diff(job, analysis, least);
    }
    let mut fixed = None;
    if args.fix {
        fix::clear_leftovers(job.paths, analysis.skipped.iter().map(|skipped| &*skipped.path));
        let repair = repair(job, analysis, least)?;
        repair.rewrite.write()?;
        (fixed, analysis) = (Some(repair.fixed), repair.after);
    }

    let remark = rewrite.map(|rewrite| write_baseline(rewrite, job, &mut analysis)).transpose()?;
    let stale = baselined::stale(job, &analysis);
    let mut results = summary::results(analysis, fixed, least, &stale);
    results.remarks.extend(remark);
    args.output.print(&results)?;
    Ok(args.output.outcome(&results.findings))
}

fn show_diff(job: Job, analysis: Analysis, least: Safety) -> Result<Outcome> {
    let repair = repair(job, analysis, least)?;
    output::print_exactly(&repair.rewrite.diff())?;
    let (fixed, left) = (counted(repair.fixed, "finding"), repair.after.findings.len());
    let advice = summary::advice(&repair.after, least);
    anstream::eprintln!("{fixed} would be fixed, and {left} left.{advice}");
    Ok(if repair.fixed > 0 { Outcome::Failed } else { Outcome::Passed })
}

/// Moves the findings into the baseline, and says so.
fn write_baseline(rewrite: Rewrite, job: Job, analysis: &mut Analysis) -> Result<String> {
    let (path, findings) = (location::shown(rewrite.path), std::mem::take(&mut analysis.findings));
    analysis.baseline.known = findings.len();
    let found = findings.iter().map(|(finding, _)| finding);
    let kept = rewrite.write(found, baselined::coverage(job, analysis))?;
    let kept =
        if kept > 0 { format!(", and kept {kept} that this run did not check") } else { "".into() };
    Ok(format!("Wrote {} to {}{kept}.", counted(findings.len(), "finding"), path.display()))
}

pub fn show_skipped(skipped: &[Skipped], paths: &[PathBuf]) {
    let mut skipped = [skipped, &ignored(paths)].concat();
    skipped.sort_by(|a, b| a.path.cmp(&b.path));
    for skipped in skipped {
        anstream::eprintln!(
            "skipped {}: {}",
            one_line(&skipped.path.to_string_lossy()),
            skipped.why
        );
    }
}
