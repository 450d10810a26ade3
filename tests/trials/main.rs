#[path = "../support/mod.rs"]
mod support;

mod arms;
mod conclusion;
mod endpoints;
mod failures;
mod import;
mod items;
mod mock;
mod page;
mod pairs;
mod prompts;
mod providers;
mod released;
mod replay;
mod replay_forms;
mod report;
mod resume;
mod review;
mod tables;
