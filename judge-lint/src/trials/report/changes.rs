//! How often two arms give different verdicts, beside how often one arm does when asked again.
//! This needs no labels.

use rustc_hash::FxHashMap;

use super::contrast::shared_items;
use super::judgments::{Judgment, Outcomes, by_order};
use super::metric::Unit;
use super::paired::{self, Pair};
use super::statistics::mean;
use crate::output::counted;

pub struct Changes<'a> {
    pub arm: &'a str,
    pub baseline: &'a str,
    pub items: usize,
    /// The chance that a judgment by each arm, of one item in one display order, differ.
    pub rate: f64,
    /// The same for two repeats in one arm.
    pub noise: Option<f64>,
    p_value: f64,
}

impl<'a> Changes<'a> {
    pub fn between(sides: [&Outcomes<'a>; 2]) -> Option<Self> {
        let (mut rates, mut pairs) = (Vec::new(), Vec::new());
        for item in shared_items(sides) {
            let [arm, baseline] = item.judgments;
            let across = by_order(arm).filter_map(|ours| {
                let same_order =
                    |theirs: &&[Judgment]| theirs[0].entry.order == ours[0].entry.order;
                Some(disagreement(ours, by_order(baseline).find(same_order)?))
            });
            let Some(across) = mean(across) else { continue };
            let within =
                mean(by_order(arm).chain(by_order(baseline)).filter_map(self_disagreement));
            rates.push(across);
            pairs.extend(within.map(|within| Pair::of(across, within)));
        }
        Some(Changes {
            arm: &sides[0].arm.name,
            baseline: &sides[1].arm.name,
            items: rates.len(),
            rate: mean(rates)?,
            noise: mean(pairs.iter().map(|pair| pair.sides[1])),
            p_value: paired::p_value(&pairs, 1.0),
        })
    }

    /// `None` without repeats.
    pub fn exceeds_noise(&self, level: f64) -> Option<bool> {
        self.noise.map(|_| self.p_value <= level)
    }

    /// A clause. With repeats, the number of items is that of an average run.
    pub fn how_many(&self) -> String {
        let changed = self.rate * self.items as f64;
        let about = if (changed - changed.round()).abs() < 1e-6 { "" } else { "about " };
        format!(
            "{} and {} give different verdicts on {about}{changed:.0} of {} ({})",
            self.arm,
            self.baseline,
            counted(self.items, "item"),
            Unit::Share.show(self.rate),
        )
    }
}

/// The share of the pairs of one judgment from each list whose verdicts differ.
fn disagreement(ones: &[Judgment], others: &[Judgment]) -> f64 {
    let mut counts: FxHashMap<usize, usize> = FxHashMap::default();
    ones.iter().for_each(|one| *counts.entry(one.verdict).or_default() += 1);
    let alike: usize = others.iter().filter_map(|other| counts.get(&other.verdict)).sum();
    1.0 - alike as f64 / (ones.len() * others.len()) as f64
}

/// The same within one list, leaving out the pairs of a judgment with itself.
fn self_disagreement(repeats: &[Judgment]) -> Option<f64> {
    let count = repeats.len() as f64;
    (count > 1.0).then(|| disagreement(repeats, repeats) * count / (count - 1.0))
}
