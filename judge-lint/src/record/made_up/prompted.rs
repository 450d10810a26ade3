//! The JSON that a prompt asks for in words, where the request has no schema.

use judge_order::{Field, Kind, Vocabulary};
use serde_json::{Deserializer, Value, json};

use super::instance::instance;
use super::text::SENTENCE;
use crate::prompt::{self, Form, Setting, Spans};
use crate::reply::json::strings;

/// The members of a request that hold its prompt, in any API.
const PROMPT_KEYS: &[&str] =
    &["system", "instructions", "systemInstruction", "messages", "input", "contents", "prompt"];
/// Each try may read to the end of the prompt.
const MAX_TRIES: usize = 1000;

pub fn reply(request: &Value) -> Option<Value> {
    let texts: Vec<_> = PROMPT_KEYS.iter().flat_map(|&key| strings(&request[key])).collect();
    let schema = texts.iter().find_map(|text| quoted_schema(text));
    schema.as_ref().map(instance).or_else(|| texts.into_iter().find_map(judges_example))
}

/// Instructor, ragas and LangChain's output parsers paste one in, LangChain after an example of one.
fn quoted_schema(text: &str) -> Option<Value> {
    let (mut rest, mut last) = (text, None);
    for _ in 0..MAX_TRIES {
        let Some(start) = rest.find('{') else { break };
        let mut values = Deserializer::from_str(&rest[start..]).into_iter::<Value>();
        let value = values.next().and_then(Result::ok);
        rest = &rest[start + values.byte_offset().max(1)..];
        last = value.filter(is_schema).or(last);
    }
    last
}

fn is_schema(value: &Value) -> bool {
    value["properties"].as_object().is_some_and(|all| all.values().all(Value::is_object))
}

/// The example itself where it is valid JSON, as its values are then among the allowed ones.
fn judges_example(text: &str) -> Option<Value> {
    let setting = Setting { is_sent: true, ..Default::default() };
    let templates = prompt::read(text, &setting, &Vocabulary::default());
    let template = templates.iter().find(|it| matches!(it.form, Form::Json | Form::Keys))?;
    let example = serde_json::from_str(&text[template.span.clone()]).ok();
    Some(example.unwrap_or_else(|| object(&template.fields)))
}

fn object(fields: &[Field<Spans>]) -> Value {
    let value = |field: &Field<Spans>| match field.kind {
        Kind::Boolean => json!(true),
        Kind::Number => json!(1),
        Kind::Object => object(&field.children),
        Kind::Text | Kind::Enum | Kind::Unknown => json!(SENTENCE),
    };
    fields.iter().map(|field| (field.name.clone(), value(field))).collect()
}
