//! `judge-lint audit`: reads recorded calls, and says whether each judge reasoned first.
//!
//! Data flows one way: `input` gives records, `search` finds the model outputs in them, `assess`
//! applies the `rules` to each, and the `ledger` counts. `pipeline` runs that on all cores.

mod assess;
mod batches;
mod contract;
mod declared;
mod examine;
mod excerpt;
mod harvest;
mod input;
mod judgment;
mod ledger;
mod pipeline;
mod records;
mod request;
mod results;
mod rules;
mod search;
mod streams;
mod table;

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use self::batches::Batches;
use self::declared::Declarations;
use self::input::Input;
use self::ledger::Ledger;
pub use self::rules::RULES;
use crate::config::{Config, LintArgs};
use crate::outcome::Outcome;
use crate::output::OutputArgs;

/// How many places a finding lists without `--all`.
const LINES_SHOWN: usize = 4;

const EXAMPLES: &str = "\
Examples:
  judge-lint audit tests/cassettes              every recording in a folder
  judge-lint audit calls.jsonl --source src     and say at which stage the order was lost
  judge-lint audit batch/ --tolerate 2%         pass while at most 2% of judgments have errors
  pbpaste | judge-lint audit -                  one raw reply";

/// Check recorded replies: did each judge write its reasoning before its verdict?
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Logs, tables, cassettes or traces, folders of them, or `-` for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Find each judge's declaration in this source tree, by its field names
    #[arg(long, value_name = "DIR")]
    source: Option<PathBuf>,
    /// Take this JSON Schema as the judge's declaration
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Pass while at most this share of judgments has errors, such as 0.02 or 2%
    #[arg(long, value_name = "RATE", value_parser = rate, default_value = "0")]
    tolerate: f64,
    /// Exit 0 even if no judgment's order could be checked
    #[arg(long)]
    allow_empty: bool,
    /// List every judge and every place, not only the first few
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    config: LintArgs,
}

/// What every thread of one audit shares.
struct Run<'r> {
    inputs: &'r [Input],
    config: &'r Config,
    declarations: Declarations,
    batches: Batches,
}

pub fn run(args: &Args) -> Result<Outcome> {
    // A pipe, such as a shell's `<(...)`, is in no folder that could hold a config.
    let located: Vec<_> =
        args.paths.iter().filter(|path| path.is_file() || path.is_dir()).cloned().collect();
    let config = &args.config.load(&located)?;
    let inputs = &input::collect(&args.paths, config)?;
    let declarations = Declarations::load(args.schema.as_deref(), args.source.as_deref(), config)?;
    let batches =
        Batches::index(inputs).context("cannot keep the batch requests in a temporary file")?;
    let mut ledger =
        Ledger::new(inputs, config, &args.output, if args.all { usize::MAX } else { LINES_SHOWN });
    pipeline::run(&Run { inputs, config, declarations, batches }, &mut ledger)?;

    let mut results = results::of(&ledger, inputs, args.all);
    let counts = &ledger.counts;
    let share = counts.failing as f64 / counts.judgments().max(1) as f64;
    if args.tolerate > 0.0 {
        let percent = |share: f64| (share * 10_000.0).round() / 100.0;
        results.last_line += &format!(
            "; {}% have errors, and {}% are tolerated",
            percent(share),
            percent(args.tolerate)
        );
    }
    args.output.print(&results)?;
    if share > args.tolerate || counts.other_failures > 0 {
        return Ok(Outcome::Failed);
    }
    match results::why_inconclusive(counts, inputs.len(), args.allow_empty) {
        Some(why) => bail!(why),
        None => Ok(Outcome::Passed),
    }
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |number| (number, 100.0));
    let share = number.trim().parse::<f64>().map(|number| number / whole);
    share
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("give a share from 0 to 1, or a percentage such as 2%")
}
