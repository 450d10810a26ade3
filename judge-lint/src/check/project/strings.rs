//! Finds string literals without parsing, to tell a prompt's words from those of code and comments.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memmem};

/// The contents of each string in Python source, docstrings left out.
pub fn in_python(text: &[u8]) -> Vec<Range<usize>> {
    let (mut strings, mut at) = (Vec::new(), 0);
    // The last byte of code, which a comment does not change.
    let mut previous = b':';
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(b'"', b'\'', b'#', rest)) {
        let (start, code) = (at + found, text[at..at + found].trim_ascii_end());
        previous = code.last().copied().unwrap_or(previous);
        if text[start] == b'#' {
            at = memchr(b'\n', &text[start..]).map_or(text.len(), |end| start + end);
            continue;
        }
        let opens_line = start == 0 || text[at + code.len()..start].contains(&b'\n');
        let (content, end) = quoted(text, start, false);
        let is_docstring =
            content.start == start + 3 && opens_line && !b"([{,=+\\\"%".contains(&previous);
        if !is_docstring {
            strings.push(content);
        }
        (at, previous) = (end, if is_docstring { b':' } else { b'"' });
    }
    strings
}

/// Everything but the comments of a language with C's comments. Their strings are too varied to
/// find by eye, so only a line that starts a comment counts as one.
pub fn outside_comments(text: &[u8]) -> Vec<Range<usize>> {
    let (mut parts, mut from, mut at) = (Vec::new(), 0, 0);
    while let Some(found) = text.get(at..).and_then(|rest| memchr(b'/', rest)) {
        let start = at + found;
        let opens_line = text[..start]
            .iter()
            .rev()
            .find(|byte| !matches!(byte, b' ' | b'\t'))
            .is_none_or(|&byte| byte == b'\n');
        let length = match text.get(start + 1) {
            Some(b'/') if opens_line => memchr(b'\n', &text[start..]),
            Some(b'*') if opens_line => memmem::find(&text[start..], b"*/"),
            _ => None,
        };
        at = start + length.unwrap_or(1).max(1);
        if length.is_some() {
            parts.push(from..start);
            from = at;
        }
    }
    parts.push(from..text.len());
    parts
}

/// The contents of the string that opens at `start`, and where it ends.
fn quoted(text: &[u8], start: usize, spans_lines: bool) -> (Range<usize>, usize) {
    let quote = text[start];
    let width = if text[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = start + width;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let found = if width == 3 || spans_lines {
            memchr2(quote, b'\\', rest)
        } else {
            memchr3(quote, b'\\', b'\n', rest)
        };
        let Some(found) = found else {
            return ((start + width).min(text.len())..text.len(), text.len());
        };
        at += found;
        match text[at] {
            b'\\' => at += 2,
            _ if width == 1 || text[at..].starts_with(&[quote; 3]) => {
                return (start + width..at, at + width);
            }
            _ => at += 1,
        }
    }
}
