//! What the flags do, what the last line offers, and what is left on disk.

use super::{DATACLASS, MODEL, PROMPT, SEND};
use crate::support::Project;

#[test]
fn the_last_line_offers_only_what_would_do_something() {
    let (safe, positional) = (format!("{MODEL}{SEND}"), format!("{DATACLASS}Rating(1, ''){SEND}"));
    let inherited = format!(
        "class Base(BaseModel):\n    score: int\nclass Rating(Base):\n    reason: str{SEND}"
    );
    let project =
        Project::new(&[("safe.py", &safe), ("unsafe.py", &positional), ("none.py", &inherited)]);
    let runs: [&[&str]; 7] = [
        &[],
        &["none.py"],
        &["unsafe.py"],
        &["--unsafe-fixes"],
        &["--diff"],
        &["--fix"],
        &["--fix", "--unsafe-fixes"],
    ];
    let last_line = |args: &[&str]| {
        let ran = project.run(&[&["check"], args].concat());
        let said = ran.stdout + &ran.stderr;
        format!("{args:?} {}: {}", ran.code, said.lines().last().unwrap())
    };
    insta::assert_snapshot!(runs.map(last_line).join("\n"), @r#"
    [] 1: Checked 3 judges in 3 files: 3 errors and 0 warnings. Try `--fix`; `--unsafe-fixes` has a fix for 1 more.
    ["none.py"] 1: Checked 1 judge in 1 file: 1 error and 0 warnings.
    ["unsafe.py"] 1: Checked 1 judge in 1 file: 1 error and 0 warnings. `--unsafe-fixes` has a fix for 1.
    ["--unsafe-fixes"] 1: Checked 3 judges in 3 files: 3 errors and 0 warnings. Try `--fix --unsafe-fixes`.
    ["--diff"] 1: 1 finding would be fixed, and 2 left. `--unsafe-fixes` has a fix for 1.
    ["--fix"] 1: Checked 3 judges in 3 files: 2 errors and 0 warnings. `--unsafe-fixes` has a fix for 1.
    ["--fix", "--unsafe-fixes"] 1: Checked 3 judges in 3 files: 1 error and 0 warnings.
    "#);
}

#[test]
fn a_fix_across_files_waits_until_all_are_named() {
    let send = SEND.replace("[]", "[{'role': 'system', 'content': PROMPT}]");
    let code = format!("from prompt import PROMPT\n{MODEL}{send}");
    let project = Project::new(&[("a.py", &code), ("prompt.py", PROMPT)]);
    for path in ["a.py", "."] {
        assert_eq!(
            project.run(&["check", path, "--format", "json"]).json()["findings"][0]["fix"],
            "safe"
        );
    }
    let ran = project.run(&["check", "--fix", "a.py"]);
    assert!(
        ran.stdout.contains("if it is also given prompt.py") && !ran.stdout.contains("Try"),
        "{ran}"
    );
    assert_eq!((project.read("a.py"), &*project.read("prompt.py")), (code, PROMPT));
    assert_eq!(project.run(&["check", "--fix", "a.py", "prompt.py"]).code, 0);
}

#[test]
fn optional_reasoning_that_is_moved_leaves_a_warning() {
    let project = Project::new(&[("a.py", &(MODEL.replace("str", "str = ''") + SEND))]);
    let ran = project.run(&["check", "--fix", "--unsafe-fixes"]);
    assert!(ran.stdout.contains("warning[optional-reasoning]"), "{ran}");
}

#[test]
fn the_next_run_clears_what_a_kill_left() {
    for path in [".", "src/a.py"] {
        let project = Project::new(&[("src/a.py", "x = 1\n"), ("src/.a.py.judge-lint-tmp", "x =")]);
        project.run(&["check", "--fix", path]);
        assert_eq!(project.path().join("src").read_dir().unwrap().count(), 1, "{path}");
    }
}
