//! `judge-lint check`.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::analysis::Analysis;
use super::files::Overlay;
use super::input::{Input, show_skipped};
use super::job::Job;
use super::repair::repair;
use super::stdin::Piped;
use super::{baselined, fix, summary};
use crate::baseline::{Baseline, Rewrite};
use crate::finding::Safety;
use crate::location;
use crate::outcome::Outcome;
use crate::output::{self, OutputArgs, counted};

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
    /// Check standard input as if it were this file. With --fix, print the fixed text
    #[arg(long, value_name = "FILE", conflicts_with = "write_baseline")]
    stdin_filename: Option<PathBuf>,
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

pub fn run(args: &Args) -> Result<Outcome> {
    let mut job = match &args.stdin_filename {
        Some(name) => args.input.open_piped(name)?,
        None => args.input.open()?,
    };
    let outcome = check(args, &mut job);
    job.abandon();
    outcome
}

fn check(args: &Args, job: &mut Job) -> Result<Outcome> {
    let read_piped = |name: &PathBuf| Piped::read(name, job, args.fix || args.diff);
    let piped = args.stdin_filename.as_ref().map(read_piped).transpose()?;
    let config = &mut job.project.configs;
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
    let mut analysis = job.analyse(&Overlay::default());
    if args.input.show_skipped {
        show_skipped(&analysis.skipped, &job.paths);
    }
    let least = if args.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    if args.diff {
        return show_diff(job, analysis, least);
    }
    let mut fixed = None;
    if args.fix {
        let repair = repair(job, analysis, least);
        match &piped {
            Some(piped) => piped.print_fixed(&repair.rewrite)?,
            None => {
                let checked = job.project.files().iter().filter(|file| file.is_checked());
                fix::clear_leftovers(checked.map(|file| &*file.absolute));
                repair.rewrite.write()?;
            }
        }
        (fixed, analysis) = (Some(repair.fixed), repair.after);
    }

    let remark = rewrite.map(|rewrite| write_baseline(rewrite, job, &mut analysis)).transpose()?;
    let mut stale = std::mem::take(&mut analysis.baseline.unmatched);
    let was_checked = baselined::coverage(&job.paths, &job.project, &analysis.broken);
    stale.retain(|(key, _)| was_checked(key));
    drop(was_checked);
    let mut results = summary::results(analysis, fixed, least, &stale);
    results.remarks.extend(remark);
    match piped {
        Some(_) if args.fix => args.output.print_aside(&results),
        _ => args.output.print(&results)?,
    }
    Ok(args.output.outcome(&results.findings))
}

fn show_diff(job: &mut Job, analysis: Analysis, least: Safety) -> Result<Outcome> {
    let repair = repair(job, analysis, least);
    output::print_exactly(&repair.rewrite.diff())?;
    let (fixed, left) = (counted(repair.fixed, "finding"), repair.after.findings.len());
    let advice = summary::advice(&repair.after, least);
    anstream::eprintln!("{fixed} would be fixed, and {left} left.{advice}");
    Ok(if repair.fixed > 0 { Outcome::Failed } else { Outcome::Passed })
}

/// Moves the findings into the baseline, and says so.
fn write_baseline(rewrite: Rewrite, job: &Job, analysis: &mut Analysis) -> Result<String> {
    let (path, findings) = (location::shown(rewrite.path), std::mem::take(&mut analysis.findings));
    analysis.baseline.known = findings.len();
    let found = findings.iter().map(|(finding, _)| finding);
    let kept =
        rewrite.write(found, baselined::coverage(&job.paths, &job.project, &analysis.broken))?;
    let kept =
        if kept > 0 { format!(", and kept {kept} that this run did not check") } else { "".into() };
    Ok(format!("Wrote {} to {}{kept}.", counted(findings.len(), "finding"), path.display()))
}
