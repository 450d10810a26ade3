//! Traces: OpenTelemetry's GenAI attributes, OpenInference, OpenLLMetry, and the spans of other
//! tracers, whose outputs the general search finds.

use rustc_hash::FxHashMap;

use super::position::Position;
use super::request::Request;
use super::{Search, body};
use crate::reply::json::Member;
use crate::reply::{Arena, Json, Response};

const SPAN_IDS: &[&str] = &["span_id", "spanId", "context.span_id", "uuid", "id"];
const TRACE_IDS: &[&str] = &["trace_id", "traceId", "context.trace_id"];
const CALL_KINDS: &[&str] = &["llm", "generation", "chat", "text_completion", "generate_content"];
/// Levels that OpenInference adds around each item of a list.
const ITEM_WRAPPERS: &[&str] = &["message", "message_content", "tool_call", "tool"];
const MAX_SEGMENTS: usize = 12;

#[derive(Clone, Copy)]
pub struct Span<'a> {
    pub trace: Option<&'a str>,
    /// Set on the span of a model call. Other spans only pass a call's output along.
    pub call: Option<&'a str>,
}

/// Whether an object with this key is a span.
#[inline]
pub fn marks_span(key: &str) -> bool {
    matches!(
        key,
        "span_id"
            | "spanId"
            | "context.span_id"
            | "parent_id"
            | "parent_span_id"
            | "parentSpanId"
            | "parentUuid"
            | "parentObservationId"
            | "parent_run_id"
            | "run_type"
    ) || key.starts_with("gen_ai.")
        || key.starts_with("llm.output_messages")
}

/// Older conventions log each turn of the prompt as an event, such as `gen_ai.user.message`.
pub fn names_input_event(name: Json) -> bool {
    name.text().is_some_and(|name| name.starts_with("gen_ai.") && name.ends_with(".message"))
}

impl<'a> Search<'_, 'a> {
    pub(super) fn span(&mut self, position: &Position<'_, 'a>) {
        let value = position.value;
        let flat = otlp(value.get("attributes"), self.arena);
        let attributes = nest(flat.or(value), 0, self.arena);
        let attributes = attributes.get("attributes").or(attributes);
        let (gen_ai, llm) = (attributes.get("gen_ai"), attributes.get("llm"));
        let messages = gen_ai.get("output").get("messages").or(llm.get("output_messages"));
        let messages = self.parsed(messages.or(gen_ai.get("completion")));

        let kind = gen_ai.get("operation").get("name");
        let kind = kind.or(attributes.get("openinference").get("span").get("kind"));
        let is_call = match kind.or(value.any(&["run_type", "span_kind", "type"])).text() {
            Some(kind) => CALL_KINDS.iter().any(|call| kind.eq_ignore_ascii_case(call)),
            None => messages.is_some(),
        };
        let id = |keys| value.get("context").any(keys).or(value.any(keys)).text();
        let trace = id(TRACE_IDS).or(position.span.and_then(|outer| outer.trace));
        let call = id(SPAN_IDS).or(Some("")).filter(|_| is_call);
        let position = Position { span: Some(Span { trace, call }), ..*position };

        // The provider's own response says more than the attributes made from it.
        let envelope = Response::read(self.parsed(attributes.get("output").get("value")));
        if envelope.is_none() && messages.items().is_empty() {
            let plain =
                |&(key, inner): &Member<'a>| (key, if key == "attributes" { flat } else { inner });
            let members: Vec<_> = value.members().iter().map(plain).collect();
            return self.members(&members, &position);
        }
        let request = self.arena.alloc_slice_copy(&[
            ("kwargs", attributes.get("input").get("value")),
            ("config", llm.get("invocation_parameters")),
            ("json_schema", gen_ai.get("request").get("structured_output_schema")),
            ("tools", gen_ai.get("tool").get("definitions").or(llm.get("tools"))),
            ("functions", llm.get("request").get("functions")),
        ]);
        let mut response = envelope.unwrap_or_else(|| Response::of_messages(messages.items()));
        let model = gen_ai.get("response").get("model").or(gen_ai.get("request").get("model"));
        response.model = response.model.or(model.or(llm.get("model_name")).text().map(Into::into));
        response.id = response.id.or(gen_ai.get("response").get("id").text().map(Into::into));
        let thinking = llm.get("token_count").get("completion_details").get("reasoning");
        let thinking = thinking.or(gen_ai.get("usage").get("reasoning").get("output_tokens"));
        response.usage.thinking_tokens = response.usage.thinking_tokens.or(thinking.count());
        self.add_response(&mut response, &position, Some(Request::new(Json::Object(request))));
    }

    fn parsed(&self, value: Json<'a>) -> Json<'a> {
        value.text().and_then(|text| body::parse(text, self.arena)).unwrap_or(value)
    }
}

/// Plain JSON for OTLP's `[{"key": k, "value": {"stringValue": v}}]`.
fn otlp<'a>(value: Json<'a>, arena: &'a Arena) -> Json<'a> {
    match value {
        Json::Array(pairs) if value.first().has("key") => {
            let member = |pair: &Json<'a>| {
                (pair.get("key").text().unwrap_or_default(), otlp(pair.get("value"), arena))
            };
            Json::Object(arena.alloc_slice_fill_iter(pairs.iter().map(member)))
        }
        Json::Array(items) => {
            Json::Array(arena.alloc_slice_fill_iter(items.iter().map(|&item| otlp(item, arena))))
        }
        Json::Object(&[("intValue", Json::Text(digits))]) => Json::Number(digits),
        Json::Object(&[(key, inner)]) if key.ends_with("Value") || key == "values" => {
            otlp(inner, arena)
        }
        _ => value,
    }
}

/// Turns `a.0.b` keys into the objects and lists that they were flattened from.
fn nest<'a>(value: Json<'a>, depth: usize, arena: &'a Arena) -> Json<'a> {
    let is_flat = |&(key, _): &Member| key.contains('.') || key.parse::<u32>().is_ok();
    match value {
        _ if depth > MAX_SEGMENTS => value,
        Json::Array(items) => {
            let item = |&item: &Json<'a>| unwrapped(nest(item, depth + 1, arena));
            Json::Array(arena.alloc_slice_fill_iter(items.iter().map(item)))
        }
        Json::Object(members) if members.iter().any(is_flat) => {
            let mut groups = by_first_segment(members);
            let is_list = groups.iter().all(|(key, _)| key.parse::<u32>().is_ok());
            let nested = |group: &[Member<'a>]| match group {
                &[("", whole)] => nest(whole, depth + 1, arena),
                _ => nest(Json::Object(arena.alloc_slice_copy(group)), depth + 1, arena),
            };
            if is_list {
                groups.sort_by_key(|(key, _)| key.parse::<u32>().ok());
                let items = groups.iter().map(|(_, group)| unwrapped(nested(group)));
                return Json::Array(arena.alloc_slice_fill_iter(items));
            }
            let members = groups.iter().map(|(key, group)| (*key, nested(group)));
            Json::Object(arena.alloc_slice_fill_iter(members))
        }
        Json::Object(members) => {
            let members = members.iter().map(|&(key, value)| (key, nest(value, depth + 1, arena)));
            Json::Object(arena.alloc_slice_fill_iter(members))
        }
        _ => value,
    }
}

fn by_first_segment<'a>(members: &[Member<'a>]) -> Vec<(&'a str, Vec<Member<'a>>)> {
    let (mut groups, mut places) = (Vec::new(), FxHashMap::default());
    for &(key, value) in members {
        let (first, rest) = key.split_once('.').unwrap_or((key, ""));
        let place = *places.entry(first).or_insert_with(|| {
            groups.push((first, Vec::new()));
            groups.len() - 1
        });
        groups[place].1.push((rest, value));
    }
    groups
}

fn unwrapped(item: Json<'_>) -> Json<'_> {
    match item.members() {
        &[(key, inner)] if ITEM_WRAPPERS.contains(&key) => inner,
        _ => item,
    }
}
