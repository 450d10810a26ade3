use crate::support::{Project, Ran};
use crate::{cold, reported, warm};

const FILE: &str = "baseline.json";

/// Two old faults, both in the baseline.
fn adopted() -> Project {
    let project = Project::new(&[("src/a.py", &cold("A")), ("src/b.py", &cold("B"))]);
    assert_eq!(project.run(&["check", "--write-baseline", FILE]).code, 0);
    project
}

fn check(project: &Project, args: &[&str]) -> Ran {
    project.run(&[&["check", "--baseline", FILE, "--format", "json"], args].concat())
}

fn stale(ran: &Ran) -> Vec<String> {
    let entries = ran.json()["baseline"]["stale"].as_array().cloned().unwrap_or_default();
    entries.iter().map(|entry| entry["path"].as_str().unwrap().to_owned()).collect()
}

/// Every later release must read this text.
const VERSION_1: &str = r#"{
  "judge-lint-baseline": 1,
  "findings": [
    {"path": "src/a.py", "rule": "verdict-first", "subject": "A: score", "count": 1},
    {"path": "src/b.py", "rule": "verdict-first", "subject": "B: score", "count": 1}
  ]
}
"#;

#[test]
fn the_file_has_a_version_and_one_entry_a_line() {
    let project = adopted();
    assert_eq!(project.read(FILE), VERSION_1);
    project.write(FILE, format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n")));
    assert_eq!(check(&project, &[]).code, 0);
}

#[test]
fn moved_lines_pass_and_a_new_fault_above_them_fails() {
    let project = adopted();
    project.write("src/a.py", format!("import os\n\n\n{}", cold("A")));
    assert_eq!(check(&project, &[]).code, 0);
    project.write("src/a.py", cold("New") + &cold("A"));
    let ran = check(&project, &[]);
    assert_eq!((ran.code, reported(&ran).len()), (1, 1));
    assert_eq!(ran.json()["findings"][0]["line"], 5);
}

#[test]
fn a_second_finding_of_the_same_name_is_new_and_is_not_fixed_on_a_guess() {
    let project = adopted();
    let inner =
        |function: &str| format!("def {function}():\n    {}\n", cold("A").replace('\n', "\n    "));
    let source = inner("one") + &inner("two");
    project.write("src/a.py", &source);
    assert_eq!(reported(&check(&project, &["--fix"])), ["src/a.py error"]);
    assert_eq!(project.read("src/a.py"), source);
}

#[test]
fn a_new_prompt_in_a_catalogue_is_told_from_the_old_ones() {
    let prompt = r#"Grade the answer. Reply in JSON: {"score": <1-5>, "reason": "<why>"}"#;
    let catalogue = |names: &[&str]| {
        let entries = names.iter().map(|name| ((*name).to_owned(), prompt.into()));
        format!("{:#}", serde_json::Value::Object(entries.collect()))
    };
    let project = Project::new(&[("prompts.json", &catalogue(&["tone", "truth"]))]);
    project.run(&["check", "--write-baseline", FILE]);
    project.write("prompts.json", catalogue(&["style", "truth"]));
    let ran = check(&project, &[]);
    assert_eq!((&ran.json()["findings"][0]["line"], stale(&ran).len()), (&2.into(), 1), "{ran}");
}

#[test]
fn it_holds_from_any_folder_and_by_any_path() {
    let project = adopted();
    let absolute = project.path().to_str().unwrap();
    for path in [".", "..", "a.py", "../src/./b.py", absolute] {
        let mut command =
            project.command(&[path, "--baseline", "../baseline.json", "--format", "json"]);
        let ran = Ran::of(command.current_dir(project.path().join("src")));
        assert_eq!((ran.code, stale(&ran)), (0, vec![]), "{path}");
    }
    let mut command = project.command(&["--write-baseline", "../ci/again.json"]);
    assert_eq!(Ran::of(command.current_dir(project.path().join("src"))).code, 0);
    assert_eq!(project.read("ci/again.json"), VERSION_1.replace("src/", "../src/"));
}

#[test]
fn fixed_and_deleted_entries_are_told_of_and_do_not_fail() {
    let project = adopted();
    project.write("src/a.py", warm("A"));
    std::fs::remove_file(project.path().join("src/b.py")).unwrap();
    insta::assert_snapshot!(project.run(&["check", "src", "--baseline", FILE, "--deny-warnings"]));
}

#[test]
fn an_entry_that_was_not_looked_for_is_neither_stale_nor_dropped() {
    let project = adopted();
    for args in [&["src/a.py"][..], &["--exclude", "b.py"], &["--rule", "verdict-first=off"]] {
        assert!(stale(&check(&project, args)).is_empty(), "{args:?}");
        project.run(&[&["check", "--write-baseline", FILE], args].concat());
        assert_eq!(project.read(FILE), VERSION_1, "{args:?}");
    }
    project.write("src/a.py", warm("A"));
    assert_eq!(stale(&check(&project, &["src/a.py"])), ["src/a.py"]);
    project.run(&["check", "src/a.py", "--write-baseline", FILE]);
    assert!(!project.read(FILE).contains("a.py") && project.read(FILE).contains("b.py"));
}

#[test]
fn fix_changes_only_what_is_reported() {
    let project = adopted();
    project.write("src/a.py", cold("A") + &cold("New"));
    assert!(!check(&project, &["--diff"]).stdout.contains("b.py"));
    assert_eq!(project.run(&["check", "--fix", "--write-baseline", FILE]).code, 2);
    assert_eq!(check(&project, &["--fix"]).code, 0);
    assert_eq!(project.read("src/a.py"), cold("A") + &warm("New"));
    assert_eq!(project.read("src/b.py"), cold("B"));
}

#[test]
fn the_config_may_name_it() {
    let project = adopted();
    project.write("judge-lint.toml", "baseline = 'baseline.json'");
    assert_eq!(Ran::of(project.command(&[]).current_dir(project.path().join("src"))).code, 0);
    assert_eq!(project.run(&["check", "--no-baseline"]).code, 1);
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_kept() {
    let project = adopted();
    let mut messages = project.run(&["check", "--baseline", "missing.json"]).stderr;
    let newer = r#"{"judge-lint-baseline": 2, "findings": {}}"#;
    for text in [newer, &format!("<<<<<<< ours\n{VERSION_1}"), r#"{"name": "app"}"#, "import os"] {
        project.write(FILE, text);
        assert_eq!(check(&project, &[]).code, 2);
        let ran = project.run(&["check", "--write-baseline", FILE]);
        assert_eq!((ran.code, &*project.read(FILE)), (2, text));
        messages += &ran.stderr;
    }
    insta::assert_snapshot!(messages);
}
