//! Whether a judge of pairs favours the answer that it is shown first, or second.

use super::bootstrap::Bootstrap;
use super::contrast::Finding;
use super::judgments::{Judgment, by_item, in_both_orders};
use super::metric::Unit;
use super::paired::{self, LEVEL, Pair};
use crate::trials::pair::Winner;

/// Counted on pairs that were judged in both orders, where each answer is first half of the time.
#[derive(serde::Serialize)]
pub struct PositionBias {
    /// The share of choices that went to the first position, ties aside. Without bias it is 0.5.
    pub first: f64,
    pub low: f64,
    pub high: f64,
    pub finding: Finding,
}

impl PositionBias {
    pub fn of(judgments: &[Judgment], bootstrap: Bootstrap) -> Option<Self> {
        let choices = |item: &[Judgment]| {
            let both = || in_both_orders(item).flatten();
            let [first, second] = [Winner::A, Winner::B]
                .map(|position| both().filter(|one| one.position == Some(position)).count() as f64);
            (first + second > 0.0).then(|| Pair::of(first, second))
        };
        let items: Vec<_> = by_item(judgments).filter_map(choices).collect();
        let share_of_first = |items: Vec<&Pair>| {
            let [first, second] =
                [0, 1].map(|side| items.iter().map(|item| item.sides[side]).sum::<f64>());
            (!items.is_empty()).then(|| first / (first + second))
        };
        let first = share_of_first(items.iter().collect())?;
        let (low, high) = bootstrap.interval(&items, share_of_first)?;
        let finding = match paired::p_value(&items, first - 0.5) <= LEVEL {
            true if low > 0.5 => Finding::Higher,
            true if high < 0.5 => Finding::Lower,
            _ => Finding::None,
        };
        Some(PositionBias { first, low, high, finding })
    }

    pub fn sentence(&self, arm: &str) -> String {
        let [first, low, high] = [self.first, self.low, self.high].map(|one| Unit::Share.show(one));
        let bias = match self.finding {
            Finding::Higher => "favours the answer shown first",
            Finding::Lower => "favours the answer shown second",
            _ if self.low > 0.5 || self.high < 0.5 => {
                "leans to one position, but that could be chance"
            }
            _ => "shows no detectable position bias",
        };
        format!(
            "{arm} {bias}: it chose the first {first} of the time (95% interval {low} to {high})."
        )
    }
}
