//! Reads a type as a model sees it: by its wire names, and without what it is never asked for.

use std::collections::BTreeSet;

use judge_order::{Name, Role, Vocabulary};
use proc_macro2::Span;
use serde_derive_internals::ast::{self as serde, Container, Data, Style};
use serde_derive_internals::attr::{Default as SerdeDefault, TagType};
use serde_derive_internals::{Ctxt, name};
use syn::spanned::Spanned;
use syn::{Attribute, Type};

use crate::attr::{self, Doc, FieldAttrs, Range, TypeAttrs};
use crate::{Derive, schemars, tokens, valid};

/// What a type or a variant holds.
pub enum Body {
    Record(Vec<Field>),
    Enum(Vec<Variant>),
    Value(Box<Value>),
}

pub struct Field {
    pub span: Span,
    pub key: Spelling,
    pub name: Name,
    pub names_a_choice: bool,
    pub value: Value,
    pub is_flattened: bool,
    pub fallback: Fallback,
}

/// What serde puts in place of an absent field. The runtime has an enum with the same variants.
#[derive(Debug)]
pub enum Fallback {
    None,
    OfType,
    Custom,
}

pub struct Variant {
    pub span: Span,
    pub value: Spelling,
    pub doc: Doc,
    pub tagging: Tagging,
    pub data: Option<Body>,
}

pub enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

pub struct Spelling {
    pub wire: String,
    pub aliases: Vec<String>,
}

pub struct Value {
    pub ty: WireType,
    pub doc: Doc,
    pub range: Range,
    /// `#[schemars(required)]`, which takes the null out of an `Option`.
    pub is_required: bool,
}

pub enum WireType {
    Like(Box<Type>),
    /// One value, of which nothing is known.
    Opaque,
    /// An error has been reported.
    Refused,
}

impl Body {
    pub fn of_type(ty: WireType) -> Self {
        let value = Value { ty, doc: Doc::default(), range: Range::default(), is_required: false };
        Body::Value(Box::new(value))
    }
}

pub struct Reader<'a> {
    pub derive: Derive,
    pub container: &'a Container<'a>,
    pub errors: &'a Ctxt,
}

impl Reader<'_> {
    pub fn body(&self, attrs: &TypeAttrs) -> Body {
        let Reader { derive, container, errors } = *self;
        let (original, ident) = (&container.original.attrs, &container.ident);
        if derive.writes_schema() {
            schemars::refuse_differences(original, ident, true, errors);
            if !valid::container(container, derive, attrs.with.is_some(), errors) {
                return Body::of_type(WireType::Refused);
            }
        }
        let read_from = container.attrs.type_from().or(container.attrs.type_try_from());
        if let Some(ty) = attrs.with.as_ref().or(read_from) {
            return Body::of_type(self.wire_type(ty, original));
        }
        match &container.data {
            _ if has_own_schema(original) => Body::of_type(WireType::Opaque),
            Data::Enum(variants) => {
                let variants = variants.iter().filter(|v| !v.attrs.skip_deserializing());
                Body::Enum(variants.map(|variant| self.variant(variant)).collect())
            }
            Data::Struct(style, fields) => match fields.iter().find(|f| f.attrs.transparent()) {
                Some(only) => self.newtype(only),
                None => self.data(*style, fields),
            },
        }
    }

    fn data(&self, style: Style, fields: &[serde::Field]) -> Body {
        match style {
            Style::Struct => {
                let fields: Vec<_> =
                    fields.iter().filter(|f| !f.attrs.skip_deserializing()).collect();
                if self.derive.writes_schema() {
                    valid::distinct_keys(&fields, self.errors);
                }
                Body::Record(fields.into_iter().map(|field| self.field(field)).collect())
            }
            Style::Newtype => self.newtype(&fields[0]),
            Style::Tuple | Style::Unit => Body::of_type(WireType::Opaque),
        }
    }

    fn newtype(&self, field: &serde::Field) -> Body {
        let attrs = FieldAttrs::read(&field.original.attrs, false, self.errors);
        Body::Value(Box::new(self.value(field, attrs)))
    }

    fn variant(&self, variant: &serde::Variant) -> Variant {
        let (attrs, span) = (&variant.original.attrs, variant.ident.span());
        attr::refuse_on_variant(attrs, self.errors);
        let tagging = match self.container.attrs.tag() {
            _ if variant.attrs.untagged() => Tagging::Untagged,
            TagType::None => Tagging::Untagged,
            TagType::External => Tagging::External,
            TagType::Internal { tag } => Tagging::Internal { tag: tag.clone() },
            TagType::Adjacent { tag, content } => {
                Tagging::Adjacent { tag: tag.clone(), content: content.clone() }
            }
        };
        let value = spelling(variant.attrs.name(), variant.attrs.aliases());
        let data = match (variant.style, &tagging) {
            _ if self.derive.writes_schema() && !valid::variant(variant, self.errors) => {
                Some(Body::of_type(WireType::Refused))
            }
            (Style::Unit, _) => None,
            // The fields of `Search(Query)` stand beside the tag, as flattened ones would.
            (Style::Newtype, Tagging::Internal { .. }) => {
                let key = Spelling { wire: variant.ident.to_string(), aliases: Vec::new() };
                let field =
                    Field { span, key, is_flattened: true, ..self.field(&variant.fields[0]) };
                Some(Body::Record(vec![field]))
            }
            (style, _) => Some(self.data(style, &variant.fields)),
        };
        Variant { span, value, doc: Doc::read(attrs), tagging, data }
    }

    fn field(&self, field: &serde::Field) -> Field {
        let attrs = FieldAttrs::read(&field.original.attrs, true, self.errors);
        // A field whose mark could not be read takes no part in the rule.
        let mark = attrs.as_ref().map_or(Some(Role::Other), |attrs| attrs.mark);
        let key = spelling(field.attrs.name(), field.attrs.aliases());
        let (value, words) = (self.value(field, attrs), Vocabulary::default());
        let fallback = match (field.attrs.default(), self.container.attrs.default()) {
            // serde applies no default to a flattened field.
            _ if field.attrs.flatten() => Fallback::None,
            (SerdeDefault::None, SerdeDefault::None) => Fallback::None,
            (SerdeDefault::Default, _) => Fallback::OfType,
            _ => Fallback::Custom,
        };
        Field {
            span: field.member.span(),
            name: words.read_described(&key.wire, &value.doc.literal_text()).marked(mark),
            names_a_choice: words.names_a_choice(&key.wire),
            key,
            value,
            is_flattened: field.attrs.flatten(),
            fallback,
        }
    }

    fn value(&self, field: &serde::Field, attrs: Option<FieldAttrs>) -> Value {
        let (original, is_readable) = (&field.original.attrs, attrs.is_some());
        let FieldAttrs { with, mut range, .. } = attrs.unwrap_or_default();
        let mut is_valid = is_readable;
        if self.derive.writes_schema() {
            let ident = field.original.ident.as_ref().unwrap_or(&self.container.ident);
            schemars::refuse_differences(original, ident, false, self.errors);
            is_valid &=
                with.is_some() || !is_readable || valid::field(original, ident, self.errors);
            range = Range::of_schemars(original, self.errors).unwrap_or(range);
        }
        let ty = with.as_ref().unwrap_or(field.ty);
        Value {
            ty: if is_valid { self.wire_type(ty, original) } else { WireType::Refused },
            doc: Doc::read(original),
            range,
            is_required: attr::value_of(original, "required").is_some(),
        }
    }

    fn wire_type(&self, ty: &Type, attrs: &[Attribute]) -> WireType {
        let owner = &self.container.ident;
        let is_recursive = tokens::is_recursive(ty, owner);
        if is_recursive && self.derive.writes_schema() {
            let fault = format!("`{owner}` is recursive, so its schema would never end");
            valid::refuse(ty, &fault, "use a flat list of another type", self.errors);
            WireType::Refused
        } else if is_recursive || has_own_schema(attrs) {
            WireType::Opaque
        } else {
            WireType::Like(Box::new(ty.clone()))
        }
    }
}

fn has_own_schema(attrs: &[Attribute]) -> bool {
    attr::value_of(attrs, "schema_with").is_some()
}

fn spelling(name: &name::MultiName, aliases: &BTreeSet<name::Name>) -> Spelling {
    let wire = name.deserialize_name().value.clone();
    let aliases = aliases.iter().map(|alias| alias.value.clone()).filter(|alias| *alias != wire);
    Spelling { aliases: aliases.collect(), wire }
}
