//! The imports of a JavaScript file, read from its text.

use std::path::Path;

use memchr::memmem;

use super::names::window;
use super::parent;
use crate::check::languages::Language;

/// Each `import`, `export` or `require` statement that names a module, in three parts: the text
/// before the module's name, that name, and the rest.
pub fn each(text: &str) -> impl Iterator<Item = [&str; 3]> {
    const QUOTES: [char; 3] = ['"', '\'', '`'];
    let ends = ["from '", "from \"", "require("]
        .into_iter()
        .flat_map(|mark| memmem::find_iter(text.as_bytes(), mark));
    ends.map(|at| {
        let before = window(text, at.saturating_sub(4000)..at);
        let list =
            before.trim_end_matches([' ', '=']).ends_with('}').then(|| before.rfind('{')).flatten();
        let after = window(text, at..at + 300);
        let after = &after[..after.find(['\n', ';']).unwrap_or(after.len())];
        let quoted = after.split_once(QUOTES).and_then(|(_, rest)| rest.split_once(QUOTES));
        let (module, rest) = quoted.unwrap_or(("", after));
        [&before[list.unwrap_or(before.len())..], module, rest]
    })
}

/// The path that an import names, as [`super::File::module`] spells it.
pub enum Target<'a> {
    Whole(String),
    /// That of a package, or one that starts with an alias.
    Unrooted(&'a str),
}

pub fn target<'a>(folder: &str, module: &'a str) -> Target<'a> {
    let extension = Language::of(Path::new(module)).and_then(|_| module.rsplit_once('.'));
    let module = extension.map_or(module, |(stem, _)| stem);
    let module = module.strip_suffix("/index").unwrap_or(module);
    if !module.starts_with('.') {
        return Target::Unrooted(module);
    }
    let mut path = folder.to_owned();
    for part in module.split('/') {
        match part {
            "" | "." => {}
            ".." => path.truncate(parent(&path).len()),
            name => path.extend(["/", name]),
        }
    }
    Target::Whole(path)
}
