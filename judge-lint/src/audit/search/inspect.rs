//! Inspect logs. A sample repeats each reply in several places, so only its model events count.

use rustc_hash::FxHashMap;

use super::Search;
use super::position::Position;
use super::request::Request;
use crate::reply::{Arena, Json, Response};

struct Attachments<'a> {
    by_hash: FxHashMap<&'a str, Json<'a>>,
    arena: &'a Arena,
}

pub fn is_sample(object: Json) -> bool {
    object.has("target") && (object.has("events") || object.get("output").has("choices"))
}

impl<'a> Search<'_, 'a> {
    pub(super) fn inspect_sample(&mut self, position: &Position<'_, 'a>) {
        let sample = position.value;
        let by_hash = sample.get("attachments").members().iter().copied().collect();
        let attachments = Attachments { by_hash, arena: self.arena };
        let pool = attachments.resolve(sample.get("events_data").get("messages"));
        let events = sample.get("events").items().iter();
        let mut calls = events.filter(|event| event.get("event") == Json::Text("model")).peekable();
        if calls.peek().is_none() {
            self.walk(&position.member("output", position.holds, sample.get("output")));
        }
        for &event in calls {
            let position = position.item(event);
            let event = attachments.resolve(event);
            let (call, output) = (event.get("call"), event.get("output"));
            // Only the first few calls keep the provider's own response, with arguments as text.
            let read = Response::read(call.get("response")).or_else(|| Response::read(output));
            let Some(mut response) = read else { continue };
            let message_id = output.get("choices").first().get("message").get("id");
            response.id = response.id.or(message_id.text().map(Into::into));
            let request = self.arena.alloc_slice_copy(&[
                ("kwargs", call.get("request")),
                ("config", event.get("config")),
                ("tools", event.get("tools")),
                ("messages", input_messages(event, pool.items(), self.arena)),
            ]);
            self.add_response(&mut response, &position, Some(Request::new(Json::Object(request))));
        }
    }
}

/// Newer logs keep each message once, in a pool, and events name ranges of it.
fn input_messages<'a>(event: Json<'a>, pool: &'a [Json<'a>], arena: &'a Arena) -> Json<'a> {
    let range = |bounds: &Json| match bounds.items() {
        [start, end] => pool.get(start.count()? as usize..end.count()? as usize).map(Json::Array),
        _ => None,
    };
    match event.get("input_refs").items().iter().map(range).collect::<Option<Vec<_>>>() {
        Some(ranges) if ranges.is_empty() => event.get("input"),
        Some(ranges) => Json::Array(arena.alloc_slice_copy(&ranges)),
        None => Json::Null,
    }
}

impl<'a> Attachments<'a> {
    fn resolve(&self, value: Json<'a>) -> Json<'a> {
        match value {
            Json::Text(text) => {
                let stored =
                    text.strip_prefix("attachment://").and_then(|hash| self.by_hash.get(hash));
                stored.copied().filter(|stored| stored.text().is_some()).unwrap_or(value)
            }
            Json::Array(items) => Json::Array(
                self.arena.alloc_slice_fill_iter(items.iter().map(|&item| self.resolve(item))),
            ),
            Json::Object(members) => {
                let resolved = members.iter().map(|&(key, value)| (key, self.resolve(value)));
                Json::Object(self.arena.alloc_slice_fill_iter(resolved))
            }
            _ => value,
        }
    }
}
