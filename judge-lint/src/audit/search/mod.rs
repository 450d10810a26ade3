//! One search for model outputs at any depth of a record, whichever tool wrote it.

pub mod body;
mod copies;
mod inspect;
mod keys;
mod loose;
mod pairing;
mod scope;
mod sighting;
mod spans;

use judge_order::Vocabulary;

pub use copies::{Identity, hash};
pub use keys::{Holds, Keys};
use scope::Scope;
pub use sighting::{Setting, Sighting};

use super::batches::Batches;
use super::request::Request;
use super::streams::Streams;
use crate::reply::json::Member;
use crate::reply::{Arena, Json, Phase, Response};

/// Values stored as text can nest without end; this is far past any real recording.
const MAX_DEPTH: usize = 160;
/// An object with more members than this is a table of calls, not one call.
const MAX_MEMBERS: usize = 1024;

pub struct Search<'e, 'a> {
    pub arena: &'a Arena,
    pub vocabulary: &'e Vocabulary,
    pub keys: &'e mut Keys,
    pub batches: &'e Batches,
    pub folder: u64,
    /// Stands in for the id of a trace that has none.
    pub record: u64,

    pub found: bumpalo::collections::Vec<'a, Sighting<'a>>,
    /// Events of streams that go on in other records.
    pub events: Vec<Response<'a>>,
    pub unreadable: Option<String>,
}

impl<'a> Search<'_, 'a> {
    pub fn record(&mut self, record: Json<'a>) {
        self.walk(&Scope::root(record, Holds::Anything));
        copies::drop_copies(&mut self.found);
    }

    /// A file that is one record, or else one raw reply.
    pub fn whole_file(&mut self, text: &'a str, is_named: bool) {
        let is_prose = !text.trim_ascii_start().starts_with(['{', '[']);
        let holds = if is_named && is_prose { Holds::Output } else { Holds::Anything };
        let scope = Scope::root(Json::Text(text), holds);
        self.text(text, &scope, if is_named { self.setting(&scope) } else { Setting::StrayFile });
        copies::drop_copies(&mut self.found);
    }

    pub fn joined_stream(&mut self, mut response: Response<'a>) {
        self.add_response(&mut response, &Scope::root(Json::Null, Holds::Output), None);
    }

    fn walk(&mut self, scope: &Scope<'_, 'a>) {
        match scope.value {
            _ if scope.depth > MAX_DEPTH => {}
            // Looking at the siblings of each member would take quadratic time.
            Json::Object(members) if members.len() > MAX_MEMBERS => {
                self.members(members, &Scope { value: Json::Null, ..*scope })
            }
            Json::Object(_) => self.object(scope),
            Json::Array(items) => self.array(items, scope),
            Json::Text(text) => self.text(text, scope, self.setting(scope)),
            _ => {}
        }
    }

    fn object(&mut self, scope: &Scope<'_, 'a>) {
        let object = scope.value;
        let mut response = Response::default();
        if response.read_from(object) {
            // An event that is stored as the answer to a request is all there is of its stream.
            let is_whole = response.stands_alone()
                || scope.is_http_body()
                || self.request_for(scope, usize::MAX).is_some();
            return if is_whole {
                self.add_response(&mut response, scope, None)
            } else {
                self.events.push(response)
            };
        }
        for &(key, value) in object.members() {
            match key {
                "role" | "type" if self.message(value, scope) => return,
                "epoch" if inspect::is_sample(object) => {
                    return self.inspect_sample(scope);
                }
                // An Inspect log's header holds settings, mock replies among them.
                "eval" if object.has("plan") => {
                    return self.walk(&scope.member("samples", scope.holds, object.get("samples")));
                }
                // promptfoo's table repeats its results.
                "head" if scope.key == "table" => return,
                "name" | "event.name" | "event_name" if spans::names_input_event(value) => return,
                _ if spans::marks_span(key) => return self.span(scope),
                _ => {}
            }
        }
        self.members(object.members(), scope);
    }

    fn members(&mut self, members: &[Member<'a>], scope: &Scope<'_, 'a>) {
        for &(key, value) in members {
            if !keys::may_hold_call(key, value) {
                continue;
            }
            match self.keys.classify(key, self.vocabulary) {
                // A whole exchange may be filed as a request.
                Holds::Request if value.has("response") => {
                    self.walk(&scope.member(key, Holds::Anything, value))
                }
                Holds::Request | Holds::NoOutput => {}
                // A judge may quote another judge's reply.
                Holds::Reasoning if scope.is_decoded && value.text().is_some() => {}
                holds => self.walk(&scope.member(key, holds, value)),
            }
        }
    }

    fn array(&mut self, items: &'a [Json<'a>], scope: &Scope<'_, 'a>) {
        if self.stream(items, scope) || self.encoded_body(scope) {
            return;
        }
        // In a conversation, the turns before the last are examples or were replayed.
        let is_turn =
            |item: &Json| matches!(item.get("role").text(), Some("user" | "system" | "human"));
        let is_conversation = items.iter().take(2).any(is_turn);
        let is_request = || scope.parent.is_some_and(|holder| Request::has_settings(holder.value));
        let items = match is_conversation {
            true if is_request() => &[],
            true => &items[items.len() - 1..],
            false => items,
        };
        for &item in items {
            self.walk(&scope.item(item));
        }
    }

    /// Joins `items` if they are the events of a stream.
    fn stream(&mut self, items: &[Json<'a>], scope: &Scope<'_, 'a>) -> bool {
        let mut events = items.iter().filter_map(|&item| Response::read(item));
        // Early Gemini models gave every event a finish reason.
        let is_event = |first: Response| match first.phase {
            Phase::Whole => false,
            Phase::WholeOrLast => scope.is_http_body(),
            _ => true,
        };
        if !items.iter().take(3).find_map(|&item| Response::read(item)).is_some_and(is_event) {
            return false;
        }
        let mut responses = Vec::new();
        if scope.is_decoded {
            let mut whole = Response::default();
            events.by_ref().for_each(|event| whole.absorb(event));
            responses.push(whole);
        }
        let mut streams = Streams::default();
        responses.extend(events.filter_map(|event| streams.push(0, event)).map(|ended| ended.1));
        responses.extend(streams.finish().map(|ended| ended.1));
        for mut response in responses {
            self.add_response(&mut response, scope, None);
        }
        true
    }
}
