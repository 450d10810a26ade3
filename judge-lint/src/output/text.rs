//! Makes users' text fit to show: short, and not obeyed by a terminal.

use std::borrow::Cow;

/// Escapes whatever a terminal would obey, line feeds excepted.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape(text, |c| c != '\n', |c| c.escape_default().to_string())
}

/// As [`printable`], and kept to one line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape(text, |_| true, |c| c.escape_default().to_string())
}

/// Indented JSON with the same value, in which those characters are escaped too.
pub fn json_text(value: &serde_json::Value) -> String {
    escape_json(&format!("{value:#}\n"))
}

/// As [`json_text`], on one line.
pub fn json_line(value: &serde_json::Value) -> String {
    escape_json(&format!("{value}\n"))
}

fn escape_json(json: &str) -> String {
    escape(json, |c| c != '\n', |c| format!("\\u{:04x}", u32::from(c))).into()
}

pub fn shortened(text: &str, max_bytes: usize) -> Cow<'_, str> {
    match text.floor_char_boundary(max_bytes) {
        end if end == text.len() => text.into(),
        end => [&text[..end], "..."].concat().into(),
    }
}

/// The start of a user's text, on one line, for a message.
pub fn excerpt(text: &str, chars: usize) -> String {
    let end = text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
    let words: Vec<_> = text[..end].split_whitespace().collect();
    format!("{}{}", words.join(" "), if end < text.len() { "..." } else { "" })
}

/// A control character, a line separator, or a mark that changes the direction of text.
pub fn is_unsafe(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escape(
    text: &str,
    applies: impl Fn(char) -> bool,
    escaped: impl Fn(char) -> String,
) -> Cow<'_, str> {
    let needs_it = |c| is_unsafe(c) && applies(c);
    if !text.contains(needs_it) {
        return text.into();
    }
    let mut shown = String::new();
    text.chars().for_each(|c| if needs_it(c) { shown += &escaped(c) } else { shown.push(c) });
    shown.into()
}
