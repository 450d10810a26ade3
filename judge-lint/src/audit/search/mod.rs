//! One search for model outputs at any depth of a record, whichever tool wrote it.

mod batches;
pub mod body;
mod copies;
mod found;
mod inspect;
mod keys;
mod loose;
mod pairing;
mod position;
mod reading;
mod request;
mod spans;
mod streams;
mod unanswered;

use judge_order::Vocabulary;

pub use batches::{Batches, folder_of};
pub use copies::Identity;
pub use found::{Certainty, FoundOutput, MADE_UP};
use keys::{Holds, Keys};
use position::Position;
pub use request::{AskedFormat, Enforcement, Prompts, Request, Schema, schema_in_file};
pub use streams::{Joined, Streams, continues};
pub use unanswered::LoneRequest;

use crate::reply::json::Member;
use crate::reply::text::Labels;
use crate::reply::{Arena, Json, Phase, Response};

/// Values stored as text can nest without end; this is far past any real recording.
const MAX_DEPTH: usize = 160;
/// An object with more members than this is a table of calls, not one call.
const MAX_MEMBERS: usize = 1024;

/// The newest version of the lines that `judge-lint record` writes.
pub const RECORDING_VERSION: u64 = 1;

/// What a search keeps from one record to the next.
#[derive(Default)]
pub struct Memory {
    keys: Keys,
    labels: Labels,
    pub prompts: Prompts,
}

pub struct Search<'e, 'a> {
    pub arena: &'a Arena,
    pub vocabulary: &'e Vocabulary,
    pub memory: &'e mut Memory,
    pub batches: &'e Batches,
    pub folder: u64,
    /// Stands in for the id of a trace that has none.
    pub record: u64,
    /// Take the time to tell, by its prompt, whether a request beside a bare text is its own.
    pub is_for_replay: bool,

    pub found: bumpalo::collections::Vec<'a, FoundOutput<'a>>,
    pub requests: Vec<LoneRequest<'a>>,
    /// Events of streams that go on in other records.
    pub events: Vec<Response<'a>>,
    pub unreadable: Option<String>,
}

impl<'a> Search<'_, 'a> {
    pub fn record(&mut self, record: Json<'a>) {
        if self.found.is_empty() {
            return self.one_record(record);
        }
        // A line may hold several records, and copies are told within each.
        let earlier =
            std::mem::replace(&mut self.found, bumpalo::collections::Vec::new_in(self.arena));
        self.one_record(record);
        let own = std::mem::replace(&mut self.found, earlier);
        self.found.extend(own);
    }

    fn one_record(&mut self, record: Json<'a>) {
        let mut has_reply = true;
        if let [("judge_lint_recording", version), ..] = record.members() {
            if version.count().is_none_or(|version| version > RECORDING_VERSION) {
                self.unreadable = Some("it was recorded by a later judge-lint; upgrade".into());
                return;
            }
            let is_error = record.get("status").count().is_some_and(|status| status >= 400);
            has_reply = !is_error && record.get("made_up") != Json::Bool(true);
        }
        if has_reply {
            self.walk(&Position::root(record, Holds::Anything));
            copies::drop_copies(&mut self.found);
        }
        self.find_lone_requests(record);
    }

    /// A file that is one record, or else one raw reply.
    pub fn whole_file(&mut self, text: &'a str, is_named: bool) {
        let start = text.trim_ascii_start();
        let is_list = start
            .strip_prefix('[')
            .is_some_and(|rest| rest.trim_start().starts_with(['{', '"', ']']));
        let is_prose = !is_list && !start.starts_with('{');
        let holds = if is_named && is_prose { Holds::Output } else { Holds::Anything };
        let position = Position::root(Json::Text(text), holds);
        self.text(
            text,
            &position,
            if is_named { self.certainty(&position) } else { Certainty::StrayFile },
        );
        copies::drop_copies(&mut self.found);
        self.find_lone_requests(Json::Text(text));
    }

    pub fn joined_stream(&mut self, mut response: Response<'a>) {
        self.add_response(&mut response, &Position::root(Json::Null, Holds::Output), None);
    }

    fn walk(&mut self, position: &Position<'_, 'a>) {
        match position.value {
            _ if position.depth > MAX_DEPTH => {}
            // Looking at the siblings of each member would take quadratic time.
            Json::Object(members) if members.len() > MAX_MEMBERS => {
                self.members(members, &Position { value: Json::Null, ..*position })
            }
            Json::Object(_) if position.holds == Holds::RawOutput && !position.is_decoded => {
                self.raw_object(position)
            }
            Json::Object(_) => self.object(position),
            Json::Array(items) => self.array(items, position),
            Json::Text(text) => self.text(text, position, self.certainty(position)),
            _ => {}
        }
    }

    fn object(&mut self, position: &Position<'_, 'a>) {
        let object = position.value;
        let mut response = Response::default();
        if response.read_from(object) {
            // An event that is stored as the answer to a request is all there is of its stream.
            let is_whole = response.stands_alone()
                || position.is_http_body()
                || self.request_for(position, usize::MAX).is_some();
            return if is_whole {
                self.add_response(&mut response, position, None)
            } else {
                self.events.push(response)
            };
        }
        for &(key, value) in object.members() {
            match key {
                "role" | "type" if self.message(value, position) => return,
                // LangChain prints a message without its type.
                "response_metadata"
                    if !object.has("type") && self.message(Json::Text("ai"), position) =>
                {
                    return;
                }
                "epoch" if inspect::is_sample(object) => {
                    return self.inspect_sample(position);
                }
                // An Inspect log's header holds settings, mock replies among them.
                "eval" if object.has("plan") => {
                    return self.walk(&position.member(
                        "samples",
                        position.holds,
                        object.get("samples"),
                    ));
                }
                // promptfoo's table repeats its results.
                "head" if position.key == "table" => return,
                "name" | "event.name" | "event_name" if spans::names_input_event(value) => return,
                _ if spans::marks_span(key) => return self.span(position),
                _ => {}
            }
        }
        self.members(object.members(), position);
    }

    fn members(&mut self, members: &[Member<'a>], position: &Position<'_, 'a>) {
        for &(key, value) in members {
            if !keys::may_hold_call(key, value) {
                continue;
            }
            match self.memory.keys.classify(key, self.vocabulary) {
                // A whole exchange may be filed as a request.
                Holds::Request if value.has("response") => {
                    self.walk(&position.member(key, Holds::Anything, value))
                }
                Holds::Request | Holds::NoOutput => {}
                // A judge may quote another judge's reply.
                Holds::Reasoning if position.is_decoded && value.text().is_some() => {}
                holds => self.walk(&position.member(key, holds, value)),
            }
        }
    }

    fn array(&mut self, items: &'a [Json<'a>], position: &Position<'_, 'a>) {
        if self.stream(items, position) || self.encoded_body(position) {
            return;
        }
        // In a conversation, the turns before the last are examples or were replayed.
        let is_turn =
            |item: &Json| matches!(item.get("role").text(), Some("user" | "system" | "human"));
        let is_conversation = items.iter().take(2).any(is_turn);
        let is_request =
            || position.parent.is_some_and(|holder| Request::has_settings(holder.value));
        let items = match is_conversation {
            true if is_request() => &[],
            true => &items[items.len() - 1..],
            false => items,
        };
        for &item in items {
            self.walk(&position.item(item));
        }
    }

    /// Joins `items` if they are the events of a stream.
    fn stream(&mut self, items: &[Json<'a>], position: &Position<'_, 'a>) -> bool {
        let mut events = items.iter().filter_map(|&item| Response::read(item));
        // Early Gemini models gave every event a finish reason.
        let is_event = |first: Response| match first.phase {
            Phase::Whole => false,
            Phase::WholeOrLast => position.is_http_body(),
            _ => true,
        };
        if !items.iter().take(3).find_map(|&item| Response::read(item)).is_some_and(is_event) {
            return false;
        }
        let mut responses = Vec::new();
        if position.is_decoded {
            let mut whole = Response::default();
            events.by_ref().for_each(|event| whole.absorb(event));
            responses.push(whole);
        }
        let mut streams = Streams::default();
        responses.extend(events.filter_map(|event| streams.push(0, event)).map(|ended| ended.1));
        responses.extend(streams.finish().map(|ended| ended.1));
        for mut response in responses {
            self.add_response(&mut response, position, None);
        }
        true
    }
}
