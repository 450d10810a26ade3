//! `run --from`: each way that a judge asks for its reply.

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::mock::{Answer, Mock, Request, lines};
use crate::replay::{chat_reply, cold_schema, recording, replay};
use crate::support::Project;

const COLD: &str = r#"{"verdict": "pass", "reasoning": "Fine."}"#;
const WARM: &str = r#"{"reasoning": "Fine.", "verdict": "pass"}"#;

fn ok(body: &Value) -> Answer {
    Answer { status: 200, headers: "", body: body.to_string() }
}

/// Replays a recording of two items, and gives the first one's requests. `reply` is told the arm's place.
fn sent(
    call: impl Fn(&str) -> Value,
    reply: fn(&Request, usize) -> Answer,
) -> ([Request; 2], Project) {
    let project = recording(["One.", "Two."].map(call));
    let mock = Mock::new(move |request| reply(request, request.number % 2));
    let ran = replay(&mock, &project, "");
    assert!(ran.stdout.starts_with("4 judgments, 0 failed"), "{ran}");
    let requests = mock.requests();
    ([requests[0].clone(), requests[1].clone()], project)
}

fn said(project: &Project) -> Vec<Value> {
    let lines =
        lines(&project.read("run.jsonl")).into_iter().filter(|line| line["call"].is_object());
    lines.map(|line| line["call"]["outcome"]["judged"]["said"].clone()).take(2).collect()
}

fn chat(turns: &[(&str, &str)]) -> Value {
    let messages: Value =
        turns.iter().map(|(role, text)| json!({"role": role, "content": text})).collect();
    json!({"model": "m", "temperature": 0, "messages": messages})
}

fn turns(request: &Request) -> Vec<&str> {
    request.body["messages"]
        .as_array()
        .unwrap()
        .iter()
        .map(|turn| turn["content"].as_str().unwrap())
        .collect()
}

#[test]
fn examples_change_order_and_the_judged_text_does_not() {
    let format = format!("Grade the answer. Reply like this: {COLD}");
    let quoted = |item: &str| format!(r#"Answer: {{"verdict": "{item}", "reasoning": "Quoted."}}"#);
    let ([_, reversed], _) = sent(
        |item| {
            chat(&[
                ("system", &format),
                ("user", "Example."),
                ("assistant", COLD),
                ("user", &quoted(item)),
            ])
        },
        |request, arm| request.say(&format!("Here it is:\n{}", [COLD, WARM][arm])),
    );
    assert_eq!(turns(&reversed), [&format.replace(COLD, WARM), "Example.", WARM, &quoted("One.")]);
}

#[test]
fn a_tool_judge_keeps_its_other_tools_and_its_example_call_changes_order() {
    let tools = json!([
        {"name": "search", "input_schema": {"type": "object", "properties": {"query": {"type": "string"}}}},
        {"name": "grade", "input_schema": cold_schema("Grade")},
    ]);
    fn called(arguments: &str) -> Value {
        json!([{"type": "tool_use", "id": "t", "name": "grade", "input": serde_json::from_str::<Value>(arguments).unwrap()}])
    }
    let ([written, reversed], project) = sent(
        |item| {
            json!({"model": "m", "max_tokens": 99, "stream": true, "tools": tools, "tool_choice": {"type": "tool", "name": "grade"},
            "messages": [{"role": "user", "content": "Example."}, {"role": "assistant", "content": called(COLD)}, {"role": "user", "content": item}]})
        },
        |_, arm| ok(&json!({"content": called([COLD, WARM][arm]), "stop_reason": "tool_use"})),
    );
    assert!(written.head.starts_with("post /v1/messages ") && written.body.get("stream").is_none());
    assert_eq!(reversed.body["tools"][0], tools[0]);
    assert_eq!(
        crate::mock::keys(&reversed.body["tools"][1]["input_schema"]),
        ["reasoning", "verdict"]
    );
    assert_eq!(reversed.body["messages"][1]["content"].to_string(), called(WARM).to_string());
    assert_eq!(said(&project), ["pass", "pass"]);
}

#[test]
fn the_responses_api_is_called_as_it_was() {
    let ([written, reversed], _) = sent(
        |item| {
            json!({"model": "m", "instructions": "Give a verdict, then explain.", "input": item,
            "text": {"format": {"type": "json_schema", "name": "Grade", "schema": cold_schema("Grade")}}})
        },
        |_, arm| {
            ok(
                &json!({"object": "response", "output": [{"type": "message", "content": [{"type": "output_text", "text": ([COLD, WARM][arm])}]}]}),
            )
        },
    );
    assert!(written.head.starts_with("post /v1/responses "));
    assert_eq!(reversed.body["instructions"], "Explain, then give a verdict.");
    assert_eq!(
        crate::mock::keys(&reversed.body["text"]["format"]["schema"]),
        ["reasoning", "verdict"]
    );
}

#[test]
fn gemini_gets_its_model_from_the_url_and_is_told_the_order() {
    let ([written, reversed], _) = sent(
        |item| {
            json!({"url": "/v1beta/models/flash:streamGenerateContent", "response": null,
            "request": {"contents": [{"parts": [{"text": item}]}], "generationConfig": {"responseJsonSchema": cold_schema("Grade")}}})
        },
        |request, _| request.obey(),
    );
    assert!(written.head.starts_with("post /v1beta/models/flash:generatecontent "));
    assert_eq!(written.schema().get("propertyOrdering"), None);
    assert_eq!(reversed.schema()["propertyOrdering"], json!(["reasoning", "verdict"]));
}

#[test]
fn a_judge_that_writes_labelled_lines_is_read_and_reversed() {
    const LINES: [&str; 2] =
        ["Score: 4/5\nReason: Clear,\nand short.", "Reason: Clear,\nand short.\nScore: 4/5"];
    let ([_, reversed], project) = sent(
        |item| {
            chat(&[
                (
                    "system",
                    "Rate the answer. Reply in this format:\nScore: <1 to 5>\nReason: <why>",
                ),
                ("user", "Example."),
                ("assistant", LINES[0]),
                ("user", item),
            ])
        },
        |request, arm| request.say(LINES[arm]),
    );
    assert_eq!(
        turns(&reversed),
        [
            "Rate the answer. Reply in this format:\nReason: <why>\nScore: <1 to 5>",
            "Example.",
            LINES[1],
            "One."
        ]
    );
    assert_eq!(said(&project), ["4", "4"]);
}

#[test]
fn a_judge_that_writes_prose_is_read_and_reversed() {
    const PROSE: [&str; 2] = [
        "[[7]]\nThe answer is right, but it is rather long.",
        "The answer is right, but it is rather long.\n[[7]]",
    ];
    let ([_, reversed], project) = sent(
        |item| {
            json!({"response": chat_reply(item, PROSE[0]), "request": chat(&[
            ("system", "You are a judge. Give a rating like [[5]], then explain it."), ("user", "Example."), ("assistant", PROSE[0]), ("user", item)])})
        },
        |request, arm| request.say(PROSE[arm]),
    );
    assert_eq!(
        turns(&reversed)[..3],
        ["You are a judge. Explain it, then give a rating like [[5]].", "Example.", PROSE[1]]
    );
    assert_eq!(said(&project), ["7", "7"]);
}

#[test]
fn a_prefill_opens_the_other_field() {
    let ([_, reversed], project) = sent(
        |item| {
            chat(&[
                (
                    "user",
                    &format!("Grade {item} Reply with <score>1 to 5</score><reason>why</reason>"),
                ),
                ("assistant", "<score>"),
            ])
        },
        |request, arm| {
            request.say(["2</score><reason>Thin.</reason>", "Thin.</reason><score>3</score>"][arm])
        },
    );
    assert_eq!(
        turns(&reversed),
        ["Grade One. Reply with <reason>why</reason><score>1 to 5</score>", "<reason>"]
    );
    assert_eq!(said(&project), ["2", "3"]);
}

#[test]
fn a_text_judge_that_ignores_its_new_order_is_no_measure_of_it() {
    let project = recording(["One.", "Two.", "Three."].map(|item| {
        chat(&[("system", &format!("Grade it. Reply like this: {COLD}")), ("user", item)])
    }));
    assert_snapshot!(replay(&Mock::new(|request| request.say(COLD)), &project, ""), @"
    exit 2
    --- stderr
    error: MOCK/v1/chat/completions does not keep the order of `reasoning-first`, so the rest was not run: the reply has the verdict first, against its prompt
    help: a proxy or server may sort the schema or ignore it, and a model may ignore its prompt
    ");
}

#[test]
fn verdicts_in_a_list_count_as_their_mean() {
    const CLAIMS: [&str; 2] = [
        r#"[{"supported": true, "reason": "Said."}, {"supported": false, "reason": "Not said."}]"#,
        r#"[{"reason": "Said.", "supported": true}]"#,
    ];
    let (_, project) = sent(
        |item| json!({"response": chat_reply(item, CLAIMS[0]), "request": chat(&[("system", &format!("Judge each claim. Reply like this: {}", CLAIMS[0])), ("user", item)])}),
        |request, arm| request.say(CLAIMS[arm]),
    );
    assert_eq!(said(&project), ["0.5", "1"]);
}

#[test]
fn a_tracers_row_is_sent_without_what_only_the_tracer_needs() {
    let message = |class: &str, text: &str| json!({"lc": 1, "id": ["langchain", class], "kwargs": {"content": text}});
    let ([written, _], project) = sent(
        |item| {
            json!({"id": item, "inputs": {"messages": [[message("SystemMessage", "Grade it."), message("HumanMessage", item)]]},
            "extra": {"invocation_params": {"model": "m", "_type": "openai-chat", "api_key": "sk-in-the-log", "response_format": "<class 'Grade'>"},
                "options": {"ls_structured_output_format": {"schema": cold_schema("Grade")}}},
            "outputs": {"generations": [[{"text": COLD, "type": "ChatGeneration", "message": {"kwargs": {"content": COLD, "type": "ai"}}}]], "type": "LLMResult"}})
        },
        |request, _| request.obey(),
    );
    assert_eq!(
        Vec::from_iter(written.body.as_object().unwrap().keys()),
        ["messages", "model", "response_format"]
    );
    assert_eq!(
        written.body["messages"],
        chat(&[("system", "Grade it."), ("user", "One.")])["messages"]
    );
    assert!(!project.read("run.jsonl").contains("sk-in-the-log"));
}

#[test]
fn a_judge_that_a_server_makes_cold_is_measured_against_one_that_it_cannot() {
    let optional = json!({"type": "object", "required": ["verdict"],
        "properties": {"reasoning": {"type": "string"}, "verdict": {"type": "string"}}});
    let ([written, held], project) = sent(
        |item| {
            let mut request = chat(&[("user", item)]);
            request["response_format"] = json!({"type": "json_schema", "json_schema": {"name": "Grade", "schema": optional}});
            json!({"request": request, "response": chat_reply(item, COLD)})
        },
        |request, arm| request.say([COLD, WARM][arm]),
    );
    assert_eq!(written.schema(), &optional);
    assert_eq!(held.schema()["required"], json!(["reasoning", "verdict"]));
    assert_eq!(lines(&project.read("run.jsonl"))[0]["run"]["arms"][1], "reasoning-first");
}
