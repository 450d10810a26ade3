//! The distinct requests of one judge in a recording.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_order::Vocabulary;
use serde_json::Value;

use super::{format, sendable};
use crate::audit::{self, Call};
use crate::config::Config;
use crate::endpoint::{Api, Route};
use crate::location;
use crate::output::{counted, one_line};
use crate::trials::sha256;

pub struct Recording {
    pub route: Route,
    pub model: String,
    /// Never empty.
    pub requests: Vec<Recorded>,
}

pub struct Recorded {
    pub id: String,
    /// Its id, and each other that a table of labels may know it by.
    pub known_as: Vec<String>,
    pub body: Value,
    pub sha256: String,
    /// The first call that sent it.
    pub call: Call,
}

/// The flags that say what to take, and what to send it as.
pub struct Selection<'a> {
    pub judge: Option<&'a str>,
    pub api: Option<Api>,
    pub model: Option<&'a str>,
}

impl Recording {
    pub fn read(path: &Path, selection: &Selection, config: &Config) -> Result<Self> {
        let calls = of_one_judge(audit::calls(path, config)?, selection.judge, path)?;
        let (route, sent) = of_one_route(calls, selection.api)?;
        let named = |(body, call): &(Value, Call)| {
            body["model"].as_str().map(str::to_owned).or(call.model.clone())
        };
        let models: BTreeSet<_> = sent.iter().filter_map(named).collect();
        let model = match (selection.model, Vec::from_iter(models).as_slice()) {
            (Some(given), _) => given.to_owned(),
            (None, [only]) => only.clone(),
            (None, []) => bail!("the recording does not name the model; give --model"),
            (None, all) => bail!("this judge was run on `{}`; give --model", all.join("` and `")),
        };
        let with_model = |(mut body, call): (Value, Call)| {
            if route != Route::GenerateContent {
                body["model"] = model.as_str().into();
            }
            (body, call)
        };
        let requests = distinct(sent.into_iter().map(with_model), path);
        Ok(Recording { route, model, requests })
    }

    /// A recording from before and after a fix has both orders. `as-written` would be a mix of them,
    /// and on half of the items the other arm would send just the same.
    pub fn keep_last_order(&mut self, words: &Vocabulary) {
        let orders: Vec<_> = self.requests.iter().map(|it| format::asks_cold(it, words)).collect();
        let Some(&is_cold) = orders.iter().flatten().next_back() else { return };
        let mut is_kept = orders.iter().map(|&order| order != Some(!is_cold));
        self.requests.retain(|_| is_kept.next() == Some(true));
        if self.requests.len() < orders.len() {
            let left_out = counted(orders.len() - self.requests.len(), "request");
            let first = if is_cold { "reasoning" } else { "verdict" };
            eprintln!(
                "warning: left out {left_out} with the {first} first, as the judge's last one has the other order"
            );
        }
    }
}

fn of_one_judge(mut calls: Vec<Call>, named: Option<&str>, path: &Path) -> Result<Vec<Call>> {
    let (mut counts, file) = (BTreeMap::<_, usize>::new(), path.display());
    calls.iter().for_each(|call| *counts.entry(call.judge.clone()).or_default() += 1);
    let row = |(judge, count): (&String, &usize)| {
        format!("\n  {} ({})", one_line(judge), counted(*count, "call"))
    };
    let judges: String = counts.iter().map(row).collect();
    counts.keys().next().with_context(|| {
        format!(
            "{file} holds no request of a judge\n\
             help: replies alone cannot be sent again; get both with `judge-lint record -- COMMAND`"
        )
    })?;
    match named {
        None => ensure!(
            counts.len() == 1,
            "{file} holds several judges; name one with --judge:{judges}"
        ),
        Some(name) => {
            calls.retain(|call| call.is_of(name));
            ensure!(!calls.is_empty(), "{file} holds no judge named `{name}`, but:{judges}");
        }
    }
    Ok(calls)
}

/// The route that most calls took, of those that belong to `api`, and its calls with their bodies.
fn of_one_route(calls: Vec<Call>, api: Option<Api>) -> Result<(Route, Vec<(Value, Call)>)> {
    let (mut routes, mut left_out) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, usize>::new());
    for call in calls {
        let why = match sendable::request(&call, api) {
            Ok((route, body)) if api.is_none_or(|api| api == route.api()) => {
                routes.entry(route).or_default().push((body, call));
                continue;
            }
            Ok((route, _)) => {
                format!("it is for --api {}, and is not translated", route.api().name())
            }
            Err(why) => why.to_string(),
        };
        *left_out.entry(why).or_default() += 1;
    }
    let total: usize = routes.values().map(Vec::len).sum();
    let Some((route, sent)) = routes.into_iter().rev().max_by_key(|(_, sent)| sent.len()) else {
        bail!("no request can be sent again: {}", Vec::from_iter(left_out.into_keys()).join("; "));
    };
    left_out.insert("it went through another API than most".into(), total - sent.len());
    for (why, count) in left_out.into_iter().filter(|(_, count)| *count > 0) {
        eprintln!("warning: left out {}: {why}", counted(count, "call"));
    }
    Ok((route, sent))
}

fn distinct(sent: impl Iterator<Item = (Value, Call)>, path: &Path) -> Vec<Recorded> {
    let (mut requests, mut by_hash, mut ids) =
        (Vec::<Recorded>::new(), HashMap::new(), HashSet::new());
    let mut places = HashMap::new();
    for (body, call) in sent {
        let place = place(&call, path);
        // Scrubbed cassettes give every response one id, and a JSON document may be one line.
        let calls_here: &mut usize = places.entry(place.clone()).or_default();
        *calls_here += 1;
        let numbered = (2.max(*calls_here)..).map(|number| format!("{place}#{number}"));
        let own = [call.custom_id.clone(), call.response_id.clone()].into_iter().flatten();
        let mut candidates = own.chain([place.clone()]).chain(numbered);
        let id = candidates
            .find(|id| !id.trim().is_empty() && ids.insert(id.clone()))
            .unwrap_or_default();
        let mut known_as = vec![id.clone()];
        if id == place && path.is_file() {
            known_as.push(call.place.line.to_string());
        }
        let hash = sha256(&body.to_string());
        match *by_hash.entry(hash.clone()).or_insert(requests.len()) {
            new if new == requests.len() => {
                requests.push(Recorded { id, known_as, body, sha256: hash, call })
            }
            earlier => requests[earlier].known_as.extend(known_as),
        }
    }
    requests
}

/// Such as `calls.jsonl:12`, whichever folder the command is run in.
fn place(call: &Call, recording: &Path) -> String {
    let folder =
        if recording.is_dir() { recording } else { recording.parent().unwrap_or(recording) };
    let file = call.place.path.strip_prefix(folder).unwrap_or(&call.place.path);
    format!("{}:{}", location::slashed(file), call.place.line)
}
