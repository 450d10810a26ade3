//! Measures what a judge's protocol does to its verdicts.
//!
//! `import` makes items. `run` and `review` plan calls, which the runner makes and appends to a
//! run file. `report` reads run files, or another harness's table, and calls nothing.

mod conversation;
pub mod import;
mod input;
mod orders;
mod pair;
pub mod report;
pub mod review;
pub mod run;
mod run_file;
mod runner;
mod stage;

use sha2::{Digest, Sha256};

fn sha256(text: &str) -> String {
    data_encoding::HEXLOWER.encode(&Sha256::digest(text))
}
