//! All that a report says, in no format yet.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::contrast::{self, Contrast};
use super::entries::Arm;
use super::judgments::{Judgment, Trial, by_item};
use super::metric::{self, METRICS, Metric, Unit};
use super::statistics::{percentile, rank_correlation};
use crate::output::counted;
use crate::trials::excerpt;
use crate::trials::run_file::Failure;

/// A judge that says one thing this often, over at least so many judgments, gets a warning.
const NEARLY_ALWAYS: (f64, usize) = (0.95, 8);
/// From this share of failures, the judgments that are left may not stand for the rest.
const MANY_FAILED: f64 = 0.1;
/// More classes are scores on a fine scale, which a confusion matrix says nothing about.
const MAX_CLASSES: usize = 200;

pub struct Report<'a> {
    pub whole: Summary<'a>,
    /// The `--by` field, and a summary for each of its values.
    pub by: Option<(&'a str, BTreeMap<&'a str, Summary<'a>>)>,
}

pub struct Summary<'a> {
    pub arms: Vec<Figures<'a>>,
    pub contrasts: Vec<Contrast<'a>>,
    pub warnings: Vec<String>,
}

pub struct Figures<'a> {
    pub arm: &'a Arm,
    /// Those with at least one judgment.
    pub items: usize,
    pub judgments: usize,
    pub failures: BTreeMap<Failure, usize>,
    pub metrics: Vec<(&'static Metric, Option<f64>)>,
    pub rank_correlation: Option<f64>,
    pub median_latency_ms: Option<f64>,
    pub p95_latency_ms: Option<f64>,
    /// The items whose repeats differ, and those that have repeats.
    pub moving: (usize, usize),
    pub reviewed: usize,
    pub confusion: Option<Confusion<'a>>,
}

/// Judgments by label, then by verdict.
pub type Confusion<'a> = BTreeMap<&'a str, BTreeMap<&'a str, usize>>;

impl<'a> Report<'a> {
    pub fn new(trial: &'a Trial, by: Option<&'a str>, seed: u64) -> Self {
        let mut whole = Summary::new(trial, None, seed);
        whole.warnings.splice(0..0, trial.warnings.iter().cloned());
        let groups = || {
            let names = trial.entries.groups.texts.iter().enumerate();
            names
                .map(|(group, name)| (name.as_str(), Summary::new(trial, Some(group), seed)))
                .collect()
        };
        Report { whole, by: by.map(|field| (field, groups())) }
    }

    /// The whole, then each group under a title.
    pub fn parts(&self) -> Vec<(Option<String>, &Summary<'a>)> {
        let groups = self.by.iter().flat_map(|(field, groups)| {
            groups
                .iter()
                .map(move |(value, part)| (Some(format!("{field} = {}", excerpt(value, 80))), part))
        });
        [(None, &self.whole)].into_iter().chain(groups).collect()
    }
}

impl<'a> Summary<'a> {
    fn new(trial: &'a Trial, group: Option<usize>, seed: u64) -> Self {
        let arms = &trial.entries.arms;
        let in_group = |all: &Vec<Judgment<'a>>| -> Vec<_> {
            all.iter()
                .filter(|one| group.is_none_or(|group| one.entry.group == group))
                .copied()
                .collect()
        };
        let judgments: Vec<_> = trial.judgments.iter().map(in_group).collect();
        let figures =
            arms.par_iter().zip(&judgments).map(|(arm, own)| Figures::new(trial, arm, own, group));
        let figures: Vec<_> = figures.collect();
        let (mut contrasts, mut warnings) = (Vec::new(), Vec::new());
        for (figures, own) in figures.iter().zip(&judgments) {
            warnings.extend(same_answer_warning(trial, figures.arm, own));
            warnings.extend(figures.failure_warning());
        }
        for (arm, baseline) in contrast::design(arms) {
            let names = [arm, baseline].map(|at| arms[at].name.as_str());
            let found = contrast::between(names, [&judgments[arm], &judgments[baseline]], seed);
            if found.is_empty() && group.is_none() {
                let [arm, baseline] = names;
                warnings.push(format!(
                    "{arm} cannot be set against {baseline}: that takes shared ids, and labels, \
                     repeats or a passing verdict (--pass)."
                ));
            }
            contrasts.extend(found);
        }
        Summary { arms: figures, contrasts, warnings }
    }

    /// How much moves when nothing was changed, and so how small a regression can be seen.
    pub fn noise(&self) -> Vec<String> {
        let repeated = self.arms.iter().filter(|figures| figures.moving.1 > 0);
        let mut lines: Vec<_> = repeated.map(Figures::noise).collect();
        if lines.is_empty() {
            lines.push("No item was judged twice, so how many move between identical runs is unknown; use --repeats.".into());
        }
        lines
    }
}

impl<'a> Figures<'a> {
    fn new(trial: &'a Trial, arm: &'a Arm, judgments: &[Judgment], group: Option<usize>) -> Self {
        let mut failures = BTreeMap::new();
        let entries =
            arm.entries.iter().filter(|entry| group.is_none_or(|group| entry.group == group));
        for failure in entries.filter_map(|entry| entry.said.err()) {
            *failures.entry(failure).or_default() += 1;
        }
        let details = || judgments.iter().filter_map(Judgment::details);
        let mut latencies: Vec<_> = details().map(|details| details.latency_ms).collect();
        latencies.sort_unstable_by(f64::total_cmp);
        let scores: Vec<_> =
            judgments.iter().filter_map(|one| one.score.zip(one.label_score)).collect();
        let flips = by_item(judgments).map(metric::flips);
        Figures {
            arm,
            items: by_item(judgments).count(),
            judgments: judgments.len(),
            failures,
            metrics: METRICS.iter().map(|metric| (metric, metric.of(judgments))).collect(),
            rank_correlation: rank_correlation(&scores),
            median_latency_ms: percentile(&latencies, 0.5),
            p95_latency_ms: percentile(&latencies, 0.95),
            moving: flips.fold((0, 0), |all, item| (all.0 + item.0, all.1 + item.1)),
            reviewed: details().filter(|details| details.review.is_some()).count(),
            confusion: confusion(trial, judgments),
        }
    }

    pub fn failed(&self) -> usize {
        self.failures.values().sum()
    }

    fn failure_warning(&self) -> Option<String> {
        let (failed, all) = (self.failed(), self.failed() + self.judgments);
        (failed > 0 && failed as f64 >= MANY_FAILED * all as f64).then(|| {
            format!(
                "{} failed {failed} of {all} times; its figures cover only the rest.",
                self.arm.name
            )
        })
    }

    fn noise(&self) -> String {
        let (name, (moving, repeated)) = (&self.arm.name, self.moving);
        let repeated = counted(repeated, "item");
        match moving {
            0 => format!("{name}: none of {repeated} moved between identical runs."),
            _ => format!(
                "{name}: {moving} of {repeated} moved between identical runs, so a regression \
                 must move more than {moving} to be seen."
            ),
        }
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

fn same_answer_warning(trial: &Trial, arm: &Arm, judgments: &[Judgment]) -> Option<String> {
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
