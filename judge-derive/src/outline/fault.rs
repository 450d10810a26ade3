//! What keeps a judge from compiling.

use judge_order::{Choice, Hint, Role};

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
    /// Has no role, but its name says that it may be the decision.
    MayDecide {
        basis: usize,
    },
    /// Is of a type that cannot be seen into, where no other field is the verdict.
    Unseen {
        basis: usize,
    },
    NoReasoning,
    NoVerdict,
    SharedKey,
    BadFlatten,
    RangeWithoutNumber,
    EmptyRange,
}

/// What is asked of a type.
#[derive(Clone, Copy)]
pub struct Checks {
    /// It may be a whole reply, unlike a variant, so its verdicts have no reasoning outside it.
    pub is_whole: bool,
    /// This crate writes its schema.
    pub has_schema: bool,
}

/// The fault, if any, of each of a judge's nodes, of which there are at most `N`.
pub struct Faults<'a, const N: usize> {
    pub(super) outline: Outline<'a>,
    pub(super) checks: Checks,
    pub(super) by_node: [Option<Fault>; N],
    any: bool,
}

impl<const N: usize> Faults<'_, N> {
    pub const fn any(&self) -> bool {
        self.any
    }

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

impl<'a> Outline<'a> {
    pub const fn faults<const N: usize>(self, checks: Checks) -> Faults<'a, N> {
        let mut faults = Faults { outline: self, checks, by_node: [None; N], any: false };
        // A field with an error of its own may be the verdict or reasoning that seems missing.
        let mut is_known = true;
        let mut index = 0;
        while index < self.nodes.len() {
            let slot = &self.slots[index];
            is_known &= !(matches!(slot.core.shape, Shape::Undecided)
                || slot.is_badly_flattened && checks.has_schema
                || slot.is_reported);
            if checks.has_schema
                && let Some(fault) = self.type_fault(index)
            {
                faults.add(index, fault);
            }
            self.check_order(index, &mut faults);
            index += 1;
        }
        self.check_early_fields(0, None, &mut faults);
        if is_known && checks.is_whole {
            self.check_roles(&mut faults);
        }
        faults
    }

    const fn check_order<const N: usize>(&self, verdict: usize, faults: &mut Faults<N>) {
        let Some((basis, object)) = self.slots[verdict].checks.follows else { return };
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

    /// Fails closed: a field ahead of the reasoning that may be the decision needs a mark.
    const fn check_early_fields<const N: usize>(
        &self,
        object: usize,
        outer_basis: Option<usize>,
        faults: &mut Faults<N>,
    ) {
        let basis = match (self.first_within(object, Role::Reasoning), outer_basis) {
            (Some(own), _) => Some(own),
            (None, None) => self.first_within(object, Role::Evidence),
            (None, outer) => outer,
        };
        let mut field = object + 1;
        while field < self.nodes[object].end {
            let node = &self.nodes[field];
            if node.is(Role::Other) && !matches!(node.name.hint, Hint::Marked(Role::Other)) {
                if let Some(basis) = basis
                    && basis >= node.end
                    && let Some(fault) = self.doubt(field, basis)
                {
                    faults.add(field, fault);
                } else if node.end > field + 1 {
                    self.check_early_fields(field, basis, faults);
                }
            }
            field = node.end;
        }
    }

    const fn doubt(&self, field: usize, basis: usize) -> Option<Fault> {
        let (name, slot) = (&self.nodes[field].name, &self.slots[field]);
        // A verdict inside it is cold, and has its own error.
        if slot.allows_verdict_first || self.first_within(field, Role::Verdict).is_some() {
            None
        } else if slot.names_a_choice {
            Some(Fault::MayDecide { basis })
        } else if matches!(slot.core.shape, Shape::Opaque)
            && matches!((name.hint, name.choice), (Hint::None, Choice::Possible | Choice::Quality))
            && self.first_within(0, Role::Verdict).is_none()
        {
            Some(Fault::Unseen { basis })
        } else {
            None
        }
    }

    /// Under `JudgeOrder`, a type with no verdict is taken for a part of a reply.
    const fn check_roles<const N: usize>(&self, faults: &mut Faults<N>) {
        let lacks_verdict =
            faults.checks.has_schema && self.first_within(0, Role::Verdict).is_none();
        // Only reasoning beside it shows the rule that `polite: bool` is a verdict.
        let has_no_role = lacks_verdict && self.first_within(0, Role::Reasoning).is_none();
        let mut index = 1;
        while index < self.nodes.len() {
            let node = &self.nodes[index];
            let would_decide = node.kind.is_choice() && matches!(node.name.hint, Hint::None);
            if node.is(Role::Verdict) && node.basis.is_none() || has_no_role && would_decide {
                faults.add(index, Fault::NoReasoning);
            }
            index += 1;
        }
        if lacks_verdict && !faults.any {
            faults.add(0, Fault::NoVerdict);
        }
    }

    const fn first_within(&self, object: usize, role: Role) -> Option<usize> {
        judge_order::first_within(self.nodes, object, role)
    }

    const fn type_fault(&self, index: usize) -> Option<Fault> {
        let slot = &self.slots[index];
        let range = slot.core.range;
        let range = match *slot.core.shape {
            Shape::Undecided => return None,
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
