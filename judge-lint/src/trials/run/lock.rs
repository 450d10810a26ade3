//! The questions of locked calls. A lock holds because neither function is given the item.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::trials::run_file::{Call, Outcome};
use crate::trials::sha256;
use crate::trials::stage::{Prompt, Question};

/// Asks about one answer.
pub fn assessment(
    prompt: &Prompt,
    context: Option<&Value>,
    answer: Option<&Value>,
) -> Result<Question> {
    prompt.render(|name| match name {
        "context" => context,
        "answer" => answer,
        _ => None,
    })
}

/// Asks for a decision from stored records, which the prompt calls by `names`.
pub fn decision(prompt: &Prompt, names: &[&str], earlier: &[Call]) -> Result<Question> {
    let records = earlier.iter().map(record).collect::<Result<Vec<_>>>()?;
    prompt.render(|name| records.get(names.iter().position(|&known| known == name)?))
}

fn record(call: &Call) -> Result<Value> {
    match &call.outcome {
        Outcome::Recorded { record, sha256: hash, .. } if sha256(record) == *hash => {
            Ok(record.as_str().into())
        }
        _ => bail!(
            "the stored {} record of `{}` does not match its hash; delete its line to redo it",
            call.stage,
            call.of.id
        ),
    }
}
