//! What a library or a call's options change about a finding, beyond the rule that
//! `fixtures/languages/libraries` holds.

use insta::assert_snapshot;

use crate::support::Project;

/// One value of each finding.
fn of_findings(project: &Project, key: &str) -> Vec<String> {
    let output = project.run(&["check", "--format", "json"]).json();
    let findings = output["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding[key].as_str().unwrap().to_owned()).collect()
}

#[test]
fn advice_fits_the_library() {
    let project = Project::fixture("languages/libraries");
    let shown = project
        .run(&["check", "jvm", "go", "relay-go", "ts/ark.ts", "python/with_mlflow.py"])
        .stdout;
    let is_kept = |line: &&str| {
        ["error[", "warning[", "= help"].iter().any(|start| line.trim_start().starts_with(start))
    };
    assert_snapshot!(shown.lines().filter(is_kept).map(str::trim).collect::<Vec<_>>().join("\n"));
}

#[test]
fn spring_ai_gets_an_annotation_as_its_fix() {
    let code = "import org.springframework.ai.chat.client.ChatClient;\n\nrecord Mark(String reasoning, int grade) {}\n\n\
                class Marker { Mark mark(ChatClient chat) { return chat.prompt().call().entity(Mark.class); } }\n";
    let project = Project::new(&[("Marker.java", code)]);
    assert_eq!(project.run(&["check", "--fix"]).code, 0);
    assert!(
        project
            .read("Marker.java")
            .contains("@JsonPropertyOrder({\"reasoning\", \"grade\"})\nrecord Mark(")
    );
}

#[test]
fn an_unsafe_fix_reorders_a_list_of_response_schemas() {
    let project = Project::fixture("languages/libraries/python");
    assert_eq!(project.run(&["check", "--fix", "with_langchain.py"]).code, 1);
    assert_eq!(project.run(&["check", "--fix", "--unsafe-fixes", "with_langchain.py"]).code, 0);
    let code = project.read("with_langchain.py");
    assert!(code.contains("named = StructuredOutputParser.from_response_schemas([second, first])"));
    assert!(code.contains("[\n    ResponseSchema(name=\"reasoning\", description=\"Why\"),\n"));
}

#[test]
fn thinking_makes_verdict_first_a_warning() {
    let ask = |options| {
        format!("client.chat.completions.parse(messages=[], response_format=Mark, {options})\n")
    };
    for (calls, severity) in [
        (ask("reasoning_effort='high'"), "warning"),
        (ask("reasoning={'effort': 'low'}"), "warning"),
        (ask("extra_body={'thinking': {'type': 'enabled', 'budget_tokens': 2000}}"), "warning"),
        ("llm = ChatOllama(reasoning=True)\nllm.with_structured_output(Mark)".into(), "warning"),
        (ask("reasoning_effort='none'"), "error"),
        (ask("reasoning_effort=effort"), "error"),
        (ask("thinking={'type': 'disabled'}"), "error"),
        (ask("config=ThinkingConfig(thinking_budget=0)"), "error"),
        (ask("think=True") + &ask("think=False"), "error"),
    ] {
        let code = format!("class Mark(BaseModel):\n    score: int\n    reason: str\n\n{calls}");
        assert_eq!(
            of_findings(&Project::new(&[("a.py", &code)]), "severity"),
            [severity],
            "{calls}"
        );
    }
}

#[test]
fn flask_sorts_unless_the_app_says_otherwise() {
    let route = "import flask\n\nSCHEMA = {'properties': {'reason': {'type': 'string'}, 'grade': {'type': 'integer'}}, 'required': ['reason']}\n\n\
                 @app.get('/job')\ndef job():\n    return flask.jsonify({'messages': [], 'response_format': SCHEMA})\n";
    for (setting, version, is_sorted) in [
        ("", "3.1.0", true),
        ("def make():\n    app = Flask()\n    app.json.sort_keys = False", "3.1.0", false),
        ("# app.json.sort_keys = False\nyaml.dump(page, sort_keys=False)", "3.1.0", true),
        ("def dump(page, sort_keys=False): pass", "3.1.0", true),
        ("app = Flask()\napp.config['JSON_SORT_KEYS'] = False", "3.1.0", true),
        ("app = Flask()\napp.config['JSON_SORT_KEYS'] = False", "2.2.5", false),
    ] {
        let pin = format!("Flask=={version}\n");
        let project =
            Project::new(&[("routes.py", route), ("app.py", setting), ("requirements.txt", &pin)]);
        let expected = Vec::from_iter(is_sorted.then_some("sorted-schema"));
        assert_eq!(of_findings(&project, "rule"), expected, "{setting} in {version}");
    }
}

#[test]
fn a_parser_shows_its_type_only_through_its_instructions() {
    let parser = "from langchain_core.output_parsers import PydanticOutputParser\n\
                  class Mark(BaseModel):\n    score: int\n    reason: str\n\n\
                  parser = PydanticOutputParser(pydantic_object=Mark)\n";
    let project = Project::new(&[("marks.py", parser)]);
    let ran = project.run(&["check"]);
    assert!(ran.code == 0 && !ran.to_string().contains("unchecked"), "{ran}");
    project.write("ask.py", "from marks import parser\nhint = parser.get_format_instructions()\n");
    assert_eq!(of_findings(&project, "rule"), ["verdict-first"]);
}
