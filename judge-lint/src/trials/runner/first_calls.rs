//! Shows that the endpoint obeys each arm before the rest is paid for. A probe is the arm's first
//! real judgment, so one that passes costs nothing.

use anyhow::{Result, bail};

use super::caller::Caller;
use super::resume::proven;
use super::{Job, Task};
use crate::endpoint::CHECK_KEY;
use crate::trials::run_file::{CallOutcome, Failure};

/// Failures that end a probe, since the first may be the item's doing.
const MAX_FAULTS: usize = 3;
/// The same, counting refusals and cut-off replies, which more often are.
const MAX_TRIES: usize = 6;

/// Returns the tasks that are left.
pub fn probe_each_group<'a, J: Job>(
    caller: &Caller,
    mut tasks: Vec<Task<'a, J>>,
    finished: &[Task<'a, J>],
) -> Result<Vec<Task<'a, J>>> {
    let mut seen = proven(finished);
    let groups: Vec<_> =
        tasks.iter().map(|task| task.job.group()).filter(|group| seen.insert(group)).collect();
    for group in groups {
        let mut own: Vec<_> = tasks.iter_mut().filter(|task| task.job.group() == group).collect();
        // Another item is a better second try than the same one again.
        own.sort_by_key(|task| {
            (task.has_failed_before, task.job.key().repeat, task.job.key().order)
        });
        probe(caller, group, own)?;
    }
    tasks.retain(|task| task.calls_left() > 0);
    Ok(tasks)
}

fn probe<J: Job>(caller: &Caller, group: &str, tasks: Vec<&mut Task<J>>) -> Result<()> {
    let (mut tries, mut faults, mut worst) = (0, 0, None);
    for task in tasks {
        caller.finish(task)?;
        if caller.client.is_stopped() {
            return Ok(());
        }
        let Some(call) = task.calls.last() else { continue };
        let CallOutcome::Failed { kind, cause } = &call.outcome else { return Ok(()) };
        let is_fault = !matches!(kind, Failure::Refused | Failure::CutOff);
        (tries, faults) = (tries + 1, faults + usize::from(is_fault));
        worst = worst.max(Some((is_fault, *kind, cause.clone(), call.status)));
        if faults == MAX_FAULTS || tries == MAX_TRIES || call.status.is_none() {
            break;
        }
    }
    let Some((_, kind, cause, status)) = worst.filter(|_| faults > 0 || tries == MAX_TRIES) else {
        return Ok(());
    };
    let (problem, advice) = match kind {
        Failure::Reordered => (
            "does not keep the order of",
            "a proxy or server may sort the schema or ignore it, and a model may ignore its prompt",
        ),
        Failure::Invalid => (
            "ignores the schema of",
            "the server or model may lack structured output; llama.cpp has it only under --api openai",
        ),
        Failure::Refused => (
            "refuses",
            "some models refuse a field that asks for their thinking; ask for a short explanation",
        ),
        Failure::CutOff => {
            ("cuts off the replies of", "allow more tokens, or bound the schema's strings")
        }
        Failure::Error if status == Some(403) => ("forbids the calls of", CHECK_KEY),
        Failure::Error if cause.contains("certificate") => {
            ("gives no reply for", "if your company has its own CA, name its file in SSL_CERT_FILE")
        }
        Failure::Error => {
            ("gives no reply for", "check the server, and see the request with --dry-run")
        }
    };
    bail!(
        "{} {problem} `{group}`, so the rest was not run: {cause}\nhelp: {advice}",
        caller.client.shown_url()
    )
}
