//! `run --from`: sends a judge's recorded requests again, as they were and in the other order.

mod arm;
mod format;
mod labels;
mod recording;
mod schemas;
mod sendable;

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_order::Shape;
use serde_json::json;

use super::arm::ArmName;
use super::trial::{self, Trial};
use super::{RunArgs, protocols};
use crate::endpoint::{BaseUrl, Endpoint, Route};
use crate::outcome::Outcome;
use crate::output::printable;
use crate::schema;
use crate::trials::input::as_text;
use crate::trials::run_file::{Call, Key};
use crate::trials::runner::Job;
use crate::trials::stage::Question;
use crate::trials::{conversation, sha256};
use arm::{ReplayArm, Replayed};
use recording::{Recorded, Recording, Selection};

/// The least number of requests in which to look for the judge's own wording.
const MIN_COMPARED: usize = 50;

struct Replay<'a> {
    key: Key,
    replayed: &'a Replayed,
    recorded: &'a Recorded,
}

pub fn run(args: &RunArgs, path: &Path) -> Result<Outcome> {
    let config = args.config_near(&[path.to_owned()])?;
    let words = &config.vocabulary;
    let selection =
        Selection { judge: args.judge.as_deref(), api: args.api, model: args.model.as_deref() };
    let mut recording = Recording::read(path, &selection, &config)?;
    if args.arms.is_empty() {
        recording.keep_last_order(words);
    }
    let endpoint = endpoint(args, &recording)?;
    let all = &recording.requests;
    let requests = &all[..args.limit().min(all.len())];
    let mut items = labels::items(all, args.labels.as_deref())?;
    items.truncate(requests.len());
    let parts = requests.iter().flat_map(|request| conversation::parts(&request.body));
    args.check_reword(parts.map(|part| as_text(part.value)))?;

    let fields = match requests.iter().all(|request| request.call.schema.is_some()) {
        true => Vec::new(),
        false => format::fields(all, words)
            .context("neither the prompts nor the replies show this judge's format")?,
    };
    let is_order_lost = format::is_order_lost(all, words);
    let is_cold = match &all[0].call.schema {
        Some(schema) => Shape::new(&schema::fields(&schema), words).is_cold() != is_order_lost,
        None => Shape::new(&fields, words).is_cold(),
    };
    let arms = arms(args, &all[0], is_cold)?;
    let compared = &all[..requests.len().max(MIN_COMPARED).min(all.len())];
    let replay_all = |&name: &ArmName| -> Result<Vec<Replayed>> {
        let arm = ReplayArm {
            reordering: args.reordering(name, words),
            fields: &fields,
            verdict: args.verdict.as_deref(),
            is_order_lost,
        };
        let counts = arm.count_formats(compared);
        let replay = |request: &Recorded| {
            arm.replay(request, &counts)
                .with_context(|| format!("cannot make the {name} arm of `{}`", request.id))
        };
        requests.iter().map(replay).collect()
    };
    let replayed = arms.iter().map(replay_all).collect::<Result<Vec<_>>>()?;

    let count = requests.len() * arms.len() * args.repeats as usize;
    trial::check_size(count)?;
    let mut jobs = Vec::with_capacity(count);
    for (at, recorded) in requests.iter().enumerate() {
        for repeat in 0..args.repeats {
            jobs.extend(arms.iter().zip(&replayed).map(|(arm, replayed)| {
                let key =
                    Key { arm: arm.to_string(), id: recorded.id.clone(), order: None, repeat };
                Replay { key, replayed: &replayed[at], recorded }
            }));
        }
    }
    let first = &all[0].call;
    if first.tool.is_some()
        && (recording.route.is_ollama() || recording.route == Route::GenerateContent)
    {
        eprintln!(
            "warning: this API rebuilds a tool's arguments, so the order of a reply cannot be checked"
        );
    }
    let settings = BTreeMap::from([
        ("judge".into(), first.full_name()),
        // So that these calls never join those of a prompt file.
        ("prompt".into(), "recorded".into()),
        ("verdict field".into(), args.verdict.clone().unwrap_or_default()),
        ("order".into(), if is_cold { "verdict-first" } else { "reasoning-first" }.into()),
        ("--reword".into(), sha256(&json!(args.reword).to_string())),
    ]);
    let (judge, arms) = (Some(first.judge.clone()), arms.iter().map(ArmName::to_string).collect());
    let trial = Trial {
        judge,
        arms,
        settings,
        items: &items,
        keeps_labels: args.labels.is_none(),
        sent_fields: vec![labels::REQUEST_HASH],
    };
    trial.execute(args, &jobs, &endpoint)
}

/// Those named, or else the judge as it is and its opposite.
fn arms(args: &RunArgs, request: &Recorded, is_cold: bool) -> Result<Vec<ArmName>> {
    if let Some(name) = args.arms.iter().find(|&&name| protocols::steps(name).is_some()) {
        bail!("the {name} arm needs pairs, with --items");
    }
    let may_be_sorted = request.call.schema.is_some() && !request.call.is_in_sent_order;
    if may_be_sorted {
        eprintln!(
            "warning: the recorder may have sorted this schema, so the order that you send is not known"
        );
    }
    Ok(match is_cold {
        _ if !args.arms.is_empty() => args.arms.clone(),
        _ if may_be_sorted => {
            vec![ArmName::VerdictFirst, ArmName::ReasoningFirst]
        }
        true => vec![ArmName::AsWritten, ArmName::ReasoningFirst],
        false => vec![ArmName::AsWritten, ArmName::VerdictFirst],
    })
}

/// The address is the user's to give. A recording may come from anyone, and a key would go with each call.
fn endpoint<'a>(args: &'a RunArgs, recording: &Recording) -> Result<Endpoint<'a>> {
    let (route, api) = (recording.route, recording.route.api());
    let is_given =
        args.endpoint.base_url.is_some() || api.exported_url().is_some() && !route.is_ollama();
    let urls = recording.requests.iter().filter_map(|request| request.call.url.as_deref());
    let mut origins = urls.filter_map(|url| Some(BaseUrl::parse(url)?.origin));
    let elsewhere = origins.find(|origin| origin.trim_end_matches(":443") != api.default_url());
    // Nor may calls that stayed on a private server go to a hosted one by default.
    if !is_given && let Some(server) = elsewhere.or(route.is_ollama().then(|| "Ollama".into())) {
        let problem = format!(
            "these calls went to {server}, not to {}\nhelp: say where to send them, with --base-url",
            api.default_url()
        );
        ensure!(args.runner.dry_run, problem);
        eprintln!("warning: {}", printable(&problem));
    }
    let mut endpoint = Endpoint::new(&args.endpoint, api, &recording.model, None)?;
    endpoint.route = route;
    Ok(endpoint)
}

impl Job for Replay<'_> {
    fn key(&self) -> &Key {
        &self.key
    }

    fn group(&self) -> &str {
        &self.key.arm
    }

    fn steps(&self) -> usize {
        1
    }

    fn question(&self, _: &[Call], endpoint: &Endpoint) -> Result<Question<'_>> {
        let parts = conversation::parts(&self.recorded.body);
        let sources = parts.iter().map(|part| as_text(part.value).into_owned()).collect();
        let request = endpoint.adjusted(self.replayed.body.clone());
        Ok(Question { request, sources, reader: &self.replayed.reader })
    }

    fn reply_bytes(&self) -> Option<usize> {
        self.recorded.call.reply.as_ref().map(String::len)
    }
}
