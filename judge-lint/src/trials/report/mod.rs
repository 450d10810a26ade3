//! `report`: figures for each arm, and paired contrasts between arms.
//!
//! Files are loaded as [`entries`], whose words [`classes`] makes comparable as [`judgments`].
//! [`summary`] takes each [`metric`] of those, and [`text`], [`json`] and [`html`] show it.

mod bootstrap;
mod classes;
mod contrast;
mod entries;
mod html;
mod json;
mod judgments;
mod load;
mod metric;
mod statistics;
mod summary;
mod tables;
mod text;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::outcome::Outcome;
use crate::output::{Layout, json_text, print};

const EXAMPLES: &str = "\
Examples:
  judge-lint report run.jsonl --html report.html
  judge-lint report before.jsonl after.jsonl --by source
  judge-lint report scores.csv --threshold 4 --format json";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReportArgs {
    /// Run files, or tables with the columns id, arm, verdict and perhaps label, repeat and order
    #[arg(required = true, value_name = "RUN|TABLE")]
    files: Vec<PathBuf>,
    /// Also write one page, with an interval plot and the items on which the arms disagree
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also report on each value of this item field or column
    #[arg(long, value_name = "FIELD")]
    by: Option<String>,
    /// The verdict that passes [default: pass or true]
    #[arg(long, value_name = "VALUE")]
    pass: Option<String>,
    /// The lowest score that passes
    #[arg(long, value_name = "SCORE", conflicts_with = "pass", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Seeds the resamples
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How to print the report
    #[arg(long, value_enum, default_value = "human")]
    format: Layout,
}

pub fn report(args: &ReportArgs) -> Result<Outcome> {
    ensure!(args.threshold.is_none_or(f64::is_finite), "--threshold must be a number");
    let entries = load::load(&args.files, args.by.as_deref())?;
    let trial = judgments::Trial::new(&entries, args.pass.as_deref(), args.threshold)?;
    let report = summary::Report::new(&trial, args.by.as_deref(), args.seed);
    if let Some(path) = &args.html {
        let page = dunce::canonicalize(path).ok();
        let is_input = args.files.iter().any(|file| dunce::canonicalize(file).ok() == page);
        ensure!(!is_input, "--html {} would overwrite an input", path.display());
        // Writing to a named pipe could wait for ever.
        ensure!(path.is_file() || !path.exists(), "--html {} is not a file", path.display());
        std::fs::write(path, html::page(&report, &trial)?)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    print(&match args.format {
        Layout::Human => text::human(&report),
        Layout::Concise => text::concise(&report),
        Layout::Json => json_text(&json::report(&report)),
    })?;
    Ok(Outcome::Passed)
}
