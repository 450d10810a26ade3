//! Outputs that have lost their envelope: a raw reply in a column, or a bare message.

use super::scope::Scope;
use super::{Holds, Search, Setting, Sighting, body, copies, hash};
use crate::reply::{Json, Reply, Response};

/// Keys that show an object to be a program's record. A model does not write them.
const RECORD_KEYS: &[&str] = &[
    "model", "usage", "timestamp", "created", "created_at", "latency", "latency_ms", "messages",
    "prompt", "input", "metadata", "$schema", "custom_id", "gradingResult", "request",
];

impl<'a> Search<'_, 'a> {
    pub(super) fn setting(&self, scope: &Scope) -> Setting {
        if scope.holds == Holds::Output { Setting::OutputKey } else { Setting::AnyKey }
    }

    /// Reads the object at `scope` as a message by `author`, and says whether it was one.
    pub(super) fn message(&mut self, author: Json, scope: &Scope<'_, 'a>) -> bool {
        let message = scope.value;
        match author.text() {
            Some("assistant" | "model" | "ai" | "AIMessage") => {
                let mut response = Response::of_messages(&[message]);
                let details = message.get("response_metadata");
                response.model = details.any(&["model_name", "model"]).text().map(Into::into);
                let before = self.found.len();
                self.add_response(&mut response, scope, None);
                self.found.len() > before
            }
            Some("user" | "system" | "developer" | "human") => {
                message.any(&["content", "parts"]).is_some()
            }
            _ => false,
        }
    }

    /// Searches the value at `scope` if it is a body kept as base64 or hex.
    pub(super) fn encoded_body(&mut self, scope: &Scope<'_, 'a>) -> bool {
        match body::decode(scope.key, scope.value, self.arena) {
            Some(Ok(text)) => self.walk(&scope.decoded(Json::Text(text))),
            Some(Err(error)) => {
                self.unreadable = Some(format!("cannot decompress a body: {error}"))
            }
            None => return false,
        }
        true
    }

    pub(super) fn text(&mut self, text: &'a str, scope: &Scope<'_, 'a>, setting: Setting) {
        if memchr::memchr(b'{', text.as_bytes()).is_none() && !text.starts_with("[\"") {
            if !self.encoded_body(scope) {
                self.add_loose(None, text, scope, setting);
            }
            return;
        }
        let (found, events) = (self.found.len(), self.events.len());
        let parsed = body::parse(text, self.arena);
        if let Some(value) = parsed {
            // A whole file is not a value that someone stored as text.
            self.walk(&if scope.depth == 0 { scope.item(value) } else { scope.decoded(value) });
            let is_output = |inner: &Sighting| {
                inner.setting == Setting::Response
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
            Some((None, Some(_), envelope)) => self.walk(&scope.decoded(envelope)),
            Some((_, None, json))
                if RECORD_KEYS.iter().any(|key| json.first().or(json).has(key)) => {}
            _ => self.add_loose(reply, text, scope, setting),
        }
    }

    fn add_loose(
        &mut self,
        reply: Option<Reply<'a>>,
        text: &str,
        scope: &Scope<'_, 'a>,
        setting: Setting,
    ) {
        let is_prose = || setting == Setting::OutputKey && !text.trim_start().is_empty();
        if !(reply.is_some() || is_prose()) || scope.is_http_body() {
            return;
        }
        let content = reply.map_or_else(|| hash(text), |reply| copies::fingerprint(reply.json));
        let row = scope.parent.map_or(Json::Null, |holder| holder.value);
        let model = row.any(&["judge_model", "model"]).text();
        // The request beside a column may be for the model that was judged.
        let request = reply.and_then(|reply| {
            let request = self.request_for(scope, 1)?;
            request.could_ask_for(reply.json, self.arena).then_some(request)
        });
        let sighting = self.sighting(reply, content, setting, scope);
        self.found.push(Sighting { model, request, ..sighting });
    }
}
