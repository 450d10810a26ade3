//! Finds judges in source code and checks the order of their fields.
//!
//! `project` finds files, `languages` turn them into `syntax`, `resolve` joins their names,
//! `shapes` and `prompt` give fields, `flow` shows what reaches a model, and `rules` judge it.

mod allow;
mod analysis;
mod baselined;
mod command;
mod fix;
mod flow;
mod judges;
mod languages;
mod list;
mod project;
mod repair;
mod resolve;
mod rules;
mod shapes;
mod summary;
mod syntax;

pub use command::{Args, run};
pub use list::{Declaration, ListArgs, declarations, list};
pub use rules::RULES;
