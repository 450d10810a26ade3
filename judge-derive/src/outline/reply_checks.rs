//! Settles at compile time what `parse` has to check about each field.

use judge_order::{Hint, Node, Role};

use super::Slot;
use crate::shape::Shape;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReplyChecks {
    /// For a verdict: its reasoning, and the object within which that has to come first.
    pub follows: Option<(usize, usize)>,
    /// Must not be blank.
    pub needs_content: bool,
    /// Is or holds what a verdict outside it rests on.
    pub holds_basis: bool,
    /// Must be found in the source.
    pub is_quote: bool,
}

impl ReplyChecks {
    pub(super) const NONE: ReplyChecks =
        ReplyChecks { follows: None, needs_content: false, holds_basis: false, is_quote: false };
}

pub(super) const fn assign(nodes: &[Node], slots: &mut [Slot]) {
    let mut index = 0;
    while index < nodes.len() {
        let node = &nodes[index];
        if let Some(basis) = node.basis {
            let mut object = basis;
            while index < object || index >= nodes[object].end {
                slots[object].checks.holds_basis = true;
                object = nodes[object].parent;
            }
            if !slots[index].allows_verdict_first && object != basis {
                slots[index].checks.follows = Some((basis, object));
            }
            slots[basis].checks.needs_content |=
                nodes[basis].is(Role::Reasoning) && !slots[basis].is_optional;
        }
        if node.end > index + 1 {
            require_main_reasoning(nodes, slots, index);
            if node.is(Role::Evidence) {
                find_quotes_within(nodes, slots, index);
            }
        } else if node.is(Role::Evidence) && matches!(slots[index].core.shape, Shape::Text) {
            slots[index].checks.is_quote = true;
        }
        index += 1;
    }
}

/// Later reasoning that no verdict rests on, such as `feedback`, may have nothing to add.
const fn require_main_reasoning(nodes: &[Node], slots: &mut [Slot], object: usize) {
    let mut field = object + 1;
    while field < nodes[object].end {
        if nodes[field].is(Role::Reasoning) {
            let slot = &mut slots[field];
            slot.checks.needs_content |= !slot.is_optional && slot.core.list_depth == 0;
            return;
        }
        field = nodes[field].end;
    }
}

/// In `evidence[{text, page}]` the one plain string is the quote. Of several, it could be any.
const fn find_quotes_within(nodes: &[Node], slots: &mut [Slot], object: usize) {
    let mut only = None;
    let mut field = object + 1;
    while field < nodes[object].end {
        if nodes[field].is(Role::Evidence) {
            return;
        }
        let is_plain = matches!(nodes[field].name.hint, Hint::None);
        if is_plain && matches!(slots[field].core.shape, Shape::Text) {
            if only.is_some() {
                return;
            }
            only = Some(field);
        }
        field = nodes[field].end;
    }
    if let Some(field) = only {
        slots[field].checks.is_quote = true;
    }
}
