//! Finds the strings that may span lines. Each search gives `None` if its quotes do not pair up.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use memchr::{memchr, memrchr};

pub fn triple(text: &str) -> Option<Vec<Range<usize>>> {
    static FINDERS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["\"\"\"", "'''"].map(Finder::new));
    let find =
        |kind: usize, from: usize| Some(from + FINDERS[kind].find(&text.as_bytes()[from..])?);
    let (mut strings, mut next) = (Vec::new(), [find(0, 0), find(1, 0)]);
    while let Some((start, kind)) = (0..2).filter_map(|kind| Some((next[kind]?, kind))).min() {
        let end = find(kind, start + 3)?;
        strings.push(start..end);
        next = [0, 1].map(|kind| next[kind].and_then(|at| find(kind, at.max(end + 3))));
    }
    Some(strings)
}

/// Go's raw strings.
pub fn backticks(text: &str) -> Option<Vec<Range<usize>>> {
    let (bytes, mut strings) = (text.as_bytes(), Vec::<Range<usize>>::new());
    let (mut from, mut code_from) = (0, 0);
    while let Some(at) = memchr(b'`', &bytes[from..]).map(|at| from + at) {
        code_from += memrchr(b'\n', &bytes[code_from..at]).map_or(0, |at| at + 1);
        from = at + 1;
        if ends_in_code(&bytes[code_from..at]) {
            from += memchr(b'`', &bytes[from..])? + 1;
            code_from = from;
            strings.push(at..from - 1);
        }
    }
    Some(strings)
}

/// Whether the start of a line leaves no comment or short string open.
fn ends_in_code(line: &[u8]) -> bool {
    let (mut quote, mut bytes) = (None, line.iter().peekable());
    while let Some(byte) = bytes.next() {
        match (byte, quote) {
            (b'\\', Some(_)) => _ = bytes.next(),
            (_, Some(open)) if byte == open => quote = None,
            (b'"' | b'\'', None) => quote = Some(byte),
            (b'/', None) if bytes.peek() == Some(&&b'/') => return false,
            _ => {}
        }
    }
    quote.is_none()
}
