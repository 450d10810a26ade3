//! `judge-lint check`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::analysis::{Analysis, Scope};
use super::fix::{self, Plan};
use super::project::Overlay;
use crate::cli::Outcome;
use crate::config::{Config, ConfigArgs};
use crate::finding::Finding;
use crate::output::{self, OutputArgs, Results, counted, one_line};
use crate::rule::Severity;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  judge-lint check                  check the current folder
  judge-lint check src/judge.py     check one file, resolved against its project
  judge-lint check --diff           show what --fix would change")]
pub struct Args {
    #[command(flatten)]
    input: Input,
    /// Move reasoning ahead of verdicts, and stop what sorts them
    #[arg(long, conflicts_with = "diff")]
    fix: bool,
    /// Print what --fix would change, and change nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    output: OutputArgs,
}

/// What `check` and `list` look at.
#[derive(clap::Args)]
pub struct Input {
    /// Files and folders [default: the current folder]
    paths: Vec<PathBuf>,
    /// Turn on the rules that are only advice
    #[arg(long)]
    pedantic: bool,
    /// Say which files and folders were skipped, and why
    #[arg(long)]
    pub show_skipped: bool,
    /// Parse every file, even those whose text suggests no judge
    #[arg(long, hide = true)]
    parse_all: bool,
    #[command(flatten)]
    config: ConfigArgs,
}

impl Input {
    pub fn with_scope<T>(&self, then: impl FnOnce(Scope) -> Result<T>) -> Result<T> {
        let paths = if self.paths.is_empty() { &[PathBuf::from(".")][..] } else { &self.paths };
        let mut config: Config = self.config.load(paths)?;
        config.pedantic |= self.pedantic;
        then(Scope { paths, config: &config, parse_all: self.parse_all })
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    args.input.with_scope(|scope| {
        let mut analysis = scope.analyse(&Overlay::default(), args.fix || args.diff)?;
        if args.input.show_skipped {
            show_skipped(&analysis.skipped);
        }
        let mut fixed = 0;
        if args.fix || args.diff {
            let repair = fix::repair(scope, analysis)?;
            if args.diff {
                output::print(&repair.diff())?;
                anstream::eprintln!(
                    "{} would be fixed, and {} left.",
                    counted(repair.fixed, "finding"),
                    repair.after.findings.len()
                );
                return Ok(if repair.fixed > 0 { Outcome::Failed } else { Outcome::Passed });
            }
            repair.write()?;
            (fixed, analysis) = (repair.fixed, repair.after);
        }
        let results = results(analysis, fixed, args.fix);
        args.output.print(&results)?;
        Ok(args.output.outcome(&results.findings))
    })
}

pub fn show_skipped(skipped: &[super::project::Skipped]) {
    for skipped in skipped {
        anstream::eprintln!(
            "skipped {}: {}",
            one_line(&skipped.path.to_string_lossy()),
            skipped.why
        );
    }
}

fn results(analysis: Analysis, fixed: usize, is_fixing: bool) -> Results {
    let movable =
        analysis.findings.iter().filter(|(_, plan)| matches!(plan, Plan::Changes(_))).count();
    let noted = |(mut finding, plan): (Finding, Plan)| {
        if let Plan::Declined(why) = plan {
            finding.notes.push(format!("`--fix` leaves this alone: {why}"));
        }
        finding
    };
    let findings: Vec<_> = analysis.findings.into_iter().map(noted).collect();
    let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
    let warnings = findings.len() - errors;

    let files = counted(analysis.files, "file");
    let faults = format!("{} and {}", counted(errors, "error"), counted(warnings, "warning"));
    let mut last_line = match (analysis.judges, findings.len()) {
        (0, 0) => format!("No judges found in {files}."),
        (0, _) => format!("No judges found in {files}: {faults}."),
        (judges, 0) => {
            format!("Checked {} in {files}: nothing to report.", counted(judges, "judge"))
        }
        (judges, _) => format!("Checked {} in {files}: {faults}.", counted(judges, "judge")),
    };
    if fixed > 0 {
        last_line = format!("Fixed {}. {}\n{last_line}", counted(fixed, "finding"), fix::AFTERWORD);
    } else if movable > 0 && !is_fixing {
        last_line += " Try `judge-lint check --fix`.";
    }
    let summary = json!({"files": analysis.files, "judges": analysis.judges, "errors": errors, "warnings": warnings, "fixed": fixed});
    Results {
        findings,
        table: String::new(),
        json: [("summary".to_owned(), summary)].into_iter().collect(),
        last_line,
    }
}
