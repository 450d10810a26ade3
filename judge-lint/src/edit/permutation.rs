//! Swaps parts of a text in place, so that the separators between them stay where they are.

use std::collections::BTreeMap;

use super::Span;

/// Each slot, in ascending order, with the span whose text it gets.
#[derive(Clone)]
pub struct Permutation(Vec<(Span, Span)>);

impl Permutation {
    /// Puts members, given in their new order, into the places that they fill now. Each has the
    /// same number of parts, and a part goes to a slot of its own kind. `None` if any overlap.
    pub fn of(members: &[Vec<Span>]) -> Option<Self> {
        let mut places: Vec<_> = members.iter().collect();
        places.sort_by_key(|parts| parts.first().map(|part| part.start));
        let slots = places.into_iter().flatten().cloned();
        let moves: Vec<_> = slots.zip(members.iter().flatten().cloned()).collect();
        let is_blank = |parts: &Vec<Span>| parts.iter().all(Span::is_empty);
        let are_apart = moves.is_sorted_by(|(a, _), (b, _)| a.end <= b.start);
        (are_apart && !moves.is_empty() && !members.iter().any(is_blank)).then_some(Self(moves))
    }

    pub fn extent(&self) -> Span {
        self.0[0].0.start..self.0[self.0.len() - 1].0.end
    }

    pub fn is_idle(&self) -> bool {
        self.0.iter().all(|(slot, from)| slot == from)
    }

    /// The same moves, in a text where `place` says that each span stands.
    pub fn map(self, place: impl Fn(&Span) -> Span) -> Self {
        Self(self.0.iter().map(|(slot, from)| (place(slot), place(from))).collect())
    }

    fn apply(&self, text: &mut String) {
        let extent = self.extent();
        let (mut permuted, mut copied) = (String::with_capacity(extent.len()), extent.start);
        for (slot, from) in &self.0 {
            permuted.push_str(&text[copied..slot.start]);
            permuted.push_str(&text[from.clone()]);
            copied = slot.end;
        }
        text.replace_range(extent, &permuted);
    }
}

/// The parts of a text that have been permuted: the end of each, by its start.
#[derive(Default)]
pub struct Moved(BTreeMap<usize, usize>);

impl Moved {
    /// Whether an offset no longer means what it did.
    pub fn has(&self, offset: usize) -> bool {
        self.0.range(..offset).next_back().is_some_and(|(_, &end)| offset < end)
    }

    fn add(&mut self, extent: Span) {
        self.0.extract_if(extent.clone(), |_, _| true).for_each(drop);
        self.0.insert(extent.start, extent.end);
    }
}

/// Applies each permutation, except one that repeats or cuts through another.
pub fn permute(text: &mut String, mut permutations: Vec<&Permutation>) -> Moved {
    // A permutation keeps its length, so going from the inside out keeps every span valid.
    permutations.sort_by_key(|permutation| permutation.extent().len());
    let mut moved = Moved::default();
    for permutation in permutations {
        let mut ends = permutation.0.iter().flat_map(|(slot, _)| [slot.start, slot.end]);
        if ends.all(|end| !moved.has(end) && text.is_char_boundary(end)) {
            permutation.apply(text);
            moved.add(permutation.extent());
        }
    }
    moved
}
