//! Tells the words of a prompt from those of code and comments, without parsing.

use std::ops::Range;

use memchr::{memchr, memmem};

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

/// Whether a word has a quote, a tag or another word beside it, as code seldom does.
pub fn stands_in_prose(text: &[u8], word: &Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_quoted = before.last().is_some_and(|byte| b"\"'`<*\\".contains(byte));
    let follows_word = matches!(before, [.., letter, b' '] if letter.is_ascii_alphabetic() || b"-*.,{".contains(letter));
    is_quoted || follows_word || after.starts_with(b":") || !text[word.clone()].is_ascii()
}
