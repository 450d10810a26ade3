//! JSON's escapes, as models write them.

use std::borrow::Cow;

/// Undoes the escapes wherever they stand in `text`.
pub fn unescape(text: &str) -> Cow<'_, str> {
    if !text.contains('\\') {
        return Cow::Borrowed(text);
    }
    let (mut read, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(at) = rest.find('\\') {
        let (letter, len) = escape(&rest.as_bytes()[at + 1..]);
        read.push_str(&rest[..at]);
        read.push(letter);
        rest = &rest[at + len..];
    }
    Cow::Owned(read + rest)
}

/// What a backslash before `rest` stands for, and how many bytes that takes, itself included.
#[inline(always)]
pub fn escape(rest: &[u8]) -> (char, usize) {
    match rest.first() {
        Some(b'n') => ('\n', 2),
        Some(b't') => ('\t', 2),
        Some(b'r') => ('\r', 2),
        Some(b'b') => ('\x08', 2),
        Some(b'f') => ('\x0c', 2),
        Some(&itself @ (b'"' | b'\\' | b'/' | b'\'')) => (char::from(itself), 2),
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
