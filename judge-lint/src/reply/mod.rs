//! Reads what a model sent back: the provider's envelope, then the JSON or text that it wrote.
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
pub mod text;

pub use bumpalo::Bump as Arena;

pub use json::Json;
pub use raw::Reply;
pub use response::{Body, Ending, KeyOrder, Output, Phase, Response, Usage};
