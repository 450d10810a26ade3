//! Finds the strings that may span lines. Each search gives `None` if its quotes do not pair up.

use std::ops::Range;

use memchr::{memchr, memchr2_iter, memrchr};

pub fn triple(text: &str) -> Option<Vec<Range<usize>>> {
    let bytes = text.as_bytes();
    let (mut strings, mut open, mut free_from) = (Vec::new(), None, 0);
    let is_triple = |&at: &usize| bytes[at..].starts_with(&[bytes[at]; 3]);
    for at in memchr2_iter(b'"', b'\'', bytes).filter(is_triple) {
        match open {
            _ if at < free_from => continue,
            None => open = Some(at),
            Some(start) if bytes[start] == bytes[at] => {
                strings.extend(open.take().map(|_| start..at))
            }
            Some(_) => continue,
        }
        free_from = at + 3;
    }
    open.is_none().then_some(strings)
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
