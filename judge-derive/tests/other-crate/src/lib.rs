//! Field types that the macro cannot see when it expands the judge that holds them.

use judge_derive::JudgeField;
use serde::Deserialize;

#[derive(Deserialize, JudgeField)]
pub struct Sound {
    pub reason: String,
    #[serde(alias = "ok")]
    pub supported: bool,
}

#[derive(Deserialize, JudgeField)]
pub struct Cold {
    pub supported: bool,
    pub reason: String,
}
