//! Finds the requests in a record that holds no reply.

use super::keys::Holds;
use super::position::Position;
use super::{Certainty, FoundOutput, Request, Search, body, spans};
use crate::reply::Json;

/// No recorder files a request deeper.
const MAX_DEPTH: usize = 6;

pub struct LoneRequest<'a> {
    pub request: Request<'a>,
    /// A key near it in the record's text.
    pub anchor: &'a str,
}

impl<'a> Search<'_, 'a> {
    /// Call once `record` has been searched for outputs.
    #[inline]
    pub(super) fn find_lone_requests(&mut self, record: Json<'a>) {
        let is_reply = |found: &FoundOutput| {
            found.certainty >= Certainty::OutputKey
                || found.is_text
                || found.reply.is_some_and(|reply| reply.names_a_role(self.vocabulary))
        };
        if !self.events.is_empty() || self.found.iter().any(is_reply) {
            self.batches.note_answer(self.folder, record);
        } else if !self.batches.is_answered(self.folder, record) {
            let record =
                record.text().and_then(|text| body::parse(text, self.arena)).unwrap_or(record);
            self.lone_requests(&Position::root(Json::Null, Holds::Anything).item(record));
        }
    }

    fn lone_requests(&mut self, position: &Position<'_, 'a>) {
        let value = position.value;
        // A call's request is copied to the spans around it, and its reply may be in yet another.
        if position.depth > MAX_DEPTH
            || value.members().iter().any(|member| spans::marks_span(member.0))
        {
            return;
        }
        if let Some(request) = self.unanswered_in(position) {
            return self.requests.push(LoneRequest { request, anchor: position.anchor });
        }
        for &item in value.items() {
            self.lone_requests(&position.item(item));
        }
        for &(key, inner) in value.members() {
            let holds_more = matches!(inner, Json::Object(_) | Json::Array(_));
            if holds_more && self.memory.keys.classify(key, self.vocabulary) != Holds::NoOutput {
                self.lone_requests(&position.member(key, Holds::Anything, inner));
            }
        }
    }
}
