#[path = "../support/mod.rs"]
mod support;

mod calls;
mod command;
mod containers;
mod copies;
mod hard_input;
mod logs;
mod names;
mod providers;
mod requests;
mod rules;
mod same_as_parse;
mod stages;
mod streams;
mod text_judges;
mod traces;
