//! Each top-level string of the files in `fixtures/prompts` is one case.

use crate::support::Project;

/// The name of each string in `file`, with the severity of its finding if it has one.
fn outcomes(file: &str) -> Vec<(String, Option<String>)> {
    let project = Project::fixture("prompts");
    let source = project.read(file);
    let names = source.lines().zip(1_u64..).filter_map(|(line, number)| {
        let (name, _) = line.split_once(" = ")?;
        name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_').then_some((name, number))
    });
    let names: Vec<_> = names.collect();
    let mut outcomes: Vec<_> = names.iter().map(|(name, _)| ((*name).to_owned(), None)).collect();
    let report = project.run(&["check", file, "--format", "json"]).json();
    for finding in report["findings"].as_array().unwrap() {
        assert_eq!(finding["rule"], "verdict-first");
        let line = finding["line"].as_u64().unwrap();
        let (name, severity) = &mut outcomes[names.partition_point(|name| name.1 <= line) - 1];
        assert!(severity.is_none(), "{name} is reported twice");
        *severity = finding["severity"].as_str().map(str::to_owned);
    }
    outcomes
}

fn assert_all(file: &str, severity: Option<&str>) {
    let mut wrong = outcomes(file);
    assert!(!wrong.is_empty(), "{file} holds no case");
    wrong.retain(|(_, found)| found.as_deref() != severity);
    assert_eq!(wrong, []);
}

fn reported_files(files: &[(&str, &str)]) -> Vec<String> {
    let report = Project::new(files).run(&["check", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["path"].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn a_format_with_the_verdict_first_is_an_error() {
    assert_all("cold.py", Some("error"));
}

#[test]
fn an_order_in_words_alone_is_a_warning() {
    assert_all("prose.py", Some("warning"));
}

#[test]
fn right_orders_and_look_alikes_pass() {
    assert_all("fine.py", None);
}

#[test]
fn prompt_files_are_read_and_documents_are_not() {
    let format = "Respond with {\"score\": <1-5>, \"reason\": \"<why>\"}\n";
    let addressed = format!("You are a strict marker.\n{format}");
    let noted = format!("The tone of each letter is marked.\n\n{format}");
    let tutorial = format!("{format}\n```python\nrun(prompt)\n```\n");
    let files = [
        ("marker.txt", addressed.as_str()),
        ("prompts/tone.md", format),
        ("README.md", &addressed),
        ("docs/judges.md", &addressed),
        ("docs/api/system.md", &noted),
        ("prompts/notes.md", &noted),
        ("prompts/round_3.md", "# Round 3\n\n## Output\n\nWINNER: B\nREASON: It is shorter.\n"),
        (
            "research.md",
            "# Research\n\n**Decision**: Parse it, then classify it.\n**Rationale**: Cheap.\n",
        ),
        ("agents/tone.md", &format!("---\nname: tone\ndescription: marks\n---\n{noted}")),
        ("templates/hook.toml.j2", &format!("# {format}")),
        ("writing-prompts.md", &tutorial),
        ("templates/help.html.j2", format),
        ("review-template.md", "# Review\n\n## Output\n\nVerdict: <pass or fail>\nReason: <why>\n"),
    ];
    assert_eq!(reported_files(&files), ["agents/tone.md", "marker.txt", "prompts/tone.md"]);
}

#[test]
fn messages_and_canned_replies_are_not_prompts() {
    let text = r#"'Return JSON like {"score": 1, "reason": "fine"}'"#;
    let (assigned, raised) = (format!("TEXT = {text}\n"), format!("raise ValueError({text})\n"));
    let files = [("judge.py", &*assigned), ("parse.py", &raised), ("tests/test_it.py", &assigned)];
    assert_eq!(reported_files(&files), ["judge.py"]);
}

#[test]
fn configured_words_count_in_prompts() {
    let prompt = r#"PROMPT = 'You are a taster. Reply with {"stars": "x", "musings": "y"}'"#;
    assert!(reported_files(&[("judge.py", prompt)]).is_empty());
    let config = "[words]\nverdict = [\"stars\"]\nreasoning = [\"musings\"]\n";
    assert_eq!(reported_files(&[("judge.py", prompt), ("judge-lint.toml", config)]), ["judge.py"]);
}

#[test]
fn a_fix_keeps_comments_and_blocks_with_their_keys() {
    let prompt = |format: &str| format!("PROMPT = '''You are a marker. Answer in {format}\n'''\n");
    let cases = [
        (
            "JSON:\n{\n  \"score\": 3, // 1 to 5\n  \"reason\": \"x\" // why\n}",
            "JSON:\n{\n  \"reason\": \"x\", // why\n  \"score\": 3 // 1 to 5\n}",
        ),
        ("YAML:\nscore: 1-5\nreason: |\n  why", "YAML:\nreason: |\n  why\nscore: 1-5"),
    ];
    for (before, after) in cases {
        let project = Project::new(&[("judge.py", &prompt(before))]);
        project.run(&["check", "--fix"]);
        assert_eq!(project.read("judge.py"), prompt(after));
    }
}

#[test]
fn records_of_past_calls_are_not_prompts() {
    let prompt = serde_json::json!(
        "You are a marker. Mark the answer by the rubric, and be strict about facts. \
         Reply with {\"score\": <1-5>, \"reason\": \"<why>\"}"
    );
    let schema = r#"{"properties": {"score": {"type": "number"}, "reason": {"type": "string"}}}"#;
    let copies = vec![format!(r#"{{"role": "system", "content": {prompt}}}"#); 5].join(",");
    let files = [
        ("catalogue.json", format!(r#"{{"mark": {prompt}, "verdict": "You are a referee."}}"#)),
        ("settings.json", format!(r#"{{"prompt": {prompt}, "min_score": 3, "reasoning": true}}"#)),
        ("a.json", format!(r#"{{"judge_prompt": {prompt}, "judge_response": "A fair try."}}"#)),
        ("b.json", format!(r#"{{"call": {{"prompt": {prompt}}}, "finalScore": 4}}"#)),
        ("c.json", format!(r#"{{"request": {{"body": {prompt}}}, "response": {{}}}}"#)),
        ("d.json", format!("[{copies}]")),
        ("e.json", format!(r#"[{{"instruction": "Write a prompt.", "output": {prompt}}}]"#)),
        ("case.json", format!(r#"{{"question": {prompt}, "case_result": "Fail"}}"#)),
        ("f.json", format!(r#"{{"name": "marks", "readme": {{"en": {prompt}}}}}"#)),
        ("g.json", format!(r#"{{"content": {prompt}, "tool_call_id": "1"}}"#)),
        ("h.json", format!(r#"{{"timestamp": 1, "response_format": {schema}}}"#)),
    ];
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    assert_eq!(reported_files(&files), ["catalogue.json", "settings.json"]);
}

#[test]
fn a_page_is_a_prompt_once_code_sends_it() {
    let page =
        "# Tone\n\nEach letter gets a mark.\n\nReply with {\"score\": 3, \"reason\": \"x\"}\n";
    let code = "client.responses.create(model='m', instructions=Path('tone.md').read_text())\n";
    assert!(reported_files(&[("tone.md", page)]).is_empty());
    for code in [code, "text = load_prompt('tone.md')\n"] {
        assert_eq!(reported_files(&[("tone.md", page), ("mark.py", code)]), ["tone.md"]);
    }
}

#[test]
fn tags_in_different_parts_of_a_prompt_are_no_format() {
    let prompt = |gap: usize| {
        let rules = "Keep to the point.\n".repeat(gap);
        format!(
            "You are a lead. Respond.\n<tools>saw, file or drill</tools>\n{rules}<analysis>x</analysis>"
        )
    };
    assert_eq!(
        reported_files(&[("near.txt", &prompt(1)), ("far.txt", &prompt(200))]),
        ["near.txt"]
    );
}

#[test]
fn pieces_that_code_puts_into_a_prompt_are_read() {
    let keys = r#"keys = "two keys: 'score' (a number) and 'reason' (a string)"
client.responses.create(model="m", instructions=f"Return JSON with {keys}.")
"#;
    let lines = "<?php\n$prompt = implode(\"\\n\", ['You are a marker.', 'Return JSON with:', \
                 '- score: 1-5', '- reason: why']);\n";
    let tools = r#"functions = """[{"name": "grade", "parameters": {"type": "object",
"properties": {"score": {"type": "number"}, "reason": {"type": "string"}}}}]"""
client.chat.completions.create(model="m", functions=json.loads(functions))
"#;
    let files = [("keys.py", keys), ("lines.php", lines), ("tools.py", tools)];
    assert_eq!(reported_files(&files), ["keys.py", "lines.php", "tools.py"]);
}

#[test]
fn slips_that_other_loaders_forgive_do_not_hide_a_prompt() {
    let prompt = "You are a marker. Reply with {score: <1-5>, reason: <why>}";
    let broken = prompt.replace(". ", ".\n\n");
    let files = [
        ("a.yaml", format!("name: \"\"# none\nprompt: '{prompt}'\n")),
        ("b.yaml", format!("name: a\u{feff}b\nprompt: '{prompt}'\n")),
        ("c.yaml", format!("judge:\n  prompt: \"{broken}\"\n")),
        ("d.yaml", format!("judge:\n  tags: [\n    a, b\n  ]\n  prompt: '{prompt}'\n")),
        ("e.json", format!("{{\"name\": {{{{name}}}}, \"prompt\": \"{prompt}\"}}")),
        ("log.json", format!("{{\"prompt\": \"{prompt}\"}}\n").repeat(2)),
    ];
    let files = files.each_ref().map(|(name, text)| (*name, text.as_str()));
    let report = Project::new(&files).run(&["check", "--format", "json"]).json();
    let findings = report["findings"].as_array().unwrap();
    assert!(findings.iter().all(|finding| finding["rule"] == "verdict-first"), "{report}");
    assert_eq!(reported_files(&files), ["a.yaml", "b.yaml", "c.yaml", "d.yaml", "e.json"]);
}

#[test]
fn front_matter_gives_the_format_of_the_output_and_not_that_of_the_input() {
    let file = |side: &str| {
        let schema = "  schema:\n    score: number, 1 to 5\n    feedback: string, why\n";
        format!("---\nmodel: m\n{side}:\n{schema}---\nYou are a teacher. Grade {{{{essay}}}}.\n")
    };
    let files = [("a.prompt", &*file("input")), ("b.prompt", &*file("output"))];
    assert_eq!(reported_files(&files), ["b.prompt"]);
}

#[test]
fn among_very_many_text_files_only_plain_prompts_count() {
    let format = "Respond with {\"score\": <1-5>, \"reason\": \"<why>\"}\n";
    let advice = format!("A jury could work so.\n\nTell it: you are a strict marker. {format}");
    let (addressed, filled) =
        (format!("You are a marker. {format}"), format!("{advice}{{essay}}\n"));
    let names: Vec<_> = (0..97).map(|number| format!("runs/{number}.txt")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), "Done.")).collect();
    files.extend([("runs/addressed.txt", &*addressed), ("runs/advice.txt", &advice)]);
    assert_eq!(reported_files(&files), ["runs/addressed.txt", "runs/advice.txt"]);
    files.push(("runs/filled.txt", &filled));
    assert_eq!(reported_files(&files), ["runs/addressed.txt", "runs/filled.txt"]);
}

#[test]
fn a_logged_event_is_no_template() {
    let found = |key: &str| {
        let event = format!(r#"{{"{key}": 1, "passed": "yes|no", "reason": "exit code 1"}}"#);
        reported_files(&[("events.json", &serde_json::json!({"line": event}).to_string())]).len()
    };
    assert_eq!((found("step"), found("timestamp")), (1, 0));
}

#[test]
fn a_label_that_code_fills_in_is_input_though_it_gives_its_scale() {
    let found = |value: &str| {
        let prompt =
            format!("You are a marker. Use this format:\nScore (0-100): {value}\nReason: <why>");
        reported_files(&[("judge.py", &format!("PROMPT = f'''{prompt}'''\n"))]).len()
    };
    assert_eq!((found("<number>"), found("{mark}")), (1, 0));
}

#[test]
fn a_long_text_that_nothing_calls_a_prompt_gives_its_orders_at_an_end() {
    let pages = "Provide a ladder. The roof was laid in spring.\n".repeat(120);
    let orders = "Evaluate the answer. Respond with {\"score\": <1-5>, \"reason\": \"<why>\"}\n";
    let found = |key: &str, parts: [&str; 3]| {
        let saved = serde_json::json!({key: parts.concat()}).to_string();
        reported_files(&[("saved.json", &saved)]).len()
    };
    assert_eq!(found("body", [&pages, orders, &pages]), 0);
    assert_eq!(found("prompt", [&pages, orders, &pages]), 1);
    assert_eq!(found("body", [orders, &pages, &pages]), 1);
    assert_eq!(found("body", [&pages, &pages, orders]), 1);
}

#[test]
fn choices_in_brackets_or_in_bold_are_a_verdict() {
    for (open, close) in [("", ""), ("<", ">"), ("[[", "]]"), ("**", "**")] {
        let code = format!(
            "PROMPT = 'Evaluate the plan. Respond with either {open}SOUND{close} or \
             {open}FLAWED{close}, followed by a short justification.'\n"
        );
        assert_eq!(reported_files(&[("judge.py", &code)]), ["judge.py"], "{code}");
    }
}

#[test]
fn a_page_of_the_docs_is_no_prompt_however_many_stand_beside_it() {
    let page = "# Marks\n\nEvaluate the answer with our API.\n\n\
                Respond with JSON in this format:\n{\"score\": <1-5>, \"reason\": \"<why>\"}\n";
    for (folder, wanted) in [("pages", 1), ("docs/api", 0)] {
        let names: Vec<_> = (0..100).map(|number| format!("{folder}/{number}.md")).collect();
        let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), "Done.")).collect();
        files[0].1 = page;
        assert_eq!(reported_files(&files[..1]).len(), wanted, "{folder}");
        assert_eq!(reported_files(&files).len(), wanted, "{folder}");
    }
}
