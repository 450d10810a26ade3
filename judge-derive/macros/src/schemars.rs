//! What `#[schemars(..)]` changes about a type's schema.

use serde_derive_internals::Ctxt;
use syn::{Attribute, Data, DeriveInput, Ident, parse_quote};

use crate::tokens::{Item, items};
use crate::valid::refuse;

/// The items that schemars takes in place of serde's, and that can move, name or drop a key.
const OVERRIDES: &str = "rename rename_all rename_all_fields tag content untagged default skip \
    skip_deserializing flatten transparent from try_from";

/// The items that change schemars' schema, and that `Judge` has no counterpart for.
const UNMATCHED: &str = "schema_with extend transform length regex pattern contains inner email \
    url phone ip ipv4 ipv6 required";

/// The type as schemars sees it: with its items written over serde's.
pub fn overlaid(input: &DeriveInput) -> DeriveInput {
    let mut input = input.clone();
    overlay(&mut input.attrs);
    match &mut input.data {
        Data::Struct(data) => data.fields.iter_mut().for_each(|field| overlay(&mut field.attrs)),
        Data::Enum(data) => {
            for variant in &mut data.variants {
                overlay(&mut variant.attrs);
                variant.fields.iter_mut().for_each(|field| overlay(&mut field.attrs));
            }
        }
        Data::Union(_) => {}
    }
    input
}

fn overlay(attrs: &mut Vec<Attribute>) {
    let mut overrides = items(attrs, "schemars");
    overrides.retain(|item| is_among(OVERRIDES, item));
    if overrides.is_empty() {
        return;
    }
    let is_overridden = |item: &Item| {
        let implies =
            |other: &Item| other.name == "skip" && item.name.to_string().starts_with("skip");
        overrides.iter().any(|other| other.name == item.name || implies(other))
    };
    let serde = items(attrs, "serde");
    let kept = serde.iter().filter(|item| !is_overridden(item));
    let merged =
        kept.chain(overrides.iter().filter(|item| !item.is_negated)).map(|item| &item.whole);
    attrs.retain(|attr| !attr.path().is_ident("serde"));
    attrs.push(parse_quote!(#[serde(#(#merged),*)]));
}

/// Refuses what would make `JsonSchema` and `Judge` describe different replies.
///
/// `description`, `range` and `with` are not among these, as `Judge` obeys them.
pub fn refuse_differences(attrs: &[Attribute], owner: &Ident, is_type: bool, errors: &Ctxt) {
    let (serde, judge) = (items(attrs, "serde"), items(attrs, "judge"));
    for item in items(attrs, "schemars") {
        let is_same = |other: &Item| other.whole.to_string() == item.whole.to_string();
        let name = &item.name;
        let help = if is_among(UNMATCHED, &item) {
            "remove it, or derive JudgeOrder in place of Judge".to_owned()
        } else if judge
            .iter()
            .any(|other| other.name == *name && *name != "crate" && !is_same(other))
        {
            format!("remove #[judge({name})], as Judge obeys #[schemars({name})]")
        } else if is_among(OVERRIDES, &item)
            && !serde.iter().any(is_same)
            && !(is_type && name == "rename")
        {
            format!(
                "write #[serde({name})], which both obey, or derive JudgeOrder in place of Judge"
            )
        } else {
            continue;
        };
        let fault =
            format!("#[schemars({name})] on `{owner}` would make two schemas that disagree");
        refuse(name, &fault, &help, errors);
    }
}

fn is_among(names: &str, item: &Item) -> bool {
    names.split(' ').any(|name| item.name == name)
}
