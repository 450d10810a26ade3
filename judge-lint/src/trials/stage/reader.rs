//! Turns a reply into a call's outcome.

use anyhow::Result;
use judge_order::{Vocabulary, reply};
use serde_json::Value;

use super::VerdictField;
use super::expected::Expected;
use crate::output::excerpt;
use crate::reply::{Arena, Body, Ending, Json, KeyOrder, Output, Reply, json, text};
use crate::trials::run_file::{CallOutcome, Failure, Labels};
use crate::trials::sha256;

/// One request, and how to read its reply.
pub struct Question<'a> {
    pub request: Value,
    /// The texts from which evidence may be quoted.
    pub sources: Vec<String>,
    pub reader: &'a Reader,
}

pub struct Reader {
    pub stage: String,
    pub expected: Expected,
    pub wanted: Wanted,
    /// The tool whose arguments are the reply.
    pub tool: Option<String>,
    /// The start that the request gives the reply.
    pub prefill: Option<String>,
    /// The order is known to be the server's own, and that is what the arm measures.
    pub takes_any_order: bool,
}

/// What is taken from a reply.
#[derive(Clone)]
pub enum Wanted {
    Verdict(VerdictField),
    /// The function keeps the declared fields and no other.
    Record(fn(&Value) -> Result<String>),
    Labels(fn(&Value) -> Result<Labels>),
}

type Fault = (Failure, String);

impl Question<'_> {
    pub fn outcome(&self, outputs: &[Output]) -> CallOutcome {
        let output = self.reader.choose(outputs);
        let outcome = output.and_then(|output| self.reader.read(output, &self.sources));
        outcome.unwrap_or_else(|(kind, cause)| CallOutcome::Failed { kind, cause })
    }
}

impl Reader {
    pub fn new(stage: &str, expected: Expected, wanted: Wanted) -> Self {
        Reader {
            stage: stage.to_owned(),
            expected,
            wanted,
            tool: None,
            prefill: None,
            takes_any_order: false,
        }
    }

    /// The output that holds the judgment, if the model got as far as one.
    fn choose<'o, 'a>(&self, outputs: &'o [Output<'a>]) -> Result<&'o Output<'a>, Fault> {
        let own = outputs.iter().rfind(|output| output.tool.as_deref() == self.tool.as_deref());
        let output =
            own.or(outputs.last()).ok_or((Failure::Invalid, "the reply is empty".into()))?;
        match (output.ending, &self.tool) {
            (Ending::Refused, _) => {
                let cause = format!("the model refused {}", excerpt(text_of(&output.body), 120));
                Err((Failure::Refused, cause.trim_end().into()))
            }
            (Ending::CutOff, _) => Err(cut_off()),
            (_, Some(tool)) if own.is_none() => {
                Err((Failure::Invalid, format!("the model did not call `{tool}`")))
            }
            _ => Ok(output),
        }
    }

    fn read(&self, output: &Output, sources: &[String]) -> Result<CallOutcome, Fault> {
        let body = match (&output.body, &self.prefill) {
            (Body::Text(rest), Some(prefill)) => Body::Text(text::continued(prefill, rest)),
            (body, _) => body.clone(),
        };
        let arena = Arena::new();
        let (json, marked_verdict) = self.fields_in(&body, &arena)?;
        let invalid = |error: anyhow::Error| (Failure::Invalid, format!("{error:#}"));
        let written = reply::written(&json)
            .ok_or((Failure::Invalid, "the reply has too many fields".into()))?;
        self.expected.check_present(&written).map_err(invalid)?;
        if output.order != KeyOrder::Rebuilt && !self.takes_any_order {
            self.expected
                .check_order(&written)
                .map_err(|error| (Failure::Reordered, error.to_string()))?;
        }
        let reply = json.to_value();
        let quotes = self.expected.quotes(&reply, sources);
        match &self.wanted {
            Wanted::Verdict(field) => {
                let marked =
                    marked_verdict.filter(|_| !field.is_named).map(|said| Ok(said.to_owned()));
                let said = marked.unwrap_or_else(|| field.read(&reply));
                said.map(|said| CallOutcome::Judged {
                    rationale: field.rationale(&reply),
                    said,
                    quotes,
                })
            }
            Wanted::Record(record) => record(&reply).map(|record| CallOutcome::Recorded {
                sha256: sha256(&record),
                record,
                quotes,
            }),
            Wanted::Labels(labels) => labels(&reply).map(CallOutcome::Reviewed),
        }
        .map_err(invalid)
    }

    /// The reply as an object in emitted order, and its verdict if it was written as text.
    fn fields_in<'a>(
        &self,
        body: &'a Body<'a>,
        arena: &'a Arena,
    ) -> Result<(Json<'a>, Option<&'a str>), Fault> {
        let text = text_of(body);
        let (found, lacks) = match &self.expected {
            Expected::Schema(_) => {
                // Prose ahead of the object is reasoning ahead of the verdict, whatever the keys' order.
                let is_bare = |reply: &Reply| {
                    reply.thought_first || text.is_empty() || text.starts_with(['{', '`', '<'])
                };
                let found = Reply::of_body(body, arena, &Vocabulary::default()).filter(is_bare);
                (
                    found.filter(|it| it.json.is_object() || it.fault.is_some()),
                    "is not a JSON object",
                )
            }
            Expected::Prompt { words, .. } => {
                let found = Reply::of_body(body, arena, words).filter(|it| it.names_a_role(words));
                if let (None, Some(marked)) = (found, text::read(text, arena, words)) {
                    return Ok((marked.json, Some(marked.verdict())));
                }
                (found, "shows no verdict")
            }
        };
        match found {
            Some(Reply { json, fault: None, .. }) => Ok((json, None)),
            Some(Reply { fault: Some(json::Error::Cut), .. }) => Err(cut_off()),
            _ => Err((Failure::Invalid, format!("the reply {lacks}: {}", excerpt(text, 80)))),
        }
    }
}

/// Empty for tool arguments that came parsed.
fn text_of<'b>(body: &'b Body) -> &'b str {
    match body {
        Body::Text(text) => text.trim_start(),
        Body::Object(_) => "",
    }
}

fn cut_off() -> Fault {
    (Failure::CutOff, "the reply stops before its end; raise the token limit with --option".into())
}
