//! What a fix changes. Nothing here asks whether that is safe.

pub mod manifest;
pub mod members;
mod order;
pub mod ranks;
pub mod unsort;
pub mod wording;

pub use order::{Order, orders, outline};

pub const APART: &str = "its fields are not written side by side";

/// What parts the text at `start` from a new neighbour before it: a line with its indent, or a space.
fn gap_before(text: &str, start: usize) -> String {
    let lead = text[..start].rsplit('\n').next().unwrap_or_default();
    if lead.trim().is_empty() { format!("{}{lead}", newline(text)) } else { " ".into() }
}

fn newline(text: &str) -> &'static str {
    if text.contains("\r\n") { "\r\n" } else { "\n" }
}
