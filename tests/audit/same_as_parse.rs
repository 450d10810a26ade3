//! `audit` and the derive's `parse` give one answer, whatever the order and the wrapping.

use judge_derive::{ErrorKind, Judge};
use serde::Deserialize;

use crate::calls::*;
use crate::support::Project;

#[derive(Deserialize, Judge)]
#[expect(dead_code, reason = "only whether it parses matters")]
struct Check {
    /// Verbatim span of the passage.
    quote: String,
    reasoning: String,
    passed: bool,
}

/// `@` is the reply, and `%` a cold draft.
const WRAPPINGS: &[&str] = &[
    "@",
    "```json\r\n@\r\n```",
    "Here is {my} review: @ I used {\"unit\": 1}.",
    "<think>A draft: %</think>@",
    "First % but rather @",
    "%\n@",
];

const MEMBERS: &[[&str; 3]] = &[
    [r#""quote": "shuts""#, r#""reasoning": "It says so.""#, r#""passed": true"#],
    [r#""quote": "“shuts at”""#, r#""re\u0061soning": "{\"passed\": 1}""#, r#""passed": true"#],
    [r#""quote": "opens""#, r#""reasoning": "It says so.""#, r#""passed": true"#],
    [r#""quote": "n/a""#, r#""reasoning": " \u200b""#, r#""passed": true"#],
    [r#""quote": "", "verdict": "pass""#, r#""reasoning": "It says so.""#, r#""passed": true"#],
];

const ORDERS: [[usize; 3]; 6] = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];

const COLD_RULES: &[&str] = &["reordered-keys", "verdict-first"];

fn replies() -> Vec<String> {
    let object = |members: &[&str; 3], order: [usize; 3]| order.map(|at| members[at]).join(", ");
    let objects = MEMBERS.iter().flat_map(|members| ORDERS.map(|order| object(members, order)));
    let draft = r#"{"passed": false, "quote": "", "reasoning": "No."}"#;
    let wrapped = |members: String| {
        let wrap =
            move |text: &&str| text.replace('%', draft).replace('@', &format!("{{{members}}}"));
        WRAPPINGS.iter().map(wrap)
    };
    objects.flat_map(wrapped).collect()
}

/// The rules of `audit` that stand for what `parse` finds wrong with a reply.
fn rules_for(reply: &str, source: &str) -> &'static [&'static str] {
    match Check::parse_with_source(reply, source).as_ref().map_err(|error| error.kind()) {
        Ok(_) => &[],
        Err(ErrorKind::ColdVerdict { .. }) => COLD_RULES,
        Err(ErrorKind::BlankReasoning { .. }) => &["empty-reasoning"],
        Err(ErrorKind::InventedQuote { .. }) => &["unquoted-evidence"],
        Err(other) => panic!("{other}: {reply}"),
    }
}

#[test]
fn parse_refuses_just_what_audit_finds_fault_with() {
    let (project, replies) = (Project::new(&[]), replies());
    // Left open, so that a stray key is judged by its place alone, as `parse` judges it.
    let mut schema = Check::schema();
    schema["additionalProperties"] = true.into();
    let request = request(schema);
    for (number, reply) in replies.iter().enumerate() {
        let record = exchange(request.clone(), chat(&number.to_string(), reply));
        project.write(format!("calls/{number}.json"), record.to_string());
    }
    let audit = project.run(&["audit", "calls", "--format", "json"]).json();
    assert_eq!(audit["summary"]["judgments"], replies.len());

    let source = request["messages"][0]["content"].as_str().unwrap();
    let expected: Vec<_> = replies.iter().map(|reply| rules_for(reply, source)).collect();
    let cold = expected.iter().filter(|&&rules| rules == COLD_RULES).count();
    assert_eq!(audit["summary"]["verdict_first"], cold);
    for (number, (reply, expected)) in replies.iter().zip(expected).enumerate() {
        let findings = audit["findings"].as_array().unwrap().iter();
        let mut own = findings.filter(|finding| finding["path"] == format!("calls/{number}.json"));
        let agrees = match expected {
            [] => own.all(|finding| finding["severity"] != "error"),
            rules => own.any(|finding| rules.iter().any(|rule| finding["rule"] == *rule)),
        };
        assert!(agrees, "parse says {expected:?} of {reply}");
    }
}
