#[path = "../support/mod.rs"]
mod support;

mod calls;
mod command;
mod containers;
mod copies;
mod hard_input;
mod providers;
mod rules;
mod stages;
mod streams;
mod traces;
