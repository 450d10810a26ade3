//! What keeps a judge from compiling.

use judge_order::Role;

use super::Outline;
use crate::shape::{Object, Range, Shape, Spelling};

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Cold {
        basis: usize,
    },
    /// `optional` is the reasoning, or a field that holds it.
    OptionalReasoning {
        basis: usize,
        optional: usize,
    },
    NoReasoning,
    NoVerdict,
    SharedKey,
    BadFlatten,
    RangeWithoutNumber,
    EmptyRange,
}

/// The fault, if any, of each of a judge's `N` nodes.
pub struct Faults<const N: usize> {
    pub(super) outline: Outline<'static>,
    pub(super) by_node: [Option<Fault>; N],
    pub(super) any: bool,
}

impl<const N: usize> Faults<N> {
    /// The judge's shape, for the judges that hold it.
    pub const fn shape(&self) -> Shape {
        match *self.outline.slots[0].core.shape {
            Shape::Object(object) => Shape::Object(Object { is_faulty: self.any, ..object }),
            other => other,
        }
    }
}

impl Outline<'static> {
    pub const fn faults<const N: usize>(self) -> Faults<N> {
        let mut faults = Faults { outline: self, by_node: [None; N], any: false };
        let (mut has_verdict, mut is_whole) = (false, true);
        let mut index = 0;
        while index < N {
            let slot = &self.slots[index];
            has_verdict |= self.nodes[index].is(Role::Verdict);
            // A field with an error of its own may be the verdict or reasoning that seems missing.
            is_whole &= !matches!(slot.core.shape, Shape::Refused)
                && !slot.is_badly_flattened
                && !slot.is_reported;
            index += 1;
        }
        while index > 0 {
            index -= 1;
            let fault = match self.type_fault(index) {
                _ if self.slots[index].is_reported => None,
                None if index == 0 && is_whole && !has_verdict => Some(Fault::NoVerdict),
                None => self.order_fault(index, is_whole),
                fault => fault,
            };
            faults.any |= fault.is_some();
            faults.by_node[index] = fault;
        }
        faults
    }

    const fn order_fault(&self, index: usize, is_whole: bool) -> Option<Fault> {
        let node = &self.nodes[index];
        if is_whole && node.is(Role::Verdict) && node.basis.is_none() {
            return Some(Fault::NoReasoning);
        }
        let Some((basis, object)) = self.slots[index].duty.follows else { return None };
        if node.is_cold(index) {
            return Some(Fault::Cold { basis });
        }
        let mut optional = basis;
        while optional != object {
            if self.slots[optional].is_optional {
                return Some(Fault::OptionalReasoning { basis, optional });
            }
            optional = self.nodes[optional].parent;
        }
        None
    }

    const fn type_fault(&self, index: usize) -> Option<Fault> {
        let slot = &self.slots[index];
        let range = slot.core.range;
        let range = match *slot.core.shape {
            Shape::Refused => return None,
            _ if slot.is_badly_flattened => return Some(Fault::BadFlatten),
            Shape::Integer(limits) => {
                Range { min: range.min.ceil(), max: range.max.floor() }.within(limits)
            }
            Shape::Float => range,
            _ if range.is_bounded() => return Some(Fault::RangeWithoutNumber),
            _ => range,
        };
        if range.min > range.max {
            Some(Fault::EmptyRange)
        } else if slot.is_spliced && self.shares_key(index) {
            Some(Fault::SharedKey)
        } else {
            None
        }
    }

    /// The macro compares a struct's own fields. Only here are flattened ones known.
    const fn shares_key(&self, index: usize) -> bool {
        let object = self.nodes[index].parent;
        let key = &self.slots[index].key;
        let mut sibling = object + 1;
        while sibling < self.nodes[object].end {
            let other = &self.slots[sibling];
            // Of two flattened fields, the later one takes the blame.
            if (sibling < index || !other.is_spliced)
                && (spells(&other.key, key.wire) || spells(key, other.key.wire))
            {
                return true;
            }
            sibling = self.nodes[sibling].end;
        }
        false
    }
}

/// [`Spelling::accepts`] for const code, which cannot use `==` on strings.
const fn spells(spelling: &Spelling, text: &str) -> bool {
    let mut found = same(spelling.wire.as_bytes(), text.as_bytes());
    let mut aliases = spelling.aliases;
    while let [alias, rest @ ..] = aliases {
        found |= same(alias.as_bytes(), text.as_bytes());
        aliases = rest;
    }
    found
}

const fn same(mut left: &[u8], mut right: &[u8]) -> bool {
    while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right)
        && *a == *b
    {
        (left, right) = (left_rest, right_rest);
    }
    matches!((left, right), ([], []))
}
