//! Structs and enums, under the names that serde gives their fields.

use judge_order::Role;
use proc_macro2::{TokenStream, TokenTree};
use serde_derive_internals::attr::TagType;
use serde_derive_internals::{Ctxt, Derive, ast};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;

use super::{Lowering, name_of};
use crate::check::syntax::{Class, ClassField, Span};

/// Derives that build, store or read a struct by the position of its fields.
const BY_POSITION: &[&str] =
    &["new", "Constructor", "Queryable", "Encode", "Decode", "BorshSerialize", "BorshDeserialize"];

const MARKS: &[(&str, Role)] = &[
    ("evidence", Role::Evidence),
    ("reasoning", Role::Reasoning),
    ("verdict", Role::Verdict),
    ("other", Role::Other),
];

const SCHEMA_DERIVES: &[&str] = &["JsonSchema", "Judge", "JudgeField", "JudgeOrder", "Instructor"];
/// The one field of a type that is sent as that field alone.
const NEWTYPE: &str = "root";

/// Whether a word stands outside the strings of `#[name(...)]`, or of a `#[cfg_attr(...)]` around one.
fn has_word(attrs: &[syn::Attribute], name: &str, word: &str) -> bool {
    attrs.iter().filter_map(|attr| attr.meta.require_list().ok()).any(|list| {
        let holds = |word| holds_word(list.tokens.clone(), word);
        (list.path.is_ident(name) || list.path.is_ident("cfg_attr") && holds(name)) && holds(word)
    })
}

fn has_attribute(attrs: &[syn::Attribute], name: &str) -> bool {
    attrs.iter().any(|attr| attr.path().is_ident(name))
}

/// The type in `#[judge(with = "Type")]`, whose schema is sent in the place of the real one's.
fn stand_in(attrs: &[syn::Attribute]) -> Option<syn::Type> {
    let lists = attrs.iter().filter(|attr| attr.path().is_ident("judge"));
    let options = lists.filter_map(|it| {
        it.parse_args_with(Punctuated::<syn::Meta, syn::Token![,]>::parse_terminated).ok()
    });
    let with = options.flatten().find(|option| option.path().is_ident("with"))?;
    match &with.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(ty), .. }) => ty.parse().ok(),
        _ => None,
    }
}

fn holds_word(tokens: TokenStream, word: &str) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => ident == word,
        TokenTree::Group(group) => holds_word(group.stream(), word),
        _ => false,
    })
}

fn documentation(attrs: &[syn::Attribute]) -> String {
    let docs = attrs.iter().filter(|attr| attr.path().is_ident("doc"));
    let lines = docs.filter_map(|attr| match &attr.meta.require_name_value().ok()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(line), .. }) => Some(line.value()),
        _ => None,
    });
    lines.collect::<String>().trim().to_owned()
}

impl Lowering<'_> {
    pub(super) fn structure(&mut self, item: &syn::ItemStruct) {
        self.derived(&item.clone().into(), item.span().byte_range());
    }

    pub(super) fn enumeration(&mut self, item: &syn::ItemEnum) {
        self.derived(&item.clone().into(), item.span().byte_range());
    }

    pub(super) fn declare(&mut self, name: &syn::Ident, class: Class, at: Span) {
        let class =
            Class { name: name_of(name).into(), name_span: name.span().byte_range(), ..class };
        let outer = self.out.enter_class(&class.name, true);
        for field in class.fields.iter().filter(|field| !field.key.is_empty()) {
            field
                .ty
                .into_iter()
                .for_each(|ty| self.out.note_type(&self.source[field.key.clone()], ty));
        }
        self.out.leave_class(outer, class, at);
    }

    fn derived(&mut self, item: &syn::DeriveInput, at: Span) {
        let has = |attribute, word| has_word(&item.attrs, attribute, word);
        let is_judge = has("derive", "Judge");
        let mut class = Class {
            is_schemars: has("derive", "JsonSchema") && !is_judge && !has("derive", "JudgeField"),
            has_no_schema: !SCHEMA_DERIVES.iter().any(|derive| has("derive", derive)),
            reaches_model: is_judge.then_some("it derives `Judge`").or((has(
                "derive", "JudgeOrder",
            ) && !has(
                "judge", "part",
            ))
            .then_some("it derives `JudgeOrder`")),
            is_serialised: has("derive", "Serialize"),
            allows_verdict_first: has("judge", "verdict_first"),
            description: documentation(&item.attrs),
            ..Class::default()
        };
        let is_signature = has("derive", "Signature") || has_attribute(&item.attrs, "Signature");
        // With `cot`, dspy-rs puts a reasoning field of its own in front.
        if is_signature && !has("Signature", "cot") {
            (class.has_no_schema, class.reaches_model) = (false, Some("it is a DSPy signature"));
        }
        if has("derive", "PartialOrd") || has("derive", "Ord") {
            class.pinned = Some("its derived ordering compares the fields in order");
        } else if has("repr", "C") {
            class.pinned = Some("`repr(C)` lays the fields out in order");
        } else if BY_POSITION.iter().any(|name| has("derive", name)) {
            class.pinned = Some("one of its derives takes the fields by position");
        }
        let errors = Ctxt::new();
        let container = ast::Container::from_ast(&errors, item, Derive::Deserialize, &item.ident);
        // A bad attribute is for the compiler to report.
        let _ = errors.check();
        if let Some(ty) = stand_in(&item.attrs) {
            class.fields = vec![ClassField {
                name: NEWTYPE.into(),
                ty: Some(self.ty(&ty)),
                ..ClassField::default()
            }];
        } else if let Some(container) = container {
            self.read_fields(&container, &mut class);
        }
        self.declare(&item.ident, class, at);
    }

    fn read_fields(&mut self, container: &ast::Container, class: &mut Class) {
        let all_default = !container.attrs.default().is_none();
        match (&container.data, container.attrs.tag()) {
            (ast::Data::Struct(_, fields), _) => class.fields = self.fields(fields, all_default),
            (
                ast::Data::Enum(variants),
                TagType::Internal { tag } | TagType::Adjacent { tag, .. },
            ) => {
                // The tag is written first, and the widest variant stands for the rest.
                let key = container.ident.span().byte_range();
                class.fields = vec![ClassField {
                    name: tag.as_str().into(),
                    key,
                    is_choice: true,
                    ..ClassField::default()
                }];
                let widest = variants.iter().rev().max_by_key(|variant| variant.fields.len());
                class.fields.extend(
                    widest.map_or_else(Vec::new, |variant| self.fields(&variant.fields, false)),
                );
                class.fields.iter_mut().for_each(|field| field.flatten |= &*field.name == NEWTYPE);
                class.pinned = Some("serde writes an enum's tag first, so use a struct");
            }
            (ast::Data::Enum(variants), _) => {
                class.is_enum = variants.iter().all(|variant| variant.fields.is_empty());
            }
        }
    }

    fn fields(&mut self, fields: &[ast::Field], all_default: bool) -> Vec<ClassField> {
        let is_sent = |field: &&ast::Field| {
            !field.attrs.skip_deserializing()
                && !has_attribute(&field.original.attrs, "input")
                && !has_word(&field.original.attrs, "schemars", "skip")
        };
        let read = |field: &ast::Field| {
            let (ident, attrs) = (field.original.ident.as_ref(), &field.original.attrs);
            let name = field.attrs.name().deserialize_name().to_string();
            ClassField {
                name: if ident.is_none() && fields.len() == 1 {
                    NEWTYPE.into()
                } else {
                    name.into()
                },
                key: ident.map_or_else(|| field.ty.span(), syn::Ident::span).byte_range(),
                span: field.original.span().byte_range(),
                ty: Some(self.ty(stand_in(attrs).as_ref().unwrap_or(field.ty))),
                has_default: all_default || !field.attrs.default().is_none(),
                flatten: field.attrs.flatten(),
                mark: MARKS
                    .iter()
                    .find(|(word, _)| has_word(attrs, "judge", word))
                    .map(|row| row.1),
                is_choice: false,
                rank: None,
                description: documentation(attrs),
            }
        };
        fields.iter().filter(is_sent).map(read).collect()
    }
}
