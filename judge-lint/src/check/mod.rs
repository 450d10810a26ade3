//! Finds judges in source code and checks the order of their fields.

pub mod prompt;
