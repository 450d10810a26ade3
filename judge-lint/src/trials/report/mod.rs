//! `report`: figures for each arm, and paired contrasts between arms.
//!
//! Files are loaded as [`entries`], whose words [`classes`] makes comparable as [`judgments`].
//! [`summary`] counts each [`metric`] of those, as [`figures`] of one arm and as a [`contrast`] of
//! two, and [`conclusion`] says what follows. [`text`], [`markdown`], [`json`] and [`html`] show it.

mod bootstrap;
mod changes;
mod classes;
mod conclusion;
mod contrast;
mod entries;
mod figures;
mod html;
mod json;
mod judgments;
mod load;
mod markdown;
mod metric;
mod paired;
mod position;
#[cfg(test)]
mod simulation;
mod statistics;
mod summary;
mod tables;
mod tally;
mod text;

use std::path::PathBuf;

use anyhow::{Result, ensure};

use self::bootstrap::Bootstrap;
use self::conclusion::Conclusion;
use crate::outcome::Outcome;
use crate::output::{json_text, print};
use crate::own_file::OwnFile;

const EXAMPLES: &str = "\
Examples:
  judge-lint report run.jsonl --html report.html
  judge-lint report run.jsonl --format markdown
  judge-lint report before.jsonl after.jsonl --by source
  judge-lint report scores.csv --threshold 4 --format json";

const PAGE: OwnFile = OwnFile {
    kind: "a page of judge-lint",
    is_one: |_, start| {
        start.starts_with("<!doctype html>") && start.contains("<title>judge-lint report")
    },
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The conclusion, then tables
    Human,
    /// The conclusion, then one line a contrast
    Concise,
    /// For a pull request
    Markdown,
    /// One JSON object
    Json,
}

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
    format: Format,
}

pub fn report(args: &ReportArgs) -> Result<Outcome> {
    ensure!(args.threshold.is_none_or(f64::is_finite), "--threshold must be a number");
    if let Some(path) = &args.html {
        PAGE.check(path)?;
    }
    let entries = load::load(&args.files, args.by.as_deref())?;
    let trial = judgments::Trial::new(&entries, args.pass.as_deref(), args.threshold)?;
    let report = summary::Report::new(&trial, args.by.as_deref(), Bootstrap::new(args.seed));
    let conclusion = Conclusion::of(&report.whole);
    if let Some(path) = &args.html {
        PAGE.replace(path, &html::page(&report, &conclusion.text, &trial)?)?;
    }
    print(&match args.format {
        Format::Human => text::human(&report, &conclusion.text),
        Format::Concise => text::concise(&report, &conclusion.text),
        Format::Markdown => markdown::report(&report, &conclusion.text),
        Format::Json => json_text(&json::report(&report, &conclusion)),
    })?;
    Ok(Outcome::Passed)
}
