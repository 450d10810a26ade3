//! The types that a judge's fields may have.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

use crate::shape::{Range, Shape};

/// A type that can be a field of a [`Judge`](trait@crate::Judge).
///
/// Strings, booleans and numbers have it, as do lists, sets, arrays, `Option` and `Box` of types
/// that do. [Derive it](derive@crate::JudgeField) for your own enums, structs and newtypes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a field of a judge",
    label = "no schema is known for this type",
    note = "add #[derive(JudgeField)] if it is your own struct or enum",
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

macro_rules! scalars {
    ($($($scalar:ty),+ => $shape:expr;)+) => {$($(
        #[diagnostic::do_not_recommend]
        impl JudgeField for $scalar {
            const SHAPE: &'static Shape = &$shape;
        }
    )+)+};
}

const fn integer(min: f64, max: f64) -> Shape {
    Shape::Integer(Range { min, max })
}

// Limits past 32 bits are left out: many JSON readers cannot hold them exactly.
scalars! {
    String, str, Cow<'_, str> => Shape::Text;
    bool => Shape::Boolean;
    f32, f64 => Shape::Float;
    u8 => integer(0.0, u8::MAX as f64);
    u16 => integer(0.0, u16::MAX as f64);
    u32 => integer(0.0, u32::MAX as f64);
    u64, u128, usize => integer(0.0, f64::INFINITY);
    i8 => integer(i8::MIN as f64, i8::MAX as f64);
    i16 => integer(i16::MIN as f64, i16::MAX as f64);
    i32 => integer(i32::MIN as f64, i32::MAX as f64);
    i64, i128, isize => Shape::Integer(Range::ANY);
}

macro_rules! holders {
    ($($($holder:ty),+ => $shape:expr;)+) => {$($(
        impl<T: JudgeField> JudgeField for $holder {
            const SHAPE: &'static Shape = &$shape;
        }
    )+)+};
}

holders! {
    Vec<T>, [T], VecDeque<T>, BTreeSet<T>, HashSet<T> => Shape::List { item: T::SHAPE, len: None };
    Option<T> => Shape::Optional(T::SHAPE);
}

impl<T: JudgeField, const N: usize> JudgeField for [T; N] {
    const SHAPE: &'static Shape = &Shape::List { item: T::SHAPE, len: Some(N) };
}

macro_rules! pointers {
    ($($pointer:ty),+) => {$(
        impl<T: JudgeField + ?Sized> JudgeField for $pointer {
            const SHAPE: &'static Shape = T::SHAPE;
        }
    )+};
}

pointers!(Box<T>, Rc<T>, Arc<T>);
