//! The report as one page that loads nothing and runs nothing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::bootstrap::RESAMPLES;
use super::contrast::Contrast;
use super::judgments::{Judgment, Trial, by_item};
use super::metric::{METRICS, Metric, Purpose, Unit};
use super::summary::{Report, Summary};
use super::tables;
use crate::output::{printable, shortened};
use crate::trials::input::{as_text, same_name};

/// Limits that keep the page small enough to open.
const MAX_ITEMS: usize = 300;
const MAX_JUDGMENTS: usize = 6;
const MAX_TEXT_BYTES: usize = 4000;

pub fn page(report: &Report, trial: &Trial) -> Result<String> {
    let parts: Vec<_> =
        report.parts().into_iter().map(|(title, summary)| part(title, summary)).collect();
    let disputed = disputed(trial);
    let shown: Vec<_> =
        disputed.iter().take(MAX_ITEMS).map(|(item, arms)| dispute(trial, *item, arms)).collect();
    let data = json!({
        "parts": parts,
        "confusion": report.whole.arms.iter().filter_map(tables::confusion).collect::<Vec<_>>(),
        "noise": report.whole.noise(),
        "disputes": shown,
        "disputed": disputed.len(),
        "resamples": RESAMPLES,
    });
    // The name's ending is what makes the template escape every value.
    let engine = minijinja::Environment::new();
    Ok(engine.render_named_str("page.html", include_str!("page.html"), Serde(data))?)
}

fn part(title: Option<String>, summary: &Summary) -> Value {
    json!({
        "title": title,
        "tables": tables::figures(summary),
        "plots": METRICS.iter().filter_map(|metric| plot(metric, &summary.contrasts)).collect::<Vec<_>>(),
        "warnings": summary.warnings,
    })
}

/// One metric's intervals, as percentages of an axis that has zero in its middle.
fn plot(metric: &Metric, contrasts: &[Contrast]) -> Option<Value> {
    let own: Vec<_> =
        contrasts.iter().filter(|contrast| contrast.metric.key == metric.key).collect();
    let ends = own.iter().flat_map(|contrast| [contrast.low, contrast.difference, contrast.high]);
    let reach = ends.map(f64::abs).reduce(f64::max)?.max(0.01);
    let place = |value: f64| format!("{:.2}%", 50.0 + 45.0 * value / reach);
    let intervals = own.iter().map(|contrast| {
        json!({
            "sentence": contrast.sentence(),
            "detectable": contrast.is_detectable(),
            "low": place(contrast.low),
            "point": place(contrast.difference),
            "high": place(contrast.high),
        })
    });
    let tick = |value: f64| {
        let text = if value == 0.0 { "0".into() } else { metric.unit.show_change(value) };
        json!({"at": place(value), "text": text})
    };
    Some(json!({
        "title": metric.title,
        "model_labelled": metric.purpose == Purpose::ModelLabelled,
        "in_points": metric.unit == Unit::Share,
        "intervals": intervals.collect::<Vec<_>>(),
        "ticks": ([-reach, 0.0, reach].map(tick)),
    }))
}

/// Each arm that judged an item, with its judgments of it.
type ByArm<'a> = Vec<(usize, &'a [Judgment<'a>])>;

/// The items on which two arms give different verdicts, those with the sharpest split first.
fn disputed<'a>(trial: &'a Trial) -> Vec<(usize, ByArm<'a>)> {
    let mut items: BTreeMap<usize, ByArm> = BTreeMap::new();
    for (arm, judgments) in trial.judgments.iter().enumerate() {
        by_item(judgments)
            .for_each(|own| items.entry(own[0].entry.item).or_default().push((arm, own)));
    }
    let mut split: Vec<_> = items.into_iter().map(|item| (gap(&item.1), item)).collect();
    split.retain(|(gap, _)| *gap > 0.0);
    split.sort_by(|one, other| other.0.total_cmp(&one.0));
    split.into_iter().map(|(_, item)| item).collect()
}

/// The most that two arms differ in how often they give one verdict.
fn gap(arms: &ByArm) -> f64 {
    let shown = arms.iter().flat_map(|(_, own)| own.iter().take(MAX_JUDGMENTS));
    let verdicts: BTreeSet<_> = shown.map(|one| one.verdict).collect();
    let gaps = verdicts.into_iter().map(|verdict| {
        let share = |own: &[Judgment]| {
            own.iter().filter(|one| one.verdict == verdict).count() as f64 / own.len() as f64
        };
        let shares = || arms.iter().map(|(_, own)| share(own));
        shares().fold(0.0, f64::max) - shares().fold(1.0, f64::min)
    });
    gaps.fold(0.0, f64::max)
}

fn dispute(trial: &Trial, item: usize, arms: &ByArm) -> Value {
    let entries = trial.entries;
    let judgment = |one: &Judgment| {
        json!({
            "verdict": clipped(if one.position.is_some() { &trial.classes.names[one.verdict] } else { trial.word(one) }),
            "wrong": one.is_right() == Some(false),
            "order": one.position.and(one.entry.order),
            "said": one.position,
            "rationale": one.details().map(|details| clipped(&details.rationale)),
        })
    };
    let arms = arms.iter().map(|&(arm, own)| {
        json!({
            "name": entries.arms[arm].name,
            "judgments": own.iter().take(MAX_JUDGMENTS).map(judgment).collect::<Vec<_>>(),
            "more": own.len().saturating_sub(MAX_JUDGMENTS),
        })
    });
    let fields = entries.items.get(&item).into_iter().flatten();
    let fields = fields.filter(|(name, _)| !same_name(name, "id") && !same_name(name, "label"));
    json!({
        "id": clipped(&entries.ids.texts[item]),
        "label": entries.labels.get(&item).map(|&word| clipped(&entries.words.texts[word])),
        "fields": fields.map(|(name, value)| [clipped(name), clipped(&as_text(value))]).collect::<Vec<_>>(),
        "arms": arms.collect::<Vec<_>>(),
    })
}

fn clipped(text: &str) -> String {
    printable(&shortened(text, MAX_TEXT_BYTES).replace("\r\n", "\n").replace('\t', "    ")).into()
}
