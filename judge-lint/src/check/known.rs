//! Sets the findings that a baseline knows aside, and tells which of its entries are stale.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::RULES;
use super::analysis::{Analysis, Scope};
use super::fix::Plan;
use crate::baseline::{Baseline, Key, Matched, Novelty};
use crate::finding::Finding;
use crate::location;

/// Leaves only the new findings, so that neither the report nor `--fix` sees the others.
pub fn set_aside(findings: &mut Vec<(Finding, Plan)>, baseline: &Baseline) -> Matched {
    let (novelties, matched) =
        baseline.compare(&findings.iter().map(|(finding, _)| finding).collect::<Vec<_>>());
    for ((mut finding, mut plan), novelty) in std::mem::take(findings).into_iter().zip(novelties) {
        if novelty == Novelty::Surplus {
            finding.notes.push(format!(
                "the baseline has fewer of `{}` in this file, so the new one may be an earlier one",
                finding.subject
            ));
            if plan.changes().is_some() {
                plan = Plan::Declined("it may be one that the baseline accepts".into());
            }
        }
        if novelty != Novelty::Known {
            findings.push((finding, plan));
        }
    }
    matched
}

/// Whether this run would have found an entry's finding, were it still there.
pub fn coverage<'a>(scope: Scope<'a>, analysis: &'a Analysis) -> impl Fn(&Key) -> bool + 'a {
    let paths: FxHashSet<PathBuf> =
        scope.paths.iter().map(|path| location::absolute(path)).collect();
    move |Key { path, rule, .. }| {
        let is_on = || {
            let rule = RULES.iter().find(|known| known.name == rule);
            rule.is_none_or(|rule| scope.config.is_on(rule, path))
        };
        let was_read = || !scope.config.excludes(path, false) && !analysis.broken.contains(path);
        path.ancestors().any(|outer| paths.contains(outer))
            && (!path.exists() || is_on() && was_read())
    }
}
