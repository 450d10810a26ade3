//! One arm's form of each recorded request.

use std::collections::{HashMap, HashSet};

use anyhow::{Context, Result, ensure};
use judge_order::{Field, Vocabulary};
use serde_json::Value;

use super::recording::Recorded;
use super::schemas;
use crate::output::excerpt;
use crate::reply::{Arena, text};
use crate::trials::conversation::{self, Part};
use crate::trials::input::as_text;
use crate::trials::run::arm::ArmName;
use crate::trials::run::reordering::{ArmFormat, Reordering};
use crate::trials::stage::{Expected, Reader, VerdictField, Wanted};

/// A request to send, and how to read its reply.
pub struct Replayed {
    pub body: Value,
    pub reader: Reader,
}

pub struct ReplayArm<'a> {
    pub reordering: Reordering<'a>,
    /// The reply's fields, for requests that have no schema.
    pub fields: &'a [Field],
    pub verdict: Option<&'a str>,
    /// The judge replies in another order than its schema's, as the schema does not hold it to one.
    pub is_order_lost: bool,
}

/// In how many requests each statement of a format stands.
pub type Counts = HashMap<String, usize>;

impl ReplayArm<'_> {
    /// The judge's own wording is in each of its requests, and the text that it judges is not. So
    /// what only one request says is left as it is, however much it looks like a format.
    pub fn count_formats(&self, requests: &[Recorded]) -> Counts {
        let mut counts = Counts::new();
        for request in requests.iter().filter(|_| self.reordering.arm != ArmName::AsWritten) {
            let Ok(format) = self.format(request) else { continue };
            let mut stated = HashSet::new();
            let mut note = |statement: &str| {
                stated.insert(statement.to_owned());
                false
            };
            for part in conversation::parts(&request.body) {
                self.reordering.text(&as_text(part.value), &format, &mut note).ok();
            }
            let weight = if requests.len() == 1 { 2 } else { 1 };
            stated.into_iter().for_each(|it| *counts.entry(it).or_default() += weight);
        }
        counts
    }

    pub fn replay(&self, request: &Recorded, counts: &Counts) -> Result<Replayed> {
        let call = &request.call;
        if self.reordering.arm == ArmName::AsWritten {
            let reader =
                self.reader(call.schema.as_ref(), self.fields, request, call.prefill.clone())?;
            let reader = Reader { takes_any_order: self.is_order_lost, ..reader };
            return Ok(Replayed { body: request.body.clone(), reader });
        }
        let format = self.format(request)?;
        let is_shared = |statement: &str| counts.get(statement).is_some_and(|&count| count > 1);
        let mut body = self.reordered(request, &format, &is_shared)?;
        if format.is_reversed && body == request.body && call.schema.is_none() {
            // Then the format is this request's own, as when it holds the item's id.
            body = self.reordered(request, &format, &|_| true)?;
            ensure!(
                body != request.body,
                "no part of the prompt that sets the order can be moved\n\
                 help: say it the other way round for this arm, with --reword 'OLD WORDS' 'NEW WORDS'"
            );
        }
        let last_turn = || Some(conversation::parts(&body).last()?.value.as_str()?.to_owned());
        let prefill = call.prefill.as_ref().and_then(|_| last_turn());
        if let Some((old, new)) = call.schema.as_ref().zip(format.schema.as_ref()) {
            let mut new = new.clone();
            if body.get("contents").is_some() {
                schemas::state_order(&mut new);
            }
            if self.is_order_lost && !self.reordering.is_cold() {
                schemas::require(
                    &mut new,
                    &schemas::optional_reasoning(old, self.reordering.words),
                );
            }
            ensure!(
                schemas::replace(&mut body, old, &new),
                "the log keeps its schema apart from its request"
            );
        }
        Ok(Replayed {
            reader: self.reader(format.schema.as_ref(), &format.fields, request, prefill)?,
            body,
        })
    }

    fn format(&self, request: &Recorded) -> Result<ArmFormat> {
        match &request.call.schema {
            Some(schema) => self.reordering.schema(schema),
            None => self.reordering.fields(self.fields),
        }
    }

    /// The request with its turns in the order of `format`.
    fn reordered(
        &self,
        request: &Recorded,
        format: &ArmFormat,
        is_format: &dyn Fn(&str) -> bool,
    ) -> Result<Value> {
        let (mut body, parts) = (request.body.clone(), conversation::parts(&request.body));
        let last_of_user =
            parts.iter().rposition(|part| part.role == "user" && part.value.is_string());
        for (at, Part { role, pointer, value }) in parts.iter().enumerate() {
            let is_prefill = request.call.prefill.is_some() && at + 1 == parts.len();
            let is_example = *role == "assistant" && !is_prefill;
            let mut text = self
                .reordering
                .text(&as_text(value), format, &mut |it| is_example || is_format(it))?;
            if is_example && format.schema.is_none() {
                text = example_in_order(text, self.reordering.is_cold(), self.reordering.words)?;
            }
            if is_prefill {
                text = format.prefill(&text);
            }
            if Some(at) == last_of_user {
                text = format.asking_for_quote(text);
            }
            let new = if value.is_string() { text.into() } else { serde_json::from_str(&text)? };
            *body.pointer_mut(pointer).context("a turn has gone")? = new;
        }
        Ok(body)
    }

    fn reader(
        &self,
        schema: Option<&Value>,
        fields: &[Field],
        request: &Recorded,
        prefill: Option<String>,
    ) -> Result<Reader> {
        let words = self.reordering.words;
        let (expected, verdict) = match schema {
            Some(schema) => (
                Expected::of_schema(schema, words),
                VerdictField::find(schema, self.verdict, words)?,
            ),
            None => (
                Expected::of_prompt(fields, words),
                VerdictField::among(fields, self.verdict, words)?,
            ),
        };
        let reader =
            Reader::new(&self.reordering.arm.to_string(), expected, Wanted::Verdict(verdict));
        Ok(Reader { tool: request.call.tool.clone(), prefill, ..reader })
    }
}

/// A worked example in prose, such as `Rating: [[4]]` above a paragraph, with its verdict's line moved.
fn example_in_order(example: String, is_cold: bool, words: &Vocabulary) -> Result<String> {
    let departs = |example: &str| {
        let arena = Arena::new();
        let reply =
            text::read(example, &arena, words).filter(|it| it.clarity > text::Clarity::Doubtful);
        reply.is_some_and(|reply| reply.json.members().len() > 1 && reply.is_cold(words) != is_cold)
    };
    if !departs(&example) {
        return Ok(example);
    }
    let whole = example.trim();
    let halves = if is_cold { whole.rsplit_once('\n') } else { whole.split_once('\n') };
    let moved = halves.map(|(first, second)| format!("{}\n{}", second.trim(), first.trim()));
    moved.filter(|moved| !departs(moved)).with_context(|| {
        format!(
            "an example would keep the other order: \"{}\"\nhelp: change it for this arm, with --reword 'OLD WORDS' 'NEW WORDS'",
            excerpt(whole, 200)
        )
    })
}
