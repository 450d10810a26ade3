//! Compares names whatever their case style.

/// Whether two names differ only in case style: `response_format` and `ResponseFormat`.
pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// Whether a list of names, set apart by spaces, has this one.
pub fn lists(list: &str, name: &str) -> bool {
    let Some(first) = letters(name).next() else { return false };
    // Most lists have few names with the right initial, and none needs cutting up to see that.
    let starts = memchr::memchr2_iter(first, first.to_ascii_uppercase(), list.as_bytes());
    starts.filter(|&at| matches!(list.as_bytes()[..at], [] | [.., b' ' | b'_'])).any(|at| {
        let start = list[..at].trim_end_matches('_');
        let listed = list[at..].split(' ').next().unwrap_or_default();
        (start.is_empty() || start.ends_with(' ')) && same_name(listed, name)
    })
}

/// A key under which the names that are [the same](same_name) fall together.
pub fn folded(name: &str) -> String {
    letters(name).map(char::from).collect()
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}
