//! Plans the fix of each finding, and says whether it is safe.
//!
//! `plan` asks `reorder` or `unsort` for each finding's changes. `members` moves fields in code and
//! `wording` in prompts; `meaning` says when the program relies on their order.

mod change;
mod groups;
mod manifest;
mod meaning;
mod members;
mod plan;
mod positional;
mod reorder;
mod rewrite;
mod survey;
mod unsort;
mod validators;
mod verify;
mod wording;

pub use plan::{Fix, Plan, keep_needed_sorting, plan};
pub use rewrite::{Rewrite, clear_leftovers};

use crate::pattern::pattern;
