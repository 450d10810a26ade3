//! What a Python file's text shows without parsing it: its strings and its blocks.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memmem, memrchr};

const BLOCKS: &[&str] = &[
    "class ", "def ", "async ", "if ", "elif ", "else:", "for ", "while ", "with ", "try:",
    "except", "finally:", "match ", "case ",
];

/// The contents of each string, docstrings left out.
pub fn strings(text: &[u8]) -> Vec<Range<usize>> {
    let mut strings = Vec::new();
    each_string(text, |content, is_docstring| strings.extend((!is_docstring).then_some(content)));
    strings
}

/// Calls `note` with the contents of each string, and whether it is a docstring.
pub fn each_string(text: &[u8], mut note: impl FnMut(Range<usize>, bool)) {
    // The last byte of code, which a comment does not change.
    let (mut at, mut previous) = (0, b':');
    while let Some(found) = text.get(at..).and_then(|rest| memchr3(b'"', b'\'', b'#', rest)) {
        let (start, code) = (at + found, text[at..at + found].trim_ascii_end());
        previous = code.last().copied().unwrap_or(previous);
        if text[start] == b'#' {
            at = memchr(b'\n', &text[start..]).map_or(text.len(), |end| start + end);
            continue;
        }
        let (content, end) = quoted(text, start);
        let is_docstring = content.start == start + 3
            && (start == 0 || text[at + code.len()..start].contains(&b'\n'))
            && !b"([{,=+\\\"%".contains(&previous);
        note(content, is_docstring);
        (at, previous) = (end, if is_docstring { b':' } else { b'"' });
    }
}

/// The contents of the string that opens at `start`, and where it ends.
fn quoted(text: &[u8], start: usize) -> (Range<usize>, usize) {
    let quote = text[start];
    let width = if text[start..].starts_with(&[quote; 3]) { 3 } else { 1 };
    let mut at = start + width;
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let found = if width == 3 {
            memchr2(quote, b'\\', rest)
        } else {
            memchr3(quote, b'\\', b'\n', rest)
        };
        let Some(found) = found else { return (start + width..text.len(), text.len()) };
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

/// Whether the code between two strings may run them together, and with what between them.
pub fn joint(gap: &str) -> Option<&'static str> {
    let code = gap.trim_matches(|c: char| c.is_whitespace() || "\"'fr\\".contains(c));
    let adds = ["+", "append(", "extend("].iter().any(|operator| code.contains(operator));
    match code {
        _ if gap.len() > 400 => None,
        "" | "+" => Some(""),
        "," => Some("\n"),
        _ => adds.then_some("\n"),
    }
}

/// The lines above `at` that open the blocks and brackets around it, innermost first, each with
/// whether it opens a block.
pub fn openers(text: &[u8], at: usize) -> impl Iterator<Item = (&[u8], bool)> {
    const MAX_BYTES: usize = 64 << 10;
    let floor = at.saturating_sub(MAX_BYTES);
    let mut end = memrchr(b'\n', &text[floor..at]).map(|end| floor + end);
    let own = &text[end.map_or(floor, |end| end + 1)..at];
    let mut indent = own.len() - own.trim_ascii_start().len();
    std::iter::from_fn(move || {
        // A heading that spans several lines ends in `):`, which is met first.
        let mut is_block = false;
        while indent > 0 {
            let line_end = end?;
            end = memrchr(b'\n', &text[floor..line_end]).map(|end| floor + end);
            let line = &text[end.map_or(floor, |end| end + 1)..line_end];
            let (code, own) = (line.trim_ascii(), line.len() - line.trim_ascii_start().len());
            if own >= indent {
                continue;
            }
            let code = memmem::find(code, b"  #").map_or(code, |comment| &code[..comment]);
            // Neither test takes the text of a long string, which can stand further left.
            let is_heading = BLOCKS.iter().any(|keyword| code.starts_with(keyword.as_bytes()));
            let opens_bracket = || {
                let count =
                    |brackets: &[u8]| code.iter().filter(|byte| brackets.contains(byte)).count();
                count(b"([{") > count(b")]}") && !code.starts_with(b"#")
            };
            is_block |= code.ends_with(b":") && (is_heading || code.starts_with(b")"));
            if is_heading && is_block
                || !code.starts_with(b")") && (opens_bracket() || code.starts_with(b"class "))
            {
                indent = own;
                return Some((code, is_block));
            }
        }
        None
    })
}
