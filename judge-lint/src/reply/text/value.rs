//! Reads the value of a verdict: `4/5`, `**PASS**`, `[[A>B]]`, `partly supported`.

use crate::reply::Json;

const CHOICES: &[&str] = &[
    "yes", "no", "true", "false", "pass", "fail", "passed", "failed", "correct", "incorrect",
    "safe", "unsafe", "tie", "relevant", "irrelevant", "supported", "unsupported", "valid",
    "invalid", "accept", "reject", "approved", "rejected", "good", "bad", "是", "否",
];
const OPENING_MARKUP: [char; 7] = ['*', '_', '`', '"', '\'', '[', '('];
const CLOSING_MARKUP: [char; 7] = ['*', '_', '`', '"', '\'', ']', ')'];
const UNITS: &[&str] = &["%", " points", " point", " stars", " star", "分"];
const SEPARATORS: &[&str] =
    &[". ", ", ", "; ", "! ", " | ", " - ", " – ", " — ", "—", " (", " because ", "。", "，", "；"];
const MAX_WORDS: usize = 5;
const MAX_BYTES: usize = 80;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Number,
    /// A number with its scale: `4/5`.
    Scaled,
    /// A word that judges choose from, such as `yes`.
    Choice,
    /// `A`, or a comparison such as `A>>B`.
    Letter,
    /// Any few words.
    Phrase,
}

#[derive(Clone, Copy, Debug)]
pub struct Value<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// It stands in double brackets.
    pub is_bracketed: bool,
}

impl<'a> Value<'a> {
    pub fn to_json(self) -> Json<'a> {
        match self.kind {
            Kind::Number | Kind::Scaled => Json::Number(self.text),
            _ => Json::Text(self.text),
        }
    }
}

/// The value that `text` starts with, on its first line with words, and the text after the value.
pub fn read(text: &str) -> Option<(Value<'_>, &str)> {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '*');
    let near = &text[..text.floor_char_boundary(MAX_BYTES)];
    let line = near.lines().next().filter(|line| !line.starts_with("```"))?;
    if let Some(rest) = line.strip_prefix("[[") {
        let inside = &rest[..rest.find(']').filter(|&end| rest[end..].starts_with("]]"))?];
        let value = Value { is_bracketed: true, ..whole(inside)? };
        return Some((value, &text[inside.len() + 4..]));
    }
    let end = first_separator(line).unwrap_or(line.len());
    let is_cut_short = end == near.len() && near.len() < text.len();
    (!is_cut_short).then(|| Some((whole(&line[..end])?, &text[end..])))?
}

fn first_separator(line: &str) -> Option<usize> {
    // A letter, or a space before any letter but the first of `because`, opens none.
    let may_open = |&at: &usize| match line.as_bytes()[at..] {
        [b' ', next, ..] => next == b'b' || !next.is_ascii_alphanumeric(),
        [byte, ..] => !byte.is_ascii_alphanumeric() && line.is_char_boundary(at),
        [] => false,
    };
    let is_separator =
        |&at: &usize| SEPARATORS.iter().any(|separator| line[at..].starts_with(separator));
    (0..line.len()).filter(may_open).find(is_separator)
}

/// `text` as a value, if it is nothing else.
pub fn whole(text: &str) -> Option<Value<'_>> {
    let text = text.trim().trim_start_matches(OPENING_MARKUP);
    let text = text.trim_end_matches(|c| CLOSING_MARKUP.contains(&c) || ".,;!".contains(c)).trim();
    if text.is_empty() || text.len() > MAX_BYTES {
        return None;
    }
    let value = |text, kind| Some(Value { text, kind, is_bracketed: false });
    if let Some((number, rest)) = number(text) {
        let rest = rest.trim_start_matches(CLOSING_MARKUP);
        let scale = rest.trim_start().strip_prefix('/').or(rest.strip_prefix(" out of"));
        let is_unit = |rest: &str| rest.is_empty() || UNITS.contains(&rest);
        return match scale.and_then(|scale| self::number(scale.trim_start())) {
            Some((_, rest)) => value(number, Kind::Scaled).filter(|_| is_unit(rest)),
            // `1-5` is a template's placeholder, and `3-1` the score of a match.
            None => value(number, Kind::Number).filter(|_| is_unit(rest)),
        };
    }
    let is_letter = |byte: &u8| matches!(byte, b'A'..=b'F');
    let is_sign = |byte: &u8| b"<>=! ".contains(byte);
    match text.as_bytes() {
        _ if CHOICES.iter().any(|word| text.eq_ignore_ascii_case(word)) => {
            value(text, Kind::Choice)
        }
        [b'A'..=b'Z'] | [b'A'..=b'F', b'+' | b'-'] => value(text, Kind::Letter),
        [a, signs @ .., b]
            if is_letter(a) && is_letter(b) && !signs.is_empty() && signs.iter().all(is_sign) =>
        {
            value(text, Kind::Letter)
        }
        _ => value(text, Kind::Phrase).filter(|_| is_phrase(text)),
    }
}

/// Not so a placeholder (`<score>`, `yes/no`, `A or B`), nor the next label.
fn is_phrase(text: &str) -> bool {
    text.starts_with(char::is_alphabetic)
        && text.chars().all(|c| c.is_alphanumeric() || " _-'()".contains(c))
        && text.split(' ').count() <= MAX_WORDS
        && !text.contains(" or ")
}

fn number(text: &str) -> Option<(&str, &str)> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let rest = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let number = &text[..text.len() - rest.len()];
    let is_number = unsigned.starts_with(|c: char| c.is_ascii_digit());
    (is_number && number.parse::<f64>().is_ok()).then_some((number, rest))
}
