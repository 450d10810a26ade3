//! Turns the tree of shapes into the flat list that the rule works on.

use judge_order::{Hint, Node, Role, resolve};

use super::{Outline, ReplyChecks, Slot, reply_checks};
use crate::shape::{Core, Fallback, Field, Object, Shape, Spelling};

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

/// The storage behind an [`Outline`] that is made at compile time.
pub struct Lowered<const N: usize> {
    nodes: [Node; N],
    slots: [Slot; N],
    len: usize,
    has_variant_data: bool,
}

impl<const N: usize> Lowered<N> {
    /// `N` is at least the [`node_count`] of the judge.
    pub const fn new(name: &'static str, judge: &'static Shape) -> Self {
        let len = node_count(judge);
        let (mut nodes, mut slots) = ([Node::root(len); N], [root(name, judge); N]);
        let Outline { has_variant_data, .. } =
            lower(nodes.split_at_mut(len).0, slots.split_at_mut(len).0);
        Lowered { nodes, slots, len, has_variant_data }
    }

    pub const fn outline(&self) -> Outline<'_> {
        let (nodes, slots) = (self.nodes.split_at(self.len).0, self.slots.split_at(self.len).0);
        Outline { nodes, slots, has_variant_data: self.has_variant_data }
    }
}

/// Makes an outline at run time, for the data of the variant that a reply has chosen.
pub(crate) fn with_outline<T>(shape: &'static Shape, task: impl FnOnce(Outline) -> T) -> T {
    let len = node_count(shape);
    task(lower(&mut vec![Node::root(len); len], &mut vec![root("", shape); len]))
}

const fn root(name: &'static str, shape: &'static Shape) -> Slot {
    let core = Core::of(shape);
    Slot {
        key: Spelling { wire: name, aliases: &[] },
        core,
        is_optional: false,
        is_none_if_absent: false,
        has_variant_data: core.has_variant_data(),
        allows_verdict_first: matches!(core.shape, Shape::Object(o) if o.allows_verdict_first),
        checks: ReplyChecks::NONE,
        names_a_choice: false,
        // Faults of the judge as a whole are shown after those of its fields.
        holder: usize::MAX,
        is_spliced: false,
        is_badly_flattened: false,
        is_reported: false,
    }
}

/// Both slices have room for every node, and start with the root.
const fn lower<'a>(nodes: &'a mut [Node], slots: &'a mut [Slot]) -> Outline<'a> {
    let Slot { core, has_variant_data, .. } = slots[0];
    let mut lowering = Lowering { nodes, slots, len: 1, has_variant_data };
    if let Shape::Object(object) = core.shape {
        lowering.add_fields(object, Inherited::ROOT);
    }
    let Lowering { nodes, slots, has_variant_data, .. } = lowering;
    resolve(nodes);
    reply_checks::assign(nodes, slots);
    Outline { nodes, slots, has_variant_data }
}

struct Lowering<'a> {
    nodes: &'a mut [Node],
    slots: &'a mut [Slot],
    len: usize,
    has_variant_data: bool,
}

/// What fields take over from the structs and fields around them.
#[derive(Clone, Copy)]
struct Inherited {
    parent: usize,
    holder: Option<usize>,
    allows_verdict_first: bool,
    is_reported: bool,
    /// The rest come from a flattened field, which has no node of its own to carry them.
    is_spliced: bool,
    is_optional: bool,
    is_none_if_absent: bool,
    mark: Option<Role>,
}

impl Inherited {
    const ROOT: Inherited = Inherited {
        parent: 0,
        holder: None,
        allows_verdict_first: false,
        is_reported: false,
        is_spliced: false,
        is_optional: false,
        is_none_if_absent: false,
        mark: None,
    };
}

impl Lowering<'_> {
    const fn add_fields(&mut self, object: &Object, mut inherited: Inherited) {
        inherited.allows_verdict_first |= object.allows_verdict_first;
        inherited.is_reported |= object.is_faulty;
        let mut index = 0;
        while index < object.fields.len() {
            let holder = if let Some(outer) = inherited.holder { outer } else { index };
            self.add_field(&object.fields[index], holder, inherited);
            index += 1;
        }
    }

    const fn add_field(&mut self, field: &Field, holder: usize, mut inherited: Inherited) {
        let core = Core::of(field.shape);
        inherited.holder = Some(holder);
        inherited.is_optional |= core.is_nullable || field.has_default();
        inherited.is_none_if_absent |=
            core.is_nullable && !matches!(field.fallback, Fallback::Custom);
        if let Hint::Marked(role) = field.name.hint {
            inherited.mark = Some(role);
        }
        if let Some(object) = field.spliced() {
            return self.add_fields(object, Inherited { is_spliced: true, ..inherited });
        }

        let index = self.len;
        self.len += 1;
        self.slots[index] = Slot {
            key: field.key,
            core,
            is_optional: inherited.is_optional,
            is_none_if_absent: inherited.is_none_if_absent,
            has_variant_data: core.has_variant_data(),
            allows_verdict_first: inherited.allows_verdict_first,
            checks: ReplyChecks::NONE,
            names_a_choice: field.names_a_choice,
            holder,
            is_spliced: inherited.is_spliced,
            is_badly_flattened: field.is_flattened,
            is_reported: inherited.is_reported,
        };
        self.has_variant_data |= self.slots[index].has_variant_data;
        if let Shape::Object(object) = core.shape {
            // A struct named as a verdict can be one as a whole.
            self.slots[index].allows_verdict_first |= object.allows_verdict_first;
            let Inherited { holder, allows_verdict_first, is_reported, .. } = inherited;
            let inside = Inherited {
                parent: index,
                holder,
                allows_verdict_first,
                is_reported,
                ..Inherited::ROOT
            };
            self.add_fields(object, inside);
        }
        let name = field.name.marked(inherited.mark);
        self.nodes[index] = Node::new(name, core.kind(), inherited.parent, self.len);
    }
}
