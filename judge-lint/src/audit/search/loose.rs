//! Outputs that have lost their envelope: a raw reply in a column, or a bare message.

use judge_order::SortOrder;

use super::position::Position;
use super::reading::Reading;
use super::{Certainty, FoundOutput, Holds, Search, body};
use crate::reply::{Json, Reply, Response};

/// Keys that show an object to be a program's record. A model does not write them.
const RECORD_KEYS: &[&str] = &[
    "model", "usage", "timestamp", "created", "created_at", "latency", "latency_ms", "messages",
    "prompt", "input", "metadata", "$schema", "custom_id", "gradingResult", "request",
    "model_name", "dataset", "dataset_name", "run_id",
];

impl<'a> Search<'_, 'a> {
    pub(super) fn certainty(&self, position: &Position) -> Certainty {
        if matches!(position.holds, Holds::Output | Holds::RawOutput) {
            Certainty::OutputKey
        } else {
            Certainty::AnyKey
        }
    }

    /// Reads the object at `position` as a message by `author`, and says whether it was one.
    pub(super) fn message(&mut self, author: Json, position: &Position<'_, 'a>) -> bool {
        let message = position.value;
        match author.text() {
            Some("assistant" | "model" | "ai" | "AIMessage") => {
                let mut response = Response::of_messages(&[message]);
                let details = message.get("response_metadata");
                response.model = details.any(&["model_name", "model"]).text().map(Into::into);
                let before = self.found.len();
                self.add_response(&mut response, position, None);
                self.found.len() > before
            }
            Some("user" | "system" | "developer" | "human") => {
                message.any(&["content", "parts"]).is_some()
            }
            _ => false,
        }
    }

    /// An object under a key such as `raw_completion`, which a harness parsed and did not rebuild.
    pub(super) fn raw_object(&mut self, position: &Position<'_, 'a>) {
        let (before, object) = ((self.found.len(), self.events.len()), position.value);
        self.object(position);
        let reply = Reply::whole(object);
        if before != (self.found.len(), self.events.len())
            || is_a_programs(object)
            || !reply.names_a_role(self.vocabulary)
        {
            return;
        }
        let row =
            position.upward().skip(1).map(|above| above.value).find(|above| above.is_object());
        let is_sorted =
            |order| row.is_some_and(|row| row.members().len() > 1 && row.is_sorted(order));
        let is_ordered = ![SortOrder::Name, SortOrder::Length].into_iter().any(is_sorted);
        let reading = Reading { reply: Some(reply), ..Reading::default() };
        let found = self.found_at(reading, Certainty::OutputKey, position);
        self.found.push(FoundOutput { is_ordered, ..found });
    }

    /// Searches the value at `position` if it is a body kept as base64 or hex.
    pub(super) fn encoded_body(&mut self, position: &Position<'_, 'a>) -> bool {
        match body::decode(position.key, position.value, self.arena) {
            Some(Ok(text)) => self.walk(&position.decoded(Json::Text(text))),
            Some(Err(error)) => {
                self.unreadable = Some(format!("cannot decompress a body: {error}"))
            }
            None => return false,
        }
        true
    }

    pub(super) fn text(
        &mut self,
        text: &'a str,
        position: &Position<'_, 'a>,
        certainty: Certainty,
    ) {
        if let Some(printed) = body::printed_instance(text, self.arena) {
            return self.walk(&position.decoded(printed));
        }
        if memchr::memchr(b'{', text.as_bytes()).is_none() && !text.starts_with("[\"") {
            if !self.encoded_body(position) {
                self.add_loose(None, text, position, certainty);
            }
            return;
        }
        let (found, events) = (self.found.len(), self.events.len());
        let parsed = body::parse(text, self.arena);
        if let Some(value) = parsed {
            // A whole file is not a value that someone stored as text.
            self.walk(&if position.depth == 0 {
                position.item(value)
            } else {
                position.decoded(value)
            });
            let is_output = |inner: &FoundOutput| {
                inner.certainty == Certainty::Response
                    || inner.reply.is_some_and(|reply| reply.names_a_role(self.vocabulary))
            };
            if self.events.len() > events || self.found[found..].iter().any(is_output) {
                return;
            }
            self.found.truncate(found);
        }
        let reply = match parsed {
            Some(object @ Json::Object(_)) => Some(Reply::whole(object)),
            _ => Reply::read(text, self.arena, self.vocabulary),
        };
        match reply.map(|reply| {
            (reply.fault, Response::read(reply.json.first().or(reply.json)), reply.json)
        }) {
            Some((Some(fault), Some(_), _)) => {
                self.unreadable = Some(format!("a response body: {fault}"))
            }
            // A response after a log prefix, in a fence, or in Python's quoting.
            Some((None, Some(_), envelope)) => self.walk(&position.decoded(envelope)),
            Some((_, None, json)) if is_a_programs(json.first().or(json)) => {}
            _ => self.add_loose(reply, text, position, certainty),
        }
    }

    fn add_loose(
        &mut self,
        reply: Option<Reply<'a>>,
        text: &'a str,
        position: &Position<'_, 'a>,
        certainty: Certainty,
    ) {
        let is_named = certainty == Certainty::OutputKey && !text.trim_start().is_empty();
        // A text without white space is an id or a parsed value.
        let has_words = || text.bytes().any(|byte| matches!(byte, b' ' | b'\n' | 0x80..));
        if !(reply.is_some() || is_named || has_words()) {
            return;
        }
        let reading = self.or_text(reply, text, certainty, None, position);
        if !(reading.reply.is_some() || is_named) || position.is_http_body() {
            return;
        }
        let row = position.parent.map_or(Json::Null, |holder| holder.value);
        let model = row.any(&["judge_model", "model"]).text();
        // The request beside a column may be for the model that was judged.
        let request = reading.reply.and_then(|reply| {
            let request = self.request_for(position, 1)?;
            let is_own = request.could_ask_for(reply.json, self.arena)
                || self.is_for_replay
                    && self.memory.prompts.format(&request, self.vocabulary).is_some();
            is_own.then(|| &*self.arena.alloc(request))
        });
        let found = self.found_at(reading, certainty, position);
        self.found.push(FoundOutput { model, request, ..found });
    }
}

/// A record, or the body of an HTTP error.
fn is_a_programs(object: Json) -> bool {
    RECORD_KEYS.iter().any(|key| object.has(key)) || object.get("error").has("message")
}
