//! `--fix` and `--diff`: makes the planned fixes in memory, and checks the project again.

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};

use super::analysis::Analysis;
use super::fix::{Fix, Plan, Rewrite};
use super::job::Job;
use crate::finding::{Finding, Safety};

/// One fix can bring another fault to light, as when a reordered schema is sent right by accident.
const MAX_PASSES: usize = 6;

pub struct Repair {
    /// What is left to report.
    pub after: Analysis,
    pub fixed: usize,
    pub rewrite: Rewrite,
}

/// What tells a finding from the others while its lines move.
pub type Identity = (&'static str, PathBuf, String);

pub fn identity(finding: &Finding) -> Identity {
    (finding.rule.name, finding.place.path.clone(), finding.subject.clone())
}

/// Makes each fix that is at least as safe as `least`. If one does not take, starts again without it.
pub fn repair(job: &mut Job, before: Analysis, least: Safety) -> Repair {
    repair_chosen(job, before, Choice { least, given_up: FxHashSet::default() })
}

/// Makes only the fix of one group, and those of any faults that it brings to light.
pub fn repair_one(job: &mut Job, before: Analysis, group: usize, least: Safety) -> Repair {
    let is_own = |plan: &Plan| plan.fix().is_some_and(|fix| fix.group == group);
    let identities = |own: bool| -> FxHashSet<_> {
        let findings = before.findings.iter().filter(|(_, plan)| is_own(plan) == own);
        findings.map(|(finding, _)| identity(finding)).collect()
    };
    let given_up = &identities(false) - &identities(true);
    repair_chosen(job, before, Choice { least, given_up })
}

fn repair_chosen(job: &mut Job, before: Analysis, mut choice: Choice) -> Repair {
    let least = choice.least;
    loop {
        let attempt = Attempt::run(job, &before, &choice);
        let known = choice.given_up.len();
        choice.given_up.extend(attempt.failures(&before, least));
        if choice.given_up.len() > known {
            continue;
        }
        let fixed = choice.fixes(&before).len();
        let mut after = attempt.after.unwrap_or(before);
        for (_, plan) in after.findings.iter_mut().filter(|(_, plan)| plan.taken(least).is_some()) {
            *plan = Plan::Declined("the changed judge did not pass the check".into());
        }
        return Repair { after, fixed, rewrite: attempt.rewrite };
    }
}

/// Which fixes to make.
struct Choice {
    least: Safety,
    given_up: FxHashSet<Identity>,
}

impl Choice {
    /// Leaves out each group in which one finding has been given up.
    fn fixes<'a>(&self, analysis: &'a Analysis) -> Vec<(Identity, &'a Fix)> {
        let findings = analysis.findings.iter();
        let mut taken: Vec<_> = findings
            .filter_map(|(finding, plan)| Some((identity(finding), plan.taken(self.least)?)))
            .collect();
        let failed = taken.iter().filter(|(identity, _)| self.given_up.contains(identity));
        let failed: FxHashSet<_> = failed.map(|(_, fix)| fix.group).collect();
        taken.retain(|(_, fix)| !failed.contains(&fix.group));
        taken
    }
}

#[derive(Default)]
struct Attempt {
    after: Option<Analysis>,
    rewrite: Rewrite,
    /// Each finding that was acted on, with the files that were changed for it.
    tried: FxHashMap<Identity, Vec<PathBuf>>,
}

impl Attempt {
    fn run(job: &mut Job, before: &Analysis, choice: &Choice) -> Self {
        let mut attempt = Attempt::default();
        for _ in 0..MAX_PASSES {
            let (mut changes, mut groups) = (Vec::new(), FxHashSet::default());
            for (identity, fix) in choice.fixes(attempt.after.as_ref().unwrap_or(before)) {
                let files = fix.changes.iter().map(|change| change.absolute.clone());
                attempt.tried.entry(identity).or_default().extend(files);
                changes
                    .extend(groups.insert(fix.group).then_some(&fix.changes).into_iter().flatten());
            }
            if changes.is_empty() {
                break;
            }
            attempt.rewrite.add(&changes);
            attempt.after = Some(job.analyse(&attempt.rewrite.texts));
        }
        attempt
    }

    /// The findings that are still there though acted on, or whose fix broke a file.
    fn failures(&self, before: &Analysis, least: Safety) -> Vec<Identity> {
        let Some(after) = &self.after else { return Vec::new() };
        let mut surplus = FxHashMap::<_, isize>::default();
        for (finding, _) in &after.findings {
            *surplus.entry(identity(finding)).or_default() += 1;
        }
        for (finding, _) in before.findings.iter().filter(|(_, plan)| plan.taken(least).is_none()) {
            *surplus.entry(identity(finding)).or_default() -= 1;
        }
        let failed = self.tried.iter().filter(|(identity, files)| {
            surplus.get(*identity) > Some(&0)
                || files.iter().any(|file| after.broken.contains(file))
        });
        failed.map(|(identity, _)| identity.clone()).collect()
    }
}
