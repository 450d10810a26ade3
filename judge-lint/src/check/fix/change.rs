//! Edits to a file's text, and how they are applied together.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::check::project::Doc;
use crate::check::prompt::permute;
use crate::check::syntax::Span;
use crate::source::Source;

#[derive(Clone)]
pub struct Change {
    pub absolute: PathBuf,
    pub source: Arc<Source>,
    pub edit: Edit,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Edit {
    /// Slot `i` gets the text of slot `order[i]`. The slots ascend and do not overlap.
    Permute {
        slots: Vec<Span>,
        order: Vec<usize>,
    },
    Replace(Span, String),
}

impl Change {
    /// An edit whose spans count in the text of the file's module.
    pub fn in_module(doc: Doc, edit: Edit) -> Self {
        let edit = match edit {
            Edit::Permute { slots, order } => Edit::Permute {
                slots: slots.iter().map(|slot| doc.parsed.in_file(slot)).collect(),
                order,
            },
            Edit::Replace(span, text) => Edit::Replace(doc.parsed.in_file(&span), text),
        };
        Change { absolute: doc.file.absolute.clone(), source: doc.parsed.source.clone(), edit }
    }
}

impl Edit {
    fn extent(&self) -> Span {
        match self {
            Edit::Permute { slots, .. } => {
                slots.first().map_or(0, |slot| slot.start)..slots.last().map_or(0, |slot| slot.end)
            }
            Edit::Replace(span, _) => span.clone(),
        }
    }
}

/// The new text of each changed file. An edit that several findings ask for is made once.
pub fn apply(changes: &[&Change]) -> impl Iterator<Item = (PathBuf, String)> {
    let mut by_file = BTreeMap::<_, (&str, Vec<&Edit>)>::new();
    for change in changes {
        by_file
            .entry(&change.absolute)
            .or_insert((&change.source.text, Vec::new()))
            .1
            .push(&change.edit);
    }
    by_file.into_iter().map(|(path, (text, edits))| (path.clone(), edited(text, edits)))
}

fn edited(text: &str, mut edits: Vec<&Edit>) -> String {
    // A permutation keeps its length, so going from the inside out keeps every span valid.
    // Replacements do not, so they come last, and from the end.
    edits.sort_by_key(|edit| match edit {
        Edit::Permute { .. } => (0, edit.extent().len(), edit.extent().start),
        Edit::Replace(span, _) => (1, usize::MAX - span.start, 0),
    });
    edits.dedup_by_key(|edit| (edit.extent(), matches!(edit, Edit::Replace(..))));
    let mut text = text.to_owned();
    let mut moved: Vec<Span> = Vec::new();
    for edit in edits {
        let extent = edit.extent();
        match edit {
            Edit::Permute { slots, order } => {
                let slots: Vec<_> = slots
                    .iter()
                    .map(|slot| slot.start - extent.start..slot.end - extent.start)
                    .collect();
                let Some(part) = text
                    .get(extent.clone())
                    .filter(|part| slots.iter().all(|slot| part.get(slot.clone()).is_some()))
                else {
                    continue;
                };
                text.replace_range(extent.clone(), &permute(part, &slots, order));
                moved.push(extent);
            }
            // Its text has moved, so it waits for the next pass.
            Edit::Replace(..) if moved.iter().any(|span| span.contains(&extent.start)) => {}
            Edit::Replace(_, new) => text.replace_range(extent, new),
        }
    }
    text
}
