//! One arm minus another, on the items that both judged.

use rayon::prelude::*;

use super::bootstrap::{self, Row};
use super::entries::Arm;
use super::judgments::{Judgment, by_item};
use super::metric::{METRICS, Metric, Purpose, Unit};
use crate::output::counted;

/// Below this, resamples have too little to vary and an interval is too narrow.
const FEW_ITEMS: usize = 20;
/// Sums of the same scores in another order differ by about this much.
const ROUNDING: f64 = 1e-12;

pub struct Contrast<'a> {
    pub arm: &'a str,
    pub baseline: &'a str,
    pub metric: &'static Metric,
    pub items: usize,
    pub difference: f64,
    pub low: f64,
    pub high: f64,
}

/// Each arm against the first, and a lock against the one-call arm that asks for the same evidence.
pub fn design(arms: &[Arm]) -> Vec<(usize, usize)> {
    let mut design: Vec<_> = (1..arms.len()).map(|arm| (arm, 0)).collect();
    let named =
        |name| (0..arms.len()).filter(move |&at| arms[at].own_name.replace('_', "-") == name);
    for lock in named("evidence-lock") {
        let nearest = named("structured").min_by_key(|&at| arms[at].file != arms[lock].file);
        design.extend(nearest.filter(|&at| at != 0).map(|structured| (lock, structured)));
    }
    design
}

pub fn between<'a>(
    names: [&'a str; 2],
    judgments: [&[Judgment]; 2],
    seed: u64,
) -> Vec<Contrast<'a>> {
    let others: Vec<_> = by_item(judgments[1]).collect();
    let shared = by_item(judgments[0]).filter_map(|item| {
        let at = others.binary_search_by_key(&item[0].entry.item, |other| other[0].entry.item);
        Some([item, others[at.ok()?]])
    });
    let shared: Vec<_> = shared.collect();
    let metrics = METRICS.par_iter().filter(|metric| metric.purpose != Purpose::Described);
    let contrasts = metrics.filter_map(|metric| {
        let [ours, theirs] = judgments.map(|all| metric.tally(all));
        let (split, width) = (ours.width(), ours.width() + theirs.width());
        let row = |[arm, baseline]: &[&[Judgment]; 2]| {
            let mut row = Row::new();
            ours.add(arm, 0, &mut row);
            theirs.add(baseline, split, &mut row);
            row
        };
        let rows: Vec<_> = shared.iter().map(row).collect();
        let subtract = |totals: &[f64]| {
            let difference = ours.value(&totals[..split])? - theirs.value(&totals[split..])?;
            Some(if difference.abs() < ROUNDING { 0.0 } else { difference })
        };
        let difference = subtract(&bootstrap::totals(&rows, width))?;
        let items = rows.iter().filter(|row| !row.is_empty()).count();
        let (low, high) = bootstrap::interval(rows, width, seed, subtract)?;
        Some(Contrast { arm: names[0], baseline: names[1], metric, items, difference, low, high })
    });
    contrasts.collect()
}

impl Contrast<'_> {
    pub fn is_detectable(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }

    pub fn sentence(&self) -> String {
        let Contrast { arm, baseline, metric, items, .. } = *self;
        let [difference, low, high] =
            [self.difference, self.low, self.high].map(|value| metric.unit.show_change(value));
        let points = if metric.unit == Unit::Share { " points" } else { "" };
        let source =
            if metric.purpose == Purpose::ModelLabelled { " (model-labelled)" } else { "" };
        let interval = format!("95% interval {low} to {high}, {}", counted(items, "item"));
        let subject = format!("{}{source}", metric.title);
        if !self.is_detectable() {
            return format!(
                "{subject}: no detectable difference between {arm} and {baseline} \
                 ({difference}{points}, {interval})."
            );
        }
        let size = difference.trim_start_matches(['+', '-']);
        let way = if self.difference > 0.0 { "higher" } else { "lower" };
        let doubt = if items < FEW_ITEMS { ", which are too few to rely on" } else { "" };
        format!("{subject}: {arm} is {size}{points} {way} than {baseline} ({interval}{doubt}).")
    }
}
