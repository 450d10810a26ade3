//! Finds the files of a project, and reads and parses them one at a time.

mod file;
mod foreign;
mod git;
mod parsed;
mod read;
mod roots;
mod skipped;
mod tree;
mod walk;

pub use file::{Attention, File, parent};
pub use parsed::{Parsed, code_of};
pub use read::{Contents, Overlay, read};
pub use roots::around as project_around;
pub use skipped::{Skip, Skipped, is_generated, is_minified, is_too_large, is_vendored};
pub use tree::Tree;
pub use walk::ignored;
