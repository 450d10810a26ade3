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
    /// A type that derives none of this crate's traits, under `JudgeOrder`.
    Opaque,
    /// A generic parameter, or what a macro has reported an error about. No error follows from it.
    Undecided,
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
    /// Its name holds a word of outcome or choice, such as `intent`.
    pub names_a_choice: bool,
    pub shape: &'static Shape,
    pub is_flattened: bool,
    pub fallback: Fallback,
}

/// What serde puts in place of an absent field.
#[derive(Clone, Copy, Debug)]
pub enum Fallback {
    None,
    /// The `Default` of the field's type.
    OfType,
    /// What a function or the struct's `Default` gives.
    Custom,
}

#[derive(Clone, Copy, Debug)]
pub struct Variant {
    pub value: Spelling,
    pub doc: &'static str,
    pub tagging: Tagging,
    pub data: Option<&'static Shape>,
}

/// Where serde looks for a variant's name.
#[derive(Clone, Copy, Debug)]
pub enum Tagging {
    External,
    Internal { tag: &'static str },
    Adjacent { tag: &'static str, content: &'static str },
    Untagged,
}

impl Variant {
    /// Whether it is written as its name alone.
    pub(crate) const fn is_plain(&self) -> bool {
        matches!((self.tagging, self.data), (Tagging::External, None))
    }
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
    /// The outermost doc comment.
    pub doc: &'static str,
}

impl Core {
    pub const fn of(shape: &'static Shape) -> Core {
        let mut core =
            Core { shape, list_depth: 0, is_nullable: false, range: Range::ANY, doc: "" };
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
                Shape::Annotated { inner, doc, range } => {
                    core.doc = if core.doc.is_empty() { doc } else { core.doc };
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
            Shape::Enum { variants: variants @ [_, _, ..], .. } if !only_vary_in_type(variants) => {
                Kind::Enum
            }
            Shape::Enum { variants: [only], .. } if only.is_plain() => Kind::Text,
            Shape::Text => Kind::Text,
            Shape::Object(_) => Kind::Object,
            _ => Kind::Unknown,
        }
    }

    /// Whether this is an enum that is not always written as a plain string.
    pub const fn has_variant_data(&self) -> bool {
        let Shape::Enum { mut variants, .. } = *self.shape else { return false };
        while let [variant, rest @ ..] = variants
            && variant.is_plain()
        {
            variants = rest;
        }
        !variants.is_empty()
    }
}

/// An untagged `One(String) | Many(Vec<String>)` takes two spellings, and is no choice.
const fn only_vary_in_type(mut variants: &[Variant]) -> bool {
    while let [Variant { tagging: Tagging::Untagged, data: Some(data), .. }, rest @ ..] = variants
        && matches!(Core::of(data).kind(), Kind::Text | Kind::Unknown)
    {
        variants = rest;
    }
    variants.is_empty()
}

impl Field {
    pub(crate) const fn has_default(&self) -> bool {
        !matches!(self.fallback, Fallback::None)
    }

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
