//! `--fix` and `--diff`: applies the planned changes in memory, checks the result, then writes.
//!
//! `plan` asks `reorder` or `unsort` for each finding's changes. `members` moves fields in code and
//! `wording` in prompts; `meaning` says when the program relies on their order.

mod change;
mod groups;
mod manifest;
mod meaning;
mod members;
mod output;
mod plan;
mod positional;
mod reorder;
mod survey;
mod unsort;
mod validators;
mod verify;
mod wording;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};

pub use plan::{Plan, keep_needed_sorting, plan};

use super::analysis::{Analysis, Job};
use super::project::Overlay;
use crate::finding::Finding;
use crate::pattern::pattern;
use crate::source::Source;
use plan::Fix;

pub const AFTERWORD: &str = "The scores of these judges may move, and a low token limit could now cut off the verdict; `judge-lint run` can measure the effect.";
/// One fix can bring another fault to light, as when a reordered schema turns out to be sorted.
const MAX_PASSES: usize = 6;

pub struct Repair {
    /// What is left to report.
    pub after: Analysis,
    pub fixed: usize,
    /// By absolute path: each changed file as it was read.
    originals: BTreeMap<PathBuf, Arc<Source>>,
    texts: Overlay,
}

/// What tells a finding from the others while its lines move.
type Identity = (&'static str, PathBuf, String);

fn identity(finding: &Finding) -> Identity {
    (finding.rule.name, finding.place.path.clone(), finding.subject.clone())
}

/// Fixes what can be fixed. If a fix does not take, starts again without that judge.
pub fn repair(job: Job, before: Analysis) -> Result<Repair> {
    let mut given_up = FxHashSet::default();
    loop {
        let mut attempt = Attempt::default();
        attempt.run(job, &before, &given_up)?;
        let known = given_up.len();
        given_up.extend(attempt.failures(&before));
        if given_up.len() > known {
            continue;
        }
        let Attempt { after, originals, texts, .. } = attempt;
        let fixed = fixes(&before, &given_up).len();
        let mut after = after.unwrap_or(before);
        for (_, plan) in after.findings.iter_mut().filter(|(_, plan)| plan.fix().is_some()) {
            *plan = Plan::Declined("the changed judge did not pass the check".into());
        }
        return Ok(Repair { after, fixed, originals, texts });
    }
}

/// The planned fixes, but for the groups in which one has been given up.
fn fixes<'a>(analysis: &'a Analysis, given_up: &FxHashSet<Identity>) -> Vec<(Identity, &'a Fix)> {
    let planned =
        analysis.findings.iter().filter_map(|(it, plan)| Some((identity(it), plan.fix()?)));
    let mut planned: Vec<_> = planned.collect();
    let failed = planned.iter().filter(|(identity, _)| given_up.contains(identity));
    let failed: FxHashSet<_> = failed.map(|(_, fix)| fix.group).collect();
    planned.retain(|(_, fix)| !failed.contains(&fix.group));
    planned
}

#[derive(Default)]
struct Attempt {
    after: Option<Analysis>,
    originals: BTreeMap<PathBuf, Arc<Source>>,
    texts: Overlay,
    /// Each finding that was acted on, with the files that were changed for it.
    tried: FxHashMap<Identity, Vec<PathBuf>>,
}

impl Attempt {
    fn run(&mut self, job: Job, before: &Analysis, given_up: &FxHashSet<Identity>) -> Result<()> {
        for _ in 0..MAX_PASSES {
            let mut changes = Vec::new();
            for (identity, fix) in fixes(self.after.as_ref().unwrap_or(before), given_up) {
                let files = fix.changes.iter().map(|change| change.absolute.clone());
                self.tried.entry(identity).or_default().extend(files);
                changes.extend(&fix.changes);
            }
            if changes.is_empty() {
                break;
            }
            for change in &changes {
                self.originals.entry(change.absolute.clone()).or_insert(change.source.clone());
            }
            self.texts.extend(change::apply(&changes));
            self.after = Some(job.analyse(&self.texts, true)?);
        }
        Ok(())
    }

    /// The findings that are still there though acted on, or whose fix broke a file.
    fn failures(&self, before: &Analysis) -> Vec<Identity> {
        let Some(after) = &self.after else { return Vec::new() };
        let mut surplus = FxHashMap::<_, isize>::default();
        for (finding, _) in &after.findings {
            *surplus.entry(identity(finding)).or_default() += 1;
        }
        for (finding, _) in before.findings.iter().filter(|(_, plan)| plan.fix().is_none()) {
            *surplus.entry(identity(finding)).or_default() -= 1;
        }
        let failed = self.tried.iter().filter(|(identity, files)| {
            surplus.get(*identity) > Some(&0)
                || files.iter().any(|file| after.broken.contains(file))
        });
        failed.map(|(identity, _)| identity.clone()).collect()
    }
}
