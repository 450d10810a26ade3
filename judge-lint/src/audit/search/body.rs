//! Decodes a value that was stored as text: JSON, a stream of events, or encoded bytes.

use std::io;

use data_encoding::{BASE64, HEXLOWER_PERMISSIVE};

use crate::audit::input::inflate;
use crate::reply::{Arena, Json, json};
use crate::text_file::lossy;

/// Keys under which recorders keep a body's bytes as base64 or hex.
const BYTE_KEYS: &[&str] = &["base64_string", "text", "response", "body", "bytes", "body_base64"];
/// Shorter than any encoded response, and longer than most words.
const MIN_ENCODED: usize = 32;

/// One JSON value, or an array of those that follow each other or are the events of a stream.
pub fn parse<'a>(text: &'a str, arena: &'a Arena) -> Option<Json<'a>> {
    let mut rest = text.trim_ascii_start();
    let mut values = Vec::new();
    if is_event_line(rest) {
        let data = rest.split(['\n', '\r']).filter_map(|line| line.strip_prefix("data:"));
        values.extend(data.filter_map(|data| json::parse(data, arena).ok()));
    }
    while rest.starts_with(['{', '[', '"']) {
        let Ok((value, after)) = json::parse_prefix(rest, arena) else { break };
        rest = after.trim_ascii_start();
        if rest.is_empty() && values.is_empty() {
            return Some(value);
        }
        values.push(value);
    }
    (!values.is_empty()).then(|| Json::Array(arena.alloc_slice_copy(&values)))
}

/// An SDK's response as `str` gives it, which is what a data frame saves: `ChatCompletion(id=...)`.
pub fn printed_instance<'a>(text: &'a str, arena: &'a Arena) -> Option<Json<'a>> {
    let is_instance = text.ends_with(')') && text.starts_with(|c: char| c.is_ascii_uppercase());
    let text = Some(text).filter(|text| is_instance || text.starts_with("content="))?;
    let (value, rest) = json::parse_printed(text, arena).ok()?;
    (rest.is_empty() && value.members().len() > 1).then_some(value)
}

/// A line of server-sent events.
pub fn is_event_line(line: &str) -> bool {
    ["data:", "event:", "id:", "retry:", ":"].iter().any(|field| line.starts_with(field))
}

/// The text of a body that is kept under `key` as base64 or hex, whole or in chunks.
pub fn decode<'a>(key: &str, value: Json, arena: &'a Arena) -> Option<io::Result<&'a str>> {
    let chunks = if value.text().is_some() { std::slice::from_ref(&value) } else { value.items() };
    let first = chunks.first()?.text()?;
    let looks_encoded = BYTE_KEYS.contains(&key)
        && (first.len() >= MIN_ENCODED || chunks.len() > 1)
        && first
            .bytes()
            .take(MIN_ENCODED)
            .all(|b| b.is_ascii_alphanumeric() || b"+/=".contains(&b));
    if !looks_encoded {
        return None;
    }
    let join = |decode: &dyn Fn(&[u8]) -> Option<Vec<u8>>| {
        let parts = chunks.iter().map(|chunk| {
            let mut digits = chunk.text()?.as_bytes().to_vec();
            digits.retain(|byte| !byte.is_ascii_whitespace());
            decode(&digits)
        });
        parts.collect::<Option<Vec<_>>>().map(|parts| parts.concat())
    };
    let bytes = join(&|digits| HEXLOWER_PERMISSIVE.decode(digits).ok())
        .or_else(|| join(&|digits| BASE64.decode(digits).ok()))?;
    Some(inflate(&bytes).map(|plain| text_of(&plain, arena)))
}

/// Bedrock's binary frames give their payloads, one a line; anything else is taken as UTF-8.
pub fn text_of<'a>(bytes: &[u8], arena: &'a Arena) -> &'a str {
    let payloads = frame_payloads(bytes);
    let bytes = if payloads.is_empty() { bytes } else { &payloads };
    arena.alloc_str(&lossy(bytes))
}

/// A frame is its length, its headers' length, a checksum, the headers, a payload and a checksum.
fn frame_payloads(mut frames: &[u8]) -> Vec<u8> {
    let mut lines = Vec::new();
    let mut next = || {
        let number =
            |at: usize| Some(u32::from_be_bytes(*frames.get(at..)?.first_chunk()?) as usize);
        let (len, headers) = (number(0)?, number(4)?);
        let payload = frames.get(12 + headers..len.checked_sub(4)?)?;
        frames = frames.get(len..)?;
        Some(payload)
    };
    while let Some(payload) = next() {
        // `InvokeModelWithResponseStream` wraps the model's own event once more.
        let wrapped = serde_json::from_slice::<serde_json::Value>(payload).ok();
        let inner =
            wrapped.and_then(|event| BASE64.decode(event["bytes"].as_str()?.as_bytes()).ok());
        lines.extend(inner.as_deref().unwrap_or(payload));
        lines.push(b'\n');
    }
    lines
}
