//! The macros of [judge-derive](https://docs.rs/judge-derive). Depend on that crate instead.
//!
//! They never look inside a field's type. They write down each type's shape as a constant, and the
//! compiler applies the rule to those, which sees through aliases and into other crates.

mod ast;
mod attr;
mod expand;
mod schemars;
mod shape;
mod tokens;
mod valid;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Which of the macros is running.
#[derive(Clone, Copy, PartialEq)]
enum Derive {
    Judge,
    JudgeField,
    JudgeOrder,
}

impl Derive {
    fn writes_schema(self) -> bool {
        self != Derive::JudgeOrder
    }
}

/// Implements `Judge`, `JudgeField` and `JudgeOrder` for a struct that is a model's whole reply.
///
/// The build fails if a verdict comes before its reasoning, has none, or rests on reasoning that
/// is optional. The [crate's manual](index.html#attributes) lists the attributes.
#[proc_macro_derive(Judge, attributes(judge, serde, schemars))]
pub fn derive_judge(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::Judge).into()
}

/// Implements `JudgeField` and `JudgeOrder` for a struct, a newtype or an enum.
///
/// The order of a struct's fields is checked by each judge that holds it.
#[proc_macro_derive(JudgeField, attributes(judge, serde, schemars))]
pub fn derive_judge_field(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::JudgeField).into()
}

/// Checks the order of a type that gets its schema elsewhere, such as from schemars.
///
/// It writes no schema, and takes fields of any type. See the
/// [crate's manual](index.html#beside-schemars).
#[proc_macro_derive(JudgeOrder, attributes(judge, serde, schemars))]
pub fn derive_judge_order(input: TokenStream) -> TokenStream {
    expand::derive(&parse_macro_input!(input as DeriveInput), Derive::JudgeOrder).into()
}
