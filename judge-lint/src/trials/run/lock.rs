//! The prompts of calls that see a part of the item, or none. A lock holds because neither
//! function is given the item.

use anyhow::{Result, bail};
use serde_json::Value;

use crate::trials::run_file::{Call, CallOutcome};
use crate::trials::sha256;
use crate::trials::stage::{Filled, Prompt};

/// Asks about one answer.
pub fn assessment(
    prompt: &Prompt,
    context: Option<&Value>,
    answer: Option<&Value>,
) -> Result<Filled> {
    prompt.render(|name| match name {
        "context" => context,
        "answer" => answer,
        _ => None,
    })
}

/// Asks for a decision from stored records, which the prompt calls by `names`. `besides` gives what
/// else it may see: nothing, if it is locked.
pub fn decision<'a>(
    prompt: &Prompt,
    names: &[&str],
    earlier: &[Call],
    besides: impl Fn(&str) -> Option<&'a Value>,
) -> Result<Filled> {
    let records = earlier.iter().map(record).collect::<Result<Vec<_>>>()?;
    let record = |name: &str| records.get(names.iter().position(|&known| known == name)?);
    prompt.render(|name| record(name).or_else(|| besides(name)))
}

fn record(call: &Call) -> Result<Value> {
    match &call.outcome {
        CallOutcome::Recorded { record, sha256: hash, .. } if sha256(record) == *hash => {
            Ok(record.as_str().into())
        }
        _ => bail!(
            "the stored {} record of `{}` does not match its hash; delete its line to redo it",
            call.stage,
            call.of.id
        ),
    }
}
