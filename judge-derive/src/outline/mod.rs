//! A judge's fields in one flat list with the rule applied, worked out inside the compiler.

mod fault;
#[cfg(feature = "judge")]
mod generic;
mod lower;
mod message;
mod reply_checks;

use judge_order::Node;

pub use fault::{Checks, Faults};
#[cfg(feature = "judge")]
pub use generic::{Generic, generic_faults};
pub(crate) use lower::with_outline;
pub use lower::{Lowered, node_count};
pub(crate) use reply_checks::ReplyChecks;

use crate::shape::{Core, Spelling};

/// Two slices that share their indices; index 0 is the reply itself.
#[derive(Clone, Copy, Debug)]
pub struct Outline<'a> {
    pub(crate) nodes: &'a [Node],
    pub(crate) slots: &'a [Slot],
    /// Some field is an enum with data.
    pub(crate) has_variant_data: bool,
}

/// What the derive knows about a field beyond what the rule needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub key: Spelling,
    pub core: Core,
    /// May be null, or be left out of its object.
    pub is_optional: bool,
    /// Is read as `None` if it is left out.
    pub is_none_if_absent: bool,
    pub has_variant_data: bool,
    pub allows_verdict_first: bool,
    pub checks: ReplyChecks,
    names_a_choice: bool,
    /// Which of the judge's own fields holds this one, and so shows its faults.
    holder: usize,
    /// Was moved into its object by `flatten`.
    is_spliced: bool,
    /// Asks for `flatten`, but is no struct.
    is_badly_flattened: bool,
    /// Lies in a nested judge that has errors of its own.
    is_reported: bool,
}

impl Outline<'_> {
    /// The field of `object` that `key` names. The search starts at `expected`, a field of it.
    #[inline]
    pub(crate) fn field(&self, object: usize, key: &str, expected: usize) -> Option<usize> {
        let search = |mut field: usize, end: usize| {
            while field < end {
                if self.slots[field].key.accepts(key) {
                    return Some(field);
                }
                field = self.nodes[field].end;
            }
            None
        };
        search(expected, self.nodes[object].end).or_else(|| search(object + 1, expected))
    }

    /// The dotted wire path of a field.
    pub(crate) fn path(&self, index: usize) -> String {
        let key = self.slots[index].key.wire;
        match self.nodes[index].parent {
            0 => key.to_owned(),
            parent => format!("{}.{key}", self.path(parent)),
        }
    }

    /// The fields directly inside `object`.
    pub(crate) fn fields(&self, object: usize) -> impl Iterator<Item = usize> {
        let within = move |field: usize| (field < self.nodes[object].end).then_some(field);
        std::iter::successors(within(object + 1), move |&field| within(self.nodes[field].end))
    }
}
