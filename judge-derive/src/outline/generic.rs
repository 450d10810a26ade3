//! The outline of a generic judge, whose number of fields cannot be the length of an array.

use std::marker::PhantomData;

use super::message::Message;
use super::{Checks, Lowered, Outline, node_count};
use crate::Judge;
use crate::shape::Shape;

/// The root, and as many fields as the message below allows.
const CAPACITY: usize = 256;

pub struct Generic<J>(PhantomData<J>);

impl<J: Judge> Generic<J> {
    const LOWERED: &'static Lowered<CAPACITY> = &Lowered::new(J::NAME, J::SHAPE);
    pub const OUTLINE: Outline<'static> = Self::LOWERED.outline();
}

/// What is wrong with a generic judge once its parameters are known.
pub const fn generic_faults(name: &'static str, shape: &'static Shape) -> Option<Message> {
    assert!(
        node_count(shape) <= CAPACITY,
        "a generic judge has at most 255 fields, with those nested in it\n\
         help: derive JudgeField here, and hold it in a judge with #[serde(flatten)]"
    );
    let lowered = Lowered::<CAPACITY>::new(name, shape);
    let checks = Checks { is_whole: true, has_schema: true };
    lowered.outline().faults::<CAPACITY>(checks).message(0, usize::MAX)
}
