//! Finds the request that an output answers, and judges whether their key order is evidence.

use judge_order::SortOrder;

use super::keys::{Holds, may_hold_call};
use super::position::Position;
use super::{Request, Search, body};
use crate::reply::{Json, json};

/// Keys on the way from a recorded request down to its body.
const WRAPPERS: &[&str] = &[
    "body", "parsed_body", "string", "base64_string", "postData", "text", "json", "params",
    "kwargs", "inputBodyJson", "content", "request", "value", "json_data",
];
const SORTS: [SortOrder; 2] = [SortOrder::Name, SortOrder::Length];
const MAX_WRAPPERS: usize = 6;

impl<'a> Search<'_, 'a> {
    /// The nearest request beside `position` or above it. `levels` limits how far above.
    pub(super) fn request_for(
        &mut self,
        position: &Position<'_, 'a>,
        levels: usize,
    ) -> Option<Request<'a>> {
        let steps = position.upward().filter_map(|child| Some((child, child.parent?)));
        for (child, holder) in steps.take(levels) {
            let found = match holder.value {
                // Parallel processors log each call as `[request, response, metadata]`.
                Json::Array(&[request, _] | &[request, _, _]) if holder.depth == 0 => {
                    self.unwrap_request(request, 0)
                }
                // What stands beside a list of calls belongs to no one of them.
                Json::Array([first, _, ..])
                    if first.text().is_none() && child.key != "generations" =>
                {
                    return None;
                }
                Json::Object(_) => self.request_in(holder.value, child.key),
                _ => None,
            };
            if let Some((body, is_text)) = found {
                let request = Request { holder: holder.value, ..Request::new(body) };
                let body = request.with_settings().body;
                let is_dumped = holder.value.get("request").has("parsed_body");
                // Sorted keys are a real fault, unless all that the recorder wrote is sorted too.
                let shares_sort =
                    |order| !is_text && position.is_decoded && holder.value.is_sorted(order);
                let is_recorders = is_dumped && body.is_sorted(SortOrder::Name)
                    || is_sorted_by_recorder(body, position)
                    || SORTS.into_iter().any(shares_sort);
                return Some(Request {
                    is_in_sent_order: !is_recorders,
                    is_retyped: is_dumped,
                    ..request
                });
            }
        }
        let record = position.upward().last()?.value;
        let line = self.batches.request_line(self.folder, record)?;
        let line = json::parse(self.arena.alloc_str(&line), self.arena).ok()?;
        let (body, _) = self.unwrap_request(line, 0)?;
        Some(Request { holder: line, is_from_batch: true, ..Request::new(body) })
    }

    /// The request that the object at `position` is or holds, with no response to compare it to.
    pub(super) fn unanswered_in(&mut self, position: &Position<'_, 'a>) -> Option<Request<'a>> {
        let holder = position.value;
        let (body, is_text) = self.request_in(holder, "")?;
        // A bare request, or a line of a batch, is sent just as it stands.
        let is_as_sent = is_text || Request::is_one(holder) || holder.has("custom_id");
        let is_dumped = holder.get("request").has("parsed_body") || holder.has("when");
        let is_recorders = is_dumped && body.is_sorted(SortOrder::Name)
            || !is_as_sent && is_sorted_by_recorder(body, position);
        let request = Request { holder, is_in_sent_order: !is_recorders, ..Request::new(body) };
        request.is_whole().then_some(request)
    }

    /// A request among the members of `holder`, and whether it was stored as text.
    fn request_in(&mut self, holder: Json<'a>, own_key: &str) -> Option<(Json<'a>, bool)> {
        let beside = holder
            .members()
            .iter()
            .filter(|&&(key, value)| may_hold_call(key, value) && !std::ptr::eq(key, own_key));
        let mut found = beside.filter_map(|&(key, value)| {
            let is_sent = matches!(key, "body" | "payload")
                || self.memory.keys.classify(key, self.vocabulary) == Holds::Request;
            is_sent.then(|| self.unwrap_request(value, 0))?
        });
        found.next().or_else(|| Request::is_one(holder).then_some((holder, false)))
    }

    fn unwrap_request(&self, value: Json<'a>, depth: usize) -> Option<(Json<'a>, bool)> {
        if depth > MAX_WRAPPERS {
            return None;
        }
        if let Some(text) = value.text() {
            let text = body::decode("body", value, self.arena).and_then(Result::ok).unwrap_or(text);
            let (body, _) = self.unwrap_request(body::parse(text, self.arena)?, depth + 1)?;
            return Some((body, true));
        }
        if Request::is_one(value) {
            return Some((value, false));
        }
        let mut wrapped = value.members().iter().filter(|member| WRAPPERS.contains(&member.0));
        wrapped.find_map(|member| self.unwrap_request(member.1, depth + 1))
    }
}

/// Whether the keys of `object` may have been sorted by the tool that stored the envelope at `position`.
pub fn is_sorted_by_recorder(object: Json, position: &Position) -> bool {
    let envelope = position.value;
    // Bedrock sends its own envelope sorted, and leaves the model's arguments alone.
    let came_sorted = || position.is_decoded && envelope.has("stopReason");
    SORTS.into_iter().any(|order| {
        object.is_sorted(order)
            && (position.is_under("parsed_body")
                || position.is_under("then")
                || envelope.members().len() > 2 && !came_sorted() && envelope.is_sorted(order))
    })
}
