//! Makes the calls that a run or a review still lacks, and appends each as it finishes.

mod caller;
mod probe;
mod progress;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use serde_json::json;

use super::run_file::{Appender, Call, Calls, Failure, Key, Line, RunFile};
use super::stage::{Question, Stage};
use crate::endpoint::Endpoint;
use crate::outcome::Outcome;
use crate::output::{Layout, counted, json_text, print, printable};
use caller::Caller;
use progress::Progress;

#[derive(clap::Args)]
pub struct RunnerArgs {
    /// The most calls under way at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// Show the number of calls and the first request, and make none
    #[arg(long)]
    dry_run: bool,
    /// How to print the closing summary
    #[arg(long, value_enum, default_value = "human")]
    format: Layout,
}

/// The calls of one judgment, or of one review of a judgment.
pub trait Job: Sync {
    fn key(&self) -> &Key;
    /// Jobs of one group have the same stages, so one probe serves them all.
    fn group(&self) -> &str;
    fn steps(&self) -> usize;
    fn stage(&self, step: usize) -> &Stage;
    /// The question for the step that follows `earlier`, none of which failed.
    fn question(&self, earlier: &[Call]) -> Result<Question>;
}

/// A job with the calls that it has made.
struct Task<'a, J> {
    job: &'a J,
    calls: Vec<Call>,
}

impl<J: Job> Task<'_, J> {
    fn failure(&self) -> Option<Failure> {
        self.calls.last()?.outcome.failure()
    }

    fn calls_left(&self) -> usize {
        if self.failure().is_some() { 0 } else { self.job.steps().saturating_sub(self.calls.len()) }
    }

    fn succeeded(&self) -> bool {
        self.failure().is_none() && self.calls_left() == 0
    }
}

pub struct Plan<'a, J> {
    pub jobs: &'a [J],
    /// What a job is called.
    pub noun: &'a str,
    pub path: &'a Path,
    pub earlier: &'a RunFile,
    /// The finished calls to go on from, or `None` to empty the file.
    pub stored: Option<&'a Calls>,
    /// Written before the first call.
    pub opening: Vec<Line<&'a str>>,
}

impl RunnerArgs {
    pub fn execute<J: Job>(&self, plan: &Plan<J>, endpoint: &Endpoint) -> Result<Outcome> {
        let (finished, tasks) = resume(plan);
        let calls = tasks.iter().map(Task::calls_left).sum();
        if self.dry_run {
            self.show_plan(plan, &tasks, calls, endpoint)?;
            return Ok(Outcome::Passed);
        }
        let client = endpoint.connect()?;
        let file = Appender::open(plan.path, plan.earlier, plan.stored.is_some())?;
        plan.opening.iter().try_for_each(|line| file.append(line))?;
        let progress = Progress::new(calls, &finished);
        let caller = Caller { endpoint, client, file, progress };
        let outcome = probe::each_group(&caller, tasks, &finished)
            .and_then(|rest| self.work_through(&caller, &rest));
        let totals = caller.progress.finish();
        outcome?;
        print(&match self.format {
            Layout::Human | Layout::Concise => {
                printable(&totals.sentence(plan.noun, plan.path)).into_owned()
            }
            Layout::Json => json_text(&totals.json()),
        })?;
        totals.outcome()
    }

    fn work_through<J: Job>(&self, caller: &Caller, tasks: &[Task<J>]) -> Result<()> {
        let next = AtomicUsize::new(0);
        let work = || {
            while let Some(task) = tasks.get(next.fetch_add(1, Ordering::Relaxed)) {
                let mut task = Task { job: task.job, calls: task.calls.clone() };
                let done =
                    caller.finish(&mut task).and_then(|()| caller.progress.check_streak(&task));
                done.inspect_err(|_| caller.client.stop())?;
                if task.calls_left() > 0 {
                    break;
                }
            }
            Ok(())
        };
        std::thread::scope(|scope| {
            let workers: Vec<_> = (0..self.concurrency).map(|_| scope.spawn(work)).collect();
            workers.into_iter().try_for_each(|worker| worker.join().expect("no worker panics"))
        })
    }

    fn show_plan<J: Job>(
        &self,
        plan: &Plan<J>,
        tasks: &[Task<J>],
        calls: usize,
        endpoint: &Endpoint,
    ) -> Result<()> {
        let request = |task: &Task<J>| -> Result<_> {
            let question = task.job.question(&task.calls)?;
            Ok(endpoint.request(&question.text, &task.job.stage(task.calls.len()).schema))
        };
        let (request, url) = (tasks.first().map(request).transpose()?, endpoint.shown_url());
        let text = match (self.format, request) {
            (Layout::Json, request) => {
                json_text(&json!({"calls": calls, "url": url, "request": request}))
            }
            (Layout::Human | Layout::Concise, None) => "0 calls: nothing is left to do.\n".into(),
            (Layout::Human | Layout::Concise, Some(request)) => {
                let (calls, jobs) = (counted(calls, "call"), counted(tasks.len(), plan.noun));
                format!(
                    "{calls} for {jobs}. The first:\nPOST {url}\n{}\n",
                    printable(&format!("{request:#}"))
                )
            }
        };
        Ok(print(&text)?)
    }
}

/// The tasks that are finished, and those that are not. A reply stands, even a useless one, unless
/// its group never passed the probe. A call that got no reply is made again.
fn resume<'a, J: Job>(plan: &Plan<'a, J>) -> (Vec<Task<'a, J>>, Vec<Task<'a, J>>) {
    let stored =
        |job: &J| plan.stored.and_then(|calls| calls.get(job.key())).cloned().unwrap_or_default();
    let mut tasks: Vec<_> = plan.jobs.iter().map(|job| Task { job, calls: stored(job) }).collect();
    let proven = probe::proven(&tasks);
    for task in &mut tasks {
        if task
            .failure()
            .is_some_and(|kind| kind == Failure::Error || !proven.contains(task.job.group()))
        {
            task.calls.pop();
        }
    }
    tasks.into_iter().partition(|task| task.calls_left() == 0)
}
