//! Finds the request that an output answers, and judges whether their key order is evidence.

use judge_order::SortOrder;

use super::keys::{Holds, may_hold_call};
use super::scope::Scope;
use super::{Search, body};
use crate::audit::request::Request;
use crate::reply::{Json, json};

/// Keys on the way from a recorded request down to its body.
const WRAPPERS: &[&str] = &[
    "body", "parsed_body", "string", "base64_string", "postData", "text", "json", "params",
    "kwargs", "inputBodyJson", "content", "request", "value",
];
const SORTS: [SortOrder; 2] = [SortOrder::Name, SortOrder::Length];
const MAX_WRAPPERS: usize = 6;

impl<'a> Search<'_, 'a> {
    /// The nearest request beside `scope` or above it. `levels` limits how far above.
    pub(super) fn request_for(
        &mut self,
        scope: &Scope<'_, 'a>,
        levels: usize,
    ) -> Option<Request<'a>> {
        let steps = scope.upward().filter_map(|child| Some((child, child.parent?)));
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
                let is_dumped = holder.value.get("request").has("parsed_body");
                // Sorted keys are a real fault, unless all that the recorder wrote is sorted too.
                let shares_sort =
                    |order| !is_text && scope.is_decoded && holder.value.is_sorted(order);
                let is_recorders = is_dumped && body.is_sorted(SortOrder::Name)
                    || is_sorted_by_recorder(body, scope)
                    || SORTS.into_iter().any(shares_sort);
                return Some(Request {
                    body,
                    is_in_sent_order: !is_recorders,
                    is_retyped: is_dumped,
                });
            }
        }
        let record = scope.upward().last()?.value;
        let line = self.batches.request_line(self.folder, record)?;
        let line = json::parse(self.arena.alloc_str(&line), self.arena).ok()?;
        self.unwrap_request(line, 0).map(|(body, _)| Request::new(body))
    }

    /// A request among the members of `holder`, and whether it was stored as text.
    fn request_in(&mut self, holder: Json<'a>, own_key: &str) -> Option<(Json<'a>, bool)> {
        let beside = holder
            .members()
            .iter()
            .filter(|&&(key, value)| may_hold_call(key, value) && !std::ptr::eq(key, own_key));
        let mut found = beside.filter_map(|&(key, value)| {
            let is_sent = matches!(key, "body" | "payload")
                || self.keys.classify(key, self.vocabulary) == Holds::Request;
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

/// Whether the keys of `object` may have been sorted by the tool that stored the envelope at `scope`.
pub fn is_sorted_by_recorder(object: Json, scope: &Scope) -> bool {
    let envelope = scope.value;
    // Bedrock sends its own envelope sorted, and leaves the model's arguments alone.
    let came_sorted = || scope.is_decoded && envelope.has("stopReason");
    SORTS.into_iter().any(|order| {
        object.is_sorted(order)
            && (scope.is_under("parsed_body")
                || scope.is_under("then")
                || envelope.members().len() > 2 && !came_sorted() && envelope.is_sorted(order))
    })
}
