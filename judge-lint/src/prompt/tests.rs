use judge_order::{Field, Kind, Shape, Vocabulary};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::{Setting, Spans, Template, read, reorder};

fn templates(text: &str) -> Vec<Template> {
    read(text, &Setting { is_sent: true, ..Setting::default() }, &Vocabulary::default())
}

fn order(names: &[&str]) -> Vec<Field> {
    names.iter().map(|&name| Field::new(name, Kind::Unknown)).collect()
}

fn is_cold(template: &Template) -> bool {
    Shape::new(&template.fields, &Vocabulary::default()).is_cold()
}

fn spans_hold(text: &str, fields: &[Field<Spans>]) -> bool {
    fields.iter().all(|field| {
        text.get(field.data.member.clone()).is_some()
            && text.get(field.data.key.clone()).is_some_and(|key| key.contains(&field.name))
            && spans_hold(text, &field.children)
    })
}

#[test]
fn comments_move_with_their_members() {
    let text = "{\n  \"score\": 3, // 1 to 5\n  \"id\": 7,\n  \"reason\": \"x\" // why\n}";
    let moved = "{\n  \"id\": 7,\n  \"reason\": \"x\", // why\n  \"score\": 3 // 1 to 5\n}";
    assert_eq!(reorder_examples(text, &order(&["id", "reason", "score"])), moved);
}

#[test]
fn every_item_and_bare_example_is_reordered() {
    let reply = [Field::object("claims", order(&["reason", "verdict"]))];
    let text =
        "{claims: [{verdict: 1, reason: a}, {verdict: 0, reason: b}]} {verdict: 1, reason: c}";
    let moved =
        "{claims: [{reason: a, verdict: 1}, {reason: b, verdict: 0}]} {reason: c, verdict: 1}";
    assert_eq!(reorder_examples(text, &reply), moved);
}

#[test]
fn a_definition_that_is_used_twice_is_reordered_once() {
    let schema = |row: &str| {
        format!(
            r##"{{"properties": {{"a": {{"$ref": "#/row"}}, "b": {{"$ref": "#/row"}}}},
            "row": {{"properties": {{{row}}}}}}}"##
        )
    };
    let (score, reason) = (r#""score": {"type": "number"}"#, r#""reason": {"type": "string"}"#);
    let moved =
        reorder_examples(&schema(&format!("{score}, {reason}")), &order(&["reason", "score"]));
    assert_eq!(moved, schema(&format!("{reason}, {score}")));
}

#[test]
fn a_format_is_read_after_any_run_of_openers() {
    for opener in ["{", "[", "{\"a\":[", "<score>", "(", ",", "- a:\n"] {
        let run = opener.repeat(20_000 / opener.len());
        let text = format!("{run}\n\n.\n\nReply with {{\"score\": <1-5>, \"reason\": \"why\"}}");
        assert!(templates(&text).iter().any(is_cold), "{opener}");
    }
}

const PIECES: &str = "{|}|{{|}}|[|]|(|)|<|>|\"|'|`|\\|\\\"|“|:|: |：|,|.|. |\n|\r\n|\n\n| |  |- |1. |#|//|/*|*/|**|\
    {%|%}|...|é|理由|score|reason|verdict|Score: |Reason: |\"score\": |\"reason\": |{\"score\": 1|<score>|\
    </score>|<reason>|</reason>|You are a judge. |Return JSON with keys |Respond in this format:\n|\
    Give a score|, then explain|FAIL: <|true|0-10| key| and |have a |\"properties\": |\"type\": ";

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_text_gives_true_spans_and_loses_no_byte(
        pieces in prop::collection::vec(select(PIECES.split('|').collect::<Vec<_>>()), 0..80),
    ) {
        let text = pieces.concat();
        for template in templates(&text) {
            prop_assert!(text.get(template.span).is_some() && spans_hold(&text, &template.fields));
        }
        let mut before = text.clone().into_bytes();
        let mut after = reorder_examples(&text, &order(&["reason", "score"])).into_bytes();
        before.sort_unstable();
        after.sort_unstable();
        prop_assert_eq!(before, after);
    }

    #[test]
    fn the_order_is_found_and_repaired_however_the_json_is_written(
        names in Just(vec!["claim", "reason", "score"]).prop_shuffle(),
        (open, close) in select(vec![("{", "}"), ("{{", "}}"), ("[{ ", " }]"), ("{\n", "\n}")]),
        quote in select(vec!["\"", "'", "\\\"", ""]),
        gap in select(vec![", ", ",", ",\n  ", ",\r\n", "\n"]),
        score in select(vec!["3", "<1, 2 or 3>", "{score}", "float (0, 1)", "\"a\" | \"b\""]),
        wording in select(vec!["\"x, y: z\"", "'it is so'", "<a word>", "[\"a\", \"b\"]", "\"{why}\""]),
    ) {
        let prompt = |names: &[&str]| {
            let value = |name: &str| if name == "score" { score } else { wording };
            let members: Vec<_> =
                names.iter().map(|name| format!("{quote}{name}{quote}: {}", value(name))).collect();
            format!("Grade it. Respond with {open}{}{close} and no more.", members.join(gap))
        };
        let found = templates(&prompt(&names));
        let place = |name| names.iter().position(|&other| other == name);
        prop_assert_eq!(found.len(), 1);
        prop_assert_eq!(is_cold(&found[0]), place("score") < place("reason"));
        let right = ["claim", "reason", "score"];
        prop_assert_eq!(reorder_examples(&prompt(&names), &order(&right)), prompt(&right));
    }
}

fn reorder_examples(text: &str, order: &[Field]) -> String {
    reorder(text, order, &Vocabulary::default(), &mut |_| true).text
}
