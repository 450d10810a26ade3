//! Python and TypeScript: what counts as a judge, how it reaches a model, and what sorts it.

use insta::assert_snapshot;

use crate::support::Project;

fn concise(fixture: &str) -> String {
    Project::fixture(fixture).run(&["check", "--format", "concise"]).to_string()
}

#[test]
fn the_demo_shows_both_faults_as_rustc_would() {
    assert_snapshot!(Project::fixture("demo").run(&["check"]));
}

#[test]
fn json_places_the_sorter_beside_the_declaration() {
    assert_snapshot!(Project::fixture("demo").run(&["check", "tone.py", "--format", "json"]));
}

#[test]
fn list_gives_each_judge_its_order_and_evidence() {
    assert_snapshot!(Project::fixture("demo").run(&["list"]));
}

#[test]
fn each_python_library_has_its_own_order() {
    assert_snapshot!(concise("python/libraries"));
}

#[test]
fn names_are_resolved_across_files_and_not_matched() {
    assert_snapshot!(Project::fixture("python/imports").run(&["list", "--format", "concise"]));
}

#[test]
fn a_named_file_is_resolved_against_its_project() {
    let project = Project::fixture("python/imports");
    let found = |path| {
        project.run(&["check", path, "--format", "json"]).json()["summary"]["errors"].clone()
    };
    assert_eq!((found("src/evals/schemas.py"), found("src/evals/run.py")), (6.into(), 0.into()));
}

#[test]
fn containers_routes_and_parsers_are_no_judges() {
    assert_eq!(
        concise("python/look_alikes"),
        "exit 0\nNo judges found in 1 file. 1 unchecked; see `judge-lint list`.\n"
    );
}

#[test]
fn python_sorters_are_followed_to_the_prompt() {
    assert_snapshot!(concise("python/sorters"));
}

#[test]
fn zod_objects_and_literals_are_followed_through_modules() {
    assert_snapshot!(concise("typescript"));
}

#[test]
fn a_class_is_found_when_passed_under_a_heading_of_several_lines() {
    let project = Project::new(&[
        (
            "schema.py",
            "from pydantic import BaseModel\n\nclass Refusal(BaseModel):\n    value: bool\n    rationale: str\n",
        ),
        (
            "attack.py",
            "from schema import Refusal\n\ndef judge(\n    prompt, llm\n) -> bool:\n    reply: Refusal = generate(\n        prompt,\n        Refusal,\n    )\n",
        ),
    ]);
    assert_eq!(
        project.run(&["check", "--format", "json"]).json()["findings"][0]["path"],
        "schema.py"
    );
}

const CLAIM: &str = "class Claim(BaseModel):\n    holds: bool\n    reason: str\n";

#[test]
fn a_class_is_followed_through_files_that_only_hold_or_export_it() {
    let holder = "from pkg.claim import Claim\nclass Outer(BaseModel):\n    claims: list[Claim]\n";
    let send = |import: &str| format!("{import}\nclient.parse(response_format=Outer)\n");
    let nested = format!("{holder}class Top(BaseModel):\n    outer: 'Outer'\n");
    for (between, import) in [
        (("pkg/outer.py", holder), "from pkg.outer import Outer"),
        (("pkg/outer.py", holder), "from pkg import outer\nOuter = outer.Outer"),
        (("pkg/outer.py", holder), "from pkg.outer import \\\n    Outer"),
        (("pkg/outer.py", &nested), "from pkg.outer import Top as Outer"),
        (
            ("pkg/outer.py", "from .claim import Claim\nclass Outer(Claim): ..."),
            "from pkg.outer import *",
        ),
        (
            ("api/__init__.py", "from pkg.claim import (\n    Claim,\n)"),
            "from api import Claim\nOuter = Claim",
        ),
    ] {
        let files =
            [("pkg/__init__.py", ""), ("pkg/claim.py", CLAIM), between, ("main.py", &send(import))];
        let found = Project::new(&files).run(&["check", "--format", "json"]).json();
        assert_eq!(found["findings"][0]["path"], "pkg/claim.py", "{import}");
    }
}

#[test]
fn a_class_is_found_however_another_file_hands_it_over() {
    for usage in [
        "@llm.call(response_model=Claim)\ndef judge(): ...",
        "class Judge:\n    def __init__(self): ...\n    response_format = Claim",
        "class Judge:\n    def ask(self):  # noqa\n        client.parse(response_format=Claim)",
        "def ask(schema=Claim):\n    client.parse(response_format=schema)",
        "prompt = f\"\"\"Reply in this format:\n{dumps(schema_of(Claim))}\"\"\"",
    ] {
        let user = format!("from claim import Claim\n{usage}\n");
        assert_eq!(
            Project::new(&[("claim.py", CLAIM), ("use.py", &user)]).run(&["check"]).code,
            1,
            "{usage}"
        );
    }
}

#[test]
fn a_class_that_is_plainly_sent_counts_however_it_looks() {
    let body = "    score: int = Field(\n        description=\"\"\"Rate it,\nfrom 1 to 5:\nas you like.\"\"\",\n    )\n    reason: str\n";
    for more in ["", "    usage: str\n", "    def __init__(self): ...\n"] {
        let source =
            format!("class Reply(BaseModel):\n{body}{more}client.parse(response_format=Reply)\n");
        assert_eq!(Project::new(&[("judge.py", &source)]).run(&["check"]).code, 1, "{source}");
    }
}

#[test]
fn a_body_is_followed_into_the_helper_that_sorts_it() {
    let project = Project::fixture("demo");
    let sorted = "body = json.dumps(request, sort_keys=True).encode()";
    project.write(
        "tone.py",
        project.read("tone.py").replace(sorted, "from net import send\n    body = send(request)"),
    );
    project.write(
        "net.py",
        "import json\ndef send(body):\n    post(data=json.dumps(body, sort_keys=True))\n",
    );
    let found = project.run(&["check", "tone.py", "--format", "json"]).json();
    assert_eq!(found["findings"][0]["rule"], "sorted-schema");
}

#[test]
fn a_service_that_hands_itself_to_a_tool_is_no_reply() {
    let agent = "from pydantic import BaseModel\n\nclass Agent(BaseModel):\n    verbose: bool\n    reasoning: str\n\n    def run(self, llm):\n        llm.call(prompt='go', tools=[Delegate(agents=[self])])\n";
    assert_eq!(
        Project::new(&[("agent.py", agent)]).run(&["check"]).stdout,
        "No judges found in 1 file.\n"
    );
}
