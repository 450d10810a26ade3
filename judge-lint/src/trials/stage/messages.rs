//! A prompt file that holds a list of messages, as chat APIs, promptfoo and LangChain write one.

use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};
use regex::Regex;
use serde_json::Value;

use crate::endpoint::Message;
use crate::pattern::pattern;

/// How a list of messages starts, in JSON or as Python prints it, whether or not the rest parses.
static JSON_LIST: LazyLock<Regex> = pattern!(
    r#"(?x)\A\s*(?:
          \[\s*\{\s*["'](?:role|content)["']\s*:
        | \{\s*["']messages["']\s*:
        | \[\s*[\[(]\s*["'](?:system|user|human)["']\s*,
    )"#
);
static YAML_LIST: LazyLock<Regex> =
    pattern!(r"\A(?:\s*(?:#.*|---|messages:)\s*\n)*\s*-\s+(?:role|content):");

/// The messages in a prompt file. Any other text is one message from the user.
pub fn read(text: &str) -> Result<Vec<Message>> {
    const EXAMPLE: &str =
        r#"[{"role": "system", "content": "..."}, {"role": "user", "content": "{{ answer }}"}]"#;
    ensure!(!YAML_LIST.is_match(text), "a list of messages must be JSON\nhelp: write {EXAMPLE}");
    let values: Result<Vec<Value>, _> =
        serde_json::Deserializer::from_str(text).into_iter().collect();
    let list = match values {
        Ok(values) => list_in(values),
        Err(error) if JSON_LIST.is_match(text) => {
            bail!("this list of messages is not valid JSON: {error}\nhelp: write {EXAMPLE}")
        }
        Err(_) => None,
    };
    let Some(list) = list else { return Ok(vec![Message { role: "user", text: text.into() }]) };
    let numbered = (1..).zip(&list);
    let read = |(number, it)| message(it).with_context(|| format!("message {number}"));
    let messages: Vec<_> = numbered.map(read).collect::<Result<_>>()?;
    ensure!(messages.iter().any(|it| it.role == "user"), "no message is from the user");
    ensure!(
        messages.last().is_some_and(|last| last.role != "assistant"),
        "the last message starts the reply, which the schema does; remove it"
    );
    Ok(messages)
}

/// One list, an object with `messages`, or a message a line.
fn list_in(values: Vec<Value>) -> Option<Vec<Value>> {
    let list = match values.as_slice() {
        [only] => only.as_array().or(only["messages"].as_array()).cloned(),
        _ => None,
    };
    let is_message = |first: &Value| first["role"].is_string() || first[0].is_string();
    Some(list.unwrap_or(values)).filter(|list| list.first().is_some_and(is_message))
}

/// `{"role": "user", "content": "..."}`, or `["human", "..."]`.
fn message(written: &Value) -> Result<Message> {
    let (role, content) = match written {
        Value::Array(_) => (&written[0], &written[1]),
        _ => (&written["role"], &written["content"]),
    };
    let role = match role.as_str().unwrap_or_default().to_lowercase().as_str() {
        "system" => "system",
        "developer" => "developer",
        "user" | "human" => "user",
        "assistant" | "ai" | "model" => "assistant",
        _ => bail!("its `role` must be system, developer, user or assistant"),
    };
    let parts: Option<Vec<_>> = match content {
        Value::Array(parts) => parts.iter().map(|part| part["text"].as_str()).collect(),
        _ => content.as_str().map(|text| vec![text]),
    };
    let parts =
        parts.context("its `content` must be text; to send more, record a call for --from")?;
    Ok(Message { role, text: parts.join("\n") })
}
