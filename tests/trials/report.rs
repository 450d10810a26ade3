//! The figures, against values worked out by hand or by a plain recomputation.

use insta::assert_snapshot;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use crate::mock::{judge_lint, project, report};
use crate::support::Project;

pub fn of_table(table: &str, words: &str) -> Value {
    report(&Project::new(&[("t.csv", table)]), &format!("t.csv {words}"))
}

#[track_caller]
pub fn assert_near(value: &Value, wanted: f64, within: f64) {
    assert!((value.as_f64().unwrap() - wanted).abs() <= within, "{value} is not {wanted}");
}

#[test]
fn the_whole_report_by_a_column() {
    assert_snapshot!(judge_lint(&project(), "report table.csv --by topic"));
}

#[test]
fn single_answers() {
    let table = "id,arm,repeat,verdict,label\n\
        1,x,0,pass,pass\n1,x,1,fail,pass\n2,x,0,fail,fail\n2,x,1,fail,fail\n\
        3,x,0,pass,pass\n3,x,1,,pass\n4,x,0,pass,\n";
    assert_snapshot!(format!("{:#}", of_table(table, "")), @r#"
    {
      "conclusion": "In this trial, x judged 4 items, and its agreement with the labels is 80.0%. It is the only arm, so there is nothing to compare it with. The figures leave out failed calls, and x failed 1 of 7 times.",
      "winner": null,
      "arms": {
        "x": {
          "judge": null,
          "model": null,
          "items": 4,
          "judgments": 6,
          "failed": 1,
          "failures": {
            "error": 1,
            "refused": 0,
            "cut_off": 0,
            "invalid": 0,
            "reordered": 0
          },
          "pass_rate": 0.5,
          "agreement": 0.8,
          "kappa": 0.6153846153846155,
          "mean_score": null,
          "mean_error": null,
          "flip_rate": 0.5,
          "order_inconsistency": null,
          "first_position_rate": null,
          "tie_rate": null,
          "verbatim_quote_rate": null,
          "calls_per_judgment": null,
          "input_tokens_per_judgment": null,
          "output_tokens_per_judgment": null,
          "input_tokens": null,
          "output_tokens": null,
          "position_bias": null,
          "rank_correlation": null,
          "median_latency_ms": null,
          "p95_latency_ms": null,
          "moving_items": 1,
          "confusion": {
            "fail": {
              "fail": 2
            },
            "pass": {
              "fail": 1,
              "pass": 2
            }
          },
          "model_labelled": null
        }
      },
      "contrasts": [],
      "changes": [],
      "input_tokens": null,
      "output_tokens": null,
      "warnings": [
        "x failed 1 of 7 times; its figures cover only the rest."
      ]
    }
    "#);
}

#[test]
fn pairs_are_mapped_back_once_and_a_tie_is_wrong() {
    let table = "id,arm,order,repeat,verdict,label\n\
        1,x,AB,0,A,A\n1,x,BA,0,B,A\n1,x,AB,1,A,A\n1,x,BA,1,A,A\n\
        2,x,AB,0,tie,B\n2,x,BA,0,tie,B\n3,x,AB,0,B,B\n3,x,BA,0,,B\n";
    let arm = &of_table(table, "")["arms"]["x"];
    assert_eq!(arm["confusion"], json!({"A": {"A": 3, "B": 1}, "B": {"B": 1, "tie": 2}}));
    assert_eq!(arm["pass_rate"], Value::Null);
    let chance = (3.0 * 4.0 + 2.0 * 3.0) / 49.0;
    for (key, wanted) in [
        ("agreement", 4.0 / 7.0),
        ("kappa", (4.0 / 7.0 - chance) / (1.0 - chance)),
        ("order_inconsistency", 1.0 / 3.0),
        ("flip_rate", 1.0),
        ("first_position_rate", 3.0 / 7.0),
        ("tie_rate", 2.0 / 7.0),
    ] {
        assert_near(&arm[key], wanted, 1e-12);
    }
}

#[test]
fn scores_have_a_threshold_a_mean_error_and_a_rank_correlation() {
    let table = "id,arm,verdict,label\n1,x,1,2\n2,x,2.0,2\n3,x,4,3\n4,x,4,5\n5,x,5,4\n";
    let arm = &of_table(table, "")["arms"]["x"];
    assert_eq!(
        json!([arm["pass_rate"], arm["agreement"], arm["mean_error"]]),
        json!([null, 0.2, 0.8])
    );
    // scipy.stats.spearmanr gives 0.7895.
    assert_near(&arm["rank_correlation"], 0.7895, 1e-4);
    let arm = &of_table(table, "--threshold 4")["arms"]["x"];
    assert_eq!(
        json!([arm["pass_rate"], arm["agreement"], arm["mean_error"]]),
        json!([0.6, 0.8, 0.8])
    );
}

#[test]
fn labels_in_other_words_are_matched_or_warned_of() {
    let rates = |verdicts: [&str; 2], labels: [&str; 2], words| {
        let ([yes, no], [good, bad]) = (verdicts, labels);
        let report = of_table(
            &format!(
                "id,arm,verdict,label\n1,x,{yes},{good}\n2,x,{no},{bad}\n3,x,{no},{good}\n4,x,{no},{bad}\n"
            ),
            words,
        );
        json!([
            report["arms"]["x"]["pass_rate"],
            report["arms"]["x"]["agreement"],
            report["warnings"].as_array().unwrap().len()
        ])
    };
    let matched = json!([0.25, 0.75, 0]);
    assert_eq!(rates(["TRUE", "false"], ["Pass", "Fail"], ""), matched);
    assert_eq!(rates(["true", "false"], ["1", "0"], ""), matched);
    assert_eq!(rates(["yes", "no"], ["yes", "no"], "--pass YES"), matched);
    assert_eq!(rates(["good", "bad"], ["pass", "fail"], "--pass good"), matched);
    assert_eq!(rates(["5", "2"], ["1", "0"], "--threshold 3"), matched);
    assert_eq!(rates(["true", "false"], ["true", "false"], "--pass false"), json!([0.75, 0.75, 0]));
    assert_eq!(rates(["false", "true"], ["pass", "fail"], "--pass false"), matched);
    assert_eq!(rates(["é", "no"], ["e\u{301}", "no"], "--pass É"), matched);
    assert_eq!(rates(["pass", "error"], ["pass", "fail"], ""), json!([0.25, 0.25, 1]));
    assert_eq!(rates(["good", "bad"], ["good", "bad"], ""), json!([null, 0.75, 0]));
    assert_eq!(rates(["good", "bad"], ["pass", "fail"], ""), json!([null, 0.0, 1]));
    assert_eq!(rates(["5", "2"], ["pass", "fail"], ""), json!([null, null, 1]));
}

#[test]
fn a_contrast_uses_only_the_items_that_both_arms_judged() {
    let table =
        "id,arm,verdict\n1,x,pass\n2,x,fail\n3,x,fail\n1,y,pass\n2,y,fail\n3,y,\n4,y,pass\n";
    let contrast = &of_table(table, "")["contrasts"][0];
    assert_eq!(
        json!([contrast["difference"], contrast["low"], contrast["high"], contrast["items"]]),
        json!([0.0, 0.0, 0.0, 2])
    );
}

#[test]
fn a_judge_that_nearly_always_says_the_same_is_warned_of() {
    let rows: String =
        (0..40).map(|id| format!("{id},x,{}\n", if id == 0 { "fail" } else { "pass" })).collect();
    assert_snapshot!(of_table(&format!("id,arm,verdict\n{rows}"), "")["warnings"], @r#"["x nearly always gives the same verdict (`pass`, 97.5% of judgments), so it tells few items apart."]"#);
}

#[test]
fn an_interval_matches_a_plain_resampling_of_items() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for levels in [2, 1000] {
        let scores: Vec<[i32; 2]> =
            (0..250).map(|_| [0; 2].map(|_| random.random_range(0..levels))).collect();
        let rows =
            scores.iter().enumerate().map(|(id, [x, y])| format!("{id},x,{x}\n{id},y,{y}\n"));
        let contrast =
            &of_table(&format!("id,arm,verdict\n{}", rows.collect::<String>()), "")["contrasts"][0];
        let mut resample =
            || (0..250).map(|_| scores[random.random_range(0..250)]).map(|[x, y]| y - x).sum();
        let mut sums: Vec<i32> = (0..4000).map(|_| resample()).collect();
        sums.sort_unstable();
        let [low, high] = [100, 3899].map(|at| f64::from(sums[at]) / 250.0);
        assert_near(&contrast["low"], low, 0.06 * (high - low));
        assert_near(&contrast["high"], high, 0.06 * (high - low));
    }
}
