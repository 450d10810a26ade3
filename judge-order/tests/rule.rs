//! The order rule, row by row. `name:b`, `:n` and `:e` are a boolean, a number and an enum.

use judge_order::{Field, Kind, Role, Shape, SortOrder, Vocabulary, words};

fn fields(order: &str) -> Vec<Field> {
    fn object<'a>(tokens: &mut impl Iterator<Item = &'a str>) -> Vec<Field> {
        let mut fields: Vec<Field> = Vec::new();
        while let Some(token) = tokens.next() {
            match token {
                "}" => break,
                "{" => {
                    let name = fields.pop().unwrap().name;
                    fields.push(Field::object(name, object(tokens)));
                }
                _ => fields.push(match token.split_once(':') {
                    Some((name, "b")) => Field::new(name, Kind::Boolean),
                    Some((name, "n")) => Field::new(name, Kind::Number),
                    Some((name, _)) => Field::new(name, Kind::Enum),
                    None => Field::new(token, Kind::Text),
                }),
            }
        }
        fields
    }
    object(&mut order.replace('{', " { ").replace('}', " } ").split_whitespace())
}

fn cold_in(fields: &[Field], vocabulary: &Vocabulary) -> String {
    let shape = Shape::new(fields, vocabulary);
    let pairs = shape.cold().map(|c| format!("{}<{}", shape.path(c.verdict), shape.path(c.basis)));
    pairs.collect::<Vec<_>>().join(" ")
}

fn cold(order: &str) -> String {
    cold_in(&fields(order), &Vocabulary::default())
}

#[test]
fn fine_orders_have_a_verdict_and_none_is_cold() {
    for order in [
        "quote analysis verdict",
        "id:n claim reason verdict",
        "analysis verdict feedback",
        "reasoning scores{a:n b:n}",
        "steps{explanation result} verdict",
        "claims{reason verdict} overall_score:n summary_reason",
        "tone_reason tone:b truth_reason truth:b",
        "overall_analysis tone_score:n tone_reason",
        "verdicts{reason verdict}",
        "question answer reasoning verdict",
        "criterion:e max_score:n relevant_context reason score:n",
        "steps{step_number:n explanation} passed:b",
        "reasoning{certain:b text} verdict",
        "summary score:n",
    ] {
        let fields = fields(order);
        assert!(Shape::new(&fields, &Vocabulary::default()).pairs().next().is_some(), "{order}");
        assert_eq!(cold(order), "", "{order}");
    }
}

#[test]
fn cold_orders_name_the_verdict_and_its_basis() {
    for (order, expected) in [
        ("verdict reason", "verdict<reason"),
        ("score:n reasoning verdict", "score<reasoning"),
        ("quote verdict reasoning", "verdict<reasoning"),
        ("verdict evidence", "verdict<evidence"),
        ("scores{a:n b:n} reasoning", "scores.a<reasoning scores.b<reasoning"),
        ("analysis claims{verdict reason}", "claims.verdict<claims.reason"),
        ("tone_reason tone:b truth:b truth_reason", "truth<truth_reason"),
        ("toneReason toneScore:n truthScore:n reasonForTruth", "truthScore<reasonForTruth"),
        ("faithful:b explanation", "faithful<explanation"),
        ("isCorrect score_reason", "isCorrect<score_reason"),
        ("index:n reason", "index<reason"),
        ("final_answer reasoning confidence:n", "final_answer<reasoning"),
        ("has_evidence:b why", "has_evidence<why"),
        ("score:n comment", "score<comment"),
    ] {
        assert_eq!(cold(order), expected, "{order}");
    }
}

#[test]
fn look_alikes_hold_no_pair() {
    for order in [
        "sentiment:e summary",
        "answer citations",
        "passed:b finish_reason",
        "score:n reason:e",
        "step:n explanation",
        "name reasoning_effort verdict",
    ] {
        assert_eq!(
            Shape::new(&fields(order), &Vocabulary::default()).pairs().count(),
            0,
            "{order}"
        );
    }
}

#[test]
fn marks_and_added_words_beat_names() {
    let mut marked = fields("score:n call musings");
    for (field, role) in marked.iter_mut().zip([Role::Other, Role::Verdict, Role::Reasoning]) {
        field.mark = Some(role);
    }
    assert_eq!(cold_in(&marked, &Vocabulary::default()), "call<musings");

    let mut vocabulary = Vocabulary::default();
    vocabulary.add("musings", Role::Reasoning);
    assert_eq!(cold_in(&fields("ok:b myMusings"), &vocabulary), "ok<myMusings");
}

#[test]
fn names_split_in_any_case_style() {
    assert_eq!(words("isLLMCorrect2"), ["is", "llm", "correct", "2"]);
    assert_eq!(words("FINAL_score-Reason "), ["final", "score", "reason"]);
}

#[test]
fn each_sort_order_loses_its_own_cases() {
    let sorted = |order: SortOrder, text| {
        let mut fields = fields(text);
        order.apply(&mut fields);
        cold_in(&fields, &Vocabulary::default())
    };
    assert_eq!(sorted(SortOrder::Name, "reasoning grade"), "grade<reasoning");
    assert_eq!(sorted(SortOrder::Name, "reasoning verdict"), "");
    assert_eq!(sorted(SortOrder::Length, "reasoning verdict"), "verdict<reasoning");
    assert_eq!(sorted(SortOrder::Length, "analysis final_verdict"), "");
}

#[test]
fn repair_moves_reasoning_up_to_its_first_verdict() {
    let repaired = |order| {
        let fields = fields(order);
        let shape = Shape::new(&fields, &Vocabulary::default());
        let order = shape.repair().remove(0).order;
        order.iter().map(|&index| shape.path(index)).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(repaired("claim score:n ok:b reason tip"), "claim reason score ok tip");
    assert_eq!(repaired("verdict quote reason"), "quote reason verdict");
    assert_eq!(repaired("a:b a_reason b:b b_reason"), "a_reason a b_reason b");
    assert_eq!(repaired("scores{a:n} reasoning"), "reasoning scores");
}
