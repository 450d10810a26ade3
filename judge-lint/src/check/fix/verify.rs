//! Parses a file with its fields moved, to see that nothing but their order has changed.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::check::project::Doc;
use crate::check::syntax::{ExprKind, Module, Permutation, permute};

/// Past this many bytes parsed in search of a culprit, the fixes not yet cleared are all given up.
const MAX_PARSED_BYTES: usize = 64 << 20;

/// A fix's index, and its permutations of one file.
pub type Moves<'a> = (usize, Vec<&'a Permutation>);

/// The fixes that would damage the file, found by halving.
pub fn unsound(doc: Doc, fixes: &[Moves]) -> Vec<usize> {
    let (original, expected) = (&doc.parsed.source.text, fingerprint(doc.module()));
    let (mut open, mut culprits, mut parsed) = (vec![fixes], Vec::new(), 0);
    while let Some(fixes) = open.pop() {
        let is_affordable = parsed < MAX_PARSED_BYTES;
        parsed += original.len();
        let is_sound = is_affordable && {
            let mut text = original.clone();
            permute(&mut text, fixes.iter().flat_map(|(_, moves)| moves).copied().collect());
            let module = doc.file.parse_text(text).module;
            module.error.is_none() && fingerprint(&module) == expected
        };
        match fixes.split_at(fixes.len() / 2) {
            _ if is_sound => {}
            (left, right) if is_affordable && !left.is_empty() => open.extend([left, right]),
            _ => culprits.extend(fixes.iter().map(|(index, _)| index)),
        }
    }
    culprits
}

/// A sum over a file's names, keys and decoded characters, which no change of order alters.
fn fingerprint(module: &Module) -> u64 {
    let mut sum = 0_u64;
    let mut add = |kind: u8, text: &str, size: usize| {
        sum = sum.wrapping_add(FxBuildHasher.hash_one((kind, text, size)));
    };
    for (_, expr) in module.exprs() {
        match &expr.kind {
            // A YAML block at the end of a file may lack its last line break.
            ExprKind::Text(text) => {
                text.matches(|c| c != '\n').for_each(|letter| add(0, letter, 0));
            }
            // YAML's anchors are numbered as they come.
            ExprKind::Name { name, .. } if !name.starts_with('&') => add(1, name, 0),
            ExprKind::Map(entries, _) => {
                entries.iter().for_each(|it| add(2, it.name().unwrap_or_default(), entries.len()));
            }
            ExprKind::Class(class) => {
                class.fields.iter().for_each(|field| add(3, &field.name, class.fields.len()));
            }
            _ => {}
        }
    }
    sum
}
