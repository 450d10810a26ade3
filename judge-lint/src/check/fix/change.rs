//! Edits to a file's text, and how they are applied together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::writable;
use crate::check::project::Doc;
use crate::check::syntax::{Permutation, Span, permute};
use crate::source::Source;

#[derive(Clone)]
pub struct Change {
    pub absolute: PathBuf,
    pub source: Arc<Source>,
    pub edit: Edit,
    /// Its file is among those that the command was given.
    pub is_checked: bool,
}

#[derive(Clone)]
pub enum Edit {
    Permute(Permutation),
    Replace(Span, String),
}

impl Change {
    /// An edit whose spans count in the text of the file's module, if that file may be changed.
    pub fn in_module(doc: Doc, edit: Edit) -> Result<Self, String> {
        writable::check(doc)?;
        let (parsed, is_checked) = (doc.parsed, doc.file.is_checked());
        let edit = match edit {
            Edit::Permute(permutation) => Edit::Permute(permutation.map(|at| parsed.in_file(at))),
            Edit::Replace(span, text) => Edit::Replace(parsed.in_file(&span), text),
        };
        Ok(Change {
            absolute: doc.file.absolute.clone(),
            source: parsed.source.clone(),
            edit,
            is_checked,
        })
    }

    pub fn permutation(&self) -> Option<&Permutation> {
        match &self.edit {
            Edit::Permute(permutation) => Some(permutation),
            Edit::Replace(..) => None,
        }
    }
}

/// The new text of each changed file. An edit that several findings ask for is made once, and one
/// that collides with another is left for the next pass.
pub fn apply(changes: &[&Change]) -> impl Iterator<Item = (PathBuf, String)> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for &change in changes {
        by_file.entry(&change.absolute).or_default().push(change);
    }
    by_file.into_iter().map(|(path, changes)| (path.clone(), edited(&changes)))
}

fn edited(changes: &[&Change]) -> String {
    let mut text = changes[0].source.text.clone();
    let moved = permute(&mut text, changes.iter().filter_map(|one| one.permutation()).collect());
    let replacements = changes.iter().filter_map(|change| match &change.edit {
        Edit::Replace(span, new) if !moved.has(span.start) => Some((span, new)),
        _ => None,
    });
    // These change the length, so they go from the end.
    let mut replacements: Vec<_> = replacements.collect();
    replacements.sort_by_key(|(span, _)| Reverse(span.start));
    replacements.dedup();
    replacements.into_iter().for_each(|(span, new)| text.replace_range(span.clone(), new));
    text
}
