//! Moves the members of an object about in its text, for `--fix` and for the arms of a trial.

mod comments;
pub mod key_list;
mod permutation;

pub use comments::{Comments, line_end, past_deeper_lines};
pub use permutation::{Permutation, permute};

/// A stretch of a text, in bytes.
pub type Span = std::ops::Range<usize>;
