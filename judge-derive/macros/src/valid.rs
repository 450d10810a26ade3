//! Refuses the types whose schema would not be what serde reads. Each check returns whether it passed.

use std::collections::BTreeSet;

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use serde_derive_internals::Ctxt;
use serde_derive_internals::ast::{Container, Data, Field, Style, Variant};
use syn::{Attribute, Type};

use crate::Derive;

const OWN_CODE: &str = "reads the value with code of its own, so its schema cannot be known";
const NOT_A_STRING: &str = "changes the enum's form, but a judge's enum must be a plain string";

/// The serde options under which the wire differs from the Rust type, and why.
const REFUSED_OPTIONS: &[(&str, &str)] = &[
    ("with", OWN_CODE),
    ("deserialize_with", OWN_CODE),
    ("from", OWN_CODE),
    ("try_from", OWN_CODE),
    ("remote", "describes another type, so its schema cannot be known"),
    ("tag", "adds a key that is not among the fields, so its place cannot be checked"),
    ("untagged", NOT_A_STRING),
    ("field_identifier", NOT_A_STRING),
    ("variant_identifier", NOT_A_STRING),
];

pub fn container(container: &Container, derive: Derive, errors: &Ctxt) -> bool {
    if !serde_options(&container.original.attrs, &container.ident, errors) {
        return false;
    }
    let is_record =
        matches!(container.data, Data::Struct(Style::Struct, _)) && !container.attrs.transparent();
    let (fault, help) = match &container.data {
        _ if derive == Derive::Judge && !is_record => (
            "cannot be a judge, which is a struct with named fields",
            "derive JudgeField for the type of a field",
        ),
        _ if derive == Derive::Judge && container.generics.lifetimes().next().is_some() => (
            "borrows from the reply, which fails on any text with an escape in it",
            "use owned types, such as `String`",
        ),
        _ if derive == Derive::Judge && !container.generics.params.is_empty() => (
            "is generic, so `cargo check` could not see its order",
            "derive JudgeField here, and hold it in a judge with #[serde(flatten)]",
        ),
        Data::Struct(Style::Tuple | Style::Unit, _) if !container.attrs.transparent() => {
            ("has no keys for a model to write", "give it named fields")
        }
        Data::Enum(variants) if variants.iter().all(|v| v.attrs.skip_deserializing()) => {
            ("has no variant that a model could choose", "add a unit variant")
        }
        _ => return true,
    };
    refuse(&container.ident, &format!("`{}` {fault}", container.ident), help, errors);
    false
}

pub fn variant(variant: &Variant, errors: &Ctxt) -> bool {
    let name = &variant.ident;
    if matches!(variant.style, Style::Unit) {
        return serde_options(&variant.original.attrs, name, errors);
    }
    let fault = format!("variant `{name}` would be chosen before its data is written");
    refuse(name, &fault, "use a unit variant, and put the data in a field of the judge", errors);
    false
}

pub fn field(field: &Field, owner: &Ident, errors: &Ctxt) -> bool {
    let is_recursive = is_recursive(field.ty, owner);
    if is_recursive {
        let fault = format!("`{owner}` is recursive, so its schema would never end");
        refuse(field.ty, &fault, "use a flat list of another type", errors);
    }
    serde_options(&field.original.attrs, field.original.ident.as_ref().unwrap_or(owner), errors)
        && !is_recursive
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

fn refuse(place: impl ToTokens, fault: &str, help: &str, errors: &Ctxt) {
    errors.error_spanned_by(place, format!("{fault}\nhelp: {help}"));
}

/// Looks at the tokens, because serde's own reading keeps no place to point at.
fn serde_options(attrs: &[Attribute], item: &Ident, errors: &Ctxt) -> bool {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("serde"));
    let tokens =
        lists.filter_map(|attr| attr.meta.require_list().ok()).flat_map(|l| l.tokens.clone());
    let mut is_valid = true;
    for token in tokens {
        if let TokenTree::Ident(option) = &token
            && let Some((_, why)) = REFUSED_OPTIONS.iter().find(|(name, _)| option == name)
        {
            let help = "declare the type that the model writes, and convert it after `parse`";
            refuse(option, &format!("#[serde({option})] on `{item}` {why}"), help, errors);
            is_valid = false;
        }
    }
    is_valid
}

/// Whether a type names `owner` itself. `other::Owner` is another type.
pub fn is_recursive(ty: &Type, owner: &Ident) -> bool {
    mentions(ty.to_token_stream(), owner)
}

fn mentions(tokens: TokenStream, owner: &Ident) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is_colon = |at: Option<usize>| matches!(at.and_then(|at| tokens.get(at)), Some(TokenTree::Punct(p)) if p.as_char() == ':');
    tokens.iter().enumerate().any(|(at, token)| match token {
        TokenTree::Ident(name) => {
            (name == owner || name == "Self")
                && !is_colon(at.checked_sub(1))
                && !is_colon(Some(at + 1))
        }
        TokenTree::Group(group) => mentions(group.stream(), owner),
        _ => false,
    })
}
