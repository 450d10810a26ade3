//! The lines of a run file. Users keep these files: add members, and never change one's meaning.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::endpoint::Endpoint;
use crate::trials::input::Fields;
use crate::trials::pair::AnswerOrder;
use crate::trials::sha256;

pub const VERSION: u32 = 1;
/// The setting that stands for all of `--option`.
pub(super) const OPTIONS: &str = "--option";

/// Holds one of `run`, `review`, `item` and `call`.
#[derive(Default, Serialize, Deserialize)]
#[serde(bound(deserialize = "Body: Deserialize<'de>"))]
pub struct Line<Body> {
    /// The version of the format, on `run` and `review` lines.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub judge_lint_run: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<Start>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Start>,
    /// Named so that `audit`, and any other reader, does not take its text for a model's.
    #[serde(rename = "input", skip_serializing_if = "Option::is_none")]
    pub item: Option<Fields>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub call: Option<Call>,
    /// A call's bodies are strings, so that they stay exact.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<Body>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub response: Option<Body>,
}

/// What a command set out to do.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Start {
    pub api: String,
    pub model: String,
    /// The name of the user's own judge, for a report to show.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub judge: Option<String>,
    /// Without credentials or query. It may change, as a local server's port does.
    pub base_url: String,
    /// All else that shapes a request, mostly as hashes.
    pub settings: BTreeMap<String, String>,
    pub arms: Vec<String>,
    pub judgments: usize,
}

impl Start {
    /// Opens a run or review at `endpoint`, whose other settings are `settings`.
    pub fn new(
        endpoint: &Endpoint,
        mut settings: BTreeMap<String, String>,
        arms: Vec<String>,
        judgments: usize,
    ) -> Self {
        settings.insert("temperature".into(), json!(endpoint.args.temperature).to_string());
        settings.insert(OPTIONS.into(), options_hash(&endpoint.options));
        let (api, model) = (endpoint.api.name(), endpoint.model.clone());
        let base_url = endpoint.base_url.shown(&endpoint.base_url.path);
        Start { api, model, judge: None, base_url, settings, arms, judgments }
    }

    /// The names of the settings that both have and that differ.
    pub fn changes_from<'a>(&'a self, earlier: &Start) -> Vec<&'a str> {
        let named = [("API", self.api != earlier.api), ("model", self.model != earlier.model)];
        let others = self.settings.iter().map(|(name, value)| {
            (name.as_str(), earlier.settings.get(name).is_some_and(|old| old != value))
        });
        named
            .into_iter()
            .chain(others)
            .filter_map(|(name, differs)| differs.then_some(name))
            .collect()
    }
}

pub(super) fn options_hash(options: &Value) -> String {
    let mut options = options.clone();
    options.sort_all_objects();
    sha256(&options.to_string())
}

/// Names one judgment.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Key {
    pub arm: String,
    pub id: String,
    pub order: Option<AnswerOrder>,
    pub repeat: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Call {
    pub of: Key,
    pub stage: String,
    /// The call's place in its judgment, from 0.
    pub step: usize,
    /// Absent if no response came.
    pub status: Option<u16>,
    pub attempts: u32,
    /// Of the last attempt.
    pub latency_ms: u64,
    pub input_tokens: Option<u64>,
    pub output_tokens: Option<u64>,
    pub outcome: CallOutcome,
}

impl Call {
    pub fn is_review(&self) -> bool {
        self.stage.starts_with("review")
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CallOutcome {
    /// The verdict is about positions as shown.
    Judged {
        rationale: String,
        said: String,
        quotes: Quotes,
    },
    /// All that a locked decision will see of this call.
    Recorded {
        record: String,
        sha256: String,
        quotes: Quotes,
    },
    Reviewed(Labels),
    Failed {
        kind: Failure,
        cause: String,
    },
}

impl CallOutcome {
    pub fn failure(&self) -> Option<Failure> {
        match self {
            CallOutcome::Failed { kind, .. } => Some(*kind),
            _ => None,
        }
    }
}

/// Evidence strings that are not blank, and those of them that the item holds word for word.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Quotes {
    pub given: usize,
    pub verbatim: usize,
}

/// A model's labels for one rationale. All but the first need reference rationales.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Labels {
    pub contradicts_itself: bool,
    pub recalls_criterion: Option<bool>,
    pub unsupported_claims: Option<bool>,
    pub takes_shortcut: Option<bool>,
    pub wrong_grounds: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// No reply: an HTTP error or a time-out, or an empty verdict in a table.
    Error,
    Refused,
    CutOff,
    /// Not JSON, or not what the schema asks for.
    Invalid,
    /// Not in the arm's order, so no measure of that arm.
    Reordered,
}

impl Failure {
    pub const ALL: [Failure; 5] =
        [Failure::Error, Failure::Refused, Failure::CutOff, Failure::Invalid, Failure::Reordered];

    pub fn title(self) -> &'static str {
        match self {
            Failure::Error => "no reply",
            Failure::Refused => "refused",
            Failure::CutOff => "cut off",
            Failure::Invalid => "off the schema",
            Failure::Reordered => "out of order",
        }
    }
}
