//! Types whose schema would be wrong. The cold verdict is still reported in the same pass.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;

fn lenient<'de, D: serde::Deserializer<'de>>(reader: D) -> Result<String, D::Error> {
    String::deserialize(reader)
}

#[derive(Deserialize, JudgeField)]
#[serde(from = "u8")]
struct Stars(u8);

impl From<u8> for Stars {
    fn from(count: u8) -> Self {
        Stars(count)
    }
}

#[derive(Deserialize, JudgeField)]
#[serde(tag = "kind")]
struct Tagged {
    text: String,
}

#[derive(Deserialize, Judge)]
struct Reply {
    passed: bool,
    #[serde(deserialize_with = "lenient")]
    reasoning: String,
}

#[derive(Deserialize, Judge)]
struct NothingFollows {
    reasoning: String,
    stars: Stars,
    call: Tagged,
}

fn main() {}
