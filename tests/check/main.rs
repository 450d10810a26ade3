#[path = "../support/mod.rs"]
mod support;

mod evidence;
mod fix;
mod hard_input;
mod languages;
mod libraries;
mod prefilter;
mod preserve_order;
mod prompts;
mod routes;
mod rules;
mod scripts;
mod unchecked;
mod walk;
