//! What could not be settled is counted in the last line, listed with its reason, and fails nothing.

use crate::support::Project;

const REPLY: &str = "from pydantic import BaseModel\n\nclass Reply(BaseModel):\n    score: int\n    reason: str\n\n";

/// What `check` and `list` say of it, and the entries in JSON, which both must give alike.
fn everywhere(project: &Project, paths: &[&str]) -> String {
    let run = |command: &[&str]| project.run(&[command, paths].concat());
    let entries = |command| run(&[command, "--format", "json"]).json()["unchecked"].take();
    assert_eq!(entries("check"), entries("list"));
    format!("{}\n{}\n{:#}", run(&["check"]), run(&["list"]), entries("check"))
}

/// The numbers of errors and of unchecked entries under a config.
fn counts_with(project: &Project, config: &str, paths: &[&str]) -> (usize, usize) {
    project.write("judge-lint.toml", config);
    let json = project.run(&[&["check", "--format", "json"], paths].concat()).json();
    let count = |key: &str| json[key].as_array().unwrap().len();
    (count("findings"), count("unchecked"))
}

#[test]
fn a_schema_that_goes_out_of_sight_is_settled_by_sinks() {
    let source = format!("from gateway import ask\n{REPLY}ask('Grade this.', Reply)\n");
    let project = Project::new(&[("grade.py", &source)]);
    insta::assert_snapshot!(everywhere(&project, &[]));
    assert_eq!(project.run(&["check", "--deny-warnings"]).code, 0);
    assert_eq!(counts_with(&project, "sinks = ['ask']", &[]), (1, 0));
}

#[test]
fn a_schema_on_a_class_whose_base_is_out_of_sight_is_settled_by_judges() {
    let source =
        format!("from gateway import Step\n{REPLY}class Grade(Step):\n    output = Reply\n");
    let project = Project::new(&[("grade.py", &source)]);
    insta::assert_snapshot!(everywhere(&project, &[]));
    assert_eq!(counts_with(&project, "judges = ['Reply']", &[]), (1, 0));
}

#[test]
fn a_reasoning_first_schema_may_go_anywhere() {
    let reply = REPLY.replace("score: int\n    reason: str", "reason: str\n    score: int");
    let source = format!("from gateway import ask\n{reply}ask('Grade this.', Reply)\n");
    assert_eq!(counts_with(&Project::new(&[("grade.py", &source)]), "", &[]), (0, 0));
}

#[test]
fn a_format_that_cannot_be_read_is_settled_by_showing_it() {
    let call =
        "from formats import Reply\n\nclient.chat.completions.parse(response_format=Reply)\n";
    let project = Project::new(&[("grade.py", call)]);
    insta::assert_snapshot!(everywhere(&project, &[]));
    project.write("formats.py", REPLY);
    assert_eq!(counts_with(&project, "", &[]), (1, 0));
}

#[test]
fn a_named_file_in_an_unknown_language_is_settled_by_exclude() {
    let project = Project::new(&[("grade.ex", "defmodule Grade do\nend\n")]);
    insta::assert_snapshot!(everywhere(&project, &["grade.ex"]));
    assert_eq!(counts_with(&project, "", &[]), (0, 0), "it was not named");
    assert_eq!(counts_with(&project, "exclude = ['*.ex']", &["grade.ex"]), (0, 0));
}

#[test]
fn fields_that_a_loop_names_are_unchecked() {
    let source = "import openai\n\ndef ask(names):\n    fields = {}\n    for name in names:\n        \
        fields[name] = {'type': 'string'}\n    schema = {'type': 'object', 'properties': fields}\n    \
        openai.chat.completions.create(response_format={'json_schema': {'schema': schema}})\n";
    assert_eq!(counts_with(&Project::new(&[("grade.py", source)]), "", &[]), (0, 1));
}
