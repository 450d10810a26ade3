//! The orders that the arms give a judge's fields.

use judge_order::{Field, Hint, Role, Shape};

/// Whether a field has a role, or holds one that does.
pub fn holds<T>(shape: &Shape<T>, field: usize, role: Role) -> bool {
    shape.nodes()[field..shape.nodes()[field].end].iter().any(|node| node.is(role))
}

/// The least change that leaves no verdict cold, as `check --fix` would make.
pub fn reasoning_first<T: Clone>(shape: &Shape<T>) -> Vec<Field<T>> {
    let moves = shape.repair();
    rebuilt(shape, 0, &|object| shape.repaired(&moves, object))
}

/// In each object the verdicts move ahead of all reasoning and evidence. Echoed input stays ahead.
pub fn verdict_first<T: Clone>(shape: &Shape<T>) -> Vec<Field<T>> {
    let thinks =
        |field| holds(shape, field, Role::Reasoning) || holds(shape, field, Role::Evidence);
    rebuilt(shape, 0, &|object| {
        let mut order: Vec<_> = shape.children(object).collect();
        let first = order.iter().position(|&field| thinks(field)).unwrap_or(order.len());
        order[first..].sort_by_key(|&field| {
            let decides = holds(shape, field, Role::Verdict) && !thinks(field);
            (!decides, decides && shape.nodes()[field].name.hint == Hint::Confidence)
        });
        order
    })
}

fn rebuilt<T: Clone>(
    shape: &Shape<T>,
    object: usize,
    order: &dyn Fn(usize) -> Vec<usize>,
) -> Vec<Field<T>> {
    let field = |at| Field { children: rebuilt(shape, at, order), ..shape.field(at).clone() };
    order(object).into_iter().map(field).collect()
}
