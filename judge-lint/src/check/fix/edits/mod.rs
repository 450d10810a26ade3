//! What a fix changes. Nothing here asks whether that is safe.

pub mod manifest;
pub mod members;
mod order;
pub mod ranks;
pub mod unsort;
pub mod wording;

pub use order::{Order, orders, outline};

pub const APART: &str = "its fields are not written side by side";
