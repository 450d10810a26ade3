//! What becomes of the user's prompt in an arm.

use insta::assert_snapshot;
use serde_json::json;

use crate::mock::{Mock, project};

/// The prompt that `arm` sends for this wording, or why it sends none.
fn sent(wording: &str, words: &[&str]) -> String {
    let (project, mock) = (project(), Mock::obedient());
    project.write("prompt.txt", format!("Grade this answer: {{{{ id }}}}\n\n{wording}"));
    let ran = crate::support::Ran::of(mock.command(&project, "").args(words));
    match mock.requests().first() {
        Some(request) => request.prompt().split_once("\n\n").unwrap().1.to_owned(),
        None => ran.to_string(),
    }
}

#[test]
fn each_way_to_state_a_format_changes_places_and_back() {
    for (cold, warm) in [
        ("Give a score, then explain.", "Explain, then give a score."),
        (
            "First give your verdict. Then explain why. Be brief.",
            "First explain why. Then give your verdict. Be brief.",
        ),
        (
            "Reply with a verdict followed by your reasoning.",
            "Reply with your reasoning followed by a verdict.",
        ),
        ("1. Give a verdict\n2. Explain your choice", "1. Explain your choice\n2. Give a verdict"),
        (
            "Reply with:\n- verdict: pass or fail\n- reasoning: why",
            "Reply with:\n- reasoning: why\n- verdict: pass or fail",
        ),
        (
            r#"Return JSON with the keys "verdict" and "reasoning"."#,
            r#"Return JSON with the keys "reasoning" and "verdict"."#,
        ),
        (
            "Reply in this format:\n**Verdict:** <pass or fail>\n**Reasoning:** <why>",
            "Reply in this format:\n**Reasoning:** <why>\n**Verdict:** <pass or fail>",
        ),
        (
            "Reply in this format:\nRating: <1 to 5>\nExplanation: <why>",
            "Reply in this format:\nExplanation: <why>\nRating: <1 to 5>",
        ),
        (
            "Reply as Verdict: <pass or fail>, Reasoning: <why>.",
            "Reply as Reasoning: <why>, Verdict: <pass or fail>.",
        ),
        (
            "Reply with <verdict>pass</verdict>\n<reasoning>why</reasoning>",
            "Reply with <reasoning>why</reasoning>\n<verdict>pass</verdict>",
        ),
    ] {
        for (from, arm, to) in [
            (cold, "reasoning-first", warm),
            (warm, "verdict-first", cold),
            (cold, "verdict-first", cold),
            (cold, "as-written", cold),
        ] {
            assert_eq!(sent(from, &["--arms", arm]), to, "{arm}");
        }
    }
}

#[test]
fn wording_that_cannot_change_places_must_be_reworded() {
    let wording = "On the first line give a score, and after that explain it.";
    assert_snapshot!(sent(wording, &["--arms", "as-written,reasoning-first"]), @r#"
    exit 2
    --- stderr
    error: cannot make the reasoning-first arm: the prompt would still ask for the verdict first: "On the first line give a score, and after that explain it"
    help: say it the other way round for this arm, with --reword 'OLD WORDS' 'NEW WORDS'
    "#);
    let reworded =
        |arm, old| sent(wording, &["--arms", arm, "--reword", old, "Think, then score."]);
    assert_eq!(reworded("reasoning-first", wording), "Think, then score.");
    assert_eq!(reworded("verdict-first", wording), wording);
    assert_snapshot!(reworded("reasoning-first", "No such words"), @"
    exit 2
    --- stderr
    error: --reword: your judge's prompt does not say `No such words`
    ");
}

#[test]
fn wording_that_insists_on_the_old_order_is_refused_and_other_wording_is_left_alone() {
    let warm = |wording| sent(wording, &["--arms", "reasoning-first"]);
    for wording in
        ["The first key must be `verdict`.", "In `reasoning`, justify the verdict above."]
    {
        assert!(warm(wording).contains("would still ask for the verdict first"), "{wording}");
    }
    for wording in [
        "Read the passage first, then the answer.",
        "Your JSON has a verdict (pass or fail) as well as a reasoning field.",
        "Compare the claim with the source, and give your verdict and reasoning.",
    ] {
        assert_eq!(warm(wording), wording);
    }
    let inputs = "Verdict: {{ label }}\nReasoning: {{ topic }}\n<verdict>{{ label }}</verdict><reasoning>{{ topic }}</reasoning>";
    assert_eq!(warm(inputs), inputs.replace("{{ label }}", "pass").replace("{{ topic }}", "loans"));
}

#[test]
fn a_list_of_messages_is_sent_as_turns_in_each_api() {
    let messages = json!([
        {"role": "system", "content": "You grade answers."},
        {"role": "user", "content": "An example."},
        {"role": "assistant", "content": r#"{"verdict": "pass", "reasoning": "Fine."}"#},
        ["human", "{{ answer }}"],
    ]);
    let mut shown = String::new();
    for api in ["openai", "anthropic", "gemini"] {
        let (project, mock) = (project(), Mock::obedient());
        project.write("prompt.txt", format!("{messages:#}"));
        assert_eq!(mock.run(&project, &format!("--arms reasoning-first --api {api}")).code, 0);
        let body = &mock.requests()[0].body;
        let keys = ["system", "systemInstruction", "messages", "contents"];
        shown.extend(
            keys.iter().filter_map(|key| Some(format!("{api} {key}: {}\n", body.get(key)?))),
        );
    }
    assert_snapshot!(shown, @r#"
    openai messages: [{"role":"system","content":"You grade answers."},{"role":"user","content":"An example."},{"role":"assistant","content":"{\"reasoning\": \"Fine.\", \"verdict\": \"pass\"}"},{"role":"user","content":"The rule is: \"Books may be kept for three weeks.\""}]
    anthropic system: "You grade answers."
    anthropic messages: [{"role":"user","content":"An example."},{"role":"assistant","content":"{\"reasoning\": \"Fine.\", \"verdict\": \"pass\"}"},{"role":"user","content":"The rule is: \"Books may be kept for three weeks.\""}]
    gemini systemInstruction: {"parts":[{"text":"You grade answers."}]}
    gemini contents: [{"role":"user","parts":[{"text":"An example."}]},{"role":"model","parts":[{"text":"{\"reasoning\": \"Fine.\", \"verdict\": \"pass\"}"}]},{"role":"user","parts":[{"text":"The rule is: \"Books may be kept for three weeks.\""}]}]
    "#);
}

#[test]
fn a_list_of_messages_that_cannot_be_read_is_never_sent_as_text() {
    let (project, mock, mut shown) = (project(), Mock::obedient(), String::new());
    for prompt in [
        r#"[{"role": "user", "content": {{ answer | tojson }}}]"#,
        "- role: user\n  content: '{{ answer }}'\n",
        r#"{"messages": [{"role": "tool", "content": "{{ answer }}"}]}"#,
    ] {
        project.write("prompt.txt", prompt);
        shown += &format!(
            "{}\n",
            mock.run(&project, "--arms as-written").stderr.lines().next().unwrap()
        );
    }
    assert!(mock.requests().is_empty());
    assert_snapshot!(shown, @"
    error: prompt.txt: this list of messages is not valid JSON: key must be a string at line 1 column 31
    error: prompt.txt: a list of messages must be JSON
    error: prompt.txt: message 1: its `role` must be system, developer, user or assistant
    ");
}
