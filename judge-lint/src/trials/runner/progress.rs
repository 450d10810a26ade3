//! Keeps count while calls run, shows a bar, and notices an endpoint that has gone bad.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use serde_json::{Value, json};

use super::{Job, Task};
use crate::endpoint::is_transient;
use crate::outcome::Outcome;
use crate::output::{counted, excerpt, one_line};
use crate::trials::run_file::{Call, CallOutcome, Failure};

/// This many items in a row without a reply, or out of order, are the endpoint's doing.
const MAX_STREAK: usize = 12;

pub struct Progress {
    bar: ProgressBar,
    totals: Mutex<Totals>,
    /// For each group, the items that have failed since one last did not.
    streaks: Mutex<HashMap<String, HashSet<String>>>,
}

#[derive(Default)]
pub struct Totals {
    succeeded: usize,
    pub calls: usize,
    /// How many of each kind, and one of them.
    failures: BTreeMap<Failure, (usize, String)>,
}

impl Progress {
    pub fn new<J: Job>(calls: usize, finished: &[Task<J>]) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} calls, {eta} left{msg}");
        let bar = ProgressBar::new(calls as u64).with_style(style.expect("the template is valid"));
        bar.tick();
        let mut totals = Totals::default();
        finished.iter().for_each(|task| totals.add(task));
        Progress { bar, totals: Mutex::new(totals), streaks: Mutex::default() }
    }

    pub fn called<J: Job>(&self, task: &Task<J>) {
        let mut totals = self.totals.lock().expect("no holder panics");
        totals.calls += 1;
        totals.add(task);
        if task.failure().is_some() {
            self.bar.dec_length((task.job.steps() - task.calls.len()) as u64);
            self.bar.set_message(format!(", {} failed", totals.failed()));
        }
        self.bar.inc(1);
    }

    pub fn check_streak<J: Job>(&self, task: &Task<J>) -> Result<()> {
        let mut streaks = self.streaks.lock().expect("no holder panics");
        match task.calls.last() {
            // It may be the item that fails, as it did last time.
            _ if task.has_failed_before => {}
            Some(Call { outcome: CallOutcome::Failed { kind, cause }, status, .. })
                if *kind == Failure::Reordered
                    || is_transient(*status)
                    || *kind == Failure::Error && *status == Some(403) =>
            {
                let items = streaks.entry(task.job.group().to_owned()).or_default();
                items.insert(task.job.key().id.clone());
                if items.len() >= MAX_STREAK {
                    bail!(
                        "stopped after {MAX_STREAK} items in a row failed in `{}` ({}): {cause}\n\
                         help: mend the endpoint, then resume with the same command",
                        task.job.group(),
                        kind.title(),
                    );
                }
            }
            _ => drop(streaks.remove(task.job.group())),
        }
        Ok(())
    }

    pub fn note(&self, text: &str) {
        self.bar.suspend(|| eprintln!("{text}"));
    }

    pub fn finish(self) -> Totals {
        self.bar.finish_and_clear();
        self.totals.into_inner().expect("no holder panics")
    }
}

impl Totals {
    fn add<J: Job>(&mut self, task: &Task<J>) {
        self.succeeded += usize::from(task.succeeded());
        if let Some(Call { outcome: CallOutcome::Failed { kind, cause }, of, stage, .. }) =
            task.calls.last()
        {
            let example = format!("`{}` in {stage}: {cause}", excerpt(&of.id, 60));
            let (count, first) = self.failures.entry(*kind).or_insert((0, example.clone()));
            // The least, so that the order in which calls finish does not show.
            (*count, *first) = (*count + 1, example.min(std::mem::take(first)));
        }
    }

    fn failed(&self) -> usize {
        self.failures.values().map(|(count, _)| count).sum()
    }

    pub fn sentence(&self, noun: &str, path: &Path) -> String {
        let (done, calls, path) =
            (counted(self.succeeded, noun), counted(self.calls, "new call"), path.display());
        format!("{done}, {} failed, {calls}. Next: judge-lint report {path}\n", self.failed())
    }

    pub fn json(&self) -> Value {
        json!({"succeeded": self.succeeded, "failed": self.failed(), "calls": self.calls})
    }

    /// Warns of each kind of failure. A reply out of order is the error that this tool is about.
    pub fn outcome(&self) -> Result<Outcome> {
        for (kind, (count, example)) in &self.failures {
            eprintln!("warning: {} ({count}), such as {}", kind.title(), one_line(example));
        }
        if self.failures.contains_key(&Failure::Error) {
            eprintln!("help: the same command tries the calls without a reply again");
        }
        if self.failures.contains_key(&Failure::CutOff) {
            eprintln!(
                "help: with a higher token limit, the same command makes only the cut-off calls again"
            );
        }
        if self.succeeded == 0 {
            bail!("no reply was usable");
        }
        let is_reordered = self.failures.contains_key(&Failure::Reordered);
        Ok(if is_reordered { Outcome::Failed } else { Outcome::Passed })
    }
}
