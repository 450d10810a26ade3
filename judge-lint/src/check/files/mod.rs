//! Finds the files of a project, and reads and parses them one at a time.

mod file;
mod parsed;
mod read;
mod roots;
mod skipped;
mod tree;
mod walk;

pub use file::{Attention, File, parent};
pub use parsed::{Parsed, code_of};
pub use read::{Contents, Overlay, read};
pub use skipped::{Skip, Skipped, is_minified};
pub use tree::Tree;
pub use walk::ignored;
