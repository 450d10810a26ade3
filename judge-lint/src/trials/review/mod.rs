//! `review`: a model labels each rationale of a run.

mod job;
mod stages;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::ValueEnum;

use super::conversation;
use super::run_file::{self, Call, Calls, Key, Line, RunFile, Start, TokenLimits, VERSION};
use super::runner::{Plan, RunnerArgs};
use super::stage::StageArgs;
use crate::endpoint::{Api, Endpoint, EndpointArgs};
use crate::outcome::Outcome;
use job::Review;
use stages::Stages;

const EXAMPLES: &str = "\
Examples:
  judge-lint review run.jsonl
  judge-lint review run.jsonl --api openai --base-url http://127.0.0.1:8080/v1 --model local";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct ReviewArgs {
    /// The run file, to which the labels are added
    #[arg(value_name = "RUN.jsonl")]
    run: PathBuf,
    /// The reviewer's API [default: the API and base URL of the last review, or else of the run]
    #[arg(long, value_enum, ignore_case = true)]
    api: Option<Api>,
    /// The reviewer [default: that of the last review, or else the judge itself]
    #[arg(long)]
    model: Option<String>,
    /// Set aside the labels of a review that had another model or other settings
    #[arg(long)]
    restart: bool,
    #[command(flatten)]
    stages: StageArgs,
    #[command(flatten)]
    runner: RunnerArgs,
    #[command(flatten)]
    endpoint: EndpointArgs,
}

pub fn review(args: &ReviewArgs) -> Result<Outcome> {
    let (file, name) = (RunFile::read(&args.run)?, args.run.display());
    let has_labels = file.reviews.values().flatten().any(|call| call.outcome.failure().is_none());
    let earlier = file.review.as_ref().filter(|_| has_labels);
    let like = earlier.or(file.runs.last()).with_context(|| format!("{name} holds no run"))?;
    let known_api = Api::from_str(&like.api, true).map_err(|error| anyhow!("{name}: {error}"))?;
    let api = args.api.unwrap_or(known_api);
    ensure!(api == known_api || args.model.is_some(), "another --api needs its --model");
    // What was judged on a private server must not go to a hosted one by default.
    let earlier_url = (api == known_api).then_some(&*like.base_url);
    let endpoint = Endpoint::new(
        &args.endpoint,
        api,
        args.model.as_ref().unwrap_or(&like.model),
        earlier_url,
    )?;

    let stages = Stages::new(&args.stages)?;
    let tasks = prompts_of_single_calls(&args.run, &file.calls)?;
    let jobs: Vec<_> = file
        .calls
        .iter()
        .filter_map(|(key, calls)| Review::new(key, calls, &file, &tasks, &stages))
        .collect();
    ensure!(!jobs.is_empty(), "{name} holds no judgment with a rationale");

    let mut start = Start::new(&endpoint, stages.settings(), Vec::new(), jobs.len());
    let limits = TokenLimits::read(&args.run, Call::is_review)?;
    if let Some(earlier) = earlier {
        limits.allow_raising(&mut start, earlier, &endpoint.options);
    }
    let change = file.review.as_ref().and_then(|old| start.changes_from(old).first().copied());
    if let Some(change) = change.filter(|_| has_labels && !args.restart) {
        bail!(
            "{name} was reviewed with a different {change}\nhelp: resume with the same settings, or add --restart"
        );
    }
    let none = Calls::new();
    let stored = Some(if change.is_some() { &none } else { &file.reviews });
    let opening = Some(start.clone()).filter(|start| file.review.as_ref() != Some(start));
    let opening = opening.map(|start| Line {
        judge_lint_run: Some(VERSION),
        review: Some(start),
        ..Line::default()
    });
    let opening = opening.into_iter().collect();
    let plan = Plan {
        jobs: &jobs,
        noun: "review",
        path: &args.run,
        earlier: &file,
        stored,
        limits,
        opening,
    };
    args.runner.execute(&plan, &endpoint)
}

/// What each judge of a single answer was asked, as only that says what its verdict means.
fn prompts_of_single_calls(path: &Path, calls: &Calls) -> Result<HashMap<Key, String>> {
    let mut prompts = HashMap::new();
    if calls.keys().any(|key| key.order.is_none()) {
        let is_single = |call: &Call| call.of.order.is_none() && !call.is_review();
        run_file::read_requests(path, is_single, |call, request| {
            prompts.insert(call.of, conversation::transcript(request));
        })?;
    }
    Ok(prompts)
}
