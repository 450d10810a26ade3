//! One field of a reply, in the flat form that const code can work on.

use crate::{Choice, Hint, Name};

/// What a field is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// A quotation from the judged text.
    Evidence,
    /// The argument that leads to a verdict.
    Reasoning,
    /// A decision: a score, label or choice.
    Verdict,
    /// Ids, echoed input and anything else.
    Other,
}

/// The type of a field's value. A list or an option has the kind of what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Text,
    Boolean,
    Number,
    /// One of two or more fixed values.
    Enum,
    Object,
    Unknown,
}

impl Kind {
    /// Whether the value is picked from a closed set, which leaves no room to reason.
    pub const fn is_choice(self) -> bool {
        matches!(self, Kind::Boolean | Kind::Number | Kind::Enum)
    }
}

/// A field in a pre-order slice. [`resolve`](crate::resolve) fills `role` and `basis`.
#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub name: Name,
    pub kind: Kind,
    /// Index of the object that holds this field.
    pub parent: usize,
    /// One past the index of this field's last descendant.
    pub end: usize,
    pub role: Role,
    /// For a verdict, the index of the reasoning (or else evidence) that it rests on.
    pub basis: Option<usize>,
}

impl Node {
    pub const fn new(name: Name, kind: Kind, parent: usize, end: usize) -> Self {
        Node { name, kind, parent, end, role: Role::Other, basis: None }
    }

    /// The reply itself, at index 0 of a slice of `len` nodes.
    pub const fn root(len: usize) -> Self {
        Node::new(
            Name { hint: Hint::None, choice: Choice::No, whole: 0, stem: 0 },
            Kind::Object,
            0,
            len,
        )
    }

    /// Whether this node, standing at `index`, is a verdict that precedes its basis.
    pub const fn is_cold(&self, index: usize) -> bool {
        matches!(self.basis, Some(basis) if basis > index)
    }

    pub const fn is(&self, role: Role) -> bool {
        self.role as u8 == role as u8
    }
}

/// The first field with `role` at any depth inside `object`.
pub const fn first_within(nodes: &[Node], object: usize, role: Role) -> Option<usize> {
    let mut index = object + 1;
    while index < nodes[object].end {
        if nodes[index].is(role) {
            return Some(index);
        }
        index += 1;
    }
    None
}
