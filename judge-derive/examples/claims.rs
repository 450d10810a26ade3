//! A judge with a list of claims and a bounded score, as a tool for Anthropic.

use judge_derive::{Error, Judge, JudgeField, Provider};
use serde::Deserialize;

#[derive(Deserialize, JudgeField)]
struct Claim {
    claim: String,
    reason: String,
    supported: bool,
}

/// Records whether the context supports each claim of the answer.
#[derive(Deserialize, Judge)]
#[serde(rename = "record_claims")]
struct Faithfulness {
    claims: Vec<Claim>,
    /// How much of the answer holds.
    #[judge(range(min = 1, max = 5))]
    score: u8,
}

fn main() -> Result<(), Error> {
    println!("{:#}\n", Faithfulness::tool(Provider::Anthropic));

    let judged = Faithfulness::parse(
        r#"{"claims": [{"claim": "30 days", "reason": "It says 14.", "supported": false}], "score": 1}"#,
    )?;
    for Claim { claim, reason, supported } in &judged.claims {
        println!("{claim}: {supported} ({reason})");
    }
    println!("score: {}", judged.score);
    Ok(())
}
