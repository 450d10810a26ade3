//! What can be said of one arm alone.

use std::collections::BTreeMap;

use super::bootstrap::Bootstrap;
use super::entries::{Arm, Tokens};
use super::judgments::{Judgment, Outcomes, Trial, by_item};
use super::metric::{self, METRICS, Metric, Unit};
use super::position::PositionBias;
use super::statistics::{percentile, rank_correlation};
use super::tally;
use crate::output::{counted, excerpt};
use crate::trials::run_file::Failure;

/// A judge that says one thing this often, over at least so many judgments, gets a warning.
const NEARLY_ALWAYS: (f64, usize) = (0.95, 8);
/// From this share of failures, the judgments that are left may not stand for the rest.
const MANY_FAILED: f64 = 0.1;
/// More classes are scores on a fine scale, which a confusion matrix says nothing about.
const MAX_CLASSES: usize = 200;

pub struct Figures<'a> {
    pub arm: &'a Arm,
    /// Those with at least one judgment.
    pub items: usize,
    pub judgments: usize,
    pub failures: BTreeMap<Failure, usize>,
    pub metrics: Vec<(&'static Metric, Option<f64>)>,
    pub rank_correlation: Option<f64>,
    pub position_bias: Option<PositionBias>,
    pub tokens: Tokens,
    pub median_latency_ms: Option<f64>,
    pub p95_latency_ms: Option<f64>,
    /// The items whose repeats differ, and those that have repeats.
    pub moving: (usize, usize),
    pub reviewed: usize,
    pub confusion: Option<Confusion<'a>>,
}

/// Judgments by label, then by verdict.
pub type Confusion<'a> = BTreeMap<&'a str, BTreeMap<&'a str, usize>>;

impl<'a> Figures<'a> {
    pub fn new(trial: &'a Trial, outcomes: &Outcomes<'a>, bootstrap: Bootstrap) -> Self {
        let judgments = &outcomes.judgments[..];
        let mut failures = BTreeMap::new();
        for &(_, failure) in &outcomes.failures {
            *failures.entry(failure).or_default() += 1;
        }
        let details = || judgments.iter().filter_map(Judgment::details);
        let mut latencies: Vec<_> = details().map(|details| details.latency_ms).collect();
        latencies.sort_unstable_by(f64::total_cmp);
        let scores: Vec<_> =
            judgments.iter().filter_map(|one| one.score.zip(one.label_score)).collect();
        let flips = by_item(judgments).map(metric::flips);
        Figures {
            arm: outcomes.arm,
            items: by_item(judgments).count(),
            judgments: judgments.len(),
            failures,
            metrics: METRICS.iter().map(|one| (one, tally::figure(one, judgments))).collect(),
            rank_correlation: rank_correlation(&scores),
            position_bias: PositionBias::of(judgments, bootstrap),
            tokens: outcomes.tokens,
            median_latency_ms: percentile(&latencies, 0.5),
            p95_latency_ms: percentile(&latencies, 0.95),
            moving: flips.fold((0, 0), |all, item| (all.0 + item.0, all.1 + item.1)),
            reviewed: details().filter(|details| details.review.is_some()).count(),
            confusion: confusion(trial, judgments),
        }
    }

    pub fn get(&self, key: &str) -> Option<f64> {
        self.metrics.iter().find(|(metric, _)| metric.key == key)?.1
    }

    pub fn failed(&self) -> usize {
        self.failures.values().sum()
    }

    pub fn fails_often(&self) -> bool {
        let failed = self.failed();
        failed > 0 && failed as f64 >= MANY_FAILED * (failed + self.judgments) as f64
    }

    /// A clause.
    pub fn failed_how_often(&self) -> String {
        let failed = self.failed();
        format!("{} failed {failed} of {}", self.arm.name, counted(failed + self.judgments, "time"))
    }

    /// `None` without repeats.
    pub fn noise(&self) -> Option<String> {
        let (name, (moving, repeated)) = (&self.arm.name, self.moving);
        let moving = if moving == 0 { "none".into() } else { moving.to_string() };
        let items = counted(repeated, "item");
        (repeated > 0).then(|| format!("{name}: {moving} of {items} moved between identical runs."))
    }
}

fn confusion<'a>(trial: &'a Trial, judgments: &[Judgment]) -> Option<Confusion<'a>> {
    let mut confusion = Confusion::new();
    let name = |class: usize| trial.classes.names[class].as_str();
    for (label, verdict) in judgments.iter().filter_map(|one| Some((one.label?, one.verdict))) {
        let row = confusion.entry(name(label)).or_default();
        *row.entry(name(verdict)).or_default() += 1;
        if row.len().max(confusion.len()) > MAX_CLASSES {
            return None;
        }
    }
    Some(confusion).filter(|rows| !rows.is_empty())
}

pub fn same_answer_warning(trial: &Trial, outcomes: &Outcomes) -> Option<String> {
    let Outcomes { arm, judgments, .. } = outcomes;
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for judgment in judgments {
        let said =
            judgment.position.map_or(&*trial.classes.names[judgment.verdict], |one| one.name());
        *counts.entry(said).or_default() += 1;
    }
    let (said, count) = counts.into_iter().max_by_key(|&(_, count)| count)?;
    let share = count as f64 / judgments.len() as f64;
    let what = if judgments[0].position.is_some() { "position" } else { "verdict" };
    (share >= NEARLY_ALWAYS.0 && judgments.len() >= NEARLY_ALWAYS.1).then(|| {
        format!(
            "{} nearly always gives the same {what} (`{}`, {} of judgments), so it tells few items apart.",
            arm.name,
            excerpt(said, 40),
            Unit::Share.show(share),
        )
    })
}
