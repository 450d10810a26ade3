//! Reads JSON as models write it: cut off, in Python's quoting, with comments or stray quotes.

use std::borrow::Cow;

use super::{Tree, View, unescape};

/// The deepest nesting that is read.
pub const MAX_DEPTH: usize = 128;
/// Bounds the tree's memory, which is up to thirty times that of its text.
const MAX_VALUES: usize = 2_000_000;
/// How far past a quote to look for the key that shows it to end a string.
const MAX_KEY_BYTES: usize = 120;

/// The tree that [`salvage`] gives.
#[derive(Clone, Debug, PartialEq)]
pub enum Json<'a> {
    Null,
    Boolean(bool),
    Number(&'a str),
    Text(Cow<'a, str>),
    List(Vec<Json<'a>>),
    Object(Vec<(Cow<'a, str>, Json<'a>)>),
}

impl<'a> Tree for Json<'a> {
    type Key = Cow<'a, str>;

    fn view(&self) -> View<'_, Self> {
        match self {
            Json::Null => View::Null,
            Json::Boolean(_) => View::Boolean,
            Json::Number(_) => View::Number,
            Json::Text(text) => View::Text(text),
            Json::List(items) => View::List(items),
            Json::Object(members) => View::Object(members),
        }
    }
}

/// Why a value is only the start of what the model meant to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The text ends inside it.
    Cut,
    Invalid,
    TooDeep,
    TooMany,
}

pub struct Salvaged<T> {
    /// All that was read before `fault`.
    pub value: T,
    /// How many bytes that took; at least one.
    pub len: usize,
    pub fault: Option<Fault>,
}

/// Reads the object or list whose bracket `text` starts with, as far as it goes.
pub fn salvage(text: &str) -> Salvaged<Json<'_>> {
    // Sound JSON is read as any parser reads it. Only where that fails are stray quotes guessed at.
    let sound = read(text, false);
    if sound.fault.is_none() { sound } else { read(text, true) }
}

fn read(text: &str, expects_stray_quotes: bool) -> Salvaged<Json<'_>> {
    let mut reader = Reader { text, expects_stray_quotes, at: 0, values: 0, fault: None };
    let value = reader.value(false, 0).unwrap_or_else(|fault| {
        reader.fault = Some(fault);
        Json::Null
    });
    Salvaged { value, len: reader.at, fault: reader.fault }
}

struct Reader<'a> {
    text: &'a str,
    expects_stray_quotes: bool,
    at: usize,
    values: usize,
    fault: Option<Fault>,
}

impl<'a> Reader<'a> {
    fn value(&mut self, in_object: bool, depth: usize) -> Result<Json<'a>, Fault> {
        Ok(match self.peek()? {
            b'{' => self.container(Json::Object(Vec::new()), depth + 1),
            b'[' => self.container(Json::List(Vec::new()), depth + 1),
            quote @ (b'"' | b'\'') if !self.expects_stray_quotes => {
                let text = self.string(quote, |_| true).map_err(|_| Fault::Cut)?;
                let is_followed = matches!(self.peek()?, b',' | b'}' | b']');
                is_followed.then_some(Json::Text(text)).ok_or(Fault::Invalid)?
            }
            quote @ (b'"' | b'\'') => {
                let read = self.string(quote, |rest| ends_value(rest, in_object));
                Json::Text(read.unwrap_or_else(|partial| {
                    self.fault = Some(Fault::Cut);
                    partial
                }))
            }
            _ => match self.word() {
                "" => return Err(Fault::Invalid),
                "null" | "None" => Json::Null,
                "true" | "True" => Json::Boolean(true),
                "false" | "False" => Json::Boolean(false),
                word @ ("NaN" | "Infinity") => Json::Number(word),
                word if matches!(word.as_bytes()[0], b'0'..=b'9' | b'-') => Json::Number(word),
                word => Json::Text(word.into()),
            },
        })
    }

    fn container(&mut self, mut container: Json<'a>, depth: usize) -> Json<'a> {
        self.at += 1;
        while self.fault.is_none() {
            match self.step(&mut container, depth) {
                Ok(true) => {}
                Ok(false) => break,
                Err(fault) => self.fault = Some(fault),
            }
        }
        container
    }

    /// Reads one member, item or comma, and says whether the container goes on.
    fn step(&mut self, container: &mut Json<'a>, depth: usize) -> Result<bool, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        } else if self.values > MAX_VALUES {
            return Err(Fault::TooMany);
        }
        let byte = self.peek()?;
        if matches!(byte, b'}' | b']' | b',') {
            self.at += 1;
            return Ok(byte == b',');
        }
        self.values += 1;
        if let Json::Object(members) = container {
            // A key counts as written even where its value never came.
            let (_, value) = members.push_mut((self.key(byte)?, Json::Null));
            *value = self.value(true, depth)?;
        } else if let Json::List(items) = container {
            items.push(self.value(false, depth)?);
        }
        Ok(true)
    }

    fn key(&mut self, first: u8) -> Result<Cow<'a, str>, Fault> {
        let start = self.at;
        let key = match first {
            b'"' | b'\'' => self.string(first, |_| true).map_err(|_| Fault::Cut)?,
            _ => self.word().into(),
        };
        match self.peek() {
            Ok(b':') if self.at > start => self.at += 1,
            Err(_) if matches!(first, b'"' | b'\'') => {}
            _ => return Err(Fault::Invalid),
        }
        Ok(key)
    }

    /// A quote ends the string if `ends` accepts the text that follows. A string that never ends
    /// is an error, which holds what there was of it.
    fn string(
        &mut self,
        quote: u8,
        ends: impl Fn(&str) -> bool,
    ) -> Result<Cow<'a, str>, Cow<'a, str>> {
        let inside = &self.text[self.at + 1..];
        let is_escaped =
            |at| inside[..at].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
        let mut quotes = inside.match_indices(char::from(quote)).map(|(at, _)| at);
        let end = quotes.find(|&at| !is_escaped(at) && ends(&inside[at + 1..]));
        self.at = end.map_or(self.text.len(), |end| self.at + end + 2);
        end.map(|end| unescape(&inside[..end])).ok_or_else(|| unescape(inside))
    }

    /// A number, or an unquoted word.
    fn word(&mut self) -> &'a str {
        let rest = &self.text[self.at..];
        let is_part = |byte: &u8| byte.is_ascii_alphanumeric() || b"+-._".contains(byte);
        let word = &rest[..rest.bytes().take_while(is_part).count()];
        self.at += word.len();
        word
    }

    /// The next byte that is neither white space nor part of a comment.
    fn peek(&mut self) -> Result<u8, Fault> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let byte = *rest.as_bytes().first().ok_or(Fault::Cut)?;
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
