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
        "ticket_id reasoning should_escalate:b confidence:n",
        "claim_id reasoning confidence:n",
        "sql explanation confidence:n",
        "title steps tags reasoning confidence:n",
        "category items{reason verdict}",
        "评分理由 最终评分",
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
        ("score:n overall_summary", "score<overall_summary"),
        ("agent_id reasoning confidence:n", "agent_id<reasoning"),
        ("ticket_id agent_id reasoning confidence_score:n", "agent_id<reasoning"),
        ("language reasoning confidence:n", "language<reasoning"),
        ("selected_ids selection_reason", "selected_ids<selection_reason"),
        ("tone_feedback{score:n comment}", "tone_feedback.score<tone_feedback.comment"),
        ("severity:e evidence", "severity<evidence"),
        ("severity detail evidence", "severity<evidence"),
        ("index:n found:b evidence", "found<evidence"),
        ("score:n comment_ja", "score<comment_ja"),
        ("years_experience:n score:n summary", "score<summary"),
        ("question_order:n covered:b reason", "covered<reason"),
        ("sentiment_label reason", "sentiment_label<reason"),
        ("risks{explanation} is_reliable reliability_reason", "is_reliable<reliability_reason"),
        ("next reason", "next<reason"),
        ("最终评分 评分理由", "最终评分<评分理由"),
        ("是否相关 判断依据", "是否相关<判断依据"),
        ("総合スコア 採点の根拠", "総合スコア<採点の根拠"),
        ("적합여부 판단근거", "적합여부<판단근거"),
        ("AI评分 AI理由", "AI评分<AI理由"),
    ] {
        assert_eq!(cold(order), expected, "{order}");
    }
}

#[test]
fn look_alikes_hold_no_pair() {
    for order in [
        "sentiment:e summary",
        "answer citations",
        "truncated:b answer citations",
        "name summary description importance_score:n",
        "blank_label explanation",
        "label_ja explanation",
        "max_length:n char_limit_ja:n rationale",
        "passed:b finish_reason",
        "score:n reason:e",
        "step:n explanation",
        "sql explanation",
        "created_at:n explanation",
        "question options answer difficulty:e explanation",
        "next_steps rationale",
        "title rating:n plot_summary",
        "top_p:n thinking_level",
        "评分标准 理由",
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
fn what_the_model_composes_is_told_from_a_judgment() {
    let judges = |order| Shape::new(&fields(order), &Vocabulary::default()).judges();
    for order in [
        "answer reasoning",
        "response confidence:n reason",
        "sql chart_type:e explanation",
        "question marks:n model_answer explanation",
        "decisions summary",
    ] {
        assert!(!judges(order), "{order}");
    }
    for order in [
        "answer:e reasoning",
        "answer reasoning grounded:b",
        "claim confidence:n reason",
        "sql is_safe:b explanation",
        "question correct_answer is_correct:b explanation",
        "question correct_answer points:n feedback",
    ] {
        assert!(judges(order), "{order}");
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

fn cold_when(order: &str, name: &str, description: &str) -> String {
    let mut fields = fields(order);
    fields.iter_mut().find(|field| field.name == name).unwrap().description = description.into();
    cold_in(&fields, &Vocabulary::default())
}

#[test]
fn a_description_that_lists_choices_or_gives_a_scale_makes_a_verdict() {
    for description in [
        "allow or deny",
        "One of publish, hold, discard.",
        "What to do: 'keep it' or 'drop it'",
        "How urgent it is (low, medium, high)",
        "billing|sales",
        "From 1 (poor) to 5 (good)",
        "between 0.0 and 1.0",
        "1-5分",
        "是/否",
    ] {
        assert_eq!(cold_when("it reason", "it", description), "it<reason", "{description}");
    }
    for description in [
        "Phone or email",
        "1-3 sentences",
        "A 1-2-line title",
        "YYYY/MM/DD",
        "path/to/file",
        "The city, e.g. 'Rome', 'Oslo'",
        "Who it is. Examples: 'cook', 'pilot'",
        "string or null",
        "One of the passages",
    ] {
        assert_eq!(cold_when("it reason", "it", description), "", "{description}");
    }
}

#[test]
fn a_description_that_asks_why_makes_reasoning() {
    let words = Vocabulary::default().basis_words();
    for description in [
        "Why you gave this score.",
        "<brief explanation>",
        "1-2 sentence justification",
        "A summary that explains the verdict",
        "打这个分的理由",
        "先写领域；再写推理过程",
        "评分理由，不超过50字",
    ] {
        assert_eq!(cold_when("score:n note", "note", description), "score<note", "{description}");
        assert!(words.iter().any(|word| description.to_ascii_lowercase().contains(word)));
    }
    for description in [
        "Why is the sky blue?", "Explain what the file does", "A tip for next time",
        "1~5점 - 근거", "标红，附原因",
    ] {
        assert_eq!(cold_when("score:n note", "note", description), "", "{description}");
    }
    assert_eq!(cold_when("rating:n summary", "summary", "Summary of the article"), "");
    assert_eq!(cold_when("note score:n feedback", "note", "Why it earns its score"), "");
}

#[test]
fn basis_words_are_in_every_name_of_a_basis_in_any_case() {
    let mut vocabulary = Vocabulary::default();
    vocabulary.add("my_musings", Role::Reasoning);
    let words = vocabulary.basis_words();
    for name in ["Reasonings", "QUOTED", "comments", "myMusings", "Причина", "BEGRÜNDUNG"] {
        assert!(words.iter().any(|word| name.to_ascii_lowercase().contains(word)), "{name}");
    }
    assert!(!words.iter().any(|word| word == "reasoning" || word == "score"));
}

#[test]
fn names_of_a_choice_are_told_from_echoes() {
    let names_a_choice = |name| Vocabulary::default().names_a_choice(name);
    for name in ["intent", "next_agent", "selected_tool", "winner_id", "best_index", "preferred"] {
        assert!(names_a_choice(name), "{name}");
    }
    for name in ["id", "claim", "ticket_id", "expected_answer", "max_score"] {
        assert!(!names_a_choice(name), "{name}");
    }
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

#[test]
fn a_report_names_what_a_verdict_has_of_its_own() {
    let first = |order| {
        let fields = fields(order);
        let shape = Shape::new(&fields, &Vocabulary::default());
        let pair = shape.cold_to_report()[0];
        format!("{}<{}", shape.path(pair.verdict), shape.path(pair.basis))
    };
    assert_eq!(first("kind:e tone:e tone_reason"), "tone<tone_reason");
    assert_eq!(first("rows{passed:b evidence} feedback"), "rows.passed<rows.evidence");
    assert_eq!(first("rows{evidence passed:b} feedback"), "rows.passed<feedback");
}

#[test]
fn quantities_and_descriptions_decide_nothing() {
    assert_eq!(cold("price_cents:n total_items:n reasoning valid:b"), "");
    let mut fields = fields("action reason");
    assert!(Shape::new(&fields, &Vocabulary::default()).judges());
    fields[0].description = "A description of what you will do".into();
    assert!(!Shape::new(&fields, &Vocabulary::default()).judges());
}
