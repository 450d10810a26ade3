//! What the strict and the lenient parser share: white space, strings and the tree's storage.

use wide::u8x32;

use super::{Error, Json, MAX_DEPTH, MAX_VALUES, Member};
use crate::reply::Arena;

pub struct Cursor<'a> {
    pub text: &'a str,
    pub at: usize,
    /// The members and items of the containers that are still open.
    pub open: Vec<Member<'a>>,
    arena: &'a Arena,
    unescaped: String,
    stored: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str, arena: &'a Arena) -> Self {
        let open = Vec::with_capacity(24);
        Cursor { text, at: 0, open, arena, unescaped: String::new(), stored: 0 }
    }

    /// The next byte that is not white space, which is left unread.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.text.as_bytes().get(self.at)? {
                byte if byte > b' ' => return Some(byte),
                b' ' | b'\n' | b'\r' | b'\t' => self.at += 1,
                control => return Some(control),
            }
        }
    }

    #[inline(always)]
    pub fn check_limits(&self, depth: usize) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        if self.stored + self.open.len() > MAX_VALUES { Err(Error::TooMany) } else { Ok(()) }
    }

    /// Makes an object, or else an array, of what was read since `open` had the length `from`.
    #[inline(always)]
    pub fn close(&mut self, from: usize, is_object: bool) -> Json<'a> {
        let members = &self.open[from..];
        self.stored += members.len();
        let json = if is_object {
            Json::Object(self.arena.alloc_slice_copy(members))
        } else {
            Json::Array(self.arena.alloc_slice_fill_iter(members.iter().map(|member| member.1)))
        };
        self.open.truncate(from);
        json
    }

    /// Reads the string that `quote` opens here. A quote ends it if `ends` accepts the text after
    /// it. A string that never ends is an error, which holds what there was of it.
    #[inline(always)]
    pub fn string(&mut self, quote: u8, ends: impl Fn(&str) -> bool) -> Result<&'a str, &'a str> {
        let start = self.at + 1;
        let stop = next_stop(self.text.as_bytes(), start, quote);
        if self.text.as_bytes().get(stop) == Some(&quote) && ends(&self.text[stop + 1..]) {
            self.at = stop + 1;
            return Ok(&self.text[start..stop]);
        }
        self.escaped_string(start, stop, quote, ends)
    }

    #[inline(never)]
    fn escaped_string(
        &mut self,
        mut start: usize,
        mut stop: usize,
        quote: u8,
        ends: impl Fn(&str) -> bool,
    ) -> Result<&'a str, &'a str> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        self.unescaped.clear();
        self.unescaped.reserve((text.len() - start).min(1 << 16));
        loop {
            self.unescaped.push_str(&text[start..stop]);
            let (letter, len) = match bytes.get(stop) {
                Some(b'\\') => escape(&bytes[stop + 1..]),
                Some(_) if !ends(&text[stop + 1..]) => (char::from(quote), 1),
                found => {
                    self.at = text.len().min(stop + 1);
                    let read = &*self.arena.alloc_str(&self.unescaped);
                    return if found.is_some() { Ok(read) } else { Err(read) };
                }
            };
            self.unescaped.push(letter);
            start = stop + len;
            stop = next_stop(bytes, start, quote);
        }
    }

    /// Reads a run of the characters that numbers and unquoted words are made of.
    #[inline(always)]
    pub fn word(&mut self) -> &'a str {
        let is_part = |byte: u8| byte.is_ascii_alphanumeric() || b"+-._".contains(&byte);
        let start = self.at;
        while self.text.as_bytes().get(self.at).is_some_and(|&byte| is_part(byte)) {
            self.at += 1;
        }
        &self.text[start..self.at]
    }
}

/// `NaN` and `Infinity` are not JSON, but Python writes them into logs.
#[inline(always)]
pub fn literal(word: &str) -> Option<Json<'_>> {
    match word.as_bytes() {
        [b'0'..=b'9' | b'-', ..] | b"NaN" | b"Infinity" => Some(Json::Number(word)),
        b"null" => Some(Json::Null),
        b"true" => Some(Json::Bool(true)),
        b"false" => Some(Json::Bool(false)),
        _ => None,
    }
}

/// The next quote or backslash, or the end. Most strings are too short to repay a `memchr` call.
#[inline(always)]
fn next_stop(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    while let Some(block) = bytes[at..].first_chunk::<32>() {
        let block = u8x32::from_array(*block);
        let stops = block.simd_eq(u8x32::splat(quote)) | block.simd_eq(u8x32::splat(b'\\'));
        match stops.to_bitmask() {
            0 => at += 32,
            mask => return at + mask.trailing_zeros() as usize,
        }
    }
    at + bytes[at..].iter().take_while(|&&byte| byte != quote && byte != b'\\').count()
}

/// What a backslash before `rest` stands for, and how many bytes that takes, itself included.
#[inline(always)]
fn escape(rest: &[u8]) -> (char, usize) {
    match rest.first() {
        Some(&same @ (b'"' | b'\\' | b'/' | b'\'')) => (char::from(same), 2),
        Some(b'n') => ('\n', 2),
        Some(b't') => ('\t', 2),
        Some(b'r') => ('\r', 2),
        Some(b'b') => ('\x08', 2),
        Some(b'f') => ('\x0c', 2),
        // Models write LaTeX such as `\(`, where the backslash means itself.
        _ => unicode_escape(rest).unwrap_or(('\\', 1)),
    }
}

fn unicode_escape(rest: &[u8]) -> Option<(char, usize)> {
    let unit = |bytes: &[u8]| {
        let digits = bytes.strip_prefix(b"u")?.get(..4)?;
        digits.iter().try_fold(0, |sum, &hex| Some(sum << 4 | char::from(hex).to_digit(16)? as u16))
    };
    let first = unit(rest)?;
    let second = || rest[5..].strip_prefix(b"\\").and_then(unit);
    Some(match char::from_u32(first.into()) {
        Some(letter) => (letter, 6),
        None => match char::decode_utf16([first, second().unwrap_or(0)]).next()? {
            Ok(letter) => (letter, 12),
            Err(_) => (char::REPLACEMENT_CHARACTER, 6),
        },
    })
}
