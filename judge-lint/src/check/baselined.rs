//! Sets the findings that a baseline knows aside, and tells which of its entries are stale.

use std::path::PathBuf;

use rustc_hash::FxHashSet;

use super::RULES;
use super::analysis::{Analysis, Job};
use super::fix::Plan;
use super::judges::name_of;
use super::project::Expr;
use super::rules::verdict_first;
use super::syntax;
use crate::baseline::{Baseline, Key, Matched, Novelty};
use crate::finding::Finding;
use crate::location;

/// A declaration's name, then the keys that lead to it, which tell apart the prompts of one catalogue.
pub fn address(declaration: Expr) -> String {
    let name = name_of(declaration);
    if declaration.class().is_some() {
        return name;
    }
    let keys = declaration.ancestors().filter_map(|at| match &at.module().entry_of(at.id)?.key {
        syntax::Key::Named(key, _) => Some(&**key),
        _ => None,
    });
    let mut parts: Vec<_> = keys.chain([&*name]).collect();
    parts.reverse();
    parts.join(".")
}

/// Leaves only the new findings, so that neither the report nor `--fix` sees the others.
pub fn set_aside(findings: &mut Vec<(Finding, Plan)>, baseline: &Baseline) -> Matched {
    let (novelties, matched) =
        baseline.compare(&findings.iter().map(|(finding, _)| finding).collect::<Vec<_>>());
    let compared: Vec<_> = std::mem::take(findings).into_iter().zip(novelties).collect();
    let is_left_cold = |((finding, _), novelty): &&((Finding, Plan), Novelty)| {
        *novelty == Novelty::Known && finding.rule.name == verdict_first::RULE.name
    };
    let left_cold: FxHashSet<_> = compared
        .iter()
        .filter(is_left_cold)
        .filter_map(|((finding, _), _)| finding.group.clone())
        .collect();
    for ((mut finding, mut plan), novelty) in compared {
        let obstacle = if novelty == Novelty::Surplus {
            finding.notes.push(format!(
                "the baseline has fewer of `{}` in this file, so the new one may be an earlier one",
                finding.subject
            ));
            Some("it may be one that the baseline accepts")
        } else {
            let is_held = finding.group.as_ref().is_some_and(|judge| left_cold.contains(judge));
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

/// The entries that this run looked for and did not find.
pub fn stale(job: Job, analysis: &Analysis) -> Vec<(Key, usize)> {
    let was_checked = coverage(job, analysis);
    analysis.baseline.unmatched.iter().filter(|(key, _)| was_checked(key)).cloned().collect()
}

/// Whether this run would have found an entry's finding, were it still there.
pub fn coverage<'a>(job: Job<'a>, analysis: &'a Analysis) -> impl Fn(&Key) -> bool + 'a {
    let paths: FxHashSet<PathBuf> = job.paths.iter().map(|path| location::absolute(path)).collect();
    move |Key { path, rule, .. }| {
        let is_on = || {
            let rule = RULES.iter().find(|known| known.name == rule);
            rule.is_none_or(|rule| job.config.is_on(rule, path))
        };
        let was_read = || !job.config.excludes(path, false) && !analysis.broken.contains(path);
        path.ancestors().any(|outer| paths.contains(outer))
            && (!path.exists() || is_on() && was_read())
    }
}
