//! Structs and enums, under the names that serde gives their fields.

use judge_order::Role;
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::spanned::Spanned;

use super::{Lowering, name_of};
use crate::check::syntax::{Class, ClassField};

const MARKS: &[(&str, Role)] = &[
    ("evidence", Role::Evidence),
    ("reasoning", Role::Reasoning),
    ("verdict", Role::Verdict),
    ("other", Role::Other),
];

/// The words inside every `#[name(...)]`, and every `#[cfg_attr(...)]` that holds one.
fn attribute_words(attrs: &[syn::Attribute], name: &str) -> Vec<String> {
    let lists = attrs.iter().filter_map(|attr| attr.meta.require_list().ok());
    let texts = lists.filter_map(|list| {
        let text = list.tokens.to_string();
        (list.path.is_ident(name) || list.path.is_ident("cfg_attr") && text.contains(name))
            .then_some(text)
    });
    let words = |text: String| {
        text.split(|c: char| !c.is_alphanumeric() && c != '_')
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    texts.flat_map(words).collect()
}

impl Lowering<'_> {
    pub(super) fn structure(&mut self, item: &syn::ItemStruct) {
        let has = |attribute, word: &str| {
            attribute_words(&item.attrs, attribute).iter().any(|found| found == word)
        };
        let mut class = Class {
            is_schemars: has("derive", "JsonSchema")
                && !has("derive", "Judge")
                && !has("derive", "JudgeField"),
            reaches_model: has("derive", "Judge").then_some("it derives `Judge`"),
            allows_verdict_first: has("judge", "verdict_first"),
            ..Class::default()
        };
        if has("derive", "PartialOrd") || has("derive", "Ord") {
            class.pinned = Some("its derived ordering compares the fields in order");
        } else if has("repr", "C") {
            class.pinned = Some("`repr(C)` lays the fields out in order");
        }
        class.fields = self.fields(item);
        self.declare(&item.ident, class, item.span().byte_range());
    }

    pub(super) fn enumeration(&mut self, item: &syn::ItemEnum) {
        let is_enum = item.variants.iter().all(|variant| variant.fields.is_empty());
        self.declare(
            &item.ident,
            Class { is_enum, ..Class::default() },
            item.ident.span().byte_range(),
        );
    }

    fn declare(&mut self, name: &syn::Ident, class: Class, at: std::ops::Range<usize>) {
        let class =
            Class { name: name_of(name).into(), name_span: name.span().byte_range(), ..class };
        let outer = self.out.enter_class(&class.name, true);
        self.out.leave_class(outer, class, at);
    }

    fn fields(&mut self, item: &syn::ItemStruct) -> Vec<ClassField> {
        let (input, errors) = (syn::DeriveInput::from(item.clone()), Ctxt::new());
        let container = ast::Container::from_ast(&errors, &input, Derive::Deserialize, &item.ident);
        // A bad attribute is for the compiler to report.
        let _ = errors.check();
        let Some(ast::Container { attrs, data: ast::Data::Struct(_, fields), .. }) = container
        else {
            return Vec::new();
        };
        let sent = fields.iter().filter(|field| !field.attrs.skip_deserializing());
        sent.map(|field| {
            let marks = attribute_words(&field.original.attrs, "judge");
            ClassField {
                name: field.attrs.name().deserialize_name().to_string().into(),
                key: field
                    .original
                    .ident
                    .as_ref()
                    .map_or(field.ty.span(), syn::Ident::span)
                    .byte_range(),
                span: field.original.span().byte_range(),
                ty: Some(self.ty(field.ty)),
                has_default: !field.attrs.default().is_none() || !attrs.default().is_none(),
                flatten: field.attrs.flatten(),
                mark: MARKS
                    .iter()
                    .find(|(word, _)| marks.iter().any(|mark| mark == word))
                    .map(|row| row.1),
                is_choice: false,
            }
        })
        .collect()
    }
}
