//! A recorded call of a judge, with all that is needed to send it again.

use std::collections::BTreeSet;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde_json::Value;

use crate::audit::judgment::{JudgeName, Judgment};
use crate::audit::search::{FoundOutput, Request};
use crate::finding::Place;
use crate::reply::{Arena, Json};

pub struct Call {
    /// The body, with its keys in recorded order. From a tracer, whatever holds its messages.
    pub request: Value,
    /// False where the recorder may have sorted the body.
    pub is_in_sent_order: bool,
    pub url: Option<String>,
    /// The request's, from its body or its URL, or else the response's.
    pub model: Option<String>,
    /// As the audit's table shows it.
    pub judge: String,
    /// The tool whose arguments are the judgment.
    pub tool: Option<String>,
    /// The schema of that tool, or else of the text, wherever the request keeps it.
    pub schema: Option<Value>,
    pub custom_id: Option<String>,
    pub response_id: Option<String>,
    /// The judge's output as text, with its prefill; none if there was none or it was made up.
    pub reply: Option<String>,
    /// The start that the request gives the reply.
    pub prefill: Option<String>,
    pub place: Place,
    name: JudgeName,
    /// What the request alone would be called.
    name_as_sent: Option<JudgeName>,
}

impl Call {
    /// The judge's name in a form that does not depend on which other judges were recorded.
    pub fn full_name(&self) -> String {
        self.name.to_string()
    }

    /// Whether `judge`, as a user gave it, names this call's judge.
    pub fn is_of(&self, judge: &str) -> bool {
        // The short name may be another judge's whole name.
        self.judge == judge || self.name.to_string() == judge
    }

    pub(super) fn new<'a>(
        request: &Request<'a>,
        name: &JudgeName,
        tool: Option<&str>,
        arena: &'a Arena,
    ) -> Option<Self> {
        let custom_id = match request.holder.any(&["custom_id", "key"]) {
            Json::Text(id) | Json::Number(id) => Some(id.to_owned()),
            _ => None,
        };
        Some(Call {
            request: request.with_settings().sendable(arena)?.to_value(),
            is_in_sent_order: request.is_in_sent_order,
            url: request.url().map(str::to_owned),
            model: request.model().map(str::to_owned),
            judge: String::new(),
            tool: tool.map(str::to_owned),
            schema: request.schema(tool, arena).map(|schema| schema.json.to_value()),
            custom_id,
            response_id: None,
            reply: None,
            prefill: request.prefill().map(str::to_owned),
            place: Place::line(PathBuf::new(), 0),
            name: name.clone(),
            name_as_sent: Some(name.clone()),
        })
    }

    /// A judge's call is one even if its reply was refused or cut off, and so is no `judgment`.
    pub(super) fn answered<'a>(
        output: &FoundOutput<'a>,
        judgment: Option<&Judgment>,
        as_sent: Option<Call>,
        arena: &'a Arena,
    ) -> Option<Self> {
        let mut call = match judgment {
            Some(judgment) => Call {
                name_as_sent: as_sent.map(|sent| sent.name),
                ..Call::new(output.request?, &judgment.judge, output.tool, arena)?
            },
            // An agent that has a judging tool may well call another.
            None => as_sent
                .filter(|sent| output.tool.is_none() || sent.tool.as_deref() == output.tool)?,
        };
        let parsed = || output.reply.map(|reply| reply.json.to_string());
        call.reply =
            Some(output.text).filter(|text| !text.is_empty()).map(str::to_owned).or_else(parsed);
        call.response_id = output.response_id.map(str::to_owned);
        call.model = call.model.or(output.model.map(str::to_owned));
        Some(call)
    }

    /// Keeps one entry for a call with several outputs, and gives each call its judge's name.
    pub(in crate::audit) fn settle(calls: &mut Vec<Call>) {
        calls.dedup_by(|later, first| {
            let is_same = (&later.place, &later.response_id, &later.request)
                == (&first.place, &first.response_id, &first.request);
            let is_copy = is_same && later.name == first.name;
            // Text may come before the tool call that is the judgment.
            if is_copy && first.tool.is_some() {
                std::mem::swap(later, first);
            }
            is_copy
        });
        // A prompt's "give a rating" and its replies' `Score:` are one judge.
        let mut as_replied = FxHashMap::default();
        for call in calls.iter().filter(|call| call.name_as_sent.as_ref() != Some(&call.name)) {
            as_replied.entry(call.name_as_sent.clone()).or_insert_with(|| call.name.clone());
        }
        for call in calls.iter_mut().filter(|call| call.name_as_sent.as_ref() == Some(&call.name)) {
            call.name = as_replied.get(&call.name_as_sent).unwrap_or(&call.name).clone();
        }
        let names: BTreeSet<_> = calls.iter().map(|call| call.name.clone()).collect();
        let shown: FxHashMap<_, _> =
            names.iter().map(|name| (name, name.among(names.iter()))).collect();
        calls.iter_mut().for_each(|call| call.judge.clone_from(&shown[&call.name]));
    }
}
