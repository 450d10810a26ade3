//! `JudgeOrder`, and how it takes a field of any type.
//!
//! An inherent constant shadows a trait's, but only where its bounds hold. So `Probe::<T>::SHAPE`
//! is the shape of `T` if it has one, and else that of [`Unseen`].

use std::marker::PhantomData;

use crate::shape::Shape;

/// A type whose fields the order check can see.
///
/// [Derive it](derive@crate::JudgeOrder) beside `JsonSchema` to guard a struct that keeps its own
/// schema. Deriving `Judge` or `JudgeField` gives it too.
pub trait JudgeOrder {
    #[doc(hidden)]
    const SHAPE: &'static Shape;
}

pub struct Probe<T: ?Sized>(PhantomData<T>);

pub trait Unseen {
    const SHAPE: &'static Shape = &Shape::Opaque;
    const IS_OPTION: bool = false;
}

impl<T: ?Sized> Unseen for Probe<T> {}

impl<T: JudgeOrder + ?Sized> Probe<T> {
    pub const SHAPE: &'static Shape = T::SHAPE;
}

impl<T> Probe<Option<T>> {
    pub const IS_OPTION: bool = true;
}

/// The shape of a field, from what the probe says of its type and from `#[schemars(required)]`.
pub const fn probed(shape: &'static Shape, is_option: bool, is_required: bool) -> &'static Shape {
    match shape {
        Shape::Optional(inner) if is_required => inner,
        Shape::Opaque if is_option && !is_required => &Shape::Optional(&Shape::Opaque),
        _ => shape,
    }
}
