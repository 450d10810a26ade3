//! `record` and `probe`, through the real binary. Every address here is on loopback.

// The recorded commands are shell scripts.
#![cfg(unix)]

mod command;
mod file;
mod forwarding;
mod offline;
mod probe;
mod schemas;
mod session;
#[path = "../support/mod.rs"]
mod support;
mod variables;
mod wire;
