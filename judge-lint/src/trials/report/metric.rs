//! The figures. Each is a function of totals to which every item adds, so that an arm's figure
//! and each resample of a contrast come from the same code.

use rustc_hash::FxHashMap;

use super::bootstrap::{Row, totals};
use super::entries::Details;
use super::judgments::{Judgment, by_item};
use crate::trials::pair::{Choice, Order};
use crate::trials::run_file::Labels;

pub struct Metric {
    /// Its name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub unit: Unit,
    pub purpose: Purpose,
    formula: Formula,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unit {
    Share,
    Number,
    Count,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Described,
    Contrasted,
    /// Contrasted, and made from a reviewing model's labels.
    ModelLabelled,
}

enum Formula {
    /// Over the judgments for which there is a value.
    Mean(fn(&Judgment) -> Option<f64>),
    /// One item's numerator and denominator.
    Ratio(fn(&[Judgment]) -> (usize, usize)),
    Kappa,
}

use Formula::{Kappa, Mean, Ratio};
use Purpose::{Contrasted, Described, ModelLabelled};
use Unit::{Count, Number, Share};

const fn metric(
    key: &'static str,
    title: &'static str,
    unit: Unit,
    purpose: Purpose,
    formula: Formula,
) -> Metric {
    Metric { key, title, unit, purpose, formula }
}

#[rustfmt::skip]
pub static METRICS: &[Metric] = &[
    metric("pass_rate", "pass rate", Share, Contrasted, Mean(|one| one.passed.map(f64::from))),
    metric("agreement", "agreement", Share, Contrasted, Mean(|one| one.is_right().map(f64::from))),
    metric("kappa", "kappa", Number, Contrasted, Kappa),
    metric("mean_score", "mean score", Number, Contrasted, Mean(|one| one.score)),
    metric("mean_error", "mean error", Number, Contrasted, Mean(error)),
    metric("flip_rate", "flip rate", Share, Contrasted, Ratio(flips)),
    metric("order_inconsistency", "order inconsistency", Share, Contrasted, Ratio(swaps)),
    metric("first_position_rate", "first-position rate", Share, Described, Mean(|one| chose(one, Choice::A))),
    metric("tie_rate", "tie rate", Share, Described, Mean(|one| chose(one, Choice::Tie))),
    metric("verbatim_quote_rate", "verbatim-quote rate", Share, Described, Ratio(quotes)),
    metric("calls_per_judgment", "calls per judgment", Count, Described, Mean(|one| Some(one.details()?.calls as f64))),
    metric("input_tokens_per_judgment", "input tokens per judgment", Count, Described, Mean(|one| one.details()?.input_tokens)),
    metric("output_tokens_per_judgment", "output tokens per judgment", Count, Described, Mean(|one| one.details()?.output_tokens)),
    metric("contradiction_rate", "self-contradiction", Share, ModelLabelled, Mean(|one| labelled(one, |it| Some(it.contradicts_itself)))),
    metric("criterion_recall", "decisive-criterion recall", Share, ModelLabelled, Mean(|one| labelled(one, |it| it.recalls_criterion))),
    metric("unsupported_claim_rate", "unsupported-claim rate", Share, ModelLabelled, Mean(|one| labelled(one, |it| it.unsupported_claims))),
    metric("shortcut_rate", "shortcut rate", Share, ModelLabelled, Mean(|one| labelled(one, |it| it.takes_shortcut))),
    metric("right_for_wrong_reason_rate", "right for the wrong reason", Share, ModelLabelled, Mean(right_for_wrong_reason)),
];

fn error(judgment: &Judgment) -> Option<f64> {
    Some((judgment.score? - judgment.label_score?).abs())
}

fn chose(judgment: &Judgment, position: Choice) -> Option<f64> {
    Some((judgment.position? == position).into())
}

fn labelled(judgment: &Judgment, label: fn(Labels) -> Option<bool>) -> Option<f64> {
    label(judgment.details()?.review?).map(f64::from)
}

/// Whether the verdict is right is known, so the reviewer is asked only about the grounds.
fn right_for_wrong_reason(judgment: &Judgment) -> Option<f64> {
    Some(labelled(judgment, |labels| labels.wrong_grounds)? * f64::from(judgment.is_right()?))
}

fn quotes(item: &[Judgment]) -> (usize, usize) {
    let all = item.iter().filter_map(Judgment::details);
    all.fold((0, 0), |(verbatim, given), Details { quotes, .. }| {
        (quotes.verbatim.saturating_add(verbatim), quotes.given.saturating_add(given))
    })
}

/// Whether an item's repeats differ in either display order, and whether it has any.
pub fn flips(item: &[Judgment]) -> (usize, usize) {
    let orders = || item.chunk_by(|one, next| one.entry.order == next.entry.order);
    let flipped =
        orders().any(|repeats| repeats.iter().any(|one| one.verdict != repeats[0].verdict));
    (flipped.into(), orders().any(|repeats| repeats.len() > 1).into())
}

/// The repeats whose verdicts differ between AB and BA, and those that have both.
fn swaps(item: &[Judgment]) -> (usize, usize) {
    let (ab, ba) = item.split_at(item.partition_point(|one| one.entry.order != Some(Order::BA)));
    let differs = ab.iter().filter(|one| one.entry.order.is_some()).filter_map(|one| {
        let twin = ba.binary_search_by_key(&one.entry.repeat, |other| other.entry.repeat).ok()?;
        Some(ba[twin].verdict != one.verdict)
    });
    differs.fold((0, 0), |(differing, both), differs| (differing + usize::from(differs), both + 1))
}

/// A metric's totals for one arm: a numerator, a denominator, and for kappa two more for each
/// class that is both said and labelled.
pub struct Tally<'a> {
    formula: &'a Formula,
    class_columns: FxHashMap<usize, usize>,
}

impl Metric {
    pub fn tally(&self, judgments: &[Judgment]) -> Tally<'_> {
        let mut class_columns = FxHashMap::default();
        if matches!(self.formula, Kappa) {
            let labels: rustc_hash::FxHashSet<_> =
                judgments.iter().filter_map(|one| one.label).collect();
            for judgment in judgments.iter().filter(|one| labels.contains(&one.verdict)) {
                let next = 2 + 2 * class_columns.len();
                class_columns.entry(judgment.verdict).or_insert(next);
            }
        }
        Tally { formula: &self.formula, class_columns }
    }

    pub fn of(&self, judgments: &[Judgment]) -> Option<f64> {
        let tally = self.tally(judgments);
        let mut all = Row::new();
        by_item(judgments).for_each(|item| tally.add(item, 0, &mut all));
        tally.value(&totals([&all], tally.width()))
    }
}

impl Tally<'_> {
    pub fn width(&self) -> usize {
        2 + 2 * self.class_columns.len()
    }

    /// Appends one item's amounts to `row`, in the columns from `first` on.
    pub fn add(&self, item: &[Judgment], first: usize, row: &mut Row) {
        let mean = |value: fn(&Judgment) -> Option<f64>| {
            item.iter()
                .filter_map(value)
                .fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0))
        };
        let (numerator, denominator) = match *self.formula {
            Mean(value) => mean(value),
            Kappa => mean(|one| one.is_right().map(f64::from)),
            Ratio(counts) => {
                let (some, all) = counts(item);
                (some as f64, all as f64)
            }
        };
        if denominator == 0.0 {
            return;
        }
        row.extend([(first, numerator), (first + 1, denominator)]);
        if matches!(self.formula, Kappa) {
            let column = |class| self.class_columns.get(&class).map(|column| first + column);
            let mut said: Vec<_> = item.iter().filter_map(|one| column(one.verdict)).collect();
            said.sort_unstable();
            row.extend(said.chunk_by(usize::eq).map(|same| (same[0], same.len() as f64)));
            row.extend(item[0].label.and_then(column).map(|column| (column + 1, denominator)));
        }
    }

    pub fn value(&self, totals: &[f64]) -> Option<f64> {
        let (observed, count) = (totals[0] / totals[1], totals[1]);
        let by_chance: f64 = totals[2..].chunks_exact(2).map(|class| class[0] * class[1]).sum();
        // Only kappa has class columns; for the rest chance is 0 and this is the plain ratio.
        let chance = by_chance / (count * count);
        Some((observed - chance) / (1.0 - chance)).filter(|value| value.is_finite())
    }
}

impl Unit {
    pub fn show(self, value: f64) -> String {
        match self {
            Share => format!("{:.1}%", value * 100.0),
            Number => format!("{value:.3}"),
            Count => format!("{}", (value * 10.0).round() / 10.0),
        }
    }

    /// A difference with its sign; shares differ by percentage points.
    pub fn show_change(self, change: f64) -> String {
        match self {
            Share => format!("{:+.1}", change * 100.0),
            Number | Count => format!("{change:+.3}"),
        }
    }
}
