//! `run`: judges every item under every arm.

mod arm;
mod items;
mod lock;
mod own_judge;
mod protocols;
mod reordering;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use judge_order::{Role, Vocabulary};

use super::input::field;
use super::pair::Order;
use super::run_file::{Key, Limits, Line, RunFile, Start, VERSION};
use super::runner::{Plan, RunnerArgs};
use super::stage::StageArgs;
use crate::config::ConfigArgs;
use crate::endpoint::{Api, Endpoint, EndpointArgs};
use crate::outcome::Outcome;
use arm::{Arm, ArmName, Judgment};
use items::Item;
use own_judge::OwnJudge;
use reordering::Reordering;

const MAX_JUDGMENTS: usize = 2_000_000;

const EXAMPLES: &str = "\
Examples:
  judge-lint run --items items.jsonl --prompt prompt.txt --schema schema.json \\
      --arms verdict-first,reasoning-first --repeats 3 --api openai --model gpt-4.1-mini --out run.jsonl
  judge-lint run --items pairs.jsonl --arms standard,structured,evidence-lock,pointwise-lock \\
      --api openai --base-url http://127.0.0.1:8080/v1 --model local --out pairs-run.jsonl";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct RunArgs {
    /// JSONL or CSV with an id, perhaps a label, and the fields that the prompt names
    #[arg(long, value_name = "FILE")]
    items: PathBuf,
    /// The arms to compare, baseline first
    #[arg(long, value_name = "A,B", value_delimiter = ',', required = true, ignore_case = true)]
    arms: Vec<ArmName>,
    /// The run file; one that exists is resumed
    #[arg(long, value_name = "RUN.jsonl")]
    out: PathBuf,
    /// The API that the endpoint speaks
    #[arg(long, value_enum, ignore_case = true)]
    api: Api,
    /// The judge
    #[arg(long)]
    model: String,
    /// Your judge's prompt, as text or a JSON list of messages, with {{ field }} for an item's
    /// field. With built-in arms only, it replaces the prompt of each one's first stage
    #[arg(long, value_name = "FILE")]
    prompt: Option<PathBuf>,
    /// The JSON Schema of your judge's reply
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// The field to count, as a dotted path, if the schema has several verdicts
    #[arg(long, value_name = "FIELD", requires = "schema")]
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
    let endpoint =
        Endpoint::new(&args.endpoint, args.api, &args.model, args.endpoint.base_url.as_deref())?;
    let (arms, settings, judge) = args.arms()?;
    for (stage, _) in arms.iter().flat_map(|arm| &arm.steps) {
        endpoint.api.check_schema(&stage.schema)?;
    }
    let items = items::read(&args.items, &arms)?;
    let jobs = judgments(&items, &arms, args.repeats)?;
    let mut start = Start::new(
        &endpoint,
        settings,
        arms.iter().map(|arm| arm.name.clone()).collect(),
        jobs.len(),
    );

    start.judge = judge;
    let earlier = RunFile::read_output(&args.out)?;
    let mut limits = Limits::default();
    if let Some(first) = earlier.runs.first() {
        limits = Limits::read(&args.out, |call| !call.is_review())?;
        limits.allow_raising(&mut start, first, &endpoint.options);
    }
    let has_worked = earlier.calls.values().flatten().any(|call| call.outcome.failure().is_none());
    let kept = match change(&earlier, &start, &items, &arms) {
        None => Some(&earlier),
        // A file in which no call worked, say for a wrong model, holds nothing to keep.
        Some(_) if !has_worked => None,
        Some(change) => bail!(
            "{} was run with {change}\nhelp: give a new --out; `report` compares two run files",
            args.out.display()
        ),
    };
    let opening = opening(kept, start, &items);
    let stored = kept.map(|file| &file.calls);
    let plan = Plan {
        jobs: &jobs,
        noun: "judgment",
        path: &args.out,
        earlier: &earlier,
        stored,
        limits,
        opening,
    };
    args.runner.execute(&plan, &endpoint)
}

impl RunArgs {
    /// The words of the config nearest to `paths`. A field that `--verdict` names is a verdict.
    fn words(&self, paths: &[PathBuf]) -> Result<Vocabulary> {
        let mut words = self.config.load(paths)?.vocabulary;
        if let Some(name) = self.verdict.as_ref().and_then(|path| path.rsplit('.').next()) {
            words.add(name, Role::Verdict);
        }
        Ok(words)
    }

    fn reordering<'a>(&'a self, arm: ArmName, words: &'a Vocabulary) -> Reordering<'a> {
        Reordering { arm, words, reword: &self.reword, max_chars: self.stages.max_chars }
    }

    /// Words that the prompt lacks would be left as they are in silence.
    fn check_reword(&self, texts: &[impl AsRef<str>]) -> Result<()> {
        for old in self.reword.iter().step_by(2) {
            let is_found = !old.is_empty() && texts.iter().any(|text| text.as_ref().contains(old));
            ensure!(is_found, "--reword: your judge's prompt does not say `{old}`");
        }
        Ok(())
    }

    /// The arms, and the settings that define them.
    fn arms(&self) -> Result<(Vec<Arm>, BTreeMap<String, String>, Option<String>)> {
        let needs_own = self.arms.iter().find(|name| protocols::steps(**name).is_none());
        let words = self.words(self.schema.as_slice())?;
        let own = match (needs_own, &self.prompt, &self.schema) {
            (Some(_), Some(prompt), Some(schema)) => {
                Some(OwnJudge::read(prompt, schema, self.verdict.as_deref(), &words)?)
            }
            (Some(name), ..) => bail!("the {name} arm needs your judge's --prompt and --schema"),
            (None, _, Some(_)) => {
                bail!("these arms have their own schemas; for --schema, add the as-written arm")
            }
            (None, _, None) => None,
        };
        self.check_reword(&own.iter().flat_map(OwnJudge::texts).collect::<Vec<_>>())?;
        let mut arms: Vec<Arm> = Vec::new();
        for &name in &self.arms {
            ensure!(arms.iter().all(|arm| arm.name != name.to_string()), "--arms has {name} twice");
            let first_prompt = self.prompt.as_deref().filter(|_| own.is_none());
            arms.push(match (protocols::steps(name), &own) {
                (None, Some(own)) => own.arm(&self.reordering(name, &words))?,
                (steps, _) => {
                    Arm::built_in(name, steps.unwrap_or_default(), &self.stages, first_prompt)?
                }
            });
        }
        ensure!(
            arms.iter().all(|arm| arm.judges_pairs == arms[0].judges_pairs),
            "to join pairwise arms, your prompt must name `answer_a` and `answer_b`, and your verdict be A, B or tie"
        );
        let steps = self.arms.iter().flat_map(|&name| protocols::steps(name)).flatten();
        let mut built_in: Vec<_> = steps.map(|(stage, _)| stage.name).collect();
        built_in.dedup();
        self.stages.check_names(&built_in)?;
        let stages = arms.iter().flat_map(|arm| &arm.steps).flat_map(|(stage, _)| stage.settings());
        let settings = stages.chain(own.iter().flat_map(OwnJudge::settings)).collect();
        Ok((arms, settings, own.map(|own| own.name)))
    }
}

/// Item by item, so that a run that stops early still has every arm on the same items.
fn judgments<'a>(items: &'a [Item], arms: &'a [Arm], repeats: u32) -> Result<Vec<Judgment<'a>>> {
    let orders = if arms[0].judges_pairs { Order::BOTH.map(Some).to_vec() } else { vec![None] };
    let count = items.len() * arms.len() * orders.len() * repeats as usize;
    ensure!(
        count <= MAX_JUDGMENTS,
        "{count} judgments are over the limit of {MAX_JUDGMENTS} for one run"
    );
    let mut judgments = Vec::with_capacity(count);
    for (item, repeat) in
        items.iter().flat_map(|item| (0..repeats).map(move |repeat| (item, repeat)))
    {
        for (arm, &order) in
            arms.iter().flat_map(|arm| orders.iter().map(move |order| (arm, order)))
        {
            let key = Key { arm: arm.name.clone(), id: item.id.clone(), order, repeat };
            judgments.push(Judgment { key, arm, item: &item.fields });
        }
    }
    Ok(judgments)
}

/// What keeps this run from joining the one in `file`. More arms, items or repeats do not.
fn change(file: &RunFile, start: &Start, items: &[Item], arms: &[Arm]) -> Option<String> {
    let settings = file.runs.iter().flat_map(|earlier| start.changes_from(earlier));
    // `prompt` says more than `verdict-first prompt`, which follows from it.
    if let Some(name) = settings.min_by_key(|name| name.contains(' ')) {
        return Some(format!("a different {name}"));
    }
    let seen: Vec<_> = arms.iter().flat_map(Arm::item_fields).collect();
    let judged: std::collections::HashSet<_> = file.calls.keys().map(|key| &key.id).collect();
    items.iter().filter(|item| judged.contains(&item.id)).find_map(|item| {
        let old = file.items.get(&item.id)?;
        let name = seen.iter().find(|name| field(old, name) != field(&item.fields, name))?;
        Some(format!("a different `{name}` in item `{}`", item.id))
    })
}

/// The lines that the file lacks. A corrected label is an item line, and costs no call.
fn opening(kept: Option<&RunFile>, start: Start, items: &[Item]) -> Vec<Line<&'static str>> {
    let start = Some(start).filter(|start| kept.is_none_or(|file| file.runs.last() != Some(start)));
    let start = start.map(|start| Line {
        judge_lint_run: Some(VERSION),
        run: Some(start),
        ..Line::default()
    });
    let new = items
        .iter()
        .filter(|item| kept.is_none_or(|file| file.items.get(&item.id) != Some(&item.fields)));
    start
        .into_iter()
        .chain(new.map(|item| Line { item: Some(item.fields.clone()), ..Line::default() }))
        .collect()
}
