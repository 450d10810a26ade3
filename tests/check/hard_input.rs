//! No file may crash or hang the check, or hide the finding in the file beside it.

use crate::support::Project;

pub const JUDGE: &str = "from pydantic import BaseModel\nclass Reply(BaseModel):\n    score: int\n    reason: str\nclient.parse(response_format=Reply)\n";
/// What makes a file one that may hold a judge.
const WORDS: &str = "\n\"a judge's score and reason\"";
const LEVELS: usize = 100_000;

/// The rules reported for `name`, which stands beside a plain faulty judge.
fn rules_for(name: &str, bytes: impl AsRef<[u8]>) -> Vec<String> {
    let project = Project::new(&[("beside.py", JUDGE)]);
    project.write(name, bytes);
    let ran = project.run(&["check", "beside.py", name, "--format", "json"]).json();
    let findings = ran["findings"].as_array().unwrap();
    assert!(findings.iter().any(|finding| finding["path"] == "beside.py"), "{name}");
    let own = findings.iter().filter(|finding| finding["path"] == name);
    own.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn deep_nesting_is_refused_in_every_language() {
    let nested = |open: &str, close: &str| open.repeat(LEVELS) + "x" + &close.repeat(LEVELS);
    for (name, before, after) in [
        ("deep.py", "reason = ", "\n"),
        ("deep.ts", "const reason = ", ";"),
        ("deep.rs", "const REASON: u8 = ", ";"),
        ("deep.go", "package p\nvar reason = ", "\n"),
        ("Deep.java", "class A { int reason = ", "; }"),
        ("Deep.cs", "class A { int reason = ", "; }"),
        ("deep.json", "", ""),
        ("deep.toml", "y = ", ""),
    ] {
        for body in [nested("(", ")"), nested("[", "]"), nested("-", ""), nested("x.", "")] {
            assert_eq!(
                rules_for(name, format!("{before}{body}{after}{WORDS}")),
                ["unreadable-input"],
                "{name}"
            );
        }
    }
    for chain in [nested("new ", ""), nested("if (a) b; else ", ""), nested("if (a)\n", "")] {
        assert_eq!(rules_for("deep.js", chain + WORDS), ["unreadable-input"]);
    }
    assert_eq!(rules_for("deep.yaml", nested("[", "]") + WORDS), ["unreadable-input"]);
}

#[test]
fn cycles_end() {
    let classes = "from cycle import A\nclass A(B):\n    b: 'B'\n    reason: str\nclass B(A):\n    a: A\n    score: int\nx = y\ny = x\nclient.parse(response_format=[B, x])\n";
    assert!(rules_for("cycle.py", classes).len() <= 2);
    let schema = r##"{"type": "json_schema", "json_schema": {"schema": {"properties": {"score": {"$ref": "#/$defs/a"}, "reason": {"type": "string"}}, "$defs": {"a": {"$ref": "#/$defs/a"}}}}}"##;
    assert_eq!(rules_for("cycle.json", schema), ["verdict-first"]);
    let aliases: String = (1..30)
        .map(|n| format!("a{n}: &a{n} {{properties: {{reason: *a{0}, x: *a{0}}}}}\n", n - 1))
        .collect();
    assert_eq!(rules_for("bomb.yaml", format!("a0: &a0 {{type: string}}\n{aliases}")), [""; 0]);
}

#[test]
fn a_prompt_of_open_braces_is_only_a_string() {
    let prompt = format!("PROMPT = 'Reply with a score and a reason: {}'\n", "{".repeat(LEVELS));
    assert!(!rules_for("braces.py", prompt).contains(&"unreadable-input".to_owned()));
}

#[test]
fn a_broken_file_still_gives_the_judges_that_can_be_read() {
    assert_eq!(
        rules_for("broken.py", format!("{JUDGE}def (:\n")),
        ["verdict-first", "unreadable-input"]
    );
    assert_eq!(
        rules_for("latin.py", [b"# caf\xe9\n", JUDGE.as_bytes()].concat()),
        ["verdict-first"]
    );
    let binary = [&[0, 159, 146, 150].repeat(1000), WORDS.trim().as_bytes()].concat();
    assert_eq!(rules_for("binary.py", binary), ["unreadable-input"]);
    assert_eq!(rules_for("huge.py", "x".repeat(17 << 20) + WORDS), ["unreadable-input"]);
}

#[test]
fn a_valid_file_is_not_called_unreadable() {
    let cell =
        r#"{"cell_type": "code", "source": ["pip install openai\n", "prompt = 'score, reason'"]}"#;
    let go = "package p\n\nimport \"github.com/openai/openai-go\"\n\n\
              var reason, score, all = new(\"a prompt\"), new(int64(3)), new([]string)\n";
    for (name, text) in [
        ("new.go", go.to_owned()),
        ("Nested.kt", format!("/* a /* b */ it's */\nval prompt = {}", WORDS.trim())),
        ("setup.ipynb", format!(r#"{{"cells": [{cell}]}}"#)),
    ] {
        assert_eq!(rules_for(name, text), [""; 0], "{name}");
    }
}

#[test]
fn json_is_read_inside_a_markdown_fence() {
    let fields = r#""score": {"type": "number"}, "reason": {"type": "string"}"#;
    let schema = format!(r#"{{"title": "Verdict", "type": "object", "properties": {{{fields}}}}}"#);
    assert_eq!(rules_for("schema.json", format!("```json\n{schema}\n```\n")), ["verdict-first"]);
}

#[test]
fn files_as_windows_saves_them_give_the_same_finding() {
    let utf16: Vec<_> =
        format!("\u{feff}{JUDGE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", JUDGE.replace('\n', "\r\n")).into_bytes(), utf16] {
        let project = Project::new(&[]);
        project.write("JUDGE.PY", bytes);
        assert!(
            project
                .run(&["check", "--format", "concise"])
                .stdout
                .starts_with("JUDGE.PY:3:5: error[verdict-first]")
        );
    }
}

#[test]
fn an_extension_in_capitals_picks_the_same_dialect() {
    let source = "const R: T = z.object({ score: z.number(), reason: z.string() });\nzodResponseFormat(R);\n";
    assert_eq!(rules_for("JUDGE.TS", source), ["verdict-first"]);
}

#[test]
fn a_thousand_judges_in_one_file_are_all_found() {
    let judges: String = (0..1000).map(|n| JUDGE.replace("Reply", &format!("Reply{n}"))).collect();
    assert_eq!(rules_for("many.py", judges).len(), 1000);
}

#[test]
fn a_name_that_is_set_over_and_over_keeps_each_judge_apart() {
    let unsent = JUDGE.replace("client.parse(response_format=Reply)", "print(Reply)");
    assert_eq!(rules_for("same.py", format!("{JUDGE}{unsent}").repeat(150)).len(), 150);
}

#[test]
fn a_class_of_more_fields_than_a_provider_takes_is_no_reply() {
    let with = |count| {
        let fields: String = (0..count).map(|n| format!("    f{n}: str\n")).collect();
        rules_for("wide.py", JUDGE.replace("    score", &format!("{fields}    score"))).len()
    };
    assert_eq!((with(4998), with(4999)), (1, 0));
}

#[test]
fn a_search_of_the_same_words_over_and_over_ends() {
    let held = format!("from beside import Reply\nclass A:\n{}", "    x: Reply\n".repeat(LEVELS));
    for text in ["import ".repeat(LEVELS), "from beside import (".repeat(LEVELS), held] {
        let project = Project::new(&[("beside.py", JUDGE), ("same.py", &text)]);
        assert_eq!(project.run(&["check", "--format", "json"]).json()["summary"]["errors"], 1);
    }
}

#[test]
fn a_class_without_a_name_hides_no_other() {
    for more in ["", "    created_at: str\n"] {
        let class =
            format!("# Résumé\nclass (BaseModel):\n    score: int\n    reason: str\n{more}");
        let project = Project::new(&[("beside.py", JUDGE), ("draft.py", &class)]);
        assert_eq!(project.run(&["check", "--format", "json"]).json()["summary"]["errors"], 1);
    }
}

#[test]
fn a_missing_path_is_named() {
    let ran = Project::new(&[]).run(&["check", "nowhere.py"]);
    assert!(ran.code == 2 && ran.stderr.contains("nowhere.py"), "{ran}");
}

#[cfg(unix)]
#[test]
fn what_is_skipped_can_be_shown() {
    let minified = format!("const a={};", "b(c,d),".repeat(3000));
    let project = Project::new(&[
        (".gitignore", "ignored.py\n"),
        ("ignored.py", JUDGE),
        ("node_modules/dep/judge.py", JUDGE),
        ("bundle.js", &minified),
    ]);
    std::os::unix::fs::symlink(".", project.path().join("loop")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path().join("pipe.py"))
            .status()
            .unwrap()
            .success()
    );
    insta::assert_snapshot!(project.run(&["check", "--show-skipped"]));
    assert_eq!(project.run(&["check", "pipe.py"]).code, 0);
    assert_eq!(
        project
            .run(&["check", "node_modules/dep/judge.py", "ignored.py", "--format", "json"])
            .json()["summary"]["errors"],
        2
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_gigabyte_of_address_space_is_enough() {
    let project = Project::fixture("languages");
    let arguments = ["check", "--format", "concise"];
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        r#"ulimit -v 1000000 && exec "$0" "$@""#,
        env!("CARGO_BIN_EXE_judge-lint"),
    ]);
    let ran = crate::support::Ran::of(limited.args(arguments).current_dir(project.path()));
    assert_eq!(ran.code, 1, "{ran}");
    assert_eq!(ran.stdout, project.run(&arguments).stdout);
}
