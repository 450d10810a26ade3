//! The report as one JSON object.

use serde_json::{Map, Value, json};

use super::contrast::Contrast;
use super::metric::Purpose;
use super::summary::{Figures, Report, Summary};
use crate::trials::run_file::Failure;

pub fn report(report: &Report) -> Value {
    let mut object = summary(&report.whole);
    if let Some((field, groups)) = &report.by {
        let groups: Map<_, _> =
            groups.iter().map(|(&name, part)| (name.into(), summary(part))).collect();
        object["by"] = json!({"field": field, "groups": groups});
    }
    object
}

fn summary(summary: &Summary) -> Value {
    let arms: Map<_, _> = summary.arms.iter().map(|one| (one.arm.name.clone(), arm(one))).collect();
    let contrasts: Vec<_> = summary.contrasts.iter().map(contrast).collect();
    json!({"arms": arms, "contrasts": contrasts, "warnings": summary.warnings})
}

fn arm(figures: &Figures) -> Value {
    let failures = Failure::ALL.map(|kind| (kind, figures.failures.get(&kind).unwrap_or(&0)));
    let mut arm = json!({
        "items": figures.items,
        "judgments": figures.judgments,
        "failed": figures.failed(),
        "failures": std::collections::BTreeMap::from(failures),
    });
    let mut review = json!({"model": figures.arm.reviewer, "reviewed": figures.reviewed});
    for &(metric, value) in &figures.metrics {
        let home = if metric.purpose == Purpose::ModelLabelled { &mut review } else { &mut arm };
        home[metric.key] = json!(value);
    }
    arm["rank_correlation"] = json!(figures.rank_correlation);
    arm["median_latency_ms"] = json!(figures.median_latency_ms);
    arm["p95_latency_ms"] = json!(figures.p95_latency_ms);
    arm["moving_items"] = json!((figures.moving.1 > 0).then_some(figures.moving.0));
    arm["confusion"] = json!(figures.confusion);
    arm["model_labelled"] = json!((figures.reviewed > 0).then_some(review));
    arm
}

fn contrast(contrast: &Contrast) -> Value {
    json!({
        "arm": contrast.arm,
        "baseline": contrast.baseline,
        "metric": contrast.metric.key,
        "difference": contrast.difference,
        "low": contrast.low,
        "high": contrast.high,
        "items": contrast.items,
        "detectable": contrast.is_detectable(),
        "sentence": contrast.sentence(),
    })
}
