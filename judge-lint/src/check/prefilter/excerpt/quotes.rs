//! Finds the strings and comments that span lines, as no cut may fall inside one.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::{self, Finder};
use memchr::{memchr, memchr3};

use crate::check::languages::Language;

/// `None` if its quotes do not pair up.
pub fn long_strings(text: &str, language: Language) -> Option<Vec<Range<usize>>> {
    if language == Language::Python {
        triple(text.as_bytes())
    } else {
        among_braces(text.as_bytes(), language)
    }
}

fn triple(text: &[u8]) -> Option<Vec<Range<usize>>> {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["\"\"\"", "'''"].map(Finder::new));
    let find = |kind: usize, from: usize| Some(from + FINDERS[kind].find(&text[from..])?);
    let (mut strings, mut next) = (Vec::new(), [find(0, 0), find(1, 0)]);
    while let Some((start, kind)) = (0..2).filter_map(|kind| Some((next[kind]?, kind))).min() {
        let end = find(kind, start + 3)?;
        strings.push(start..end);
        next = [0, 1].map(|kind| next[kind].and_then(|at| find(kind, at.max(end + 3))));
    }
    Some(strings)
}

fn among_braces(text: &[u8], language: Language) -> Option<Vec<Range<usize>>> {
    let (mut strings, mut from) = (Vec::new(), 0);
    while let Some(start) = memchr3(b'"', b'`', b'/', &text[from..]).map(|at| from + at) {
        let (before, rest) = text.split_at(start);
        let raw = |opening: usize, closer: &[u8]| {
            Some(opening + memmem::find(&rest[opening..], closer)? + closer.len())
        };
        let hashes = before.iter().rev().take_while(|&&byte| byte == b'#').count();
        let length = match (rest, language) {
            _ if is_single_quoted(&before[from..])
                && (language != Language::Rust || rest.get(1) == Some(&b'\'')) =>
            {
                memchr::memchr2(b'\'', b'\n', rest)? + 1
            }
            ([b'/', b'/', ..], _) => memchr(b'\n', rest).unwrap_or(rest.len()),
            ([b'/', b'*', ..], _) => raw(2, b"*/")?,
            ([b'/', ..], _) => 1,
            ([b'`', ..], Language::JavaScript) => escaped(rest, true)?,
            ([b'`', ..], _) => raw(1, b"`")?,
            (_, Language::Rust) if before[..start - hashes].ends_with(b"r") => {
                raw(1, &[b"\"", &before[start - hashes..]].concat())?
            }
            (_, Language::Rust) => escaped(rest, true)?,
            ([b'"', b'"', b'"', ..], _) if !is_verbatim(before) => raw(3, b"\"\"\"")?,
            // Its doubled quotes close it and open it again.
            _ if is_verbatim(before) => {
                let mut length = raw(1, b"\"")?;
                while rest.get(length) == Some(&b'"') {
                    length = raw(length + 1, b"\"")?;
                }
                length
            }
            _ => escaped(rest, false)?,
        };
        from = start + length;
        strings.extend(memchr(b'\n', &rest[..length - 1]).map(|_| start..from - 1));
    }
    Some(strings)
}

/// C#'s `@"…"` and `@$"…"`.
fn is_verbatim(before: &[u8]) -> bool {
    matches!(before, [.., b'@'] | [.., b'@', b'$'])
}

/// Whether the last line of this code leaves a `'` open.
fn is_single_quoted(code: &[u8]) -> bool {
    code.iter().rev().take_while(|&&byte| byte != b'\n').filter(|&&byte| byte == b'\'').count() % 2
        == 1
}

/// The length of the string that `text` opens, in which a backslash escapes.
fn escaped(text: &[u8], spans_lines: bool) -> Option<usize> {
    let (quote, mut at) = (text[0], 1);
    loop {
        at += memchr3(quote, b'\\', if spans_lines { quote } else { b'\n' }, text.get(at..)?)?;
        match text[at] {
            b'\\' => at += 2,
            _ => return Some(at + 1),
        }
    }
}
