//! Finds judges in source code and checks the order of their fields.
//!
//! `files` finds files, `prefilter` says which lack a word, `languages` turn the others into
//! `syntax`, `resolve` joins their names, `shapes` gives fields, `flow` shows what reaches a model,
//! `judges` gathers those, and `rules` judge them.

mod analysis;
mod baselined;
mod command;
mod files;
mod fix;
mod flow;
mod input;
mod job;
mod judges;
mod languages;
mod list;
mod panics;
mod prefilter;
mod project;
mod repair;
mod resolve;
mod rules;
mod shapes;
mod stdin;
mod summary;
mod syntax;
mod workspace;

pub use command::{Args, run};
pub use files::Overlay;
pub use list::{Declaration, ListArgs, declarations, list};
pub use rules::RULES;
pub use workspace::{FileChange, Remedy, RemedyKind, Scope, Workspace};
