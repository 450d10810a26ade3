//! Applies the rule to the order in which a reply was written.

use std::collections::BTreeSet;

use judge_order::{Field, Hint, Kind, Pair, Role, Shape, Vocabulary};

use super::emitted::Emitted;
use crate::ErrorKind;
use crate::outline::Outline;

/// Where an emitted field comes from.
#[derive(Default)]
struct Origin {
    /// Its index in the outline, if there is one.
    declared: usize,
    /// Its position, if it is an item of the field above it.
    item: Option<usize>,
    is_blank: bool,
}

pub(super) fn check_typed(reply: &Emitted, outline: Outline) -> Result<(), ErrorKind> {
    let fields = children(reply, "", 0, Some(outline));
    let shape = Shape::new(&fields, &Vocabulary::default());
    for verdict in shape.with_role(Role::Verdict) {
        let declared = shape.field(verdict).data.declared;
        let Some((declared_basis, _)) = outline.slots[declared].duty.follows else { continue };
        let wanted = outline.nodes[declared_basis].role;
        match shape.nodes()[verdict].basis.filter(|&basis| shape.nodes()[basis].role == wanted) {
            Some(basis) if basis > verdict => return Err(cold(&shape, Pair { verdict, basis })),
            None if wanted == Role::Reasoning => {
                return Err(ErrorKind::BlankReasoning { path: outline.path(declared_basis) });
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn check_untyped(reply: &Emitted) -> Result<(), ErrorKind> {
    let fields = children(reply, "", 0, None);
    let shape = Shape::new(&fields, &Vocabulary::default());
    let mut keys = BTreeSet::new();
    for (index, node) in shape.nodes().iter().enumerate().skip(1) {
        let field = shape.field(index);
        if !keys.insert((node.parent, &field.name, field.data.item)) {
            return Err(ErrorKind::RepeatedKey { path: path(&shape, index) });
        }
    }
    if let Some(pair) = shape.cold().next() {
        return Err(cold(&shape, pair));
    }
    for Pair { basis, .. } in shape.pairs() {
        if shape.nodes()[basis].is(Role::Reasoning) && shape.field(basis).data.is_blank {
            return Err(ErrorKind::BlankReasoning { path: path(&shape, basis) });
        }
    }
    shape.pairs().next().map(drop).ok_or(ErrorKind::NoJudgment)
}

/// The keys of an object, or the items of a list of objects, which each have their own order.
fn children(
    value: &Emitted,
    name: &str,
    declared: usize,
    outline: Option<Outline>,
) -> Vec<Field<Origin>> {
    match value {
        Emitted::Object(entries) => {
            let entry = |(key, value): &(String, Emitted)| match outline {
                None => field(value, key, Origin::default(), None),
                Some(known) => {
                    let declared = known.field(declared, key, declared + 1)?;
                    let origin = Origin { declared, ..Origin::default() };
                    field(value, known.slots[declared].key.wire, origin, outline)
                }
            };
            entries.iter().filter_map(entry).collect()
        }
        Emitted::List(items) if value.kind() == Kind::Object => {
            let item = |(position, value)| {
                let origin = Origin { declared, item: Some(position), is_blank: false };
                field(value, name, origin, outline)
            };
            items.iter().enumerate().filter_map(item).collect()
        }
        _ => Vec::new(),
    }
}

/// With an outline, a field keeps its declared role, and blank reasoning counts as none.
fn field(
    value: &Emitted,
    name: &str,
    mut origin: Origin,
    outline: Option<Outline>,
) -> Option<Field<Origin>> {
    origin.is_blank = value.is_blank();
    let mut mark = None;
    if let Some(outline) = outline {
        let node = &outline.nodes[origin.declared];
        if node.is(Role::Reasoning) && origin.is_blank {
            return None;
        }
        // Marking an object as `other` would hide the fields in it.
        let only_holds_fields = node.kind == Kind::Object
            && node.is(Role::Other)
            && node.name.hint != Hint::Marked(Role::Other);
        mark = (!only_holds_fields).then_some(node.role);
    }
    let children = children(value, name, origin.declared, outline);
    Some(Field { mark, children, ..Field::with_data(name, value.kind(), origin) })
}

fn cold(shape: &Shape<Origin>, pair: Pair) -> ErrorKind {
    ErrorKind::ColdVerdict {
        verdict: path(shape, pair.verdict),
        reasoning: path(shape, pair.basis),
    }
}

fn path(shape: &Shape<Origin>, index: usize) -> String {
    let mut path = String::new();
    for field in shape.lineage(index).into_iter().map(|index| shape.field(index)) {
        match field.data.item {
            Some(position) => path += &format!("[{position}]"),
            None if path.is_empty() => path += &field.name,
            None => path += &format!(".{}", field.name),
        }
    }
    path
}
