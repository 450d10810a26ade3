//! Decides which stored calls stand, and which are made again.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Job, Plan, Task};
use crate::endpoint::{Endpoint, TokenLimit};
use crate::trials::run_file::{Failure, Key};

/// The groups in which some task has succeeded.
pub fn proven<'a, J: Job>(tasks: &[Task<'a, J>]) -> HashSet<&'a str> {
    tasks.iter().filter(|task| task.succeeded()).map(|task| task.job.group()).collect()
}

/// The tasks that are finished, and those that are not. A reply stands, even a useless one, unless
/// its group never passed the probe, or it was cut off under a token limit that has been raised.
pub fn split<'a, J: Job>(plan: &Plan<'a, J>, endpoint: &Endpoint) -> Result<[Vec<Task<'a, J>>; 2]> {
    let task = |job: &'a J| {
        let calls = plan.stored.and_then(|calls| calls.get(job.key())).cloned().unwrap_or_default();
        let has_failed_before = calls.last().is_some_and(|call| call.outcome.failure().is_some());
        Task { job, calls, has_failed_before }
    };
    let mut tasks: Vec<_> = plan.jobs.iter().map(task).collect();
    let proven = proven(&tasks);
    for task in &mut tasks {
        let is_made_again = match task.failure() {
            None => false,
            Some(Failure::Error) => true,
            Some(_) if !proven.contains(task.job.group()) => true,
            Some(Failure::CutOff) => has_more_room(task, &plan.limits.of_cut_off, endpoint)?,
            Some(_) => false,
        };
        if is_made_again {
            task.calls.pop();
        }
    }
    let (finished, mut left): (_, Vec<_>) = tasks.into_iter().partition(|it| it.calls_left() == 0);
    // An item that always fails must not stop each resumed run before the others get their turn.
    left.sort_by_key(|task| task.has_failed_before);
    Ok([finished, left])
}

fn has_more_room<J: Job>(
    task: &Task<J>,
    limits: &HashMap<Key, u64>,
    endpoint: &Endpoint,
) -> Result<bool> {
    let request = task.job.question(&task.calls[..task.calls.len() - 1], endpoint)?.request;
    Ok(match (limits.get(task.job.key()), TokenLimit::of(&request)) {
        (Some(&old), Some(new)) => new.tokens > old,
        (old, new) => old.is_some() != new.is_some(),
    })
}
