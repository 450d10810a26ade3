//! What a type looks like on the wire, as the macros write it down in a constant.

use judge_order::{Kind, Name};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    Boolean,
    /// With the limits of the Rust type.
    Integer(Range),
    Float,
    Enum {
        doc: &'static str,
        variants: &'static [Variant],
    },
    Object(Object),
    List {
        item: &'static Shape,
        len: Option<usize>,
    },
    Optional(&'static Shape),
    /// A field's type or a newtype, with the doc comment and range written on it.
    Annotated {
        inner: &'static Shape,
        doc: &'static str,
        range: Range,
    },
    /// Stands in for what a macro has reported an error about, so that no other error follows.
    Refused,
}

#[derive(Clone, Copy, Debug)]
pub struct Object {
    pub doc: &'static str,
    pub fields: &'static [Field],
    pub allows_verdict_first: bool,
    /// This is a judge that fails its own check, so a judge that holds it need not say so again.
    pub is_faulty: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: Spelling,
    pub name: Name,
    pub shape: &'static Shape,
    pub is_flattened: bool,
    pub has_default: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub value: Spelling,
    pub doc: &'static str,
}

/// The name that a schema asks for, and the others that serde takes for it.
#[derive(Clone, Copy, Debug)]
pub struct Spelling {
    pub wire: &'static str,
    pub aliases: &'static [&'static str],
}

impl Spelling {
    #[inline]
    pub(crate) fn accepts(&self, text: &str) -> bool {
        self.wire == text || self.aliases.contains(&text)
    }
}

/// Inclusive bounds; an open end is infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub min: f64,
    pub max: f64,
}

impl Range {
    pub const ANY: Range = Range { min: f64::NEG_INFINITY, max: f64::INFINITY };

    pub(crate) const fn within(self, other: Range) -> Range {
        Range { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub(crate) const fn is_bounded(self) -> bool {
        self.min.is_finite() || self.max.is_finite()
    }
}

/// A shape with its lists, options and annotations taken off.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Core {
    pub shape: &'static Shape,
    pub list_depth: usize,
    pub is_nullable: bool,
    pub range: Range,
}

impl Core {
    pub const fn of(shape: &'static Shape) -> Core {
        let mut core = Core { shape, list_depth: 0, is_nullable: false, range: Range::ANY };
        loop {
            core.shape = match *core.shape {
                Shape::List { item, .. } => {
                    core.list_depth += 1;
                    item
                }
                Shape::Optional(inner) => {
                    core.is_nullable = true;
                    inner
                }
                Shape::Annotated { inner, range, .. } => {
                    core.range = core.range.within(range);
                    inner
                }
                _ => return core,
            };
        }
    }

    pub const fn kind(&self) -> Kind {
        match self.shape {
            Shape::Boolean => Kind::Boolean,
            Shape::Integer(_) | Shape::Float => Kind::Number,
            Shape::Enum { variants: [_, _, ..], .. } => Kind::Enum,
            Shape::Text | Shape::Enum { .. } => Kind::Text,
            Shape::Object(_) => Kind::Object,
            _ => Kind::Unknown,
        }
    }
}

impl Field {
    /// The struct whose fields take this field's place.
    pub(crate) const fn spliced(&self) -> Option<&'static Object> {
        match Core::of(self.shape) {
            Core { shape: Shape::Object(object), list_depth: 0, .. } if self.is_flattened => {
                Some(object)
            }
            _ => None,
        }
    }
}
