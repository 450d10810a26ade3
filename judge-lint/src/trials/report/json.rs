//! The report as one JSON object.

use serde_json::{Value, json};

use super::changes::Changes;
use super::conclusion::Conclusion;
use super::contrast::Contrast;
use super::figures::Figures;
use super::paired::LEVEL;
use super::summary::{Report, Summary};
use crate::trials::run_file::Failure;

pub fn report(report: &Report, conclusion: &Conclusion) -> Value {
    let mut object = json!({"conclusion": conclusion.text, "winner": conclusion.winner});
    add_summary(&mut object, &report.whole);
    if let Some((field, groups)) = &report.by {
        object["by"] = json!({"field": field});
        for (&name, part) in groups {
            add_summary(&mut object["by"]["groups"][name], part);
        }
    }
    object
}

fn add_summary(object: &mut Value, summary: &Summary) {
    object["arms"] = summary.arms.iter().map(|one| (one.arm.name.as_str(), arm(one))).collect();
    object["contrasts"] = summary.contrasts.iter().map(contrast).collect();
    object["changes"] = summary.changes.iter().map(changes).collect();
    object["input_tokens"] = json!(summary.tokens().input);
    object["output_tokens"] = json!(summary.tokens().output);
    object["warnings"] = json!(summary.warnings);
}

fn arm(figures: &Figures) -> Value {
    let failures = Failure::ALL.map(|kind| (kind, figures.failures.get(&kind).unwrap_or(&0)));
    let mut arm = json!({
        "judge": figures.arm.judge,
        "model": figures.arm.model,
        "items": figures.items,
        "judgments": figures.judgments,
        "failed": figures.failed(),
        "failures": std::collections::BTreeMap::from(failures),
    });
    let mut review = json!({"model": figures.arm.reviewer, "reviewed": figures.reviewed});
    for &(metric, value) in &figures.metrics {
        let home = if metric.is_model_labelled() { &mut review } else { &mut arm };
        home[metric.key] = json!(value);
    }
    arm["input_tokens"] = json!(figures.tokens.input);
    arm["output_tokens"] = json!(figures.tokens.output);
    arm["position_bias"] = json!(figures.position_bias);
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
        "finding": contrast.finding(),
        "least_detectable": contrast.least_detectable(),
        "p_value": contrast.p_value,
        "items": contrast.items,
        "detectable": contrast.is_detectable(),
        "sentence": contrast.sentence(),
    })
}

fn changes(changes: &Changes) -> Value {
    json!({
        "arm": changes.arm,
        "baseline": changes.baseline,
        "items": changes.items,
        "rate": changes.rate,
        "noise": changes.noise,
        "exceeds_noise": changes.exceeds_noise(LEVEL),
    })
}
