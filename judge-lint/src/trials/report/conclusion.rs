//! The two or three sentences that open a report.
//!
//! They rest on one metric, which is chosen before any figure is seen, and the level of the test
//! is divided among the pairs of arms. So one conclusion in twenty names a winner by chance,
//! however many figures the report has.

use std::collections::BTreeSet;

use super::changes::Changes;
use super::contrast::{Contrast, Finding};
use super::entries::Arm;
use super::figures::Figures;
use super::metric::Unit;
use super::paired::LEVEL;
use super::summary::Summary;
use crate::output::{counted, excerpt};

const AGREEMENT: &str = "agreement";
const MEAN_ERROR: &str = "mean_error";
/// A difference in a share that is worth finding, where the items show none larger.
const WORTH_FINDING: f64 = 0.05;
const MAX_OTHER_PAIRS: usize = 3;

pub struct Conclusion<'a> {
    pub text: String,
    /// The arm that the text calls better.
    pub winner: Option<&'a str>,
}

impl<'a> Conclusion<'a> {
    pub fn of(summary: &Summary<'a>) -> Self {
        let metric = deciding_metric(summary);
        let contrasts: Vec<_> =
            summary.contrasts.iter().filter(|contrast| contrast.metric.key == metric).collect();
        let level = LEVEL / contrasts.len().max(1) as f64;
        let is_win = |contrast: &&Contrast| {
            matches!(contrast.finding_at(level), Finding::Higher | Finding::Lower)
        };
        let (mut wins, open): (Vec<_>, Vec<_>) = contrasts.iter().copied().partition(is_win);
        // A gain over the first arm leads, as that is the change to make. Then the widest gap.
        let is_gain = |win: &Contrast| ranked(win).arms[1] == summary.arms[0].arm.name;
        wins.sort_by(|one, other| {
            let by_size = other.difference.abs().total_cmp(&one.difference.abs());
            is_gain(other).cmp(&is_gain(one)).then(by_size)
        });
        let clearest = contrasts.iter().min_by(|one, other| one.p_value.total_cmp(&other.p_value));
        let most_changed =
            summary.changes.iter().max_by(|one, other| one.rate.total_cmp(&other.rate));

        let mut sentences = match (wins.split_first(), clearest, most_changed) {
            (Some((best, others)), ..) => winner(best, others, &open),
            (None, Some(clearest), _) if clearest.finding_at(level) == Finding::Unsure => {
                unsure(clearest, summary)
            }
            (None, Some(clearest), _) => cannot_tell(clearest, contrasts.len(), level),
            (None, None, Some(changes)) => without_labels(changes, summary.changes.len()),
            (None, None, None) => nothing_to_compare(summary, metric),
        };
        let failing = summary.arms.iter().find(|figures| figures.fails_often());
        if let (Some(figures), 2) = (failing, sentences.len()) {
            sentences.push(format!(
                "The figures leave out failed calls, and {}.",
                figures.failed_how_often()
            ));
        }
        Conclusion {
            text: format!("{}, {}", subject(summary), sentences.join(" ")),
            winner: wins.first().map(|best| ranked(best).arms[0]),
        }
    }
}

/// A score that is nearly right is better than one that is far off, which agreement cannot see.
fn deciding_metric(summary: &Summary) -> &'static str {
    let judging = || summary.arms.iter().filter(|figures| figures.judgments > 0);
    let is_scored =
        |figures: &Figures| figures.get(MEAN_ERROR).is_some() && figures.get("pass_rate").is_none();
    if judging().all(is_scored) { MEAN_ERROR } else { AGREEMENT }
}

/// Names the judge and the model, where all arms share them.
fn subject(summary: &Summary) -> String {
    let shared = |name: fn(&Arm) -> &Option<String>| {
        let names: BTreeSet<_> = summary.arms.iter().map(|figures| name(figures.arm)).collect();
        names.first().filter(|_| names.len() == 1)?.as_deref().map(|name| excerpt(name, 80))
    };
    match (shared(|arm| &arm.judge), shared(|arm| &arm.model)) {
        (Some(judge), Some(model)) => format!("For the judge {judge} on the model {model}"),
        (Some(judge), None) => format!("For the judge {judge}"),
        (None, Some(model)) => format!("For the model {model}"),
        (None, None) => "In this trial".into(),
    }
}

/// The two sides of a contrast, with the better first.
struct Ranked<'a> {
    arms: [&'a str; 2],
    figures: [f64; 2],
    /// Of the first less the second.
    interval: [f64; 2],
}

fn ranked<'a>(contrast: &Contrast<'a>) -> Ranked<'a> {
    let Contrast { arm, baseline, figures: [ours, theirs], low, high, .. } = *contrast;
    if contrast.metric.improves_by(-contrast.difference) == Some(true) {
        // Subtracted from zero, so that an end of zero does not read "-0.0".
        Ranked { arms: [baseline, arm], figures: [theirs, ours], interval: [0.0 - high, 0.0 - low] }
    } else {
        Ranked { arms: [arm, baseline], figures: [ours, theirs], interval: [low, high] }
    }
}

fn what_is_measured(metric: &str) -> &'static str {
    if metric == AGREEMENT { "agreement with the labels" } else { "mean error against the labels" }
}

/// A clause that gives both figures and the interval of their difference.
fn evidence(contrast: &Contrast) -> String {
    let (Ranked { arms: [one, other], figures, interval }, unit) =
        (ranked(contrast), contrast.metric.unit);
    let difference = unit.show_change(figures[0] - figures[1]);
    let ([ours, theirs], [low, high]) =
        (figures.map(|figure| unit.show(figure)), interval.map(|end| unit.show_change(end)));
    format!(
        "{} is {ours} for {one} and {theirs} for {other} ({difference}{}, 95% interval {low} to {high})",
        what_is_measured(contrast.metric.key),
        unit.of_change(),
    )
}

fn winner(best: &Contrast, other_wins: &[&Contrast], open: &[&Contrast]) -> Vec<String> {
    let claim = |win: &Contrast| ranked(win).arms.join(" is better than ");
    let mut sentences = vec![
        format!("{}.", claim(best)),
        format!("On {}, {}.", counted(best.items, "item"), evidence(best)),
    ];
    let unsettled =
        |one: &&Contrast| format!("{} against {} is not settled", one.arm, one.baseline);
    let mut claims: Vec<_> =
        other_wins.iter().map(|win| claim(win)).chain(open.iter().map(unsettled)).collect();
    if claims.len() > MAX_OTHER_PAIRS {
        claims.splice(MAX_OTHER_PAIRS.., ["the rest are below".into()]);
    }
    if !claims.is_empty() {
        sentences.push(format!("Of the other pairs, {}.", claims.join("; ")));
    }
    sentences
}

fn unsure(contrast: &Contrast, summary: &Summary) -> Vec<String> {
    let has_part = |figures: &&Figures| {
        figures.failed() > 0 && [contrast.arm, contrast.baseline].contains(&&*figures.arm.name)
    };
    let failures: Vec<_> =
        summary.arms.iter().filter(has_part).map(Figures::failed_how_often).collect();
    vec![
        "the failed calls leave the answer open.".into(),
        format!(
            "On the {} that both arms judged, {}.",
            counted(contrast.items, "item"),
            evidence(contrast)
        ),
        format!(
            "But {}, which could account for that; mend the cause and run again.",
            failures.join(" and ")
        ),
    ]
}

fn cannot_tell(clearest: &Contrast, comparisons: usize, level: f64) -> Vec<String> {
    let lead = match comparisons {
        1 => String::new(),
        _ => format!("in the clearest of {comparisons} comparisons, "),
    };
    let items = counted(clearest.items, "item");
    vec![
        format!("{items} cannot tell the arms apart: {lead}{}.", evidence(clearest)),
        what_would_tell(clearest, level).unwrap_or_else(|| {
            "Too few items differ to say how many would be needed; try more, or harder ones.".into()
        }),
    ]
}

/// The items needed for the gap that was seen or, if that is tiny, for one worth finding.
fn what_would_tell(contrast: &Contrast, level: f64) -> Option<String> {
    let (power, unit) = (contrast.power.as_ref()?, contrast.metric.unit);
    let least = power.least_detectable(level);
    let half = least.map(|least| least / 2.0);
    let floor = match unit {
        Unit::Share => half.unwrap_or(1.0).min(WORTH_FINDING),
        _ => half?,
    };
    // A gap above `least` that was still not found says nothing about how many more it takes.
    let gap = Some(contrast.difference.abs()).filter(|&gap| gap < least.unwrap_or(f64::MAX));
    let effect = gap.unwrap_or(0.0).max(floor);
    let needed = rounded_up(power.items_needed(effect, level).max(contrast.items as f64 + 1.0));
    let reach = least.map_or("They are too few to show any difference reliably".into(), |least| {
        format!("They would show a true difference of {} four times in five", unit.show_size(least))
    });
    Some(format!("{reach}; about {needed} items would show one of {}.", unit.show_size(effect)))
}

/// To two significant digits, as the number is an estimate.
fn rounded_up(count: f64) -> f64 {
    let unit = 10f64.powf(count.log10().floor() - 1.0).max(1.0);
    (count / unit).ceil() * unit
}

fn without_labels(changes: &Changes, comparisons: usize) -> Vec<String> {
    let among = match comparisons {
        1 => String::new(),
        _ => format!(", the most of {comparisons} comparisons"),
    };
    let exceeds = changes.exceeds_noise(LEVEL / comparisons as f64) == Some(true);
    let noise = match changes.noise.map(|noise| Unit::Share.show(noise)) {
        Some(noise) => format!(
            "That is {} the judge's own noise: asked again in the same arm, it changes {noise} of \
             its verdicts.",
            if exceeds { "more than" } else { "not clearly more than" },
        ),
        None => "No item was judged twice, so some or all of that may be the judge's own noise; \
                 a run with --repeats 2 measures it."
            .into(),
    };
    vec![
        format!("{}{among}.", changes.how_many()),
        noise,
        "Without labels, nothing shows which arm is right.".into(),
    ]
}

fn nothing_to_compare(summary: &Summary, metric: &str) -> Vec<String> {
    let [only] = &summary.arms[..] else {
        return vec![
            "the arms cannot be compared.".into(),
            format!("No item was judged both by {} and by another arm.", summary.arms[0].arm.name),
        ];
    };
    let figure = only.metrics.iter().find(|(known, _)| known.key == metric);
    let figure = figure.and_then(|&(known, value)| Some(known.unit.show(value?)));
    let figure = figure.map(|figure| format!(", and its {} is {figure}", what_is_measured(metric)));
    vec![
        format!(
            "{} judged {}{}.",
            only.arm.name,
            counted(only.items, "item"),
            figure.unwrap_or_default()
        ),
        "It is the only arm, so there is nothing to compare it with.".into(),
    ]
}
