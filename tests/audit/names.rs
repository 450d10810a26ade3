//! What a judge is called, and which declaration and which allowance are its own.

use serde_json::{Value, json};

use crate::calls::*;
use crate::support::Project;

const TWINS: &str = r#"
from pydantic import BaseModel

# judge-lint: allow(verdict-first) it must answer before the page loads
class FastGuard(BaseModel):
    grade: str
    reasoning: str

class Faithfulness(BaseModel):
    grade: str
    reasoning: str

client.chat.completions.parse(response_format=FastGuard)
client.chat.completions.parse(response_format=Faithfulness)
"#;
const ALLOWED: &str = "exit 0: 1 cold";

fn call(name: &str, system: &str) -> Value {
    let mut schema = schema(&["grade", "reasoning"]);
    schema["required"] = json!([]);
    let mut request = request(schema);
    request["response_format"]["json_schema"]["name"] = name.into();
    request["messages"][0] = json!({"role": "system", "content": system});
    exchange(request, chat(system, COLD))
}

fn with_source(source: &str, name: &str) -> String {
    let project =
        Project::new(&[("src/checks.py", source), ("calls.jsonl", &lines([call(name, "Judge.")]))]);
    audit(&project, &["calls.jsonl", "--source", "src"])
}

fn judges(project: &Project, args: &[&str]) -> Vec<String> {
    let output = project.run(&[args, &["--format", "json"]].concat()).json();
    let rows = output["judges"].as_array().unwrap().iter();
    rows.map(|row| row["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn an_allow_comment_covers_its_own_judge_alone() {
    assert_eq!(with_source(TWINS, "FastGuard"), ALLOWED);
    assert_eq!(with_source(TWINS, "fast_guard"), ALLOWED);
    assert_eq!(
        with_source(TWINS, "Faithfulness"),
        "exit 1: 1 cold; error verdict-first (declared)"
    );
    assert_eq!(with_source(TWINS, "response"), ONE_COLD);
}

#[test]
fn an_allow_comment_does_not_cover_a_librarys_judge_with_the_same_fields() {
    let only_the_guard =
        TWINS.replace("client.chat.completions.parse(response_format=Faithfulness)", "");
    let only_the_guard = only_the_guard
        .replace("class Faithfulness(BaseModel):\n    grade: str\n    reasoning: str", "");
    assert_eq!(with_source(&only_the_guard, "response"), ALLOWED);
    assert!(with_source(&only_the_guard, "Toxicity").starts_with("exit 1"));
}

#[test]
fn with_its_source_a_judge_has_the_name_that_list_shows() {
    let calls = lines([call("faithfulness_schema", "Judge.")]);
    let project = Project::new(&[("src/checks.py", TWINS), ("calls.jsonl", &calls)]);
    let [name] = &judges(&project, &["audit", "calls.jsonl", "--source", "src"])[..] else {
        panic!()
    };
    assert!(judges(&project, &["list", "src"]).contains(name), "{name}");
    for allowed in [name, "faithfulness_schema"] {
        project.write("judge-lint.toml", format!("allow-verdict-first = [{allowed:?}]"));
        assert_eq!(audit(&project, &["calls.jsonl", "--source", "src"]), ALLOWED);
    }
}

#[test]
fn judges_under_one_generic_name_are_told_apart_by_their_system_prompts() {
    let calls =
        [call("final_result", "You check tone.\nItem 1"), call("final_result", "You check facts.")];
    let project = Project::new(&[("calls.jsonl", &lines(calls))]);
    // These names go into configs, so they may never change.
    assert_eq!(judges(&project, &["audit", "."]), ["final_result@4198", "final_result@9ca2"]);
    let allowing = |name: &str| {
        project.write("judge-lint.toml", format!("allow-verdict-first = [{name:?}]"));
        audit(&project, &["."])
    };
    assert_eq!(allowing("final_result@4198"), "exit 1: 2 cold; error verdict-first");
    assert_eq!(allowing("final_result"), "exit 0: 2 cold");
}

#[test]
fn a_text_judge_has_one_name_however_it_words_its_labels() {
    let replies =
        ["Explanation: It is late.\nFinal score: 2", "It is late again.\nScore for tone: 3"];
    let project = Project::new(&[("calls.jsonl", &lines(replies.map(|reply| chat(reply, reply))))]);
    assert_eq!(judges(&project, &["audit", "."]), ["score+reasoning"]);
}

#[test]
fn the_command_to_measure_names_a_judge_as_the_recording_does() {
    let calls = lines([call("faithfulness_schema", "Judge."), call("Tone", "Judge the tone.")]);
    let project = Project::new(&[("src/checks.py", TWINS), ("calls.jsonl", &calls)]);
    let printed = project.run(&["audit", "calls.jsonl", "--source", "src"]).stdout;
    let wanted =
        "`Faithfulness`: judge-lint run --from calls.jsonl --judge faithfulness_schema --out";
    assert!(printed.contains(wanted), "{printed}");
}

#[test]
fn descriptions_tell_apart_two_declarations_with_one_name() {
    let class = |comment: &str, description: &str| {
        format!(
            "from pydantic import BaseModel, Field\n{comment}\nclass Check(BaseModel):\n    grade: str\n    \
             reasoning: str = Field(description='{description}')\nclient.parse(response_format=Check)\n"
        )
    };
    let project = Project::new(&[
        (
            "src/guard.py",
            &class("# judge-lint: allow(verdict-first) for latency", "Why it is safe."),
        ),
        ("src/tone.py", &class("", "Why it is polite.")),
    ]);
    let audited = |description: &str| {
        let mut call = call("Check", "Judge.");
        let schema = &mut call["request"]["response_format"]["json_schema"]["schema"];
        schema["properties"]["reasoning"]["description"] = description.into();
        project.write("calls.jsonl", lines([call]));
        audit(&project, &["calls.jsonl", "--source", "src"])
    };
    assert_eq!(audited("Why it is safe."), ALLOWED);
    assert_eq!(audited("Why it is polite."), "exit 1: 1 cold; error verdict-first (declared)");
    assert_eq!(audited("Why."), ONE_COLD);
}
