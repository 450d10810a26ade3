//! Reads JSON as models write it: cut off, in Python's quoting, with comments or stray quotes.

use super::builder::{Builder, literal, word_end};
use super::{Error, Json, parse_prefix};
use crate::reply::Arena;

/// How far past a quote to look for the key that shows it to end a string.
const MAX_KEY_BYTES: usize = 120;

pub struct Salvaged<'a> {
    /// All that was read before `fault`.
    pub json: Json<'a>,
    /// How many bytes that took; at least one.
    pub len: usize,
    pub fault: Option<Error>,
}

/// Reads the object or array that `text` starts with, as far as it goes.
pub fn salvage<'a>(text: &'a str, arena: &'a Arena) -> Salvaged<'a> {
    if let Ok((json, rest)) = parse_prefix(text, arena) {
        return Salvaged { json, len: text.len() - rest.len(), fault: None };
    }
    let mut reader = Reader { text, at: 0, tree: Builder::new(arena), fault: None };
    let json = reader.container(text.starts_with('{'), 1);
    Salvaged { json, len: reader.at, fault: reader.fault }
}

/// Undoes JSON's escapes wherever they stand in `text`.
pub fn unescape<'a>(text: &'a str, arena: &'a Arena) -> &'a str {
    Builder::new(arena).string(text, 0, b'"', |_| false).map_or_else(|all| all, |(read, _)| read)
}

struct Reader<'a> {
    text: &'a str,
    at: usize,
    tree: Builder<'a>,
    fault: Option<Error>,
}

impl<'a> Reader<'a> {
    fn container(&mut self, is_object: bool, depth: usize) -> Json<'a> {
        let from = self.tree.open.len();
        self.at += 1;
        while self.fault.is_none() {
            match self.step(is_object, depth) {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) => self.fault = Some(fault),
            }
        }
        self.tree.close(from, is_object)
    }

    /// Reads one member, item or comma, and says whether the container goes on.
    fn step(&mut self, is_object: bool, depth: usize) -> Result<bool, Error> {
        self.tree.check_limits(depth)?;
        let byte = self.peek()?;
        if matches!(byte, b'}' | b']' | b',') {
            self.at += 1;
            return Ok(byte == b',');
        }
        let key = if is_object { self.key(byte)? } else { "" };
        let value = self.value(is_object, depth);
        // A key counts as written even where its value never came.
        if is_object || value.is_ok() {
            self.tree.open.push((key, value.unwrap_or_default()));
        }
        value.map(|_| true)
    }

    fn key(&mut self, first: u8) -> Result<&'a str, Error> {
        let start = self.at;
        let key = match first {
            b'"' | b'\'' => self.string(first, |_| true).map_err(|_| Error::Cut)?,
            _ => self.word(),
        };
        match self.peek() {
            Ok(b':') if self.at > start => self.at += 1,
            Err(_) if matches!(first, b'"' | b'\'') => {}
            _ => return Err(Error::Invalid),
        }
        Ok(key)
    }

    fn value(&mut self, in_object: bool, depth: usize) -> Result<Json<'a>, Error> {
        Ok(match self.peek()? {
            opener @ (b'{' | b'[') => self.container(opener == b'{', depth + 1),
            quote @ (b'"' | b'\'') => {
                let read = self.string(quote, |rest| ends_value(rest, in_object));
                Json::Text(read.unwrap_or_else(|partial| {
                    self.fault = Some(Error::Cut);
                    partial
                }))
            }
            _ => match self.word() {
                "" => return Err(Error::Invalid),
                "None" => Json::Null,
                "True" => Json::Bool(true),
                "False" => Json::Bool(false),
                word => literal(word).unwrap_or(Json::Text(word)),
            },
        })
    }

    fn string(&mut self, quote: u8, ends: impl Fn(&str) -> bool) -> Result<&'a str, &'a str> {
        let read = self.tree.string(self.text, self.at + 1, quote, ends);
        self.at = read.map_or(self.text.len(), |(_, end)| end);
        read.map(|(text, _)| text)
    }

    fn word(&mut self) -> &'a str {
        let start = self.at;
        self.at = word_end(self.text, start);
        &self.text[start..self.at]
    }

    /// The next byte that is neither white space nor part of a comment.
    fn peek(&mut self) -> Result<u8, Error> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let byte = *rest.as_bytes().first().ok_or(Error::Cut)?;
            if !starts_comment(rest) {
                return Ok(byte);
            }
            self.at += rest.find('\n').unwrap_or(rest.len());
        }
    }
}

fn starts_comment(text: &str) -> bool {
    text.starts_with("//") || text.starts_with("# ")
}

/// Whether the quote before `rest` closes a value, and is not one that the model failed to escape.
fn ends_value(rest: &str, in_object: bool) -> bool {
    let rest = rest.trim_start();
    let after_comma = rest.strip_prefix(',').map(str::trim_start);
    let next = after_comma.unwrap_or(rest);
    next.is_empty()
        || next.starts_with(['}', ']'])
        || next.starts_with("```")
        || starts_comment(next)
        || if in_object { starts_key(next, after_comma.is_some()) } else { after_comma.is_some() }
}

fn starts_key(text: &str, after_comma: bool) -> bool {
    let near = &text[..text.floor_char_boundary(MAX_KEY_BYTES)];
    let after_key = match near.as_bytes()[0] {
        quote @ (b'"' | b'\'') => near[1..].split_once(char::from(quote)).map(|(_, after)| after),
        _ if after_comma => {
            Some(near.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_'))
        }
        _ => return false,
    };
    match after_key.map(str::trim_start) {
        Some("") | None => after_comma && near.len() == text.len(),
        Some(after) => after.starts_with(':'),
    }
}
