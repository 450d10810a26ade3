//! `import`: a public preference data set, as pair items.

mod coval;
mod feedbackqa;
mod helpsteer3;
mod layout;
mod sample;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::outcome::Outcome;
use crate::output::{counted, json_line, print_exactly};
use sample::Sample;

const EXAMPLES: &str = "\
Examples:
  judge-lint import helpsteer3 validation.jsonl.gz > pairs.jsonl
  judge-lint import coval comparisons.jsonl --sample 100 --seed 7 > pairs.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ImportArgs {
    #[arg(value_enum, ignore_case = true)]
    source: Source,
    /// The data set's own file, gzipped or not
    file: PathBuf,
    /// The most pairs to keep
    #[arg(long, value_name = "N", default_value = "500")]
    sample: NonZeroUsize,
    /// Decides which pairs are kept, and on which side the preferred answer stands
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Which of CoVal's rankings count
    #[arg(long, value_enum, default_value = "world")]
    ranking: coval::Block,
}

#[derive(Clone, Copy, ValueEnum)]
enum Source {
    /// HelpSteer3's preference/*.jsonl.gz
    Helpsteer3,
    /// FeedbackQA's feedback_*.json
    Feedbackqa,
    /// CoVal's comparisons.jsonl
    Coval,
}

pub fn import(args: &ImportArgs) -> Result<Outcome> {
    let mut sample = Sample::new(args.sample.get(), args.seed);
    let unit = match args.source {
        Source::Helpsteer3 => helpsteer3::read(&args.file, &mut sample).map(|()| "row"),
        Source::Feedbackqa => feedbackqa::read(&args.file, &mut sample).map(|()| "question"),
        Source::Coval => coval::read(&args.file, args.ranking, &mut sample).map(|()| "prompt"),
    }?;
    let (items, dropped) = sample.finish();
    let read = items.len() + dropped.values().sum::<usize>();
    let (pairs, on_a) = (counted(items.len(), "pair"), items.len().div_ceil(2));
    eprintln!("{pairs} from {}: {on_a} labelled A, {} B", counted(read, unit), items.len() - on_a);
    dropped.iter().for_each(|(why, count)| eprintln!("  dropped {count}: {why}"));
    ensure!(!items.is_empty(), "{} holds no usable pair", args.file.display());
    items.iter().try_for_each(|item| print_exactly(&json_line(item)))?;
    Ok(Outcome::Passed)
}
