//! Makes the calls that a run or a review still lacks, and appends each as it finishes.

mod caller;
mod dry_run;
mod first_calls;
mod interrupt;
mod progress;
mod resume;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Result, ensure};

use super::run_file::{Appender, Call, Calls, Failure, Key, Line, RunFile, TokenLimits};
use super::stage::Question;
use crate::endpoint::Endpoint;
use crate::outcome::Outcome;
use crate::output::{Layout, counted, json_text, print, printable};
use caller::Caller;
use dry_run::DryRun;
use progress::Progress;

#[derive(clap::Args)]
pub struct RunnerArgs {
    /// The most calls under way at once
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = clap::value_parser!(u16).range(1..=256))]
    concurrency: u16,
    /// Show the first request, how the arms differ, the calls and their tokens, and send nothing
    #[arg(long)]
    pub dry_run: bool,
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
    /// The question for the step that follows `earlier`, none of which failed.
    fn question(&self, earlier: &[Call], endpoint: &Endpoint) -> Result<Question<'_>>;

    /// How long its reply was when it was recorded.
    fn reply_bytes(&self) -> Option<usize> {
        None
    }
}

/// A job with the calls that it has made.
struct Task<'a, J> {
    job: &'a J,
    calls: Vec<Call>,
    /// In an earlier command.
    has_failed_before: bool,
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
    pub limits: TokenLimits,
    /// Written before the first call.
    pub opening: Vec<Line<&'a str>>,
}

impl RunnerArgs {
    pub fn execute<J: Job>(&self, plan: &Plan<J>, endpoint: &Endpoint) -> Result<Outcome> {
        let [finished, tasks] = resume::split(plan, endpoint)?;
        if self.dry_run {
            let dry_run = DryRun::new(&tasks, endpoint)?;
            print(&match self.format {
                Layout::Human | Layout::Concise => dry_run.text(plan.noun),
                Layout::Json => json_text(&dry_run.json()),
            })?;
            return Ok(Outcome::Passed);
        }
        let client = endpoint.connect()?;
        let file = Appender::open(plan.path, plan.earlier, plan.stored.is_some())?;
        plan.opening.iter().try_for_each(|line| file.append(line))?;
        let progress = Progress::new(tasks.iter().map(Task::calls_left).sum(), &finished);
        let caller = Caller { endpoint, client, file, progress };
        let work = || {
            self.work_through(&caller, &first_calls::probe_each_group(&caller, tasks, &finished)?)
        };
        let outcome = interrupt::run_until_done(work, || {
            caller.client.stop();
            caller.progress.note("Waiting for the calls under way. Ctrl-C again gives them up.");
        });
        let totals = caller.progress.finish();
        outcome?;
        ensure!(
            !caller.client.is_stopped(),
            "interrupted after {}, all kept in {}\nhelp: the same command goes on from there",
            counted(totals.calls, "new call"),
            plan.path.display()
        );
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
                let mut task = Task { calls: task.calls.clone(), ..*task };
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
}
