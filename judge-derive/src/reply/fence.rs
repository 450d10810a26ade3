//! Takes the Markdown fence off a reply.

/// The text inside one fence that spans the whole reply, or else the reply, trimmed.
pub(super) fn strip(raw: &str) -> &str {
    let text = raw.trim_start_matches('\u{feff}').trim();
    let marker = match text.as_bytes() {
        [b'`', b'`', b'`', ..] => '`',
        [b'~', b'~', b'~', ..] => '~',
        _ => return text,
    };
    let language_and_body = text.trim_start_matches(marker).trim_start_matches([' ', '\t']);
    let body = language_and_body.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    // A reply that was cut off has no closing fence, or part of one.
    body.trim_end_matches(marker).trim()
}
