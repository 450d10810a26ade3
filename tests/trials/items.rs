//! Items and prompts as users bring them.

use insta::assert_snapshot;

use crate::mock::{Mock, project};

#[test]
fn all_bad_items_are_reported_by_line_before_any_call() {
    let (project, mock) = (project(), Mock::obedient());
    let items = r#"{"id": 1, "passage": "p", "answer": "a"}

{"id": "1", "passage": "p", "answer": "b"}
{"id": 2, "passage": "p", "answer": null}
{"id": 3, "passage": "cut
{"passage": "p", "answer": "a"}
[4]
{"id": 5, "passage": "p", "answer": "a", "label": ["pass"]}
"#;
    project.write("items.jsonl", items);
    assert_snapshot!(mock.run(&project, "--arms as-written"), @r"
    exit 2
    --- stderr
    error: 6 lines cannot be used
      items.jsonl:3: duplicate id `1`, first used on line 1
      items.jsonl:4: the prompt names `answer`, which this item lacks
      items.jsonl:5: not valid JSON: control character (\u0000-\u001F) found while parsing a string
      items.jsonl:6: `id` is missing
      items.jsonl:7: not a JSON object
      items.jsonl:8: `label` must be a single value
    ");
    project.write("pairs.csv", "id,context,answer_a,answer_b,label\n1,c,a,b,C\n2,c,a\n3,c,a,b,A,more\n4,\"c,a,b,A\n5,c,a,b,B\n");
    assert_snapshot!(mock.run(&project, "--items pairs.csv --arms standard"), @"
    exit 2
    --- stderr
    error: 4 lines cannot be used
      pairs.csv:2: a pair's `label` is A or B, not `C`
      pairs.csv:3: a pair needs `answer_b`
      pairs.csv:4: 6 cells for 5 columns; quote text that holds the separator
      pairs.csv:5: a quotation mark is never closed
    ");
    assert!(mock.requests().is_empty() && !project.path().join("run.jsonl").exists());
}

#[test]
fn item_text_is_data() {
    let (project, mock) = (project(), Mock::obedient());
    let answer =
        r#"{{ label }} {% if %} <b>&</b> {"verdict": "pass", "reasoning": "kept in this order"}"#;
    project.write(
        "items.jsonl",
        serde_json::json!({"id": 1, "passage": "p", "answer": answer, "label": "pass"}).to_string(),
    );
    mock.run(&project, "--arms reasoning-first");
    assert!(mock.requests()[0].prompt().contains(answer));
}

#[test]
fn a_spreadsheets_export_gives_the_same_requests() {
    let prompts = |name: &str, bytes: Vec<u8>| {
        let (project, mock) = (project(), Mock::obedient());
        project.write(name, bytes);
        mock.run(&project, &format!("--arms as-written --items {name}"));
        mock.requests().into_iter().map(|request| request.text).collect::<Vec<_>>()
    };
    let clean = prompts(
        "clean.jsonl",
        r#"{"id": 1, "passage": "Déjà; vu", "answer": "Two\nlines"}"#.into(),
    );
    let sheet = "\u{feff}Items for March;;\r\n\r\n ID ;Passage;Answer\r\n1;\"Déjà; vu\";\"Two\r\nlines\"\r\n;;\r\n";
    assert_eq!(clean.len(), 1);
    assert_eq!(prompts("sheet.csv", sheet.into()), clean);
    assert_eq!(
        prompts("wide.txt", sheet.encode_utf16().flat_map(u16::to_le_bytes).collect()),
        clean
    );
}

#[test]
fn a_bad_prompt_schema_or_option_is_named() {
    let (mock, mut shown) = (Mock::obedient(), String::new());
    let endless =
        "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}{{ answer }}";
    for (file, text, words) in [
        ("prompt.txt", "Judge {answer}.", ""),
        ("prompt.txt", "Judge {{ answer }}.\n{{\"verdict\": \"pass\"}}", ""),
        ("prompt.txt", endless, ""),
        ("prompt.txt", &format!("{{{{ {}answer }}}}", "-".repeat(100_000)), ""),
        ("prompt.txt", &format!("{{% if a %}}{}", "{% elif b %}".repeat(50_000)), ""),
        ("schema.json", r#"{"verdict": "pass"}"#, ""),
        ("schema.json", &"[".repeat(100_000), ""),
        ("items.jsonl", "\n", ""),
        ("run.jsonl", "my notes\n", ""),
        ("unused", "", "--option stream=true"),
        ("unused", "", "--base-url localhost:8080"),
    ] {
        let project = project();
        project.write("items.jsonl", r#"{"id": 1, "passage": "p", "answer": "a"}"#);
        project.write(file, text);
        shown += &mock.run(&project, &format!("--arms as-written {words}")).to_string();
        assert_eq!(project.read(file), text);
    }
    assert_snapshot!(shown, @"
    exit 2
    --- stderr
    error: prompt.txt names no field of an item; write {{ answer }}
    exit 2
    --- stderr
    error: prompt.txt: line 2: unexpected `:`, expected end of variable block
    help: a prompt is a Jinja template: write {{ answer }} for a field, and JSON with single braces
    exit 2
    --- stderr
    error: items.jsonl:1: the prompt cannot be filled in: engine ran out of fuel (in prompt:1)
    exit 2
    --- stderr
    error: prompt.txt: a `{{ }}` is not closed within 1000 bytes
    exit 2
    --- stderr
    error: prompt.txt: more than 200 `elif` branches
    exit 2
    --- stderr
    error: schema.json: not the JSON Schema of an object: it has no `properties`
    exit 2
    --- stderr
    error: schema.json: not valid JSON: recursion limit exceeded at line 1 column 128
    exit 2
    --- stderr
    error: items.jsonl holds no rows
    exit 2
    --- stderr
    error: run.jsonl is not a run file, so it was left as it is
    help: name a new file to write
    exit 2
    --- stderr
    error: --option cannot set `stream`, which the trial controls
    exit 2
    --- stderr
    error: --base-url must look like http://127.0.0.1:8080/v1 or https://host/v1
    ");
}
