//! Refuses the types whose schema would not be what serde reads. Each check returns whether it passed.

use std::collections::BTreeSet;

use judge_order::{Hint, Role};
use proc_macro2::Ident;
use quote::ToTokens;
use serde_derive_internals::Ctxt;
use serde_derive_internals::ast::{Container, Data, Field, Style, Variant};
use syn::Attribute;

use crate::ast::{self, Body, Tagging};
use crate::tokens::items;
use crate::{Derive, attr, schemars};

/// The serde options under which the wire differs from the Rust type.
const OWN_READERS: &[&str] = &[
    "with", "deserialize_with", "from", "try_from", "remote", "field_identifier",
    "variant_identifier",
];

const NAME_THE_TYPE: &str =
    "name the type that the model writes, as in #[judge(with = \"String\")]";

pub fn container(container: &Container, derive: Derive, has_with: bool, errors: &Ctxt) -> bool {
    let (attrs, ident) = (&container.original.attrs, &container.ident);
    let is_judge = derive == Derive::Judge;
    let help =
        if is_judge { "derive Judge on the type that the model writes" } else { NAME_THE_TYPE };
    if !has_with && !has_plain_reader(attrs, ident, help, errors) {
        return false;
    }
    let is_record =
        matches!(container.data, Data::Struct(Style::Struct, _)) && !container.attrs.transparent();
    let (fault, help) = match &container.data {
        _ if is_judge && !is_record => (
            "cannot be a judge, which is a struct with named fields",
            "derive JudgeField, and put it in a field after the reasoning",
        ),
        _ if is_judge && has_with => ("cannot be a judge with the schema of another type", help),
        _ if is_judge && container.generics.lifetimes().next().is_some() => (
            "borrows from the reply, which fails on any text with an escape in it",
            "use owned types, such as `String`",
        ),
        _ if has_with => return true,
        Data::Struct(..) if items(attrs, "serde").iter().any(|item| item.name == "tag") => (
            "has a tag that is not among its fields, so the tag's place cannot be checked",
            "make the tag a field",
        ),
        Data::Struct(Style::Tuple | Style::Unit, _) if !container.attrs.transparent() => {
            ("has no keys for a model to write", "give it named fields")
        }
        Data::Enum(variants) if variants.iter().all(|v| v.attrs.skip_deserializing()) => {
            ("has no variant that a model could choose", "add a variant")
        }
        _ => return true,
    };
    refuse(ident, &format!("`{ident}` {fault}"), help, errors);
    false
}

pub fn variant(variant: &Variant, errors: &Ctxt) -> bool {
    let (attrs, name) = (&variant.original.attrs, &variant.ident);
    schemars::refuse_differences(attrs, name, false, errors);
    let help = "put the option on a field of the variant";
    let (fault, help) = match variant.style {
        Style::Tuple => ("has no keys for a model to write", "give it named fields"),
        Style::Newtype if variant.fields[0].attrs.skip_deserializing() => {
            ("holds only a skipped value", "make it a unit variant")
        }
        _ if attr::value_of(attrs, "with").is_some() => ("has the schema of another type", help),
        _ => return has_plain_reader(attrs, name, help, errors),
    };
    refuse(name, &format!("variant `{name}` {fault}"), help, errors);
    false
}

pub fn field(attrs: &[Attribute], name: &Ident, errors: &Ctxt) -> bool {
    has_plain_reader(attrs, name, NAME_THE_TYPE, errors)
}

pub fn distinct_keys(fields: &[&Field], errors: &Ctxt) {
    let mut seen = BTreeSet::new();
    for field in fields.iter().filter(|field| !field.attrs.flatten()) {
        for key in field.attrs.aliases().iter().filter(|key| !seen.insert(&key.value)) {
            let fault = format!("an earlier field already has the key `{key}`");
            refuse(&field.member, &fault, "rename one of the two fields", errors);
        }
    }
}

/// In a reply that is `Pass { reason } | Fail { reason }`, the tag is the verdict, and comes first.
pub fn whole_enum(ident: &Ident, variants: &[ast::Variant], errors: &Ctxt) {
    let is_reasoning = |field: &ast::Field| {
        matches!(field.name.hint, Hint::Reasoning | Hint::Marked(Role::Reasoning))
    };
    let holds_reasoning = |variant: &ast::Variant| {
        !matches!(variant.tagging, Tagging::Untagged)
            && matches!(&variant.data, Some(Body::Record(fields)) if fields.iter().any(is_reasoning))
    };
    if variants.len() > 1 && variants.iter().all(holds_reasoning) {
        let fault = format!("the variant of `{ident}` is chosen before the reasoning inside it");
        let help = "hold the enum in a struct, in a field after the reasoning\n\
            note: if a struct does hold it, mark the enum #[judge(part)]";
        refuse(ident, &fault, help, errors);
    }
}

pub fn refuse(place: impl ToTokens, fault: &str, help: &str, errors: &Ctxt) {
    errors.error_spanned_by(place, format!("{fault}\nhelp: {help}"));
}

/// Looks at the tokens, because serde's own reading keeps no place to point at.
fn has_plain_reader(attrs: &[Attribute], owner: &Ident, help: &str, errors: &Ctxt) -> bool {
    let mut options = items(attrs, "serde").into_iter().map(|item| item.name);
    let Some(option) = options.find(|option| OWN_READERS.iter().any(|name| option == name)) else {
        return true;
    };
    let fault =
        format!("#[serde({option})] on `{owner}` changes what is read, so its schema is unknown");
    refuse(option, &fault, help, errors);
    false
}
