#![doc = include_str!("manual.md")]

mod error;
mod field;
mod json_schema;
mod judge;
mod outline;
mod provider;
mod reply;
mod schema;
mod shape;

pub use error::{Error, ErrorKind};
pub use field::JudgeField;
pub use judge::Judge;
pub use judge_derive_macros::{Judge, JudgeField};
pub use provider::Provider;

/// For the code that the macros write. Not part of the API.
#[doc(hidden)]
pub mod __private {
    pub use judge_order::{Choice, Hint, Name, Role};
    #[cfg(feature = "schemars")]
    pub use schemars;
    pub use serde_core::de::DeserializeOwned;
    pub use serde_json::Value;

    pub use crate::judge::assert_ok;
    pub use crate::outline::{Faults, Lowered, Outline, node_count};
    pub use crate::reply::check_untyped;
    pub use crate::schema::schema_of;
    pub use crate::shape::{Field, Object, Range, Shape, Spelling, Variant};
}
