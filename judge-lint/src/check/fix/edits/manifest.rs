//! Adds `preserve_order` to a dependency in Cargo.toml.

use std::path::Path;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::check::fix::change::{Change, Edit};
use crate::check::fix::writable;
use crate::check::project::Doc;
use crate::check::project::cargo::FEATURE;
use crate::location;
use crate::source::Source;

pub fn enable_feature(doc: Doc, manifest: &Path, dependency: &str) -> Result<Change, String> {
    let text = doc.project.text(manifest).unwrap_or_default();
    // With schemars 1 alone, its feature of the same name turns on serde_json's.
    let edit = edit(&text, dependency).or_else(|| {
        edit(&text, "schemars")
            .filter(|_| doc.build().is_some_and(|build| build.old_schemars.is_none()))
    });
    let edit = edit
        .ok_or_else(|| format!("Cargo.toml does not list {dependency} under `[dependencies]`"))?;
    let source = Arc::new(Source::new(location::shown(manifest), text));
    writable::check_file(manifest, &source.path)?;
    Ok(Change {
        absolute: dunce::canonicalize(manifest).map_err(|error| error.to_string())?,
        source,
        edit,
        // It stands above the sources that are named.
        is_checked: true,
    })
}

fn edit(text: &str, dependency: &str) -> Option<Edit> {
    let document = DeTable::parse(text).ok()?;
    let entry = document.get_ref().get("dependencies")?.get_ref().get(dependency)?;
    let (written, list) = (&text[entry.span()], format!("features = [\"{FEATURE}\"]"));
    let DeValue::Table(table) = entry.get_ref() else {
        return Some(Edit::Replace(entry.span(), format!("{{ version = {written}, {list} }}")));
    };
    let insert = |at: usize, new: String| Some(Edit::Replace(at..at, new));
    if let Some(features) = table.get("features") {
        return match features.get_ref().as_array()?.last() {
            Some(last) => insert(last.span().end, format!(", \"{FEATURE}\"")),
            None => insert(features.span().start + 1, format!("\"{FEATURE}\"")),
        };
    }
    let (key, last) = table.iter().max_by_key(|(_, value)| value.span().end)?;
    if written.starts_with('{') {
        return insert(last.span().end, format!(", {list}"));
    }
    // A `[dependencies.name]` section or a `name.workspace = true` line gets one more line like it.
    let prefix = text[..key.span().start].rsplit('\n').next()?;
    let line_end = last.span().end + text[last.span().end..].lines().next().map_or(0, str::len);
    insert(line_end, format!("{}{prefix}{list}", if text.contains("\r\n") { "\r\n" } else { "\n" }))
}
