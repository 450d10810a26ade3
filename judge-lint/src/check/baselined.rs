//! Sets the findings that a baseline knows aside, and tells which of its entries are stale.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::fix::Plan;
use super::project::Project;
use super::rules::RULES;
use crate::baseline::{Baseline, Key, Matched, Novelty};
use crate::finding::Finding;
use crate::location;

/// Leaves only the new findings, so that neither the report nor `--fix` sees the others.
pub fn set_aside(findings: &mut Vec<(Finding, Plan)>, baseline: &Baseline) -> Matched {
    let (novelties, matched) =
        baseline.compare(&findings.iter().map(|(finding, _)| finding).collect::<Vec<_>>());
    let compared: Vec<_> = std::mem::take(findings).into_iter().zip(novelties).collect();
    // A fix is whole, so it would also change the accepted findings that share it.
    let accepted = compared.iter().filter(|(_, novelty)| *novelty != Novelty::New);
    let held: FxHashSet<_> =
        accepted.filter_map(|((_, plan), _)| Some(plan.fix()?.group)).collect();
    for ((mut finding, mut plan), novelty) in compared {
        let obstacle = if novelty == Novelty::Surplus {
            finding.notes.push(format!(
                "the baseline has fewer of `{}` in this file, so the new one may be an earlier one",
                finding.subject
            ));
            Some("it may be one that the baseline accepts")
        } else {
            let is_held = plan.fix().is_some_and(|fix| held.contains(&fix.group));
            is_held.then_some(
                "the rest of this judge is in the baseline; add --no-baseline to fix it whole",
            )
        };
        if let Some(why) = obstacle.filter(|_| plan.fix().is_some()) {
            plan = Plan::Declined(why.into());
        }
        if novelty != Novelty::Known {
            findings.push((finding, plan));
        }
    }
    matched
}

/// Whether a run over `paths` would have found an entry's finding, were it still there.
/// `broken` are the files that did not parse.
pub fn coverage<'a>(
    paths: &[PathBuf],
    project: &'a Project,
    broken: &'a FxHashSet<PathBuf>,
) -> impl Fn(&Key) -> bool + use<'a> {
    let paths: FxHashSet<PathBuf> = paths.iter().map(|path| location::absolute(path)).collect();
    move |Key { path, rule, .. }| {
        let rule = RULES.iter().find(|known| known.name == rule);
        let is_on = || rule.is_none_or(|rule| project.configs.at(path).is_on(rule, path));
        let is_excluded = |start| project.configs.excluded_on_the_way(start, path).is_some();
        let was_read = |start| {
            !is_excluded(start)
                && !project.configs.at(path).excludes(path, false)
                && !broken.contains(path)
        };
        let mut starts = path.ancestors().filter(|outer| paths.contains(*outer));
        starts.any(|start| !path.exists() || is_on() && was_read(start))
    }
}
