//! Which files a run looks at, and under which config.

use crate::hard_input::JUDGE;
use crate::support::Project;

/// The paths that have a finding.
fn faulty(project: &Project, arguments: &[&str]) -> Vec<String> {
    let json = project.run(&[&["check", "--format", "json"], arguments].concat()).json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings.map(|it| it["path"].as_str().unwrap().replace('\\', "/")).collect()
}

fn with_judges(paths: &[&str]) -> Project {
    Project::new(&paths.iter().map(|path| (*path, JUDGE)).collect::<Vec<_>>())
}

#[test]
fn a_tracked_file_is_checked_though_gitignore_matches_it() {
    let project = with_judges(&[
        "src/agents/tracked.py",
        "src/agents/untracked.py",
        "src/agents/deleted.py",
        "src/agents/excluded.py",
        "src/agents/unwanted.py",
        "src/agents/vendor/library.py",
        "src/one.gen.py",
        "src/two.gen.py",
        "build/copy.py",
    ]);
    let Some(project) = project.into_repository("") else { return };
    project.git("add src");
    project.git("rm -q --cached src/agents/untracked.py src/two.gen.py");
    std::fs::remove_file(project.path().join("src/agents/deleted.py")).unwrap();
    project.write(".gitignore", "agents/\nbuild/\n*.gen.py\n");
    project.write(".ignore", "unwanted.py\n");
    project.write("judge-lint.toml", "exclude = ['excluded.py']");

    for path in [".", "src"] {
        assert_eq!(faulty(&project, &[path]), ["src/agents/tracked.py", "src/one.gen.py"]);
    }
    let named = faulty(&project, &["src/agents"]);
    assert_eq!(named, ["src/agents/tracked.py", "src/agents/untracked.py"]);
    insta::assert_snapshot!(project.run(&["check", "--format", "concise", "--show-skipped"]));
}

#[test]
fn the_index_is_read_in_each_version_and_with_each_hash() {
    // Names of eight lengths need each amount of padding, and a long one a cut of two bytes.
    let lengths = (1..=8).chain([140]);
    let mut paths: Vec<_> =
        lengths.map(|length| format!("out/{}.py", "a".repeat(length))).collect();
    paths.extend(["out/planned.py".into(), "out/prüfung.py".into()]);
    for options in ["", "--object-format=sha256"] {
        let project = with_judges(&paths.iter().map(String::as_str).collect::<Vec<_>>());
        let Some(project) = project.into_repository(options) else { return };
        project.git("add out");
        project.write(".gitignore", "out/\n");
        project.write("out/untracked.py", JUDGE);
        assert_eq!(faulty(&project, &[]), paths, "version 2 {options}");
        // An entry that is only planned has the longer flags of version 3.
        project.git("rm -q --cached out/planned.py");
        project.git("add -f --intent-to-add out/planned.py");
        assert_eq!(faulty(&project, &[]), paths, "version 3 {options}");
        project.git("update-index --index-version 4");
        assert_eq!(faulty(&project, &[]), paths, "version 4 {options}");
    }
}

#[test]
fn each_repository_tracks_its_own_files() {
    let project = with_judges(&["inner/out/judge.py", "inner/out/untracked.py"]);
    let Some(project) = project.into_repository("inner") else { return };
    project.write("inner/.gitignore", "out/\n");
    project.git("-C inner add -f .gitignore out/judge.py");
    project.git("-C inner commit -qm first");
    assert_eq!(faulty(&project, &[]), ["inner/out/judge.py"], "in a plain folder");

    project.git("init -q");
    project.git("add inner");
    project.write(".gitignore", "inner/\n");
    assert_eq!(faulty(&project, &[]), ["inner/out/judge.py"], "as an ignored submodule");

    project.git("-C inner worktree add -q --detach ../linked");
    assert_eq!(faulty(&project, &["linked"]), ["linked/out/judge.py"], "in a worktree");
}

#[test]
fn an_index_cut_short_hides_no_other_file() {
    let Some(project) = with_judges(&["judge.py"]).into_repository("") else { return };
    project.git("add judge.py");
    let index = std::fs::read(project.path().join(".git/index")).unwrap();
    for length in [0, 7, 12, 40, 73, 78] {
        project.write(".git/index", &index[..length]);
        assert_eq!(faulty(&project, &[]), ["judge.py"]);
    }
}

#[test]
fn a_gitignore_above_the_repository_hides_nothing() {
    let project = with_judges(&["app/src/judge.py", "app/src/draft.py"]);
    project.write(".gitignore", "*\n");
    project.write("app/.gitignore", "draft.py\n");
    project.write("app/.git/HEAD", "ref: refs/heads/main\n");
    for path in ["app", "app/src"] {
        assert_eq!(faulty(&project, &[path]), ["app/src/judge.py"]);
    }
}

#[test]
fn each_file_in_a_folder_takes_its_nearest_config() {
    let project =
        with_judges(&["top.py", "api/judge.py", "api/old.py", "web/deep/judge.py", "web/old.py"]);
    project.write("judge-lint.toml", "rules.verdict-first = 'warning'");
    project.write("api/pyproject.toml", "[tool.judge-lint]\nexclude = ['old.py']");
    project.write("web/package.json", r#"{"name": "has-no-config"}"#);
    project.write("web/deep/judge-lint.toml", "rules.verdict-first = 'off'");
    insta::assert_snapshot!(project.run(&["check", "--format", "concise"]));
}

#[test]
fn a_run_that_finds_no_file_says_so() {
    let project = Project::new(&[("logo.png", "")]);
    insta::assert_snapshot!(format!("{}{}", project.run(&["check"]), project.run(&["list"])));
}

#[test]
fn a_script_with_one_long_line_is_not_minified() {
    let judge =
        "generateObject({ model, schema: z.object({ score: z.number(), reason: z.string() }) });";
    let script = |line: String| format!("const long = {line};\n{judge}\n");
    let project = Project::new(&[
        ("image.js", &script(format!("'{}'", "iVBORw0K".repeat(3000)))),
        ("prose.js", &script(format!("'{}'", "Read the answer (all of it) first. ".repeat(700)))),
        ("table.js", &script(format!("[{}]", "0.25,".repeat(5000)))),
        ("compiled.js", &script(format!("[{}]", "b(c,d),\n".repeat(3000)))),
        ("indented.js", &script(format!("[{}]", "\tb(c,d),\n".repeat(3000)))),
        ("bundle.js", &script(format!("[{}]", "b(c,d),".repeat(3000)))),
    ]);
    assert_eq!(faulty(&project, &[]), ["image.js", "indented.js", "prose.js", "table.js"]);
}
