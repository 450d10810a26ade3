//! The figures: what each is called, and how it is counted.

use super::entries::Details;
use super::judgments::{Judgment, by_order, in_both_orders};
use crate::trials::pair::Winner;
use crate::trials::run_file::Labels;

pub struct Metric {
    /// Its name in JSON.
    pub key: &'static str,
    pub title: &'static str,
    pub unit: Unit,
    pub purpose: Purpose,
    pub formula: Formula,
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
    Contrasted(Better),
    /// Contrasted, and made from a reviewing model's labels.
    ModelLabelled(Better),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Better {
    Higher,
    Lower,
    /// A judge that passes more is more lenient, which is neither good nor bad.
    Neither,
}

pub enum Formula {
    /// Over the judgments for which there is a value.
    Mean(fn(&Judgment) -> Option<f64>),
    /// One item's numerator and denominator.
    Ratio(fn(&[Judgment]) -> (usize, usize)),
    /// The share of items whose repeats differ.
    Flips,
    Kappa,
}

use Better::{Higher, Lower, Neither};
use Formula::{Flips, Kappa, Mean, Ratio};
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
    metric("pass_rate", "pass rate", Share, Contrasted(Neither), Mean(|one| one.passed.map(f64::from))),
    metric("agreement", "agreement", Share, Contrasted(Higher), Mean(|one| one.is_right().map(f64::from))),
    metric("kappa", "kappa", Number, Contrasted(Higher), Kappa),
    metric("mean_score", "mean score", Number, Contrasted(Neither), Mean(|one| one.score)),
    metric("mean_error", "mean error", Number, Contrasted(Lower), Mean(error)),
    metric("flip_rate", "flip rate", Share, Contrasted(Lower), Flips),
    metric("order_inconsistency", "order inconsistency", Share, Contrasted(Lower), Ratio(swaps)),
    metric("first_position_rate", "first-position rate", Share, Described, Mean(|one| chose(one, Winner::A))),
    metric("tie_rate", "tie rate", Share, Described, Mean(|one| chose(one, Winner::Tie))),
    metric("verbatim_quote_rate", "verbatim-quote rate", Share, Described, Ratio(quotes)),
    metric("calls_per_judgment", "calls per judgment", Count, Described, Mean(|one| Some(one.details()?.calls as f64))),
    metric("input_tokens_per_judgment", "input tokens per judgment", Count, Described, Mean(|one| one.details()?.input_tokens)),
    metric("output_tokens_per_judgment", "output tokens per judgment", Count, Described, Mean(|one| one.details()?.output_tokens)),
    metric("contradiction_rate", "self-contradiction", Share, ModelLabelled(Lower), Mean(|one| labelled(one, |it| Some(it.contradicts_itself)))),
    metric("criterion_recall", "decisive-criterion recall", Share, ModelLabelled(Higher), Mean(|one| labelled(one, |it| it.recalls_criterion))),
    metric("unsupported_claim_rate", "unsupported-claim rate", Share, ModelLabelled(Lower), Mean(|one| labelled(one, |it| it.unsupported_claims))),
    metric("shortcut_rate", "shortcut rate", Share, ModelLabelled(Lower), Mean(|one| labelled(one, |it| it.takes_shortcut))),
    metric("right_for_wrong_reason_rate", "right for the wrong reason", Share, ModelLabelled(Lower), Mean(right_for_wrong_reason)),
];

fn error(judgment: &Judgment) -> Option<f64> {
    Some((judgment.score? - judgment.label_score?).abs())
}

fn chose(judgment: &Judgment, position: Winner) -> Option<f64> {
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
    let differ = |repeats: &[Judgment]| repeats.iter().any(|one| one.verdict != repeats[0].verdict);
    (by_order(item).any(differ).into(), by_order(item).any(|repeats| repeats.len() > 1).into())
}

/// The repeats whose verdicts differ between AB and BA, and those that have both.
fn swaps(item: &[Judgment]) -> (usize, usize) {
    let differing = in_both_orders(item).filter(|[ab, ba]| ab.verdict != ba.verdict);
    (differing.count(), in_both_orders(item).count())
}

impl Metric {
    pub fn is_model_labelled(&self) -> bool {
        matches!(self.purpose, ModelLabelled(_))
    }

    /// Whether a change in this direction is for the better, if either direction is.
    pub fn improves_by(&self, change: f64) -> Option<bool> {
        match self.purpose {
            Contrasted(Higher) | ModelLabelled(Higher) => Some(change > 0.0),
            Contrasted(Lower) | ModelLabelled(Lower) => Some(change < 0.0),
            _ => None,
        }
    }

    /// The title, with its source where that is a model.
    pub fn full_title(&self) -> String {
        let source = if self.is_model_labelled() { " (model-labelled)" } else { "" };
        format!("{}{source}", self.title)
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

    /// The size of a difference, with its unit.
    pub fn show_size(self, change: f64) -> String {
        format!("{}{}", self.show_change(change.abs()).trim_start_matches('+'), self.of_change())
    }

    /// What follows a difference in a sentence.
    pub fn of_change(self) -> &'static str {
        if self == Share { " points" } else { "" }
    }
}
