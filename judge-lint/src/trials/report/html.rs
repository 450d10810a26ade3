//! The report as one page that loads nothing and runs nothing.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use minijinja::value::Serde;
use serde_json::{Value, json};

use super::contrast::Contrast;
use super::judgments::{Judgment, Trial, by_item};
use super::metric::Unit;
use super::statistics::mean;
use super::summary::{Report, Summary};
use super::tables;
use crate::output::{printable, shortened};
use crate::trials::input::{Fields, as_text, same_name};

/// TokenLimits that keep the page small enough to open.
const MAX_ITEMS: usize = 300;
const MAX_JUDGMENTS: usize = 6;
const MAX_TEXT_BYTES: usize = 4000;

pub fn page(report: &Report, conclusion: &str, trial: &Trial) -> Result<String> {
    let parts: Vec<_> =
        report.parts().into_iter().map(|(title, summary)| part(title, summary)).collect();
    let disputed = disputed(trial);
    let shown: Vec<_> =
        disputed.iter().take(MAX_ITEMS).map(|(item, arms)| dispute(trial, *item, arms)).collect();
    let data = json!({
        "conclusion": conclusion,
        "cost": report.whole.cost(),
        "parts": parts,
        "contrast_columns": tables::CONTRAST_COLUMNS,
        "confusion": report.whole.arms.iter().filter_map(tables::confusion).collect::<Vec<_>>(),
        "noise": report.whole.noise(),
        "disputes": shown,
        "disputed": disputed.len(),
    });
    // The name's ending is what makes the template escape every value.
    let engine = minijinja::Environment::new();
    Ok(engine.render_named_str("page.html", include_str!("page.html"), Serde(data))?)
}

fn part(title: Option<String>, summary: &Summary) -> Value {
    json!({
        "title": title,
        "tables": tables::figures(summary),
        "plots": tables::by_pair(summary).map(|(title, own)| plot(&title, own, summary)).collect::<Vec<_>>(),
        "warnings": summary.warnings,
    })
}

/// One pair of arms, with a row for each metric. Places are percentages of an axis that has zero in
/// its middle, and on which better is always to the right.
fn plot(title: &str, contrasts: &[Contrast], summary: &Summary) -> Value {
    let row = |contrast: &Contrast| {
        let Contrast { metric, low, difference, high, .. } = *contrast;
        // All shares have one scale, and each other metric has its own.
        let alike = summary.contrasts.iter().filter(|other| {
            other.metric.key == metric.key || [metric.unit, other.metric.unit] == [Unit::Share; 2]
        });
        let reach =
            alike.flat_map(|other| [other.low, other.high]).map(f64::abs).fold(0.01, f64::max);
        let rightwards = if metric.improves_by(1.0) == Some(false) { -1.0 } else { 1.0 };
        let place = |value: f64| format!("{:.2}%", 50.0 + 47.0 * rightwards * value / reach);
        json!({
            "cells": tables::contrast(contrast),
            "finding": contrast.finding_in_words(),
            "higher_is_better": metric.improves_by(1.0),
            "low": place(low),
            "point": place(difference),
            "high": place(high),
        })
    };
    json!({"title": title, "rows": contrasts.iter().map(row).collect::<Vec<_>>()})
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

/// The most that two arms differ in how often they give one verdict in one display order.
fn gap(arms: &ByArm) -> f64 {
    let shown = arms.iter().flat_map(|(_, own)| own.iter().take(MAX_JUDGMENTS));
    let verdicts: BTreeSet<_> = shown.map(|one| (one.entry.order, one.verdict)).collect();
    let gaps = verdicts.into_iter().map(|(order, verdict)| {
        let share = |own: &[Judgment]| {
            let in_order = own.iter().filter(|one| one.entry.order == order);
            mean(in_order.map(|one| f64::from(one.verdict == verdict)))
        };
        let shares = || arms.iter().filter_map(|(_, own)| share(own));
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
            "records": one.details().iter().flat_map(|details| &details.records).map(|record| clipped(&field_by_field(record))).collect::<Vec<_>>(),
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

/// A record is indented JSON, which would take a line for each bracket.
fn field_by_field(record: &str) -> String {
    let Ok(fields) = serde_json::from_str::<Fields>(record) else { return record.into() };
    let lines = fields.iter().map(|(name, value)| format!("{name}: {}", as_text(value)));
    lines.collect::<Vec<_>>().join("\n")
}

fn clipped(text: &str) -> String {
    printable(&shortened(text, MAX_TEXT_BYTES).replace("\r\n", "\n").replace('\t', "    ")).into()
}
