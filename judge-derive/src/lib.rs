#![doc = include_str!("manual.md")]

mod error;
mod field;
mod guard;
mod json_schema;
mod judge;
mod outline;
mod provider;
mod reply;
mod schema;
mod shape;
mod std_types;

pub use error::{Error, ErrorKind};
pub use field::JudgeField;
pub use guard::JudgeOrder;
pub use judge::Judge;
pub use judge_derive_macros::{Judge, JudgeField, JudgeOrder};
pub use provider::Provider;
pub use reply::{StreamCheck, emitted_order};

/// For the code that the macros write. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use judge_order::{Choice, Hint, Name, Role};
    #[cfg(feature = "schemars")]
    pub use schemars;
    pub use serde_core::de::DeserializeOwned;
    pub use serde_json::Value;

    pub use crate::guard::{Probe, Unseen, probed};
    pub use crate::outline::{
        Checks, Faults, Generic, Lowered, Outline, generic_faults, node_count,
    };
    pub use crate::reply::{assert_typed, assert_untyped};
    pub use crate::schema::schema_of;
    pub use crate::shape::{Fallback, Field, Object, Range, Shape, Spelling, Tagging, Variant};
}
