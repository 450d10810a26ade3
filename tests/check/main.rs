#[path = "../support/mod.rs"]
mod support;

mod languages;
mod preserve_order;
mod prompts;
