//! Compares names whatever their case style.

/// Whether two names differ only in case style: `response_format` and `ResponseFormat`.
pub fn same_name(a: &str, b: &str) -> bool {
    letters(a).eq(letters(b))
}

/// Whether a list of names, set apart by spaces, has this one.
pub fn lists(list: &str, name: &str) -> bool {
    !name.is_empty() && list.split_ascii_whitespace().any(|listed| same_name(listed, name))
}

/// A key under which the names that are [the same](same_name) fall together.
pub fn folded(name: &str) -> String {
    letters(name).map(char::from).collect()
}

fn letters(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().filter(|byte| !matches!(byte, b'_' | b'-')).map(|byte| byte.to_ascii_lowercase())
}
