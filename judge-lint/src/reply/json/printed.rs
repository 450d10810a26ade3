//! Reads values as Python and Node print them into logs: `{'a': None}`, `Choice(index=0)`,
//! `{ id: 'x' }`, and pairs such as `content='x' type='ai'`, which logfmt writes too.
//!
//! An instance becomes an object of its named arguments.

use judge_order::reply::escape;

use super::builder::{Builder, literal, word_end};
use super::{Error, Json};
use crate::reply::Arena;

/// The dict, instance or run of pairs that `text` starts with, and the text after it.
pub fn parse_printed<'a>(text: &'a str, arena: &'a Arena) -> Result<(Json<'a>, &'a str), Error> {
    let mut reader = Reader { rest: text, tree: Builder::new(arena), arena };
    let value = if reader.opens_pair() { reader.pairs()? } else { reader.value(0)? };
    Ok((value, reader.rest))
}

struct Reader<'a> {
    rest: &'a str,
    tree: Builder<'a>,
    arena: &'a Arena,
}

impl<'a> Reader<'a> {
    fn pairs(&mut self) -> Result<Json<'a>, Error> {
        while self.opens_pair() {
            self.tree.check_limits(0)?;
            let key = self.word();
            self.rest = &self.rest[1..];
            let value = self.value(1)?;
            self.tree.open.push((key, value));
            self.rest = self.rest.trim_start_matches([' ', ',']);
        }
        Ok(self.tree.close(0, true))
    }

    fn opens_pair(&self) -> bool {
        let end = word_end(self.rest, 0);
        end > 0 && self.rest[end..].starts_with('=')
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, Error> {
        match self.peek()? {
            b'{' => self.container(b'}', depth + 1),
            b'[' => self.container(b']', depth + 1),
            b'(' => self.container(b')', depth + 1),
            b'\'' | b'"' | b'`' => self.string().map(Json::Text),
            b'<' => self.angled(),
            _ => match (self.word(), self.rest.as_bytes().first()) {
                ("", _) => Err(Error::Invalid),
                (_, Some(b'(')) => self.container(b')', depth + 1),
                ("b", Some(b'\'' | b'"')) => self.string().map(Json::Text),
                ("None" | "undefined", _) => Ok(Json::Null),
                ("True", _) => Ok(Json::Bool(true)),
                ("False", _) => Ok(Json::Bool(false)),
                (word, _) => Ok(literal(word).unwrap_or(Json::Text(word))),
            },
        }
    }

    fn container(&mut self, closer: u8, depth: usize) -> Result<Json<'a>, Error> {
        let (from, mut is_object) = (self.tree.open.len(), closer == b'}');
        self.rest = &self.rest[1..];
        while self.peek()? != closer {
            self.tree.check_limits(depth)?;
            let first = self.value(depth)?;
            let member = match (self.peek()?, first) {
                (b':' | b'=', Json::Text(key) | Json::Number(key)) => {
                    (self.rest, is_object) = (&self.rest[1..], true);
                    (key, self.value(depth)?)
                }
                _ => ("", first),
            };
            self.tree.open.push(member);
            match self.peek()? {
                b',' => self.rest = &self.rest[1..],
                byte if byte == closer => {}
                _ => return Err(Error::Invalid),
            }
        }
        self.rest = &self.rest[1..];
        Ok(self.tree.close(from, is_object))
    }

    /// `<FinishReason.STOP: 'STOP'>` gives its value, and `<dict len=3>` nothing.
    fn angled(&mut self) -> Result<Json<'a>, Error> {
        let (inside, rest) = self.rest[1..].split_once('>').ok_or(Error::Cut)?;
        self.rest = rest;
        Ok(inside
            .split_once(": '")
            .map_or(Json::Null, |(_, name)| Json::Text(name.trim_end_matches('\''))))
    }

    /// `pprint` breaks a long string into several, and Node joins its pieces with `+`.
    fn string(&mut self) -> Result<&'a str, Error> {
        let mut read = bumpalo::collections::String::new_in(self.arena);
        loop {
            self.quoted(&mut read)?;
            let next = self.rest.trim_start_matches(|c: char| c.is_whitespace() || c == '+');
            let gap = &self.rest[..self.rest.len() - next.len()];
            if !(next.starts_with(['\'', '"', '`']) && gap.contains('\n')) {
                return Ok(read.into_bump_str());
            }
            self.rest = next;
        }
    }

    fn quoted(&mut self, read: &mut bumpalo::collections::String) -> Result<(), Error> {
        let is_triple = self.rest.starts_with("\"\"\"") || self.rest.starts_with("'''");
        let (quote, mut rest) = self.rest.split_at(if is_triple { 3 } else { 1 });
        loop {
            let stop = memchr::memchr2(quote.as_bytes()[0], b'\\', rest.as_bytes());
            let (plain, from_stop) = rest.split_at(stop.ok_or(Error::Cut)?);
            read.push_str(plain);
            if let Some(after) = from_stop.strip_prefix(quote) {
                self.rest = after;
                return Ok(());
            }
            let (letter, len) = match from_stop.as_bytes() {
                // Gemini's SDK writes a text between triple quotes as it is.
                [b'\\', after @ ..] if !is_triple => hex_escape(from_stop).unwrap_or(escape(after)),
                other => (char::from(other[0]), 1),
            };
            read.push(letter);
            rest = &from_stop[len..];
        }
    }

    fn word(&mut self) -> &'a str {
        let word;
        (word, self.rest) = self.rest.split_at(word_end(self.rest, 0));
        word
    }

    fn peek(&mut self) -> Result<u8, Error> {
        self.rest = self.rest.trim_start();
        self.rest.bytes().next().ok_or(Error::Cut)
    }
}

fn hex_escape(text: &str) -> Option<(char, usize)> {
    let code = u8::from_str_radix(text.strip_prefix("\\x")?.get(..2)?, 16).ok()?;
    Some((char::from(code), 4))
}
