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
    format!(
        "winner: {}\n{}",
        report["winner"],
        report["conclusion"].as_str().unwrap().replace(". ", ".\n")
    )
}

fn agreement(report: &Value) -> &Value {
    report["contrasts"].as_array().unwrap().iter().find(|one| one["metric"] == "agreement").unwrap()
}

#[test]
fn the_better_arm_is_named_whichever_comes_first() {
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (10, "f", &["p", "f"])]), @r#"
    winner: "new"
    In this trial, new is better than old.
    On 40 items, agreement with the labels is 100.0% for new and 75.0% for old (+25.0 points, 95% interval +12.5 to +40.0).
    "#);
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (10, "f", &["f", "p"])]), @r#"
    winner: "old"
    In this trial, old is better than new.
    On 40 items, agreement with the labels is 100.0% for old and 75.0% for new (+25.0 points, 95% interval +12.5 to +40.0).
    "#);
    let three =
        [(30, "p", &["p", "p", "p"][..]), (9, "f", &["p", "f", "f"]), (3, "f", &["p", "p", "f"])];
    assert_snapshot!(concluded(&three), @r#"
    winner: "third"
    In this trial, third is better than old.
    On 42 items, agreement with the labels is 100.0% for third and 71.4% for old (+28.6 points, 95% interval +14.3 to +42.9).
    Of the other pairs, new is better than old.
    "#);
}

#[test]
fn scores_are_judged_by_their_error() {
    assert_snapshot!(concluded(&[(12, "5", &["1", "4"]), (3, "2", &["2", "3"])]), @r#"
    winner: "new"
    In this trial, new is better than old.
    On 15 items, mean error against the labels is 1.000 for new and 3.200 for old (-2.200, 95% interval -3.000 to -1.400).
    "#);
}

#[test]
fn items_that_cannot_tell_say_how_many_would() {
    assert_snapshot!(concluded(&[(30, "p", &["p", "p"]), (7, "f", &["p", "f"]), (3, "f", &["f", "p"])]), @"
    winner: null
    In this trial, 40 items cannot tell the arms apart: agreement with the labels is 92.5% for new and 82.5% for old (+10.0 points, 95% interval -5.0 to +25.0).
    They would show a true difference of 23.3 points four times in five; about 200 items would show one of 10.0 points.
    ");
    assert_snapshot!(concluded(&[(20, "p", &["p", "p"]), (20, "f", &["f", "f"])]), @"
    winner: null
    In this trial, 40 items cannot tell the arms apart: agreement with the labels is 100.0% for new and 100.0% for old (+0.0 points, 95% interval +0.0 to +0.0).
    They would show a true difference of 22.7 points four times in five; about 170 items would show one of 5.0 points.
    ");
    assert_snapshot!(concluded(&[(3, "p", &["f", "p"])]), @"
    winner: null
    In this trial, 3 items cannot tell the arms apart: agreement with the labels is 100.0% for new and 0.0% for old (+100.0 points, 95% interval +100.0 to +100.0).
    They are too few to show any difference reliably; about 6 items would show one of 100.0 points.
    ");
    assert_snapshot!(concluded(&[(9, "4", &["3", "3"])]), @"
    winner: null
    In this trial, 9 items cannot tell the arms apart: mean error against the labels is 1.000 for new and 1.000 for old (+0.000, 95% interval +0.000 to +0.000).
    Too few items differ to say how many would be needed; try more, or harder ones.
    ");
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
    assert_eq!(Vec::from_iter(findings), ["none", "unsure", "unsure", "unsure"]);
    assert_snapshot!(concluded(&groups), @"
    winner: null
    In this trial, the failed calls leave the answer open.
    On the 40 items that both arms judged, agreement with the labels is 100.0% for new and 75.0% for old (+25.0 points, 95% interval +15.0 to +35.0).
    But new failed 30 of 120 times, which could account for that; mend the cause and run again.
    ");
    // It is ahead where it answers, but it gives no answer where the other is right.
    let report = of_table(
        &table(&[(25, "p", &["p", "p"]), (8, "f", &["p", "f"]), (8, "f", &["f", "-"])]),
        "",
    );
    assert_eq!(agreement(&report)["finding"], "unsure");
    assert_snapshot!(concluded(&[(25, "p", &["p", "p"]), (15, "f", &["p", "-"])]), @"
    winner: null
    In this trial, 25 items cannot tell the arms apart: agreement with the labels is 100.0% for new and 100.0% for old (+0.0 points, 95% interval +0.0 to +0.0).
    They would show a true difference of 39.9 points four times in five; about 170 items would show one of 5.0 points.
    The figures leave out failed calls, and new failed 15 of 40 times.
    ");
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
    assert_snapshot!(concluded(&[(28, "", &["p", "p"]), (12, "", &["p", "f"])]), @"
    winner: null
    In this trial, new and old give different verdicts on 12 of 40 items (30.0%).
    No item was judged twice, so some or all of that may be the judge's own noise; a run with --repeats 2 measures it.
    Without labels, nothing shows which arm is right.
    ");
    assert_snapshot!(concluded(&[(26, "", &["pp", "pp"]), (12, "", &["pp", "ff"]), (2, "", &["pf", "ff"])]), @"
    winner: null
    In this trial, new and old give different verdicts on 13 of 40 items (32.5%).
    That is more than the judge's own noise: asked again in the same arm, it changes 2.5% of its verdicts.
    Without labels, nothing shows which arm is right.
    ");
    assert_snapshot!(concluded(&[(28, "", &["pp", "pp"]), (12, "", &["pf", "fp"])]), @"
    winner: null
    In this trial, new and old give different verdicts on 6 of 40 items (15.0%).
    That is not clearly more than the judge's own noise: asked again in the same arm, it changes 30.0% of its verdicts.
    Without labels, nothing shows which arm is right.
    ");
}

#[test]
fn one_arm_or_arms_with_no_item_in_common_are_not_compared() {
    assert_snapshot!(concluded(&[(3, "p", &["p"]), (1, "f", &["p"])]), @"
    winner: null
    In this trial, old judged 4 items, and its agreement with the labels is 75.0%.
    It is the only arm, so there is nothing to compare it with.
    ");
    assert_snapshot!(concluded(&[(3, "p", &["p", "-"])]), @"
    winner: null
    In this trial, the arms cannot be compared.
    No item was judged both by old and by another arm.
    The figures leave out failed calls, and new failed 3 of 3 times.
    ");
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
    // The call that was cut off is made again under the higher limit.
    for limit in [100, 200] {
        mock.run(
            &project,
            &format!("--arms verdict-first,reasoning-first --option max_tokens={limit}"),
        );
    }
    let (report, calls) = (report(&project, "run.jsonl"), mock.requests().len());
    assert_eq!(calls, 7);
    assert!(
        report["conclusion"]
            .as_str()
            .unwrap()
            .starts_with("For the judge Citation on the model m, ")
    );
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
