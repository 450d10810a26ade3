//! Writes down a type's shape as a constant expression. `__judge` names the runtime's private module.

use std::collections::BTreeSet;

use judge_order::{Hint, Name, Role, Vocabulary};
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use serde_derive_internals::ast::{Container, Data, Field, Style, Variant};
use serde_derive_internals::{Ctxt, name};
use syn::Expr;
use syn::spanned::Spanned;

use crate::attr::{self, FieldAttrs, TypeAttrs};
use crate::valid;

pub fn refused() -> TokenStream {
    quote!(__judge::Shape::Refused)
}

/// The fields that a model writes.
pub fn wire_fields<'a>(container: &'a Container) -> Vec<&'a Field<'a>> {
    container.data.all_fields().filter(|field| !field.attrs.skip_deserializing()).collect()
}

pub fn of(container: &Container, attrs: &TypeAttrs, errors: &Ctxt) -> TokenStream {
    let doc = attr::doc(&container.original.attrs);
    match &container.data {
        Data::Enum(variants) => enumeration(variants, &doc, errors),
        Data::Struct(Style::Struct, _) if !container.attrs.transparent() => {
            let fields = wire_fields(container);
            valid::distinct_keys(&fields, errors);
            let fields = fields.iter().map(|field| named_field(field, container, errors));
            let allows_verdict_first = attrs.allows_verdict_first;
            quote!(__judge::Shape::Object(__judge::Object {
                doc: #doc,
                fields: &[#(#fields),*],
                allows_verdict_first: #allows_verdict_first,
                is_faulty: false,
            }))
        }
        Data::Struct(_, fields) => {
            let field = fields.iter().find(|field| field.attrs.transparent()).or(fields.first());
            let Some(field) = field else { return refused() };
            let attrs = FieldAttrs::read(&field.original.attrs, false, errors);
            annotated(&value(field, attrs.as_ref(), container, errors), &doc, None, None)
        }
    }
}

fn enumeration(variants: &[Variant], doc: &TokenStream, errors: &Ctxt) -> TokenStream {
    let mut is_valid = true;
    let mut written = Vec::new();
    for variant in variants.iter().filter(|variant| !variant.attrs.skip_deserializing()) {
        attr::refuse_on_variant(&variant.original.attrs, errors);
        is_valid &= valid::variant(variant, errors);
        let value = spelling(variant.attrs.name(), variant.attrs.aliases());
        let doc = attr::doc(&variant.original.attrs);
        written.push(quote!(__judge::Variant { value: #value, doc: #doc }));
    }
    if !is_valid {
        return refused();
    }
    quote!(__judge::Shape::Enum { doc: #doc, variants: &[#(#written),*] })
}

fn named_field(field: &Field, container: &Container, errors: &Ctxt) -> TokenStream {
    let attrs = FieldAttrs::read(&field.original.attrs, true, errors);
    let shape = value(field, attrs.as_ref(), container, errors);
    let key = spelling(field.attrs.name(), field.attrs.aliases());
    // A field whose mark could not be read takes no part in the rule.
    let mark = attrs.map_or(Some(Role::Other), |attrs| attrs.mark);
    let wire_name = &field.attrs.name().deserialize_name().value;
    let name = name(Vocabulary::default().read(wire_name).marked(mark));
    let is_flattened = field.attrs.flatten();
    // serde applies no default to a flattened field.
    let has_default =
        !(is_flattened || field.attrs.default().is_none() && container.attrs.default().is_none());
    quote!(__judge::Field {
        key: #key,
        name: #name,
        shape: &#shape,
        is_flattened: #is_flattened,
        has_default: #has_default,
    })
}

fn value(
    field: &Field,
    attrs: Option<&FieldAttrs>,
    container: &Container,
    errors: &Ctxt,
) -> TokenStream {
    let (true, Some(attrs)) = (valid::field(field, &container.ident, errors), attrs) else {
        return refused();
    };
    let ty = field.ty;
    let inner = quote_spanned!(ty.span()=> *<#ty as __JudgeField>::SHAPE);
    annotated(&inner, &attr::doc(&field.original.attrs), attrs.min.as_ref(), attrs.max.as_ref())
}

fn annotated(
    inner: &TokenStream,
    doc: &TokenStream,
    min: Option<&Expr>,
    max: Option<&Expr>,
) -> TokenStream {
    let min = min.map_or(quote!(__judge::Range::ANY.min), |min| quote!((#min) as f64));
    let max = max.map_or(quote!(__judge::Range::ANY.max), |max| quote!((#max) as f64));
    quote!(__judge::Shape::Annotated {
        inner: &#inner,
        doc: #doc,
        range: __judge::Range { min: #min, max: #max },
    })
}

fn spelling(name: &name::MultiName, aliases: &BTreeSet<name::Name>) -> TokenStream {
    let wire = name.deserialize_name();
    let aliases = aliases.iter().filter(|alias| alias.value != wire.value);
    quote!(__judge::Spelling { wire: #wire, aliases: &[#(#aliases),*] })
}

fn name(Name { hint, choice, whole, stem }: Name) -> TokenStream {
    let hint = match hint {
        Hint::Marked(role) => {
            let role = format_ident!("{}", format!("{role:?}"));
            quote!(Marked(__judge::Role::#role))
        }
        plain => {
            let plain = format_ident!("{}", format!("{plain:?}"));
            quote!(#plain)
        }
    };
    let choice = format_ident!("{}", format!("{choice:?}"));
    quote!(__judge::Name {
        hint: __judge::Hint::#hint,
        choice: __judge::Choice::#choice,
        whole: #whole,
        stem: #stem,
    })
}
