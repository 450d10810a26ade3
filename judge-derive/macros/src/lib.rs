//! The macros of [judge-derive](https://docs.rs/judge-derive). Depend on that crate instead.
//!
//! They never look inside a field's type. They write down each type's shape as a constant, and the
//! compiler applies the rule to those, which sees through aliases and into other crates.

mod attr;
mod expand;
mod shape;
mod valid;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Which of the two macros is running.
#[derive(Clone, Copy, PartialEq)]
enum Derive {
    Judge,
    JudgeField,
}

/// Implements `Judge` and `JudgeField` for a struct that is a model's whole reply.
///
/// The build fails if a verdict comes before its reasoning, has none, or rests on reasoning that
/// is optional. The [crate's manual](index.html#attributes) lists the attributes.
#[proc_macro_derive(Judge, attributes(judge, serde))]
pub fn derive_judge(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::Judge).into()
}

/// Implements `JudgeField` for a struct, a newtype or an enum of unit variants.
///
/// The order of a struct's fields is checked by each judge that holds it.
#[proc_macro_derive(JudgeField, attributes(judge, serde))]
pub fn derive_judge_field(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::JudgeField).into()
}
