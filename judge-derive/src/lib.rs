#![doc = include_str!("manual.md")]
#![cfg_attr(not(feature = "judge"), allow(dead_code, unused_imports))]

mod guard;
mod outline;
mod shape;
mod std_types;

pub use guard::JudgeOrder;
pub use judge_derive_macros::JudgeOrder;

#[cfg(feature = "judge")]
mod error;
#[cfg(feature = "judge")]
mod field;
#[cfg(feature = "judge")]
mod json_schema;
#[cfg(feature = "judge")]
mod judge;
#[cfg(feature = "judge")]
mod provider;
#[cfg(feature = "judge")]
mod reply;
#[cfg(feature = "judge")]
mod schema;

#[cfg(feature = "judge")]
pub use {
    error::{Error, ErrorKind},
    field::JudgeField,
    judge::Judge,
    judge_derive_macros::{Judge, JudgeField},
    provider::Provider,
    reply::{StreamCheck, emitted_order},
};

/// For the code that the macros write. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use judge_order::{Choice, Hint, Name, Role};

    pub use crate::guard::{Probe, Unseen, probed};
    pub use crate::outline::{Checks, Faults, Lowered, Outline, node_count};
    pub use crate::shape::{Fallback, Field, Object, Range, Shape, Spelling, Tagging, Variant};

    #[cfg(feature = "judge")]
    pub use {
        crate::outline::{Generic, generic_faults},
        crate::reply::{assert_typed, assert_untyped},
        crate::schema::schema_of,
        serde_core::de::DeserializeOwned,
        serde_json::Value,
    };

    #[cfg(feature = "schemars")]
    pub use schemars;
}
