//! What the rule says of a reply's [`complete`](super::complete) fields.

use super::{Presence, Written};
use crate::{Pair, Role, Shape};

impl Shape<'_, Written> {
    pub fn presence(&self, index: usize) -> Presence {
        self.field(index).data.presence
    }

    /// Every verdict that was written and has something to rest on, be that missing or blank.
    pub fn pairs_as_written(&self) -> impl Iterator<Item = Pair> {
        self.pairs().filter(|pair| self.presence(pair.verdict).is_written())
    }

    /// Every verdict that was written before what it rests on was.
    pub fn cold_as_written(&self) -> impl Iterator<Item = Pair> {
        let is_written = |index| self.presence(index).is_written();
        self.cold().filter(move |pair| is_written(pair.verdict) && is_written(pair.basis))
    }

    /// Every written verdict whose reasoning is absent, null or blank.
    pub fn unreasoned(&self) -> impl Iterator<Item = Pair> {
        self.pairs_as_written().filter(|&pair| {
            self.nodes()[pair.basis].is(Role::Reasoning)
                && !matches!(self.presence(pair.basis), Presence::Filled | Presence::Elsewhere)
                && !self.has_other_reasoning(pair)
        })
    }

    /// The model may have put its argument in a second general field instead.
    fn has_other_reasoning(&self, pair: Pair) -> bool {
        let nodes = self.nodes();
        (nodes[pair.basis].parent + 1..pair.verdict).any(|other| {
            nodes[other].is(Role::Reasoning)
                && nodes[other].parent == nodes[pair.basis].parent
                && self.presence(other) == Presence::Filled
                && self.pairs_as_written().all(|pair| pair.basis != other)
        })
    }

    /// The path of a field with its positions in lists, such as `claims[1].verdict`.
    pub fn place(&self, index: usize) -> String {
        let mut place = String::new();
        for field in self.lineage(index).into_iter().map(|at| self.field(at)) {
            place += if place.is_empty() { "" } else { "." };
            place += &field.name;
            place.extend(field.data.item.iter().map(|position| format!("[{position}]")));
        }
        place
    }
}
