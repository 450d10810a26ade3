//! What one reply shows of an endpoint, and what to do about it.

use anyhow::{Context, Result, bail, ensure};
use judge_order::{SortOrder, Vocabulary};
use serde_json::Value;

use crate::output::shortened;
use crate::reply::{Arena, Body, Ending, Reply, Response, json};

const SHOWN_BYTES: usize = 80;
const SEE_WHAT_IT_SENDS: &str =
    "to see what a gateway sends, make `judge-lint record --offline --listen 8099` its upstream";
const UNTIL_THEN: &str =
    "until it is mended, use names that survive a sort, such as `analysis` and `final_verdict`";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Behaviour {
    Kept,
    Sorted(SortOrder),
    Reordered,
    NotEnforced,
}

pub struct Observation {
    pub sent: &'static [&'static str],
    /// The reply's keys; none if it is no JSON object.
    pub emitted: Option<Vec<String>>,
    /// The keys where they are the right ones, and else the start of the reply.
    pub shown: String,
    pub behaviour: Behaviour,
}

impl Observation {
    /// Fails where the response shows nothing either way.
    pub fn of(sent: &'static [&'static str], body: &str) -> Result<Self> {
        let arena = Arena::new();
        let response = json::parse(body, &arena).ok().and_then(Response::read);
        let output = response.and_then(|mut response| response.take_outputs().pop());
        let output = output.with_context(|| {
            let start = shortened(body.trim(), SHOWN_BYTES);
            format!("the response holds no reply: {start}\nhelp: check --api and --base-url")
        })?;
        ensure!(output.ending != Ending::Refused, "the model refused");
        let text = match &output.body {
            Body::Text(text) => text.trim().to_owned(),
            Body::Object(object) => object.to_value().to_string(),
        };
        let may_have_been_right = text.is_empty() || text.starts_with(['{', '<']);
        if output.ending == Ending::CutOff && may_have_been_right {
            bail!("the reply was cut off\nhelp: raise the token limit with --option");
        }
        ensure!(!text.is_empty(), "the reply is empty");

        // A decoder that enforces a schema lets no prose or fence come first, though it may let a model think.
        let is_bare = |reply: &Reply| reply.thought_first || text.starts_with('{');
        let reply = Reply::of_body(&output.body, &arena, &Vocabulary::default()).filter(is_bare);
        let value = reply.map(|reply| reply.json.to_value()).unwrap_or_default();
        let emitted = value.as_object().map(|object| object.keys().cloned().collect::<Vec<_>>());
        let fits = |keys: &&Vec<String>| {
            keys.len() == sent.len() && sent.iter().all(|&key| matches!(value[key], Value::Bool(_)))
        };
        let (behaviour, shown) = match emitted.as_ref().filter(fits) {
            Some(keys) => (Behaviour::of_order(sent, keys), keys.join(", ")),
            None => (Behaviour::NotEnforced, shortened(&text, SHOWN_BYTES).into()),
        };
        Ok(Observation { sent, emitted, shown, behaviour })
    }

    pub fn is_kept(&self) -> bool {
        self.behaviour == Behaviour::Kept
    }
}

impl Behaviour {
    fn of_order(sent: &[&str], emitted: &[String]) -> Self {
        if emitted == sent {
            return Behaviour::Kept;
        }
        let mut sorts = [SortOrder::Name, SortOrder::Length].into_iter();
        let sort = sorts.find(|sort| sort.holds(emitted.iter().map(String::as_str)));
        sort.map_or(Behaviour::Reordered, Behaviour::Sorted)
    }

    pub fn name(self) -> &'static str {
        match self {
            Behaviour::Kept => "kept",
            Behaviour::Sorted(SortOrder::Name) => "sorted-by-name",
            Behaviour::Sorted(SortOrder::Length) => "sorted-by-length",
            Behaviour::Reordered => "reordered",
            Behaviour::NotEnforced => "not-enforced",
        }
    }

    /// Follows the endpoint's address.
    pub fn summary(self) -> &'static str {
        match self {
            Behaviour::Kept => "keeps the order of a schema's keys",
            Behaviour::Sorted(SortOrder::Name) => "loses the order: the keys came sorted by name",
            Behaviour::Sorted(SortOrder::Length) => {
                "loses the order: the keys came sorted by length"
            }
            Behaviour::Reordered => "loses the order: the keys came in a different one",
            Behaviour::NotEnforced => "does not enforce the schema, so nothing holds the order",
        }
    }

    pub fn advice(self) -> &'static [&'static str] {
        match self {
            Behaviour::Kept => &[],
            Behaviour::Sorted(SortOrder::Name) => &[
                "something on the way reads the schema into a sorted map, as Go's maps and serde_json \
                 without `preserve_order` do; it should pass the schema on as raw JSON",
                SEE_WHAT_IT_SENDS,
                UNTIL_THEN,
            ],
            Behaviour::Sorted(SortOrder::Length) => &[
                "something on the way stores the schema as PostgreSQL `jsonb` or MySQL `JSON` do; \
                 it should store text",
                SEE_WHAT_IT_SENDS,
                UNTIL_THEN,
            ],
            Behaviour::Reordered => &[
                "a gateway may hold the schema in a hash map or a protobuf `Struct`, or the decoder may \
                 allow any order, as lm-format-enforcer does without LMFE_STRICT_JSON_FIELD_ORDER",
                SEE_WHAT_IT_SENDS,
                "until it is mended, ask for the reasoning in a call of its own",
            ],
            Behaviour::NotEnforced => &[
                "the model or server may lack structured output, or have it under another --api, \
                 as llama.cpp does under `openai`; or a gateway drops the schema",
                SEE_WHAT_IT_SENDS,
                "until it is mended, spell out the order in the prompt, and check replies with `judge-lint record`",
            ],
        }
    }
}
