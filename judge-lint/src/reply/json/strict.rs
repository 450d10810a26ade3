//! Parses JSON that a program wrote.

use super::cursor::{Cursor, literal};
use super::{Error, Json};
use crate::reply::Arena;

pub fn parse<'a>(text: &'a str, arena: &'a Arena) -> Result<Json<'a>, Error> {
    let (json, rest) = parse_prefix(text, arena)?;
    if rest.trim_ascii_start().is_empty() { Ok(json) } else { Err(Error::Invalid) }
}

/// The value that `text` starts with, and the text after it.
pub fn parse_prefix<'a>(text: &'a str, arena: &'a Arena) -> Result<(Json<'a>, &'a str), Error> {
    let mut cursor = Cursor::new(text, arena);
    push_value(&mut cursor, "", 0)?;
    Ok((cursor.open[0].1, &text[cursor.at..]))
}

#[inline(always)]
fn push_value<'a>(cursor: &mut Cursor<'a>, key: &'a str, depth: usize) -> Result<(), Error> {
    match cursor.peek().ok_or(Error::Cut)? {
        b'"' => {
            let text = string(cursor)?;
            cursor.open.push((key, Json::Text(text)));
        }
        b'{' => push_container::<true>(cursor, key, depth + 1)?,
        b'[' => push_container::<false>(cursor, key, depth + 1)?,
        _ => {
            let value = literal(cursor.word()).ok_or(Error::Invalid)?;
            cursor.open.push((key, value));
        }
    }
    Ok(())
}

#[inline(never)]
fn push_container<'a, const IS_OBJECT: bool>(
    cursor: &mut Cursor<'a>,
    key: &'a str,
    depth: usize,
) -> Result<(), Error> {
    let closer = if IS_OBJECT { b'}' } else { b']' };
    let from = cursor.open.len();
    cursor.at += 1;
    loop {
        cursor.check_limits(depth)?;
        let inner_key = match cursor.peek().ok_or(Error::Cut)? {
            byte if byte == closer => break,
            b'"' if IS_OBJECT => member_key(cursor)?,
            _ if IS_OBJECT => return Err(Error::Invalid),
            _ => "",
        };
        push_value(cursor, inner_key, depth)?;
        match cursor.peek().ok_or(Error::Cut)? {
            b',' => cursor.at += 1,
            byte if byte == closer => break,
            _ => return Err(Error::Invalid),
        }
    }
    cursor.at += 1;
    let json = cursor.close(from, IS_OBJECT);
    cursor.open.push((key, json));
    Ok(())
}

#[inline(always)]
fn member_key<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Error> {
    let key = string(cursor)?;
    if cursor.peek().ok_or(Error::Cut)? != b':' {
        return Err(Error::Invalid);
    }
    cursor.at += 1;
    Ok(key)
}

#[inline(always)]
fn string<'a>(cursor: &mut Cursor<'a>) -> Result<&'a str, Error> {
    cursor.string(b'"', |_| true).map_err(|_| Error::Cut)
}
