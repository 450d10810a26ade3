//! The types that a judge's fields may have.

use crate::shape::Shape;

/// A type that can be a field of a [`Judge`](trait@crate::Judge).
///
/// Strings, booleans and numbers have it, as do lists, sets, arrays, `Option` and `Box` of types
/// that do. [Derive it](derive@crate::JudgeField) for your own enums, structs and newtypes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a judge",
    label = "no schema is known for this type",
    note = "add #[derive(JudgeField)] if it is your own struct or enum",
    note = "for a type from another crate, name what the model writes: #[judge(with = \"String\")]",
    note = "in place of a map or a tuple, use a struct or a `Vec` of structs"
)]
pub trait JudgeField {
    #[doc(hidden)]
    const SHAPE: &'static Shape;

    /// The JSON Schema of this type alone, for a reply that holds no verdict, such as the first
    /// call's in a judge of two.
    fn field_schema() -> serde_json::Value {
        crate::schema::schema_of(Self::SHAPE)
    }
}
