//! The least reordering that leaves no verdict cold.

use crate::{Role, Shape};

/// A new order for the fields of one object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    /// Index of the object in its [`Shape`]; 0 is the reply itself.
    pub object: usize,
    /// The indices of its fields, in the order to give them.
    pub order: Vec<usize>,
}

impl<T> Shape<'_, T> {
    /// The fields of one object, in the order that `moves` leave them in.
    pub fn repaired(&self, moves: &[Move], object: usize) -> Vec<usize> {
        let moved = moves.iter().find(|change| change.object == object);
        moved.map_or_else(|| self.children(object).collect(), |change| change.order.clone())
    }

    /// Moves each late reasoning to just before the first verdict that rests on it, so that
    /// echoed input stays ahead. Evidence that stood between them moves along, still leading.
    pub fn repair(&self) -> Vec<Move> {
        let nodes = self.nodes();
        let mut moves: Vec<Move> = Vec::new();
        for pair in self.cold().filter_map(|pair| self.siblings(pair)) {
            let object = nodes[pair.verdict].parent;
            let known = moves.iter().position(|change| change.object == object);
            let at = known.unwrap_or_else(|| {
                moves.push(Move { object, order: self.children(object).collect() });
                moves.len() - 1
            });
            let order = &mut moves[at].order;
            let place = |field| order.iter().position(|&index| index == field).unwrap_or(0);
            let (verdict, basis) = (place(pair.verdict), place(pair.basis));
            if verdict < basis {
                order[verdict..=basis]
                    .sort_by_key(|&index| index != pair.basis && !nodes[index].is(Role::Evidence));
            }
        }
        moves
    }
}
