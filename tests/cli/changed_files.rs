//! A list of changed files, as `git diff --name-only` gives it.

use std::fs;

use crate::support::{Project, Ran};
use crate::{cold, reported, warm};

fn commit(project: &Project) {
    project.git("add -A");
    project.git("commit -qm change");
}

fn repository(options: &str) -> Option<Project> {
    let project = Project::new(&[("src/old/gone.py", &warm("Gone")), ("kept.py", &cold("Kept"))]);
    project.into_repository(options)
}

fn assert_only_deletion_passes(project: &Project, folder: &str) {
    let check = |path| {
        let mut command = project.command(&["check", "--format", "json", "kept.py", path]);
        Ran::of(command.current_dir(project.path().join(folder)))
    };
    let ran = check("src/old/gone.py");
    assert_eq!((ran.code, reported(&ran)), (1, vec!["kept.py error".into()]));
    for mistyped in ["src/old/gnoe.py", "old/gone.py", "gone.py", "src/old", "kept.py/a"] {
        let ran = check(mistyped);
        assert!(ran.code == 2 && ran.stderr.contains(mistyped), "{ran}");
    }
}

#[test]
fn a_deleted_file_is_skipped_at_each_step_to_a_commit() {
    let Some(project) = repository("") else { return };
    project.git("add -A");
    fs::remove_dir_all(project.path().join("src")).unwrap();
    assert_only_deletion_passes(&project, "");
    project.git("commit -qm first");
    project.git("add -A");
    assert_only_deletion_passes(&project, "");
    commit(&project);
    assert_only_deletion_passes(&project, "");
    project.git("worktree add -q --detach linked");
    assert_only_deletion_passes(&project, "linked");
    insta::assert_snapshot!(project.run(&["check", "--show-skipped", "src/old/gone.py"]));
}

#[test]
fn a_deleted_file_is_found_in_packs_of_each_kind() {
    for options in ["", " --object-format=sha256"] {
        let Some(project) = repository(options) else { return };
        // Large folders that differ little are stored as deltas.
        (0..30).for_each(|nth| project.write(format!("src/{nth}.txt"), nth.to_string()));
        commit(&project);
        fs::remove_dir_all(project.path().join("src/old")).unwrap();
        for nth in 30..36 {
            project.write(format!("src/{nth}.txt"), nth.to_string());
            commit(&project);
        }
        project.git("gc -q --aggressive");
        assert_only_deletion_passes(&project, "");
        project.git("-c repack.useDeltaBaseOffset=false repack -qadf");
        assert_only_deletion_passes(&project, "");
        project.git("clone -q --shared . borrower");
        assert_only_deletion_passes(&project, "borrower");
    }
}

#[test]
fn a_missing_file_is_an_error_where_git_knows_nothing() {
    let project = Project::new(&[]);
    assert_eq!(project.run(&["check", "gone.py"]).code, 2);
    for name in ["HEAD", "index", "objects/pack/a.idx", "objects/pack/a.pack"] {
        project.write(format!(".git/{name}"), "a".repeat(40));
    }
    assert_eq!(project.run(&["check", "gone.py"]).code, 2);
}

#[test]
fn only_a_foreign_file_that_may_be_code_is_unchecked() {
    let files = [
        ("logo.PNG", "x"),
        ("uv.lock", "x"),
        ("model.bin", "a\0b"),
        ("LICENSE", "x"),
        (".gitattributes", "x"),
        ("package-lock.json", "{}"),
        ("judge.ex", "x"),
    ];
    let names = files.map(|(name, _)| name);
    let ran = Project::new(&files).run(&[&["check", "--format", "json"], &names[..]].concat());
    let json = ran.json();
    let unchecked: Vec<_> =
        json["unchecked"].as_array().unwrap().iter().map(|it| &it["path"]).collect();
    assert_eq!(ran.code, 0, "{ran}");
    assert_eq!(unchecked, ["judge.ex"]);
}
