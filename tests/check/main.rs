#[path = "../support/mod.rs"]
mod support;

mod fix;
mod hard_input;
mod languages;
mod libraries;
mod preserve_order;
mod prompts;
mod rules;
mod scripts;
mod skim;
