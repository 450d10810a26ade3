//! Reads the stream events that look nothing like their provider's whole response.

use super::response::{Ending, Order, Phase, Response};
use super::{Json, Usage, envelope};

pub fn read(event: Json<'_>) -> Option<Response<'_>> {
    event.members().iter().find_map(|&(key, value)| match key {
        "type" => match value.text()?.strip_prefix("response.") {
            Some(kind) => responses(kind, event),
            None => anthropic(value.text()?, event),
        },
        "contentBlockIndex" => Some(converse_block(event)),
        "contentBlockStart" | "contentBlockDelta" => Some(converse_block(value)),
        "messageStart" => Some(in_phase(Phase::Opening)),
        "messageStop" => Some(ending(value)),
        // In a binary frame the event's name is a header, and `p` is padding.
        "stopReason" if event.has("p") || event.members().len() == 1 => Some(ending(event)),
        _ => None,
    })
}

fn anthropic<'a>(kind: &str, event: Json<'a>) -> Option<Response<'a>> {
    let mut response = in_phase(Phase::Middle);
    match kind {
        "message_start" => return Some(opening(event.get("message"))),
        "content_block_start" | "content_block_delta" => {
            let index = event.get("index").count().unwrap_or(0);
            response.read_block(0, index, event.any(&["content_block", "delta"]), Order::Kept);
        }
        "message_delta" => {
            response.read_ending(0, event.get("delta"));
            response.usage = Usage::read(event.get("usage"));
        }
        "content_block_stop" | "message_stop" => {}
        _ => return None,
    }
    Some(response)
}

fn responses<'a>(kind: &str, event: Json<'a>) -> Option<Response<'a>> {
    let mut response = in_phase(Phase::Middle);
    let index = event.get("output_index").count().unwrap_or(0);
    match kind {
        "created" => return Some(opening(event.get("response"))),
        "completed" | "incomplete" | "done" => {
            return Some(Response {
                phase: Phase::Recap,
                ..envelope::read(event.get("response"))?
            });
        }
        "output_item.added" => response.read_block(0, index, event.get("item"), Order::Rebuilt),
        "output_text.delta" => response.add_text(0, event.get("delta")),
        "function_call_arguments.delta" => response.add_call(0, index, event, Order::Rebuilt),
        "refusal.delta" => response.note_ending(0, Ending::Refused),
        // The rest repeat what the deltas said.
        _ => {}
    }
    Some(response)
}

fn converse_block(event: Json<'_>) -> Response<'_> {
    let mut response = in_phase(Phase::Middle);
    let index = event.get("contentBlockIndex").count().unwrap_or(0);
    response.read_block(0, index, event.any(&["start", "delta"]), Order::Kept);
    response
}

fn opening(body: Json<'_>) -> Response<'_> {
    Response { phase: Phase::Opening, ..envelope::read(body).unwrap_or_default() }
}

fn ending(event: Json<'_>) -> Response<'_> {
    let mut response = in_phase(Phase::Middle);
    response.read_ending(0, event);
    response
}

fn in_phase<'a>(phase: Phase) -> Response<'a> {
    Response { phase, ..Response::default() }
}
