//! The imports of a Python file, read from its text.

use memchr::{memmem, memrchr};

/// Calls `note` with each imported name and the path of the module or package that it is taken
/// from. `from a.b import *` and `import a.b` both take `b` from `a`. `package` is the file's own.
pub fn each(text: &str, package: &str, mut note: impl FnMut(&str, &str)) {
    let mut from = String::new();
    for at in memmem::find_iter(text.as_bytes(), "import ") {
        let floor = text.floor_char_boundary(at.saturating_sub(300));
        let line_start =
            memrchr(b'\n', &text.as_bytes()[floor..at]).map_or(floor, |end| floor + end + 1);
        let rest = &text[at + "import ".len()..text.floor_char_boundary(at + 16_000)];
        let module = text[line_start..at]
            .trim_ascii()
            .trim_start_matches('"')
            .strip_prefix("from ")
            .unwrap_or_default();
        let dotted = module.trim_start_matches('.');
        let levels = (module.len() - dotted.len()).checked_sub(1);
        let base =
            levels.map_or("", |levels| (0..levels).fold(package, |folder, _| parent(folder)));
        from.clear();
        from.push_str(base);
        dotted.split_terminator('.').for_each(|part| from.extend(["/", part]));
        for name in names(rest) {
            if name != "*" && !name.contains('.') {
                note(name, &from);
                continue;
            }
            let whole = format!("{from}/{}", name.replace('.', "/"));
            let (from, name) = whole.trim_end_matches("/*").rsplit_once('/').unwrap_or_default();
            note(name, from);
        }
    }
}

/// The words of the list of imports that `list` starts with, comments left out.
fn names(list: &str) -> impl Iterator<Item = &str> {
    let (mut at, bytes) = (0, list.as_bytes());
    let is_name =
        |byte: &u8| byte.is_ascii_alphanumeric() || b"_.*".contains(byte) || !byte.is_ascii();
    let closer = if list.starts_with('(') { b')' } else { b'\n' };
    std::iter::from_fn(move || {
        loop {
            let start = at
                + bytes[at..]
                    .iter()
                    .position(|byte| is_name(byte) || [b'#', closer].contains(byte))?;
            if bytes[start] == closer {
                return None;
            }
            let is_comment = bytes[start] == b'#';
            let length = bytes[start..]
                .iter()
                .position(|byte| if is_comment { *byte == b'\n' } else { !is_name(byte) });
            at = length.map_or(bytes.len(), |length| start + length);
            if !is_comment {
                return Some(&list[start..at]);
            }
        }
    })
}

pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The last `parts` parts of a path. Two are enough to tell most modules of one name apart.
pub fn ending(path: &str, parts: usize) -> &str {
    &path[(0..parts).fold(path, |path, _| parent(path)).len()..]
}
