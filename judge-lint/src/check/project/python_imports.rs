//! The imports of a Python file, read from its text.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::names::{is_in_name, line_before};

/// The last two names of a module's path, which tell most modules of one name apart. Where the
/// path is shorter, the first or both are empty.
pub type Ending<'a> = [&'a str; 2];

const IMPORT: &str = "import ";
/// Half of all imported names come from these, and none is a project's own.
const STANDARD: &[&str] = &["typing ", "typing_extensions ", "collections.abc ", "__future__ "];

/// Calls `note` with each imported name and the module or package that it is taken from.
/// `from a.b import *` and `import a.b` both take `b` from `a`. `package` is the file's own.
pub fn each(text: &str, package: &str, mut note: impl FnMut(&str, Ending)) {
    static KEYWORD: LazyLock<Finder> = LazyLock::new(|| Finder::new(IMPORT));
    let mut read = text.as_ptr();
    for at in KEYWORD.find_iter(text.as_bytes()) {
        if text[at..].as_ptr() < read {
            continue;
        }
        let module = line_before(text, at, 300).trim_ascii_start().trim_start_matches('"');
        let module = module.strip_prefix("from ").unwrap_or_default();
        if STANDARD.iter().any(|standard| module.starts_with(standard)) {
            continue;
        }
        let module = module.trim_ascii_end();
        let dotted = module.trim_start_matches('.');
        let base = match module.len() - dotted.len() {
            0 => "",
            dots => (1..dots).fold(package, |folder, _| parent(folder)),
        };
        let [.., outermost, outer, inner] = last_names(dotted, base);
        for name in names(&text[at + IMPORT.len()..text.floor_char_boundary(at + 16_000)]) {
            read = name.as_bytes().as_ptr_range().end;
            match name {
                "*" => note(inner, [outermost, outer]),
                _ if dotted.is_empty() && base.is_empty() => {
                    let [outer, inner, name] = last_names(name, "");
                    note(name, [outer, inner]);
                }
                _ => note(name, [outer, inner]),
            }
        }
    }
}

/// The last three names of the module that `dotted` leads to from the folder `base`.
pub fn last_names<'a>(mut dotted: &'a str, mut base: &'a str) -> [&'a str; 3] {
    let mut names = [""; 3];
    for name in names.iter_mut().rev() {
        let (path, separator) =
            if dotted.is_empty() { (&mut base, b'/') } else { (&mut dotted, b'.') };
        let end = path.bytes().rposition(|byte| byte == separator);
        (*path, *name) = end.map_or(("", *path), |end| (&path[..end], &path[end + 1..]));
    }
    names
}

/// The words of the list of imports that `list` starts with, comments left out.
fn names(list: &str) -> impl Iterator<Item = &str> {
    let (mut at, bytes) = (0, list.as_bytes());
    let is_name = |byte: u8| is_in_name(byte) || byte == b'.' || byte == b'*';
    let closer = if list.starts_with('(') { b')' } else { b'\n' };
    std::iter::from_fn(move || {
        loop {
            match *bytes.get(at)? {
                b'#' => at += memchr::memchr(b'\n', &bytes[at..])?,
                b'\\' => at += 2 + usize::from(bytes.get(at + 1) == Some(&b'\r')),
                byte if byte == closer => return None,
                byte if is_name(byte) => {
                    let start = at;
                    at += bytes[at..].iter().take_while(|&&byte| is_name(byte)).count();
                    return list.get(start..at);
                }
                _ => at += 1,
            }
        }
    })
}

pub fn parent(path: &str) -> &str {
    &path[..path.bytes().rposition(|byte| byte == b'/').unwrap_or(0)]
}
