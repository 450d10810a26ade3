use crate::support::{Project, Ran};
use crate::{cold, judge, reported};

fn project(name: &str, config: &str) -> Project {
    Project::new(&[(name, config), ("src/new.py", &cold("New")), ("src/old/old.py", &cold("Old"))])
}

fn check(project: &Project, args: &[&str]) -> Vec<String> {
    reported(&project.run(&[&["check", "--format", "json"], args].concat()))
}

#[test]
fn each_home_is_found_upward() {
    for (name, header) in [
        ("judge-lint.toml", ""),
        ("pyproject.toml", "[tool.judge-lint]"),
        ("pyproject.toml", "[tool.judge_lint]"),
        ("Cargo.toml", "[package.metadata.judge-lint]"),
        ("Cargo.toml", "[workspace.metadata.judge-lint]"),
    ] {
        let project = project(name, &format!("{header}\nexclude = ['src/old']"));
        project.write("src/pyproject.toml", "[project]\nname = 'has no table of ours'");
        let mut command = project.command(&["--format", "json"]);
        let ran = Ran::of(command.current_dir(project.path().join("src")));
        assert_eq!(reported(&ran), ["new.py error"], "{header}");
    }
}

#[test]
fn a_config_saved_on_windows_reads_the_same() {
    let text = "\u{feff}# ours\r\nexclude = ['src\\old']\r\n";
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf16] {
        let project = project("judge-lint.toml", "");
        project.write("judge-lint.toml", bytes);
        assert_eq!(check(&project, &[]), ["src/new.py error"]);
    }
}

#[test]
fn excludes_hold_for_files_passed_by_name() {
    for pattern in ["old", "old/", "src/old", "./src/old", "/src/old/**", "old.py", "**/o*.py"] {
        let project = project("judge-lint.toml", &format!("exclude = ['{pattern}']"));
        let absolute = project.path().join("src/old/old.py");
        for name in ["src/old/old.py", "./src/../src/old/old.py", absolute.to_str().unwrap()] {
            assert_eq!(check(&project, &[name, "src/new.py"]), ["src/new.py error"], "{pattern}");
        }
    }
}

#[test]
fn a_hook_reports_what_a_walk_of_the_folder_does() {
    let names = [".tools/a.py", "app.py", "lib/vendor/b.py"];
    let source = cold("A");
    let project = Project::new(&names.map(|name| (name, &*source)));
    project.write("chart.yaml", "a: {{ broken: [");
    let named = [&names[..], &["chart.yaml"]].concat();
    assert_eq!(check(&project, &[]), ["app.py error"]);
    assert_eq!(check(&project, &[&named[..], &["--force-exclude"]].concat()), ["app.py error"]);
    assert_eq!(check(&project, &names).len(), 3);
}

#[test]
fn each_named_file_follows_its_own_nearest_config() {
    let project = Project::new(&[
        ("judge-lint.toml", "rules.verdict-first = 'warning'"),
        ("a/judge-lint.toml", "exclude = ['old.py']"),
        ("a/new.py", &cold("New")),
        ("a/old.py", &cold("Old")),
        ("b/old.py", &cold("Other")),
    ]);
    for names in [["a/new.py", "a/old.py", "b/old.py"], ["b/old.py", "a/old.py", "a/new.py"]] {
        assert_eq!(check(&project, &names), ["a/new.py error", "b/old.py warning"]);
    }
}

#[test]
fn flags_win_over_overrides_which_win_over_rules() {
    let config = "rules.verdict-first = 'warning'\n\
                  [[overrides]]\npaths = ['old']\nrules.verdict-first = 'off'";
    let project = project("judge-lint.toml", config);
    let both = ["src/new.py error", "src/old/old.py error"];
    assert_eq!(check(&project, &[]), ["src/new.py warning"]);
    assert_eq!(check(&project, &["--rule", "verdict-first=error"]), both);
    assert_eq!(check(&project, &["--isolated"]), both);
    assert_eq!(project.run(&["check"]).code, 0);
    assert_eq!(project.run(&["check", "--deny-warnings"]).code, 1);
}

#[test]
fn exclude_replaces_the_configs_list_and_extend_exclude_adds_to_it() {
    let project = project("judge-lint.toml", "exclude = ['old']");
    assert_eq!(check(&project, &["--exclude", "new.py"]), ["src/old/old.py error"]);
    assert!(check(&project, &["--extend-exclude", "new.py"]).is_empty());
}

#[test]
fn flags_and_a_named_config_reach_paths_outside_the_current_folder() {
    let project = project("here/ci.toml", "rules.verdict-first = 'warning'");
    for excluded in ["old", "../src/old"] {
        let args = ["../src", "--format", "json", "--config", "ci.toml", "--exclude", excluded];
        let ran = Ran::of(project.command(&args).current_dir(project.path().join("here")));
        assert_eq!(reported(&ran), ["../src/new.py warning"], "{excluded}");
    }
}

#[test]
fn no_pedantic_overrides_the_config() {
    let bare = judge("Grade", ["id: str", "verdict: bool"]);
    let project = Project::new(&[("judge-lint.toml", "pedantic = true"), ("a.py", &bare)]);
    assert_eq!(check(&project, &[]), ["a.py warning"]);
    assert!(check(&project, &["--no-pedantic"]).is_empty());
}

#[test]
fn the_audit_takes_the_same_flags() {
    let project = Project::new(&[("reply.json", r#"{"score": 1, "reason": "It is off topic."}"#)]);
    let ran = project
        .run(&["audit", "reply.json", "--rule", "verdict-first=warning", "--format", "json"]);
    assert_eq!((ran.code, reported(&ran)), (0, vec!["reply.json warning".to_owned()]));
}

#[test]
fn a_mistake_is_named_with_its_line_and_the_way_out() {
    let mistakes = [
        ("judge-lint.toml", "pedantic = true\nexlude = []"),
        ("judge-lint.toml", "\u{feff}[rules]\r\nverdict-frist = 'off'"),
        ("judge-lint.toml", "[rules]\nverdict-first = 'eror'"),
        ("judge-lint.toml", "[rules]\nverdict-first = false"),
        ("judge-lint.toml", "verdict-first = 'off'"),
        ("judge-lint.toml", "exclude = 'old'"),
        ("judge-lint.toml", "exclude = ['old[']"),
        ("judge-lint.toml", "[tool.judge-lint]"),
        ("judge-lint.toml", "[[overrides]]\npath = []"),
        ("judge-lint.toml", "[words]\n\"\\u001b[2J\" = []"),
        ("pyproject.toml", "[project]\nname = 'a'\n\n[tool.judge-lint.rules]\nsorted = 'off'"),
        ("Cargo.toml", "[package.metadata.judge-lint]\nallow_verdict_first = []"),
    ];
    let messages = mistakes.map(|(name, config)| {
        let ran = project(name, config).run(&["check"]);
        assert_eq!((ran.code, &*ran.stdout), (2, ""), "{config}");
        ran.stderr
    });
    insta::assert_snapshot!(messages.concat());
}
