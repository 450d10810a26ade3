//! Reads what a model sent back: the provider's envelope, then the JSON that the model wrote.
//!
//! Everything borrows from the text and from an [`Arena`], which the caller resets between records.

mod content;
mod envelope;
mod event;
pub mod json;
mod raw;
mod response;
#[cfg(test)]
mod tests;

pub use bumpalo::Bump as Arena;

pub use json::Json;
pub use raw::{Reply, outline};
pub use response::{Body, Ending, Order, Output, Phase, Response, Usage};
