use serde_json::{Value, json};

use crate::support::{Project, Ran};
use crate::{cold, judge};

const COLD_REPLY: &str = r#"{"score": 1, "reason": "It is off topic."}"#;

/// A request body with a verdict-first schema, on one line.
fn request(verdict: &str, description: &str) -> String {
    let properties = json!({
        verdict: {"type": "integer", "description": description},
        "reason": {"type": "string"},
    });
    let schema = json!({"name": "Review", "schema": {"type": "object", "properties": properties}});
    json!({"response_format": {"type": "json_schema", "json_schema": schema}}).to_string()
}

fn sarif_results(project: &Project) -> Vec<Value> {
    project.run(&["--format", "sarif"]).json()["runs"][0]["results"].as_array().unwrap().clone()
}

#[test]
fn annotations_count_paths_from_the_repositorys_root() {
    let project = Project::new(&[
        (".git/HEAD", ""),
        ("app/a.py", &cold("A")),
        ("app/reply.json", COLD_REPLY),
    ]);
    let run =
        |args: &[&str]| Ran::of(project.command(args).current_dir(project.path().join("app")));
    let check = run(&["check", "a.py", "--format", "github"]);
    let audit = run(&["audit", "reply.json", "--format", "github"]);
    insta::assert_snapshot!(format!("{check}{audit}"));
}

#[test]
fn sarif_has_rules_fingerprints_and_related_places() {
    let project = Project::new(&[("my app/é.py", &cold("A"))]);
    let ran = project.run(&["--format", "sarif"]);
    assert_eq!(ran.code, 1);
    assert!(ran.stderr.starts_with("Checked 1 judge in 1 file"), "{ran}");
    let run = &ran.json()["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "verdict-first");
    insta::assert_snapshot!(format!("{:#}", run["results"]));
}

#[test]
fn an_audits_sarif_counts_like_replies() {
    let line = json!({"choices": [{"message": {"role": "assistant", "content": COLD_REPLY}}]});
    let project = Project::new(&[("calls.jsonl", &format!("{line}\n{line}\n"))]);
    let log = project.run(&["audit", "calls.jsonl", "--format", "sarif"]).json();
    let result = &log["runs"][0]["results"][0];
    assert_eq!(
        (&result["ruleId"], &result["occurrenceCount"]),
        (&json!("verdict-first"), &json!(2))
    );
}

#[test]
fn fingerprints_differ_between_findings_and_survive_moved_lines() {
    let source = cold("A") + &cold("B");
    let project = Project::new(&[("a.py", &source), ("b.py", &cold("A"))]);
    let prints = || -> Vec<_> {
        sarif_results(&project)
            .iter()
            .map(|result| result["partialFingerprints"].to_string())
            .collect()
    };
    let before = prints();
    assert_eq!(before.iter().collect::<std::collections::BTreeSet<_>>().len(), 3);
    project.write("a.py", format!("import os\n\n{source}"));
    assert_eq!(prints(), before);
}

#[cfg(unix)]
#[test]
fn users_text_stays_text_in_every_format() {
    let hostile = "\u{1b}[2J\u{7f}\u{9b}\u{202e}\u{200f}\u{2028}";
    let name = format!("a,b:c%0A{hostile}\n::error::x.json");
    let verdict = format!("[see](1) {{0}} {hostile}\r\n::error::score");
    let commented = judge("A", [&format!("score: int  # {hostile}"), "reason: str"]);
    let project = Project::new(&[(&name, &request(&verdict, "")), ("b.py", &commented)]);
    for format in ["human", "concise", "json", "github", "sarif"] {
        // With colour forced, nothing strips escape sequences on the way out.
        let ran = Ran::of(
            project
                .command(&["--format", format])
                .env_remove("NO_COLOR")
                .env("CLICOLOR_FORCE", "1"),
        );
        assert_eq!(ran.code, 1, "{ran}");
        let obeyed = [
            "\u{1b}[2J", "\u{7f}", "\u{9b}", "\u{202e}", "\u{200f}", "\u{2028}", "\r",
            "\n::error::",
        ];
        assert!(!obeyed.iter().any(|text| ran.stdout.contains(text)), "{format}: {:?}", ran.stdout);
    }
    assert_eq!(project.run(&["--format", "json"]).json()["findings"][0]["path"], name);
    let annotations = project.run(&["--format", "github"]).stdout;
    assert!(annotations.starts_with("::error file=a%2Cb%3Ac%250A"), "{annotations}");
    let message = sarif_results(&project)[0]["message"]["text"].to_string();
    assert!(message.contains("[see] (1) {{0}}"), "{message}");
}

#[test]
fn long_lines_are_cut_down_to_their_labels() {
    let project = Project::new(&[
        ("a.json", &request("score", &"é ".repeat(100_000))),
        ("b.py", &judge("B", [&format!("score: int  # {}", "語".repeat(2_000)), "reason: str"])),
    ]);
    insta::assert_snapshot!(project.run(&[]));
}

#[test]
fn labels_far_apart_are_quoted_without_the_lines_between() {
    let source = cold("A").replace("client.", &("pass\n".repeat(5_000) + "client."));
    insta::assert_snapshot!(Project::new(&[("a.py", &source.replace('\n', "\r\n"))]).run(&[]));
}

#[test]
fn a_piped_patch_keeps_every_byte() {
    let source = judge("A", ["score: int  # \u{1b}[1m\u{7f}", "reason: str"]);
    let ran = Project::new(&[("a.py", &source)]).run(&["--diff"]);
    assert!(ran.stdout.contains("score: int  # \u{1b}[1m\u{7f}\n"), "{ran}");
}
