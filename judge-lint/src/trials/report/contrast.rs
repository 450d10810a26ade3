//! One arm minus another, on the items that both judged.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;

use super::bootstrap::Bootstrap;
use super::entries::Arm;
use super::judgments::{Judgment, Outcomes, by_item};
use super::metric::{METRICS, Metric, Purpose, Unit};
use super::paired::{self, LEVEL, Pair, Power, ROUNDING};
use super::tally::{Tallier, Tally};
use crate::output::counted;

/// Arms that differ in one step, each with its baseline.
const NEIGHBOURS: [(&str, &str); 3] = [
    ("evidence-lock", "structured"),
    ("evidence-open", "structured"),
    ("evidence-lock", "evidence-open"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Finding {
    Higher,
    Lower,
    None,
    /// There is a difference, but the failed calls could account for it.
    Unsure,
}

pub struct Contrast<'a> {
    pub arm: &'a str,
    pub baseline: &'a str,
    pub metric: &'static Metric,
    pub items: usize,
    /// The figures of the arm and the baseline, on those items.
    pub figures: [f64; 2],
    pub difference: f64,
    pub low: f64,
    pub high: f64,
    pub p_value: f64,
    /// Had every failed call gone against the difference.
    worst_p_value: f64,
    pub power: Option<Power>,
}

/// Each arm against the first, and against its neighbour. Gives places in `arms`.
pub fn arms_to_compare(arms: &[Arm]) -> Vec<(usize, usize)> {
    let mut pairs: Vec<_> = (1..arms.len()).map(|arm| (arm, 0)).collect();
    let named =
        |name| (0..arms.len()).filter(move |&at| arms[at].own_name.replace('_', "-") == name);
    for (name, neighbour) in NEIGHBOURS {
        for arm in named(name).filter(|&arm| arm != 0) {
            let nearest = named(neighbour).min_by_key(|&at| arms[at].file != arms[arm].file);
            pairs.extend(nearest.filter(|&at| at != 0).map(|baseline| (arm, baseline)));
        }
    }
    pairs
}

/// One item's judgments and failed calls, in the arm and in the baseline.
#[derive(Default)]
pub struct Item<'a, 'b> {
    pub judgments: [&'b [Judgment<'a>]; 2],
    failed: [usize; 2],
}

impl Item<'_, '_> {
    pub fn is_judged_by_both(&self) -> bool {
        self.judgments.iter().all(|side| !side.is_empty())
    }
}

/// The items that both arms were asked about, and that at least one judged.
pub fn shared_items<'a, 'b>(sides: [&'b Outcomes<'a>; 2]) -> Vec<Item<'a, 'b>> {
    let mut items: BTreeMap<usize, Item> = BTreeMap::new();
    for (side, outcomes) in sides.into_iter().enumerate() {
        for own in by_item(&outcomes.judgments) {
            items.entry(own[0].entry.item).or_default().judgments[side] = own;
        }
    }
    for (side, outcomes) in sides.into_iter().enumerate() {
        for (item, _) in &outcomes.failures {
            items.entry(*item).and_modify(|item| item.failed[side] += 1);
        }
    }
    let was_asked = |item: &Item, side: usize| item.judgments[side].len() + item.failed[side] > 0;
    items.into_values().filter(|item| was_asked(item, 0) && was_asked(item, 1)).collect()
}

/// A contrast for each metric that applies.
pub fn between<'a>(sides: [&Outcomes<'a>; 2], bootstrap: Bootstrap) -> Vec<Contrast<'a>> {
    let items = shared_items(sides);
    let metrics = METRICS.par_iter().filter(|metric| metric.purpose != Purpose::Described);
    metrics.filter_map(|metric| Contrast::new(metric, sides, &items, bootstrap)).collect()
}

/// One item's tally in the arm and in the baseline.
type Tallies = [Tally; 2];

fn applies_to(item: &Tallies) -> bool {
    item.iter().any(|side| side.rate().is_some())
}

fn figures(tallier: &Tallier, items: &[&Tallies]) -> Option<[f64; 2]> {
    let figure = |side: usize| tallier.totals(items.iter().map(|item| &item[side])).value();
    Some([figure(0)?, figure(1)?])
}

fn subtract([arm, baseline]: [f64; 2]) -> f64 {
    if (arm - baseline).abs() < ROUNDING { 0.0 } else { arm - baseline }
}

/// Each item's part in the difference, as its jackknife pseudo-value. That is the item's own
/// difference for a plain mean, and also serves for kappa and for unequal numbers of repeats.
fn pairs(tallier: &Tallier, items: &[Tallies]) -> Vec<Pair> {
    let items: Vec<_> = items.iter().filter(|item| applies_to(item)).collect();
    let [mut arm, mut baseline] =
        [0, 1].map(|side| tallier.totals(items.iter().map(|item| &item[side])));
    let Some(whole) = arm.value().zip(baseline.value()).map(<[f64; 2]>::from) else {
        return Vec::new();
    };
    let count = items.len() as f64;
    let pairs = items.iter().filter_map(|item| {
        let without = [arm.value_without(&item[0])?, baseline.value_without(&item[1])?];
        Some(Pair {
            sides: [0, 1].map(|side| item[side].rate().unwrap_or(whole[side])),
            difference: count * subtract(whole) - (count - 1.0) * subtract(without),
        })
    });
    pairs.collect()
}

impl<'a> Contrast<'a> {
    fn new(
        metric: &'static Metric,
        sides: [&Outcomes<'a>; 2],
        items: &[Item],
        bootstrap: Bootstrap,
    ) -> Option<Self> {
        let tallier = Tallier::new(metric, &sides.map(|side| &side.judgments[..]));
        let tally = |item: &Item| item.judgments.map(|own| tallier.tally(own));
        let judged: Vec<_> =
            items.iter().filter(|item| item.is_judged_by_both()).map(tally).collect();
        let observed = figures(&tallier, &Vec::from_iter(&judged))?;
        let difference = subtract(observed);
        let (low, high) =
            bootstrap.interval(&judged, |resample| figures(&tallier, &resample).map(subtract))?;
        let at_worst = |item: &Item| {
            let ([arm, baseline], arm_leads) = (tally(item), difference > 0.0);
            [
                tallier.with_failed_calls(&arm, &baseline, item.failed[0], !arm_leads),
                tallier.with_failed_calls(&baseline, &arm, item.failed[1], arm_leads),
            ]
        };
        let worst: Vec<_> = items.iter().map(at_worst).collect();
        let (observed_pairs, worst_pairs) = (pairs(&tallier, &judged), pairs(&tallier, &worst));
        Some(Contrast {
            arm: &sides[0].arm.name,
            baseline: &sides[1].arm.name,
            metric,
            items: judged.iter().filter(|item| applies_to(item)).count(),
            figures: observed,
            difference,
            low,
            high,
            p_value: paired::p_value(&observed_pairs, difference),
            worst_p_value: paired::p_value(&worst_pairs, difference),
            power: Power::new(&observed_pairs, metric.unit == Unit::Share),
        })
    }

    pub fn finding(&self) -> Finding {
        self.finding_at(LEVEL)
    }

    pub fn finding_at(&self, level: f64) -> Finding {
        if self.p_value > level || !self.excludes_zero() {
            Finding::None
        } else if self.worst_p_value > level {
            Finding::Unsure
        } else if self.difference > 0.0 {
            Finding::Higher
        } else {
            Finding::Lower
        }
    }

    fn excludes_zero(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn is_detectable(&self) -> bool {
        matches!(self.finding(), Finding::Higher | Finding::Lower)
    }

    pub fn least_detectable(&self) -> Option<f64> {
        self.power.as_ref()?.least_detectable(LEVEL)
    }

    /// The finding in a word or two, which say whether it is for the better.
    pub fn finding_in_words(&self) -> &'static str {
        match (self.finding(), self.metric.improves_by(self.difference)) {
            (Finding::None, _) if self.excludes_zero() => "could be chance",
            (Finding::None, _) => "none",
            (Finding::Unsure, _) => "unsure",
            (_, Some(true)) => "better",
            (_, Some(false)) => "worse",
            (Finding::Higher, None) => "higher",
            (Finding::Lower, None) => "lower",
        }
    }

    pub fn shown_difference(&self) -> String {
        let unit = self.metric.unit;
        format!("{}{}", unit.show_change(self.difference), unit.of_change())
    }

    pub fn shown_interval(&self) -> String {
        [self.low, self.high].map(|end| self.metric.unit.show_change(end)).join(" to ")
    }

    pub fn sentence(&self) -> String {
        let Contrast { arm, baseline, metric, items, .. } = *self;
        let (title, size) = (metric.full_title(), metric.unit.show_size(self.difference));
        let interval =
            format!("95% interval {}, {}", self.shown_interval(), counted(items, "item"));
        let way = if self.difference > 0.0 { "higher" } else { "lower" };
        let found = format!("{title}: {arm} is {size} {way} than {baseline} ({interval})");
        match self.finding() {
            Finding::Higher | Finding::Lower => format!("{found}."),
            Finding::Unsure => format!("{found}, but the failed calls could account for that."),
            Finding::None => format!(
                "{title}: no detectable difference between {arm} and {baseline} ({}, {interval}).",
                self.shown_difference()
            ),
        }
    }
}
