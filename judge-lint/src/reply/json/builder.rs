//! What the parsers share: white space, strings and the tree's storage.

use judge_order::reply::escape;
use wide::u8x16;

use super::{Error, Json, MAX_DEPTH, MAX_TREE_BYTES, Member};
use crate::reply::Arena;

const BLOCK: usize = 16;
/// Past this, a string is measured before room is taken for it.
const MAX_GUESSED_BYTES: usize = 4096;

pub struct Builder<'a> {
    /// The members and items of the containers that are still open.
    pub open: Vec<Member<'a>>,
    arena: &'a Arena,
}

impl<'a> Builder<'a> {
    #[inline]
    pub fn new(arena: &'a Arena) -> Self {
        Builder { open: Vec::new(), arena }
    }

    #[inline(always)]
    pub fn check_limits(&self, depth: usize) -> Result<(), Error> {
        if depth > MAX_DEPTH {
            return Err(Error::TooDeep);
        }
        let held = self.arena.allocated_bytes() + self.open.len() * size_of::<Member>();
        if held > MAX_TREE_BYTES { Err(Error::TooMany) } else { Ok(()) }
    }

    /// Makes an object, or else an array, of what was read since `open` had the length `from`.
    #[inline(always)]
    pub fn close(&mut self, from: usize, is_object: bool) -> Json<'a> {
        let members = &self.open[from..];

        let json = if is_object {
            Json::Object(self.arena.alloc_slice_copy(members))
        } else {
            Json::Array(self.arena.alloc_slice_fill_iter(members.iter().map(|member| member.1)))
        };
        self.open.truncate(from);
        json
    }

    /// Reads a string from `start`, just after its opening quote, and gives the position after it.
    #[inline(always)]
    pub fn string(&mut self, text: &'a str, start: usize) -> Result<(&'a str, usize), Error> {
        let stop = next_stop(text.as_bytes(), start);
        if text.as_bytes().get(stop) == Some(&b'"') {
            return Ok((&text[start..stop], stop + 1));
        }
        self.escaped_string(text, start, stop)
    }

    #[inline(never)]
    fn escaped_string(
        &mut self,
        text: &'a str,
        mut start: usize,
        mut stop: usize,
    ) -> Result<(&'a str, usize), Error> {
        let bytes = text.as_bytes();
        let room = match bytes.len() - start {
            left @ ..=MAX_GUESSED_BYTES => left,
            _ => likely_end(bytes, stop) - start,
        };
        let mut out = bumpalo::collections::String::with_capacity_in(room, self.arena);
        loop {
            out.push_str(&text[start..stop]);
            match bytes[stop..] {
                // A character that stands for itself is left to open the next run.
                [b'\\', b'"' | b'\\' | b'/' | b'\'', ..] => (start, stop) = (stop + 1, stop + 2),
                [b'\\', ref rest @ ..] => {
                    let (letter, len) = escape(rest);
                    out.push(letter);
                    (start, stop) = (stop + len, stop + len);
                }
                _ => break,
            }
            stop = next_stop(bytes, stop);
        }
        out.shrink_to_fit();
        let read = out.into_bump_str();
        if stop < text.len() { Ok((read, stop + 1)) } else { Err(Error::Cut) }
    }
}

/// The next byte that is not white space, and its position.
#[inline(always)]
pub fn skip_space(text: &str, mut at: usize) -> Result<(u8, usize), Error> {
    loop {
        match *text.as_bytes().get(at).ok_or(Error::Cut)? {
            ..=b' ' => at += 1,
            byte => return Ok((byte, at)),
        }
    }
}

/// The end of a run of the characters that numbers and unquoted words are made of.
#[inline(always)]
pub fn word_end(text: &str, start: usize) -> usize {
    const IS_PART: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0u8);
        while byte < 128 {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.' | b'_');
            byte += 1;
        }
        table
    };
    let rest = &text.as_bytes()[start..];
    start + rest.iter().position(|&byte| !IS_PART[usize::from(byte)]).unwrap_or(rest.len())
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
fn next_stop(bytes: &[u8], mut at: usize) -> usize {
    for block in bytes[at..].as_chunks().0.iter().take(4) {
        let block = u8x16::from_array(*block);
        let stops = block.simd_eq(u8x16::splat(b'"')) | block.simd_eq(u8x16::splat(b'\\'));
        match stops.to_bitmask() {
            0 => at += BLOCK,
            mask => return at + mask.trailing_zeros() as usize,
        }
    }
    memchr::memchr2(b'"', b'\\', &bytes[at..]).map_or(bytes.len(), |found| at + found)
}

/// The first quote from `at` on that has no backslash of its own, or the end.
fn likely_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at) == Some(&b'\\') {
        at = next_stop(bytes, bytes.len().min(at + 2));
    }
    at
}
