//! Turns the tree of shapes into the flat list that the rule works on.

use judge_order::{Hint, Node, Role, resolve};

use super::{Duty, Outline, Slot, duty};
use crate::shape::{Core, Field, Object, Shape, Spelling};

/// How many nodes a value of this shape takes, itself included.
pub const fn node_count(shape: &'static Shape) -> usize {
    let Shape::Object(object) = Core::of(shape).shape else { return 1 };
    let mut count = 1;
    let mut fields = object.fields;
    while let [field, rest @ ..] = fields {
        count += node_count(field.shape) - field.spliced().is_some() as usize;
        fields = rest;
    }
    count
}

/// The storage behind an [`Outline`].
pub struct Lowered<const N: usize> {
    nodes: [Node; N],
    slots: [Slot; N],
    len: usize,
}

/// What fields take over from the structs and fields around them.
#[derive(Clone, Copy)]
struct Scope {
    parent: usize,
    holder: Option<usize>,
    allows_verdict_first: bool,
    is_reported: bool,
    /// The rest come from a flattened field, which has no node of its own to carry them.
    is_spliced: bool,
    is_optional: bool,
    mark: Option<Role>,
}

impl<const N: usize> Lowered<N> {
    /// `N` is the [`node_count`] of the judge.
    pub const fn new(name: &'static str, judge: &'static Shape) -> Self {
        let root = Slot {
            key: Spelling { wire: name, aliases: &[] },
            core: Core::of(judge),
            is_optional: false,
            allows_verdict_first: false,
            duty: Duty::NONE,
            holder: 0,
            is_spliced: false,
            is_badly_flattened: false,
            is_reported: false,
        };
        let mut lowered = Lowered { nodes: [Node::root(N); N], slots: [root; N], len: 1 };
        if let Shape::Object(object) = judge {
            // Faults of the judge as a whole are shown after those of its fields.
            lowered.slots[0].holder = object.fields.len();
            let scope = Scope {
                parent: 0,
                holder: None,
                allows_verdict_first: false,
                is_reported: false,
                is_spliced: false,
                is_optional: false,
                mark: None,
            };
            lowered.add_fields(object, scope);
        }
        resolve(&mut lowered.nodes);
        duty::assign(&lowered.nodes, &mut lowered.slots);
        lowered
    }

    pub const fn outline(&self) -> Outline<'_> {
        Outline { nodes: &self.nodes, slots: &self.slots }
    }

    const fn add_fields(&mut self, object: &Object, mut scope: Scope) {
        scope.allows_verdict_first |= object.allows_verdict_first;
        scope.is_reported |= object.is_faulty;
        let mut index = 0;
        while index < object.fields.len() {
            let holder = if let Some(outer) = scope.holder { outer } else { index };
            self.add_field(&object.fields[index], holder, scope);
            index += 1;
        }
    }

    const fn add_field(&mut self, field: &Field, holder: usize, mut scope: Scope) {
        let core = Core::of(field.shape);
        scope.holder = Some(holder);
        scope.is_optional |= core.is_nullable || field.has_default;
        if let Hint::Marked(role) = field.name.hint {
            scope.mark = Some(role);
        }
        if let Some(object) = field.spliced() {
            return self.add_fields(object, Scope { is_spliced: true, ..scope });
        }

        let index = self.len;
        self.len += 1;
        self.slots[index] = Slot {
            key: field.key,
            core,
            is_optional: scope.is_optional,
            allows_verdict_first: scope.allows_verdict_first,
            duty: Duty::NONE,
            holder,
            is_spliced: scope.is_spliced,
            is_badly_flattened: field.is_flattened,
            is_reported: scope.is_reported,
        };
        if let Shape::Object(object) = core.shape {
            // A struct named as a verdict can be one as a whole.
            self.slots[index].allows_verdict_first |= object.allows_verdict_first;
            let inside =
                Scope { parent: index, is_spliced: false, is_optional: false, mark: None, ..scope };
            self.add_fields(object, inside);
        }
        let name = field.name.marked(scope.mark);
        self.nodes[index] = Node::new(name, core.kind(), scope.parent, self.len);
    }
}
