//! Measures what a judge's protocol does to its verdicts.
//!
//! `import` makes items. `run` and `review` plan calls, which the runner makes and appends to a
//! run file. `report` reads run files, or another harness's table, and calls nothing.

mod endpoint;
pub mod import;
mod input;
mod pair;
mod reorder;
pub mod report;
pub mod review;
pub mod run;
mod run_file;
mod runner;
mod stage;

use sha2::{Digest, Sha256};

fn sha256(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(text))
}

/// The start of a user's text, on one line, for a message.
fn excerpt(text: &str, chars: usize) -> String {
    let end = text.char_indices().nth(chars).map_or(text.len(), |(at, _)| at);
    let words: Vec<_> = text[..end].split_whitespace().collect();
    format!("{}{}", words.join(" "), if end < text.len() { "..." } else { "" })
}
