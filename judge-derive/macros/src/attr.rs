//! Reads `#[judge(..)]`, doc comments, and the items of `#[schemars(..)]` that say the same.

use judge_order::Role;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use serde_derive_internals::Ctxt;
use syn::meta::ParseNestedMeta;
use syn::parse::Parser;
use syn::{Attribute, Expr, LitStr, Meta, Path, Result, Type};

use crate::tokens::items;

const MARKS: [(&str, Role); 4] = [
    ("evidence", Role::Evidence),
    ("reasoning", Role::Reasoning),
    ("verdict", Role::Verdict),
    ("other", Role::Other),
];

#[derive(Default)]
pub struct TypeAttrs {
    pub allows_verdict_first: bool,
    pub part: Option<Path>,
    pub with: Option<Type>,
    pub schemars: Option<Path>,
    pub crate_path: Option<Path>,
}

#[derive(Default)]
pub struct FieldAttrs {
    pub mark: Option<Role>,
    pub with: Option<Type>,
    pub range: Range,
}

#[derive(Default)]
pub struct Range {
    pub min: Option<Expr>,
    pub max: Option<Expr>,
}

impl TypeAttrs {
    pub fn read(attrs: &[Attribute], has_fields: bool, errors: &Ctxt) -> Self {
        let mut read = Self { with: schemars_with(attrs), ..Self::default() };
        let is_valid = each_option(attrs, errors, |option| {
            if option.path.is_ident("allow") && has_fields {
                return option.parse_nested_meta(|rule| {
                    read.allows_verdict_first = true;
                    let is_known = rule.path.is_ident("verdict_first");
                    is_known.then_some(()).ok_or_else(|| rule.error("expected `verdict_first`"))
                });
            } else if option.path.is_ident("allow") {
                return Err(option.error("`allow` goes on an enum, or a struct with named fields"));
            } else if option.path.is_ident("with") {
                read.with = Some(type_named_by(&option)?);
            } else if option.path.is_ident("crate") {
                read.crate_path = Some(option.value()?.parse::<LitStr>()?.parse()?);
            } else if option.path.is_ident("part") {
                read.part = Some(option.path);
            } else if option.path.is_ident("schemars") {
                read.schemars = Some(option.path);
            } else {
                return Err(option.error(
                    "expected `allow(verdict_first)`, `part`, `with = \"..\"`, `schemars` or \
                     `crate = \"..\"`; roles and ranges go on fields",
                ));
            }
            Ok(())
        });
        // A misspelt `allow` should not also bring up all that it was meant to allow.
        read.allows_verdict_first |= !is_valid;
        read
    }
}

impl FieldAttrs {
    /// `None` after an error.
    pub fn read(attrs: &[Attribute], can_be_marked: bool, errors: &Ctxt) -> Option<Self> {
        let mut read = Self { with: schemars_with(attrs), ..Self::default() };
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
                None if option.path.is_ident("range") => read.range.read(&option),
                None if option.path.is_ident("with") => {
                    type_named_by(&option).map(|ty| read.with = Some(ty))
                }
                None if option.path.is_ident("allow") => {
                    Err(option.error("`allow` goes on the struct, and covers all its fields"))
                }
                None => Err(option.error(
                    "expected `evidence`, `reasoning`, `verdict`, `other`, `with = \"..\"` or \
                     `range(min = .., max = ..)`",
                )),
            }
        });
        is_valid.then_some(read)
    }
}

impl Range {
    /// That of `#[schemars(range(..))]`, if there is one.
    pub fn of_schemars(attrs: &[Attribute], errors: &Ctxt) -> Option<Self> {
        let item = items(attrs, "schemars").into_iter().find(|item| item.name == "range")?;
        let mut range = Range::default();
        let read = syn::meta::parser(|option| range.read(&option)).parse2(item.whole);
        read.map_err(|error| errors.syn_error(error)).ok().map(|()| range)
    }

    fn read(&mut self, range: &ParseNestedMeta) -> Result<()> {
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

/// What a model is told about a type, field or variant.
#[derive(Default)]
pub struct Doc {
    lines: Vec<TokenStream>,
    /// `#[schemars(description = ..)]`, which replaces them.
    description: Option<TokenStream>,
}

impl Doc {
    pub fn read(attrs: &[Attribute]) -> Self {
        let lines = attrs.iter().filter_map(|attr| match &attr.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.to_token_stream()),
            _ => None,
        });
        Doc { lines: lines.collect(), description: value_of(attrs, "description") }
    }

    /// The lines that a macro can read, which those from `include_str!` are not.
    pub fn literal_text(&self) -> String {
        let lines = self.description.as_ref().map_or(&self.lines[..], std::slice::from_ref);
        let lines = lines.iter().filter_map(|line| syn::parse2::<LitStr>(line.clone()).ok());
        lines.map(|line| line.value().trim().to_owned()).collect::<Vec<_>>().join("\n")
    }

    pub fn expression(&self) -> TokenStream {
        match (&self.description, &self.lines[..]) {
            (Some(text), _) => text.clone(),
            (None, []) => quote!(""),
            (None, lines) => quote!(::core::concat!(#(#lines, "\n"),*)),
        }
    }
}

/// The value of an item of `#[schemars(..)]`.
pub fn value_of(attrs: &[Attribute], name: &str) -> Option<TokenStream> {
    let mut items = items(attrs, "schemars").into_iter();
    items.find(|item| item.name == name && !item.is_negated).map(|item| item.value)
}

pub fn refuse_on_variant(attrs: &[Attribute], errors: &Ctxt) {
    each_option(attrs, errors, |option| Err(option.error("a variant takes no #[judge] options")));
}

fn schemars_with(attrs: &[Attribute]) -> Option<Type> {
    syn::parse2::<LitStr>(value_of(attrs, "with")?).ok()?.parse().ok()
}

fn type_named_by(option: &ParseNestedMeta) -> Result<Type> {
    let name = option.value().and_then(|value| value.parse::<LitStr>());
    name.map_err(|_| option.error("expected a type in quotes, as in `with = \"String\"`"))?.parse()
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
