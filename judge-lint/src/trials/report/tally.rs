//! Counts a metric item by item. A figure is a function of the items' totals, so that an arm's
//! figure and each resample of a contrast come from the same code.

use rustc_hash::{FxHashMap, FxHashSet};

use super::judgments::{Judgment, by_item};
use super::metric::{Formula, Metric, Unit, flips};

/// What one item adds to one arm's totals.
#[derive(Clone, Default)]
pub struct Tally {
    numerator: f64,
    denominator: f64,
    /// For kappa, the class of each verdict and of the label.
    said: Vec<usize>,
    label: Option<usize>,
}

impl Tally {
    /// The figure of this item alone, if the metric applies to it.
    pub fn rate(&self) -> Option<f64> {
        (self.denominator > 0.0).then(|| self.numerator / self.denominator)
    }
}

pub struct Totals {
    numerator: f64,
    denominator: f64,
    /// For kappa, the judgments by class.
    said: Vec<f64>,
    labelled: Vec<f64>,
}

impl Totals {
    #[inline]
    fn add(&mut self, tally: &Tally, times: f64) {
        self.numerator += tally.numerator * times;
        self.denominator += tally.denominator * times;
        for &class in &tally.said {
            self.said[class] += times;
        }
        if let Some(class) = tally.label {
            self.labelled[class] += tally.denominator * times;
        }
    }

    pub fn value(&self) -> Option<f64> {
        let observed = self.numerator / self.denominator;
        let by_chance: f64 = self.said.iter().zip(&self.labelled).map(|(x, y)| x * y).sum();
        // Only kappa has classes; for the rest chance is 0 and this is the plain ratio.
        let chance = by_chance / (self.denominator * self.denominator);
        Some((observed - chance) / (1.0 - chance)).filter(|value| value.is_finite())
    }

    /// The figure with one of its items left out.
    pub fn value_without(&mut self, tally: &Tally) -> Option<f64> {
        self.add(tally, -1.0);
        let value = self.value();
        self.add(tally, 1.0);
        value
    }
}

/// Counts one metric in one or more arms.
pub struct Tallier {
    formula: &'static Formula,
    /// For kappa, a number for each class that is both said and labelled. No other can agree.
    classes: FxHashMap<usize, usize>,
    /// The least and the most that one judgment can add.
    range: (f64, f64),
}

pub fn figure(metric: &'static Metric, judgments: &[Judgment]) -> Option<f64> {
    let tallier = Tallier::new(metric, &[judgments]);
    let tallies: Vec<_> = by_item(judgments).map(|item| tallier.tally(item)).collect();
    tallier.totals(&tallies).value()
}

impl Tallier {
    pub fn new(metric: &'static Metric, arms: &[&[Judgment]]) -> Self {
        let all = || arms.iter().copied().flatten();
        let mut tallier =
            Tallier { formula: &metric.formula, classes: FxHashMap::default(), range: (0.0, 1.0) };
        match metric.formula {
            Formula::Kappa => {
                let labels: FxHashSet<_> = all().filter_map(|one| one.label).collect();
                for judgment in all().filter(|one| labels.contains(&one.verdict)) {
                    let next = tallier.classes.len();
                    tallier.classes.entry(judgment.verdict).or_insert(next);
                }
            }
            Formula::Mean(value) if metric.unit != Unit::Share => {
                let widen = |(least, most): (f64, f64), one| (least.min(one), most.max(one));
                tallier.range = all().filter_map(value).fold((f64::MAX, f64::MIN), widen);
            }
            _ => {}
        }
        tallier
    }

    pub fn tally(&self, item: &[Judgment]) -> Tally {
        let mut tally = Tally::default();
        let mut add = |numerator: f64, denominator: f64| {
            tally.numerator += numerator;
            tally.denominator += denominator;
        };
        let mut add_counts = |(some, all): (usize, usize)| add(some as f64, all as f64);
        match *self.formula {
            Formula::Ratio(counts) => add_counts(counts(item)),
            Formula::Flips => add_counts(flips(item)),
            Formula::Mean(value) => item.iter().filter_map(value).for_each(|one| add(one, 1.0)),
            Formula::Kappa => {
                let class = |class| self.classes.get(&class).copied();
                for (judgment, label) in item.iter().filter_map(|one| Some((one, one.label?))) {
                    add(f64::from(judgment.verdict == label), 1.0);
                    tally.said.extend(class(judgment.verdict));
                    tally.label = class(label);
                }
            }
        }
        tally
    }

    /// An item's tally, had its failed calls given the highest figure that they could, or the
    /// lowest. `other` is the same item in another arm, and shows whether the metric applies.
    pub fn with_failed_calls(
        &self,
        own: &Tally,
        other: &Tally,
        failed: usize,
        highest: bool,
    ) -> Tally {
        let mut tally = own.clone();
        if failed == 0 || own.rate().or(other.rate()).is_none() {
            return tally;
        }
        let value = if highest { self.range.1 } else { self.range.0 };
        if matches!(self.formula, Formula::Flips) {
            (tally.numerator, tally.denominator) = (tally.numerator.max(value), 1.0);
            return tally;
        }
        tally.numerator += value * failed as f64;
        tally.denominator += failed as f64;
        tally.label = own.label.or(other.label);
        let said = (0..self.classes.len()).find(|&class| (Some(class) == tally.label) == highest);
        tally.said.extend(said.into_iter().cycle().take(failed));
        tally
    }

    pub fn totals<'a>(&self, tallies: impl IntoIterator<Item = &'a Tally>) -> Totals {
        let zeros = || vec![0.0; self.classes.len()];
        let mut totals =
            Totals { numerator: 0.0, denominator: 0.0, said: zeros(), labelled: zeros() };
        tallies.into_iter().for_each(|tally| totals.add(tally, 1.0));
        totals
    }
}
