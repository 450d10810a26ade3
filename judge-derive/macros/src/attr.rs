//! Reads `#[judge(..)]` and doc comments.

use judge_order::Role;
use proc_macro2::TokenStream;
use quote::quote;
use serde_derive_internals::Ctxt;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, LitStr, Meta, Path, Result};

const MARKS: [(&str, Role); 4] = [
    ("evidence", Role::Evidence),
    ("reasoning", Role::Reasoning),
    ("verdict", Role::Verdict),
    ("other", Role::Other),
];

#[derive(Default)]
pub struct TypeAttrs {
    pub allows_verdict_first: bool,
    pub schemars: Option<Path>,
    pub crate_path: Option<Path>,
}

#[derive(Default)]
pub struct FieldAttrs {
    pub mark: Option<Role>,
    pub min: Option<Expr>,
    pub max: Option<Expr>,
}

impl TypeAttrs {
    pub fn read(attrs: &[Attribute], has_fields: bool, errors: &Ctxt) -> Self {
        let mut read = Self::default();
        let is_valid = each_option(attrs, errors, |option| {
            if option.path.is_ident("allow") && has_fields {
                option.parse_nested_meta(|rule| {
                    read.allows_verdict_first = true;
                    let is_known = rule.path.is_ident("verdict_first");
                    is_known.then_some(()).ok_or_else(|| rule.error("expected `verdict_first`"))
                })
            } else if option.path.is_ident("allow") {
                Err(option.error("`allow` goes on a struct with named fields"))
            } else if option.path.is_ident("schemars") {
                read.schemars = Some(option.path);
                Ok(())
            } else if option.path.is_ident("crate") {
                read.crate_path = Some(option.value()?.parse::<LitStr>()?.parse()?);
                Ok(())
            } else {
                Err(option.error(
                    "expected `allow(verdict_first)`, `schemars` or `crate = \"..\"`; \
                     roles and ranges go on fields",
                ))
            }
        });
        // A misspelt `allow` should not also bring up all that it was meant to allow.
        read.allows_verdict_first |= !is_valid;
        read
    }
}

impl FieldAttrs {
    /// `None` after an error.
    pub fn read(attrs: &[Attribute], can_be_marked: bool, errors: &Ctxt) -> Option<Self> {
        let mut read = Self::default();
        let is_valid = each_option(attrs, errors, |option| {
            match MARKS.iter().find(|(name, _)| option.path.is_ident(name)) {
                Some(_) if !can_be_marked => {
                    Err(option.error("put the role on the field that holds this newtype"))
                }
                Some(_) if read.mark.is_some() => Err(option.error("a field has only one role")),
                Some(&(_, role)) => {
                    read.mark = Some(role);
                    Ok(())
                }
                None if option.path.is_ident("range") => read.read_range(&option),
                None if option.path.is_ident("allow") => {
                    Err(option.error("`allow` goes on the struct, and covers all its fields"))
                }
                None => Err(option.error(
                    "expected `evidence`, `reasoning`, `verdict`, `other` or `range(min = .., max = ..)`",
                )),
            }
        });
        is_valid.then_some(read)
    }

    fn read_range(&mut self, range: &ParseNestedMeta) -> Result<()> {
        const USAGE: &str = "expected `range(min = .., max = ..)`, with either bound or both";
        if !range.input.peek(syn::token::Paren) {
            return Err(range.error(USAGE));
        }
        range.parse_nested_meta(|bound| {
            let slot = match bound.path.get_ident() {
                Some(name) if name == "min" && self.min.is_none() => &mut self.min,
                Some(name) if name == "max" && self.max.is_none() => &mut self.max,
                _ => return Err(bound.error(USAGE)),
            };
            *slot = Some(bound.value()?.parse()?);
            Ok(())
        })
    }
}

pub fn refuse_on_variant(attrs: &[Attribute], errors: &Ctxt) {
    each_option(attrs, errors, |option| Err(option.error("a variant takes no #[judge] options")));
}

/// Returns whether all options were valid.
fn each_option(
    attrs: &[Attribute],
    errors: &Ctxt,
    mut read: impl FnMut(ParseNestedMeta) -> Result<()>,
) -> bool {
    let mut is_valid = true;
    for attr in attrs.iter().filter(|attr| attr.path().is_ident("judge")) {
        if let Err(error) = attr.parse_nested_meta(&mut read) {
            errors.syn_error(error);
            is_valid = false;
        }
    }
    is_valid
}

/// An expression for the text of a doc comment, which may come from `include_str!`.
pub fn doc(attrs: &[Attribute]) -> TokenStream {
    let lines = attrs.iter().filter_map(|attr| match &attr.meta {
        Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(&doc.value),
        _ => None,
    });
    let lines: Vec<_> = lines.collect();
    if lines.is_empty() { quote!("") } else { quote!(::core::concat!(#(#lines, "\n"),*)) }
}
