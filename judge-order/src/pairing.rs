//! Finds the reasoning that each verdict rests on.

use crate::node::first_within;
use crate::{Node, Role};

pub(crate) const fn pair(nodes: &mut [Node]) {
    pair_within(nodes, 0, None, None);
}

/// `reasoning` and `evidence` are the earliest of the nearest enclosing object that has any.
const fn pair_within(
    nodes: &mut [Node],
    object: usize,
    mut reasoning: Option<usize>,
    mut evidence: Option<usize>,
) {
    if let Some(own) = first_within(nodes, object, Role::Reasoning) {
        reasoning = Some(own);
    }
    if let Some(own) = first_within(nodes, object, Role::Evidence) {
        evidence = Some(own);
    }
    let nearest = if reasoning.is_some() { reasoning } else { evidence };
    let any_named = has_named_reasoning(nodes, object);

    let mut general = None;
    let mut child = object + 1;
    while child < nodes[object].end {
        if nodes[child].is(Role::Verdict) {
            let named = if any_named { named_after(nodes, child) } else { None };
            nodes[child].basis = match (named, general) {
                (Some(named), Some(_)) if named > child => general,
                (Some(_), _) => named,
                (None, _) => nearest,
            };
        } else if nodes[child].end > child + 1 {
            pair_within(nodes, child, reasoning, evidence);
        }
        if general.is_none() && nodes[child].is(Role::Reasoning) && is_general(nodes, child) {
            general = Some(child);
        }
        child = nodes[child].end;
    }
}

const fn has_named_reasoning(nodes: &[Node], object: usize) -> bool {
    let mut child = object + 1;
    while child < nodes[object].end {
        if nodes[child].is(Role::Reasoning) && nodes[child].name.whole != 0 {
            return true;
        }
        child = nodes[child].end;
    }
    false
}

const fn named_after(nodes: &[Node], verdict: usize) -> Option<usize> {
    let object = nodes[verdict].parent;
    let mut sibling = object + 1;
    while sibling < nodes[object].end {
        if matches!(nodes[sibling].role, Role::Reasoning)
            && nodes[sibling].name.is_named_after(&nodes[verdict].name)
        {
            return Some(sibling);
        }
        sibling = nodes[sibling].end;
    }
    None
}

/// Reasoning is general when no verdict beside it has lent it its name.
const fn is_general(nodes: &[Node], reasoning: usize) -> bool {
    let object = nodes[reasoning].parent;
    let mut sibling = object + 1;
    while sibling < nodes[object].end {
        if matches!(nodes[sibling].role, Role::Verdict)
            && nodes[reasoning].name.is_named_after(&nodes[sibling].name)
        {
            return false;
        }
        sibling = nodes[sibling].end;
    }
    true
}
