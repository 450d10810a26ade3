//! What a report concludes, and what it will not.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Mock, judge_lint, numbered_items, project, report};
use crate::report::{assert_near, of_table};
use crate::support::Project;

/// Each group is a number of items, their label, and each arm's verdicts, one letter a repeat.
/// `p` is a pass, `f` a fail and `-` a failed call.
fn table(groups: &[(usize, &str, &[&str])]) -> String {
    let word = |letter| match letter {
        'p' => "pass".into(),
        'f' => "fail".into(),
        '-' => String::new(),
        digit => String::from(digit),
    };
    let items = groups.iter().flat_map(|&(count, label, arms)| vec![(label, arms); count]);
    let mut table = String::from("id,arm,verdict,label\n");
    for (id, (label, arms)) in items.enumerate() {
        let label: String = label.chars().map(word).collect();
        for (arm, verdicts) in ["old", "new", "third"].iter().zip(arms) {
            table.extend(
                verdicts.chars().map(|said| format!("{id},{arm},{},{label}\n", word(said))),
            );
        }
    }
    table
}

fn concluded(groups: &[(usize, &str, &[&str])]) -> String {
    let report = of_table(&table(groups), "");
    format!("winner {}: {}", report["winner"], report["conclusion"].as_str().unwrap())
}

fn agreement(report: &Value) -> &Value {
    report["contrasts"].as_array().unwrap().iter().find(|one| one["metric"] == "agreement").unwrap()
}

#[test]
fn the_better_arm_is_named_whichever_comes_first() {
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (10, "f", &["p", "f"])]), @"");
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (10, "f", &["f", "p"])]), @"");
    let three =
        [(30, "p", &["p", "p", "p"][..]), (9, "f", &["p", "f", "f"]), (3, "f", &["p", "p", "f"])];
    assert_snapshot!(concluded(&three), @"");
}

#[test]
fn scores_are_judged_by_their_error() {
    assert_snapshot!(concluded(&[(12, "5", &["1", "4"]), (3, "2", &["2", "3"])]), @"");
}

#[test]
fn items_that_cannot_tell_say_how_many_would() {
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (7, "f", &["p", "f"]), (3, "f", &["f", "p"])]), @"");
    assert_snapshot!(concluded(&[(20, "p", &["p", "p"]), (20, "f", &["f", "f"])]), @"");
    assert_snapshot!(concluded(&[(3, "p", &["f", "p"])]), @"");
    assert_snapshot!(concluded(&[(9, "4", &["3", "3"])]), @"");
}

/// Nine items against two give a p-value of 0.035 by McNemar's test.
#[test]
fn a_third_arm_raises_the_bar_for_a_winner() {
    let winner = |arms: usize| {
        let groups =
            [(29, "p", ["p", "p", "p"]), (9, "f", ["p", "f", "p"]), (2, "f", ["f", "p", "f"])];
        let groups = groups.each_ref().map(|(count, label, said)| (*count, *label, &said[..arms]));
        let report = of_table(&table(&groups), "");
        assert_near(&agreement(&report)["p_value"], 0.0348, 1e-4);
        report["winner"].clone()
    };
    assert_eq!([winner(2), winner(3)], [json!("new"), Value::Null]);
}

#[test]
fn an_arm_that_fails_on_its_hard_items_is_no_winner() {
    let groups = [(25, "p", &["ppp", "ppp"][..]), (15, "f", &["fpp", "f--"])];
    let report = of_table(&table(&groups), "");
    let findings = report["contrasts"].as_array().unwrap().iter().map(|one| &one["finding"]);
    assert_eq!(Vec::from_iter(findings), ["unsure"; 4]);
    assert_snapshot!(concluded(&groups), @"");
    // It is ahead where it answers, but it gives no answer where the other is right.
    let report = of_table(
        &table(&[(25, "p", &["p", "p"]), (8, "f", &["p", "f"]), (8, "f", &["f", "-"])]),
        "",
    );
    assert_eq!(agreement(&report)["finding"], "unsure");
    assert_snapshot!(concluded(&[(25, "p", &["p", "p"]), (15, "f", &["p", "-"])]), @"");
}

#[test]
fn failures_that_could_not_account_for_a_difference_leave_it_standing() {
    let groups = [
        (25, "p", &["p", "p"][..]),
        (14, "f", &["p", "f"]),
        (1, "f", &["f", "-"]),
        (9, "f", &["-", "-"]),
    ];
    assert_eq!(agreement(&of_table(&table(&groups), ""))["finding"], "higher");
}

#[test]
fn without_labels_changes_are_set_against_noise_and_nobody_wins() {
    assert_snapshot!(concluded(&[(28, "", &["p", "p"]), (12, "", &["p", "f"])]), @"");
    assert_snapshot!(concluded(&[(26, "", &["pp", "pp"]), (12, "", &["pp", "ff"]), (2, "", &["pf", "ff"])]), @"");
    assert_snapshot!(concluded(&[(28, "", &["pp", "pp"]), (12, "", &["pf", "fp"])]), @"");
}

#[test]
fn one_arm_or_arms_with_no_item_in_common_are_not_compared() {
    assert_snapshot!(concluded(&[(3, "p", &["p"]), (1, "f", &["p"])]), @"");
    assert_snapshot!(concluded(&[(3, "p", &["p", "-"])]), @"");
}

#[test]
fn position_bias_is_counted_where_both_orders_were_shown() {
    let bias = |first_always: usize| {
        let item =
            |id| format!("{id},x,AB,A\n{id},x,BA,{}\n", if id < first_always { "A" } else { "B" });
        let rows: String = (0..40).map(item).collect();
        of_table(&format!("id,arm,order,verdict\n{rows}alone,x,AB,A\n"), "")["arms"]["x"]["position_bias"].clone()
    };
    assert_eq!(bias(0), json!({"first": 0.5, "low": 0.5, "high": 0.5, "finding": "none"}));
    // Half of the items have a share of 1, and the binomial quantiles of 20 in 40 are 14 and 26.
    assert_eq!(bias(20), json!({"first": 0.75, "low": 0.675, "high": 0.825, "finding": "higher"}));
}

#[test]
fn a_run_names_its_judge_and_model_and_counts_every_token_paid_for() {
    let project = project();
    numbered_items(&project, 3);
    let mock =
        Mock::new(|request| if request.number == 5 { request.cut_off() } else { request.obey() });
    mock.run(&project, "--arms verdict-first,reasoning-first");
    mock.run(&project, "--arms verdict-first,reasoning-first --retry-failed");
    let (report, calls) = (report(&project, "run.jsonl"), mock.requests().len());
    assert_eq!(calls, 7);
    assert!(report["conclusion"].as_str().unwrap().starts_with("For the judge Citation on m, "));
    for (key, each) in [("input_tokens", 30), ("output_tokens", 10)] {
        let arms = report["arms"].as_object().unwrap().values();
        assert_eq!(arms.map(|arm| arm[key].as_u64().unwrap()).sum::<u64>(), 7 * each);
        assert_eq!(report[key], 7 * each);
    }
}

#[test]
fn markdown_is_ready_for_a_pull_request() {
    assert_snapshot!(judge_lint(&project(), "report table.csv --format markdown"));
}

#[test]
fn markdown_keeps_text_as_text() {
    let name = "<b>|[a](b)*@all#1";
    let project = Project::new(&[("t.csv", &format!("id,arm,verdict\n1,{name},pass\n1,y,fail\n"))]);
    let shown = judge_lint(&project, "report t.csv --format markdown --by arm").stdout;
    assert!(
        shown.contains(r"\<b\>\|\[a\](b)\*@&#8203;all#&#8203;1") && !shown.contains("<b>"),
        "{shown}"
    );
}
