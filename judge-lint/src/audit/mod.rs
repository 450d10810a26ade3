//! `judge-lint audit`: reads recorded calls, and says whether each judge reasoned first.
//!
//! Data flows one way: `input` gives records, `search` finds the outputs and requests in them,
//! `judgment` follows each one's order, `assess` applies the `rules`, and the `ledger` counts.
//! `workers` runs that on all cores.

mod assess;
mod input;
mod judgment;
mod ledger;
mod rules;
mod search;
mod workers;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

pub use self::assess::Call;
use self::assess::Keep;
use self::input::{Files, Input};
pub use self::input::{MAX_RECORD_BYTES, inflate};
use self::judgment::Declarations;
use self::ledger::{Flags, Ledger, summary};
pub use self::rules::RULES;
use self::search::Batches;
pub use self::search::{MADE_UP, RECORDING_VERSION};
use self::workers::Run;
use crate::config::{Config, LintArgs};
use crate::outcome::Outcome;
use crate::output::{OutputArgs, counted};

/// How many of the files that cannot be read are named.
const UNREAD_SHOWN: usize = 5;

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
    #[command(flatten)]
    options: Options,
}

/// The flags of an audit, which `record` takes too.
#[derive(clap::Args)]
pub struct Options {
    /// Find each judge's declaration in this source tree, by its name or its fields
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
    pub allow_empty: bool,
    /// List the outputs that are no judgment, each with the reason
    #[arg(long)]
    show_unchecked: bool,
    /// List every judge and every place, not only the first few
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    config: LintArgs,
}

impl Options {
    /// Fails on a path or a config that an audit would fail on, before any call has been paid for.
    pub fn check(&self) -> Result<()> {
        let config = &self.config.load(&[])?;
        if let Some(source) = &self.source {
            source.metadata().with_context(|| format!("cannot read {}", source.display()))?;
        }
        Declarations::load(self.schema.as_deref(), None, config).map(drop)
    }
}

pub fn run(args: &Args) -> Result<Outcome> {
    // A pipe, such as a shell's `<(...)`, is in no folder that could hold a config.
    let located: Vec<_> =
        args.paths.iter().filter(|path| path.is_file() || path.is_dir()).cloned().collect();
    let config = &args.options.config.load(&located)?;
    audit(&input::collect(&args.paths, config)?, config, &args.options)
}

/// Audits the lines that were added to a recording since it was `from_byte` long.
pub fn of_new_lines(path: &Path, from_byte: u64, options: &Options) -> Result<Outcome> {
    // The config is that of the project in which the command ran, wherever the file was put.
    let config = &options.config.load(&[])?;
    let size = path.metadata().with_context(|| format!("cannot read {}", path.display()))?.len();
    let input = Input { path: path.to_owned(), is_named: true, size: Some(size), from_byte };
    audit(&Files { inputs: vec![input], unread: Vec::new() }, config, options)
}

/// Every call of a judge in a file or folder that has its request, answered or not, each once.
pub fn calls(path: &Path, config: &Config) -> Result<Vec<Call>> {
    let inputs = &input::collect(&[path.to_owned()], config)?.inputs;
    let mut calls =
        read(inputs, config, Declarations::default(), Keep::Calls, Flags::default())?.calls;
    calls.sort_by(|one, other| one.place.cmp(&other.place));
    Call::settle(&mut calls);
    Ok(calls)
}

fn read<'r>(
    inputs: &'r [Input],
    config: &'r Config,
    declarations: Declarations,
    keep: Keep,
    flags: Flags,
) -> Result<Ledger<'r>> {
    let batches =
        Batches::index(inputs).context("cannot keep the batch requests in a temporary file")?;
    let mut ledger = Ledger::new(inputs, config, flags);
    workers::run(&Run { inputs, config, declarations, batches, keep }, &mut ledger)?;
    Ok(ledger)
}

fn audit(Files { inputs, unread }: &Files, config: &Config, options: &Options) -> Result<Outcome> {
    let declarations =
        Declarations::load(options.schema.as_deref(), options.source.as_deref(), config)?;
    let keep = if options.show_unchecked { Keep::Unchecked } else { Keep::Nothing };
    let flags = Flags {
        shows_all: options.all,
        shows_unchecked: options.show_unchecked,
        denies_warnings: options.output.deny_warnings,
    };
    let ledger = read(inputs, config, declarations, keep, flags)?;

    let mut results = summary::results(&ledger);
    if !unread.is_empty() {
        let paths: Vec<_> = unread.iter().map(|path| path.to_string_lossy()).collect();
        let shown = if options.all { paths.len() } else { paths.len().min(UNREAD_SHOWN) };
        let more = if shown < paths.len() { " and more; --all lists them" } else { "" };
        let files = counted(paths.len(), "file");
        results.remarks.insert(
            0,
            format!(
                "Skipped {files} of a type that is not read: {}{more}",
                paths[..shown].join(", ")
            ),
        );
        results.json.insert("unread_files".into(), paths.into());
    }
    let (counts, share) = (&ledger.counts, ledger.counts.failing_share());
    if options.tolerate > 0.0 {
        let percent = |share: f64| (share * 10_000.0).round() / 100.0;
        results.last_line += &format!(
            "; {}% have errors, and {}% are tolerated",
            percent(share),
            percent(options.tolerate)
        );
    }
    options.output.print(&results)?;
    if share > options.tolerate || counts.other_failures > 0 {
        return Ok(Outcome::Failed);
    }
    match summary::why_inconclusive(counts, inputs.len(), options.allow_empty) {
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
