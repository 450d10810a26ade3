//! What keeps a judge from compiling.

use judge_order::{Hint, Role};

use super::Outline;
use crate::shape::{Object, Range, Shape, Spelling};

#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Cold {
        basis: usize,
    },
    /// Of the reasoning itself, or of a field that holds it.
    OptionalReasoning {
        verdict: usize,
        basis: usize,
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

    const fn add(&mut self, index: usize, fault: Fault) {
        if self.by_node[index].is_none() && !self.outline.slots[index].is_reported {
            self.by_node[index] = Some(fault);
            self.any = true;
        }
    }
}

impl Outline<'static> {
    pub const fn faults<const N: usize>(self) -> Faults<N> {
        let mut faults = Faults { outline: self, by_node: [None; N], any: false };
        // A field with an error of its own may be the verdict or reasoning that seems missing.
        let mut is_whole = true;
        let mut index = 0;
        while index < N {
            let slot = &self.slots[index];
            is_whole &= !matches!(slot.core.shape, Shape::Refused)
                && !slot.is_badly_flattened
                && !slot.is_reported;
            if let Some(fault) = self.type_fault(index) {
                faults.add(index, fault);
            }
            self.check_order(index, &mut faults);
            index += 1;
        }
        if is_whole {
            self.check_roles(&mut faults);
        }
        faults
    }

    const fn check_order<const N: usize>(&self, verdict: usize, faults: &mut Faults<N>) {
        let Some((basis, object)) = self.slots[verdict].duty.follows else { return };
        if self.nodes[verdict].is_cold(verdict) {
            faults.add(verdict, Fault::Cold { basis });
        }
        let mut holder = basis;
        while holder != object {
            if self.slots[holder].is_optional {
                return faults.add(holder, Fault::OptionalReasoning { verdict, basis });
            }
            holder = self.nodes[holder].parent;
        }
    }

    const fn check_roles<const N: usize>(&self, faults: &mut Faults<N>) {
        let has_verdict = self.has(Role::Verdict);
        // Only reasoning beside it shows the rule that `polite: bool` is a verdict.
        let has_no_role = !has_verdict && !self.has(Role::Reasoning);
        let mut lacks_reasoning = false;
        let mut index = 1;
        while index < N {
            let node = &self.nodes[index];
            let would_decide = node.kind.is_choice() && matches!(node.name.hint, Hint::None);
            if node.is(Role::Verdict) && node.basis.is_none() || has_no_role && would_decide {
                faults.add(index, Fault::NoReasoning);
                lacks_reasoning = true;
            }
            index += 1;
        }
        if !has_verdict && !lacks_reasoning {
            faults.add(0, Fault::NoVerdict);
        }
    }

    const fn has(&self, role: Role) -> bool {
        let mut nodes = self.nodes;
        while let [node, rest @ ..] = nodes
            && !node.is(role)
        {
            nodes = rest;
        }
        !nodes.is_empty()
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
