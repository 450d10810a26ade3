//! `check --stdin-filename`.

use crate::support::{Project, Ran};
use crate::{cold, reported, warm};

const PIPED: [&str; 3] = ["check", "--stdin-filename", "a.py"];

fn piped(more: &[&'static str]) -> Vec<&'static str> {
    [&PIPED[..], more].concat()
}

#[test]
fn the_text_stands_for_the_file_whether_or_not_that_exists() {
    let project = Project::new(&[("other.py", &cold("Other"))]);
    let ran = project.run_with_input(&piped(&["--format", "json", "-"]), cold("Tone"));
    assert_eq!((ran.code, reported(&ran)), (1, vec!["a.py error".into()]));
    project.write("a.py", cold("Tone"));
    assert_eq!(project.run_with_input(&PIPED, warm("Tone")).code, 0);
}

#[test]
fn it_is_resolved_against_the_project_and_its_config() {
    let call =
        "from a import Tone\nclient.chat.completions.parse(model='m', response_format=Tone)\n";
    let project = Project::new(&[("run.py", call)]);
    let class = cold("Tone").replace("response_format=Tone", "");
    assert_eq!(project.run_with_input(&PIPED, &class).code, 1);
    project.write("judge-lint.toml", "exclude = ['a.py']");
    let ran = project.run_with_input(&piped(&["--fix"]), &class);
    assert_eq!((ran.code, ran.stdout), (0, class));
}

#[test]
fn a_buffer_in_the_home_folder_is_resolved_only_against_its_neighbours() {
    let call =
        "from a import Tone\nclient.chat.completions.parse(model='m', response_format=Tone)\n";
    for (caller, code) in [("run.py", 1), ("project/run.py", 0)] {
        let home = Project::new(&[
            (caller, call),
            ("buffer", &cold("Tone").replace("response_format=Tone", "")),
        ]);
        let folder = dunce::canonicalize(home.path()).unwrap();
        let mut command = home.command(&PIPED);
        command.env("HOME", &folder).env("USERPROFILE", &folder);
        let ran = Ran::of(command.stdin(std::fs::File::open(folder.join("buffer")).unwrap()));
        assert_eq!(ran.code, code, "{ran}");
    }
}

#[test]
fn fix_prints_the_whole_text_as_it_was_encoded_and_writes_nothing() {
    let project = Project::new(&[("a.py", "saved")]);
    let on_windows = |text: String| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for text in [cold("Tone"), warm("Tone")] {
        let ran = project.run_with_input(&piped(&["--fix"]), on_windows(text));
        assert!(ran.stderr.contains("Checked 1 judge in 1 file"), "{ran}");
        assert_eq!((ran.code, ran.stdout), (0, on_windows(warm("Tone"))));
    }
    assert_eq!(project.read("a.py"), "saved");
}

#[test]
fn diff_is_that_of_the_saved_file() {
    let project = Project::new(&[]);
    let ran = project.run_with_input(&piped(&["--diff"]), cold("Tone"));
    project.write("a.py", cold("Tone"));
    assert!(ran.stdout.starts_with("--- a/a.py"), "{ran}");
    assert_eq!(ran.to_string(), project.run(&["check", "--diff", "a.py"]).to_string());
}

#[test]
fn a_fix_of_the_manifest_is_declined() {
    let manifest = "[package]\nname = 'a'\nedition = '2024'\n[dependencies]\nserde_json = '1'\n";
    let code = r#"fn ask() { client.post(url).json(&json!({"model": "m", "messages": [], "response_format":
        {"type": "json_schema", "json_schema": {"name": "j", "schema": {"type": "object",
        "properties": {"reasoning": {"type": "string"}, "grade": {"type": "integer"}}}}}})); }"#;
    let project = Project::new(&[("Cargo.toml", manifest)]);
    let ran = project
        .run_with_input(&["--stdin-filename", "src/lib.rs", "--fix", "--unsafe-fixes"], code);
    assert!(ran.stderr.contains("Cargo.toml, which is not on standard input"), "{ran}");
    assert_eq!((ran.code, &*ran.stdout, &*project.read("Cargo.toml")), (1, code, manifest));
}

#[test]
fn what_cannot_be_done_is_refused() {
    let project = Project::new(&[("src/b.py", "")]);
    let refusals =
        [&["check", "-"][..], &piped(&["src"]), &["--stdin-filename", "src"], &piped(&["--fix"])]
            .map(|args| project.run_with_input(args, b"# \xff").to_string());
    insta::assert_snapshot!(refusals.concat());
}
