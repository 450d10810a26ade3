//! `run`: judges every item under every arm.

mod arm;
mod from_items;
mod items;
mod lock;
mod own_judge;
mod protocols;
mod reordering;
mod replay;
mod trial;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::ArgGroup;
use judge_order::{Role, Vocabulary};

use super::runner::RunnerArgs;
use super::stage::StageArgs;
use crate::config::{Config, ConfigArgs};
use crate::endpoint::{Api, EndpointArgs};
use crate::outcome::Outcome;
use arm::ArmName;
use reordering::Reordering;

const EXAMPLES: &str = "\
Examples:
  judge-lint run --from calls.jsonl --out run.jsonl
  judge-lint run --from tests/cassettes --judge Grade --labels labels.csv --repeats 3 --out run.jsonl
  judge-lint run --items items.jsonl --prompt prompt.txt --schema schema.json \\
      --arms verdict-first,reasoning-first --repeats 3 --api openai --model gpt-4.1-mini --out run.jsonl
  judge-lint run --items pairs.jsonl --arms standard,structured,evidence-lock,pointwise-lock \\
      --api openai --base-url http://127.0.0.1:8080/v1 --model local --out pairs-run.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = ArgGroup::new("source").required(true))]
pub struct RunArgs {
    /// Send a judge's recorded requests again: a file or folder that `audit` reads
    #[arg(long, value_name = "RECORDING", group = "source", conflicts_with_all = ["prompt", "schema", "stage_prompt"])]
    from: Option<PathBuf>,
    /// The judge to take from a recording that has several, as `audit` names it
    #[arg(long, value_name = "NAME", conflicts_with = "items")]
    judge: Option<String>,
    /// The right verdicts for a recording: JSONL or CSV with an id and a label
    #[arg(long, value_name = "FILE", conflicts_with = "items")]
    labels: Option<PathBuf>,
    /// JSONL or CSV with an id, perhaps a label, and the fields that the prompt names
    #[arg(long, value_name = "FILE", group = "source", requires_all = ["arms", "api", "model"])]
    items: Option<PathBuf>,
    /// Take only the first N items
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    /// The arms to compare, baseline first [default with --from: as-written and the opposite order]
    #[arg(long, value_name = "A,B", value_delimiter = ',', ignore_case = true)]
    arms: Vec<ArmName>,
    /// The run file; one that exists is resumed
    #[arg(long, value_name = "RUN.jsonl")]
    out: PathBuf,
    /// The API that the endpoint speaks [default with --from: the recording's]
    #[arg(long, value_enum, ignore_case = true)]
    api: Option<Api>,
    /// The model that judges [default with --from: the recording's]
    #[arg(long)]
    model: Option<String>,
    /// Your judge's prompt, as text or a JSON list of messages, with {{ field }} for an item's
    /// field. With built-in arms only, it replaces the prompt of each one's first stage
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// The JSON Schema of your judge's reply
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The field to count, as a dotted path, if the reply has several verdicts
    #[arg(long, value_name = "FIELD")]
    verdict: Option<String>,
    /// Words of the prompt that state the order, and what the reversed arm says instead; may be repeated
    #[arg(long, value_names = ["OLD", "NEW"], num_args = 2, allow_hyphen_values = true)]
    reword: Vec<String>,
    /// How often to judge each item; 2 or more gives a flip rate
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    #[command(flatten)]
    stages: StageArgs,
    #[command(flatten)]
    runner: RunnerArgs,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    endpoint: EndpointArgs,
}

pub fn run(args: &RunArgs) -> Result<Outcome> {
    for (at, name) in args.arms.iter().enumerate() {
        ensure!(!args.arms[..at].contains(name), "--arms has {name} twice");
    }
    match (&args.from, &args.items) {
        (Some(recording), _) => replay::run(args, recording),
        (None, Some(items)) => from_items::run(args, items),
        (None, None) => bail!("give --from or --items"),
    }
}

impl RunArgs {
    /// The config nearest to `paths`, in which a field that `--verdict` names is a verdict.
    fn config_near(&self, paths: &[PathBuf]) -> Result<Config> {
        let mut config = self.config.load(paths)?;
        if let Some(name) = self.verdict.as_ref().and_then(|path| path.rsplit('.').next()) {
            config.vocabulary.add(name, Role::Verdict);
        }
        Ok(config)
    }

    fn limit(&self) -> usize {
        self.limit.map_or(usize::MAX, NonZeroUsize::get)
    }

    fn reordering<'a>(&'a self, arm: ArmName, words: &'a Vocabulary) -> Reordering<'a> {
        Reordering { arm, words, reword: &self.reword, max_chars: self.stages.max_chars }
    }

    /// Words that the prompt lacks would be left as they are in silence.
    fn check_reword(&self, texts: impl Iterator<Item = impl AsRef<str>>) -> Result<()> {
        let mut missing: Vec<_> = self.reword.iter().step_by(2).collect();
        for text in texts {
            missing.retain(|old| old.is_empty() || !text.as_ref().contains(*old));
        }
        missing
            .first()
            .map_or(Ok(()), |old| bail!("--reword: your judge's prompt does not say `{old}`"))
    }
}
