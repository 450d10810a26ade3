//! Parses JSON that a program wrote.
//!
//! Positions are passed by value, which keeps them in registers: this is the audit's inner loop.

use super::builder::{Builder, literal, skip_space, word_end};
use super::{Error, Json};
use crate::reply::Arena;

pub fn parse<'a>(text: &'a str, arena: &'a Arena) -> Result<Json<'a>, Error> {
    let (json, rest) = parse_prefix(text, arena)?;
    if rest.trim_ascii_start().is_empty() { Ok(json) } else { Err(Error::Invalid) }
}

/// The value that `text` starts with, and the text after it.
pub fn parse_prefix<'a>(text: &'a str, arena: &'a Arena) -> Result<(Json<'a>, &'a str), Error> {
    let mut tree = Builder::new(arena);
    tree.open = Vec::with_capacity(24);
    let end = push_value(text, 0, &mut tree, "", 0)?;
    Ok((tree.open[0].1, &text[end..]))
}

/// Reads the value at `at` onto the tree's stack, and gives the position after it.
#[inline(always)]
fn push_value<'a>(
    text: &'a str,
    at: usize,
    tree: &mut Builder<'a>,
    key: &'a str,
    depth: usize,
) -> Result<usize, Error> {
    let (byte, at) = skip_space(text, at)?;
    let (value, end) = match byte {
        b'{' => return push_container::<true>(text, at + 1, tree, key, depth + 1),
        b'[' => return push_container::<false>(text, at + 1, tree, key, depth + 1),
        _ => scalar(text, at, tree)?,
    };
    tree.open.push((key, value));
    Ok(end)
}

/// The value that starts at `at`, inside `depth` containers, and the position after it.
#[inline(always)]
pub fn value<'a>(
    text: &'a str,
    at: usize,
    tree: &mut Builder<'a>,
    depth: usize,
) -> Result<(Json<'a>, usize), Error> {
    if !matches!(text.as_bytes().get(at), Some(b'{' | b'[')) {
        return scalar(text, at, tree);
    }
    let end = push_value(text, at, tree, "", depth)?;
    Ok((tree.open.pop().unwrap_or_default().1, end))
}

#[inline(always)]
fn scalar<'a>(
    text: &'a str,
    at: usize,
    tree: &mut Builder<'a>,
) -> Result<(Json<'a>, usize), Error> {
    if text.as_bytes().get(at) == Some(&b'"') {
        return tree.string(text, at + 1).map(|(read, end)| (Json::Text(read), end));
    }
    let end = word_end(text, at);
    Ok((literal(&text[at..end]).ok_or(Error::Invalid)?, end))
}

#[inline(never)]
fn push_container<'a, const IS_OBJECT: bool>(
    text: &'a str,
    mut at: usize,
    tree: &mut Builder<'a>,
    key: &'a str,
    depth: usize,
) -> Result<usize, Error> {
    let closer = if IS_OBJECT { b'}' } else { b']' };
    let from = tree.open.len();
    let end = loop {
        tree.check_limits(depth)?;
        let (inner_key, value_at) = match skip_space(text, at)? {
            (b'"', at) if IS_OBJECT => member_key(text, at, tree)?,
            (byte, at) if byte == closer => break at,
            _ if IS_OBJECT => return Err(Error::Invalid),
            (_, at) => ("", at),
        };
        match skip_space(text, push_value(text, value_at, tree, inner_key, depth)?)? {
            (b',', comma) => at = comma + 1,
            (byte, at) if byte == closer => break at,
            _ => return Err(Error::Invalid),
        }
    };
    let json = tree.close(from, IS_OBJECT);
    tree.open.push((key, json));
    Ok(end + 1)
}

#[inline(always)]
fn member_key<'a>(
    text: &'a str,
    at: usize,
    tree: &mut Builder<'a>,
) -> Result<(&'a str, usize), Error> {
    let (key, end) = tree.string(text, at + 1)?;
    match skip_space(text, end)? {
        (b':', colon) => Ok((key, colon + 1)),
        _ => Err(Error::Invalid),
    }
}
