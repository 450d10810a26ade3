//! The shapes of the standard library's types.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;

#[cfg(feature = "judge")]
use crate::JudgeField;
use crate::JudgeOrder;
use crate::shape::{Range, Shape};

macro_rules! scalars {
    ($($($scalar:ty),+ => $shape:expr;)+) => {$($(
        #[cfg(feature = "judge")]
        #[diagnostic::do_not_recommend]
        impl JudgeField for $scalar {
            const SHAPE: &'static Shape = &$shape;
        }

        impl JudgeOrder for $scalar {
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

/// Each holder has either trait where `T` has it.
macro_rules! holders {
    ($([$($more:tt)*] $holder:ty => $shape:expr;)+) => {$(
        #[cfg(feature = "judge")]
        impl<T: JudgeField $($more)*> JudgeField for $holder {
            const SHAPE: &'static Shape = $shape;
        }

        impl<T: JudgeOrder $($more)*> JudgeOrder for $holder {
            const SHAPE: &'static Shape = $shape;
        }
    )+};
}

holders! {
    [] Vec<T> => &Shape::List { item: T::SHAPE, len: None };
    [] [T] => &Shape::List { item: T::SHAPE, len: None };
    [] VecDeque<T> => &Shape::List { item: T::SHAPE, len: None };
    [] BTreeSet<T> => &Shape::List { item: T::SHAPE, len: None };
    [] HashSet<T> => &Shape::List { item: T::SHAPE, len: None };
    [, const N: usize] [T; N] => &Shape::List { item: T::SHAPE, len: Some(N) };
    [] Option<T> => &Shape::Optional(T::SHAPE);
    [+ ?Sized] Box<T> => T::SHAPE;
    [+ ?Sized] Rc<T> => T::SHAPE;
    [+ ?Sized] Arc<T> => T::SHAPE;
}

/// `parse` cannot borrow from a reply, but another reader may.
impl<T: JudgeOrder + ?Sized> JudgeOrder for &T {
    const SHAPE: &'static Shape = T::SHAPE;
}
