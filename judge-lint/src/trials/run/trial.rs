//! Joins a run to what its file already holds, and makes the calls that are missing.

use std::collections::{BTreeMap, HashSet};

use anyhow::{Result, bail, ensure};

use super::RunArgs;
use super::items::Item;
use crate::endpoint::Endpoint;
use crate::outcome::Outcome;
use crate::trials::input::field;
use crate::trials::run_file::{Line, RunFile, Start, TokenLimits, VERSION};
use crate::trials::runner::{Job, Plan};

const MAX_JUDGMENTS: usize = 2_000_000;

pub struct Trial<'a> {
    pub judge: Option<String>,
    pub arms: Vec<String>,
    /// What must not change while the run file grows.
    pub settings: BTreeMap<String, String>,
    pub items: &'a [Item],
    /// The fields of an item that shape its requests.
    pub sent_fields: Vec<&'a str>,
    /// No labels were given, so an item that the file has keeps those that it got earlier.
    pub keeps_labels: bool,
}

pub fn check_size(judgments: usize) -> Result<()> {
    ensure!(
        judgments <= MAX_JUDGMENTS,
        "{judgments} judgments are over the limit of {MAX_JUDGMENTS} for one run"
    );
    Ok(())
}

impl Trial<'_> {
    pub fn execute(
        &self,
        args: &RunArgs,
        jobs: &[impl Job],
        endpoint: &Endpoint,
    ) -> Result<Outcome> {
        let mut start = Start::new(endpoint, self.settings.clone(), self.arms.clone(), jobs.len());
        start.judge.clone_from(&self.judge);
        let (path, earlier) = (&args.out, &RunFile::read_output(&args.out)?);
        let mut limits = TokenLimits::default();
        if let Some(first) = earlier.runs.first() {
            limits = TokenLimits::read(path, |call| !call.is_review())?;
            limits.allow_raising(&mut start, first, &endpoint.options);
        }
        let has_worked =
            earlier.calls.values().flatten().any(|call| call.outcome.failure().is_none());
        let kept = match self.change(earlier, &start) {
            None => Some(earlier),
            // A file in which no call worked, say for a wrong model, holds nothing to keep.
            Some(_) if !has_worked => None,
            Some(change) => bail!(
                "{} was run with {change}\nhelp: give a new --out; `report` compares two run files",
                path.display()
            ),
        };
        let (opening, stored) = (self.opening(kept, start), kept.map(|file| &file.calls));
        let plan = Plan { jobs, noun: "judgment", path, earlier, stored, limits, opening };
        args.runner.execute(&plan, endpoint)
    }

    /// What keeps this run from joining the one in `file`. More arms, items or repeats do not.
    fn change(&self, file: &RunFile, start: &Start) -> Option<String> {
        let settings = file.runs.iter().flat_map(|earlier| start.changes_from(earlier));
        // `prompt` says more than `verdict-first prompt`, which follows from it.
        if let Some(name) = settings.min_by_key(|name| name.contains(' ')) {
            return Some(format!("a different {name}"));
        }
        let judged: HashSet<_> = file.calls.keys().map(|key| &key.id).collect();
        self.items.iter().filter(|item| judged.contains(&item.id)).find_map(|item| {
            let old = file.items.get(&item.id)?;
            let differs = |name: &&&str| field(old, name) != field(&item.fields, name);
            Some(format!(
                "a different `{}` in item `{}`",
                self.sent_fields.iter().find(differs)?,
                item.id
            ))
        })
    }

    /// The lines that the file lacks. A corrected label is an item line, and costs no call.
    fn opening(&self, kept: Option<&RunFile>, start: Start) -> Vec<Line<&'static str>> {
        let start =
            Some(start).filter(|start| kept.is_none_or(|file| file.runs.last() != Some(start)));
        let start = start.map(|start| Line {
            judge_lint_run: Some(VERSION),
            run: Some(start),
            ..Line::default()
        });
        let is_new = |item: &&Item| match kept.and_then(|file| file.items.get(&item.id)) {
            Some(old) if self.keeps_labels => {
                item.fields.iter().any(|(name, it)| old.get(name) != Some(it))
            }
            old => old != Some(&item.fields),
        };
        let line = |item: &Item| Line { item: Some(item.fields.clone()), ..Line::default() };
        start.into_iter().chain(self.items.iter().filter(is_new).map(line)).collect()
    }
}
