//! Runs each project in `fixtures/languages`. A comment `expect: RULE` there holds for the lines down
//! to the next one; `fine` is a judge in the right order, and `nothing` is no judge.

use std::fs;

use serde_json::Value;

use crate::support::Project;

/// A copy in which `Cargo.toml.in` has its real name, which in the repository would make it a crate.
fn project(name: &str) -> (Project, Vec<String>) {
    let (project, mut paths) = (Project::fixture(&format!("languages/{name}")), Vec::new());
    for entry in walkdir::WalkDir::new(project.path()).sort_by_file_name() {
        let path = entry.unwrap().into_path();
        if path.extension().is_some_and(|extension| extension == "in") {
            fs::rename(&path, path.with_extension("")).unwrap();
        } else if path.is_file() {
            let path = path.strip_prefix(project.path()).unwrap();
            paths.push(path.to_string_lossy().replace('\\', "/"));
        }
    }
    (project, paths)
}

/// Each expectation that is not met, when `check` and `list` are given these arguments.
fn unmet(project: &Project, paths: &[String], arguments: &[&str]) -> Vec<String> {
    let rows = |command, key: &str| {
        let output = project.run(&[&[command, "--format", "json"], arguments].concat()).json();
        output[key].as_array().unwrap().clone()
    };
    let (findings, judges) = (rows("check", "findings"), rows("list", "judges"));
    let mut unmet = Vec::new();
    for path in paths {
        let text = project.read(path);
        let marks = (1..)
            .zip(text.lines())
            .filter_map(|(n, line)| Some((n, line.split_once("expect: ")?.1)));
        let marks: Vec<_> =
            [(0, "nothing")].into_iter().chain(marks).chain([(u64::MAX, "")]).collect();
        for [(from, wanted), (to, _)] in marks.array_windows() {
            let is_here = |row: &&Value| {
                row["path"].as_str().unwrap().replace('\\', "/").trim_start_matches("./") == path
                    && (*from..*to).contains(&row["line"].as_u64().unwrap())
            };
            let mut got: Vec<_> =
                findings.iter().filter(is_here).map(|row| row["rule"].as_str().unwrap()).collect();
            if got.is_empty() {
                let is_fine =
                    judges.iter().filter(is_here).any(|row| row["order"] == "reasoning-first");
                got.push(if is_fine { "fine" } else { "nothing" });
            }
            if got != [*wanted] {
                unmet.push(format!("{path}:{from}: expected {wanted}, got {got:?}"));
            }
        }
    }
    unmet
}

fn meets_expectations(name: &str) {
    let (project, paths) = project(name);
    assert_eq!(unmet(&project, &paths, &["."]), [""; 0]);
    assert_eq!(unmet(&project, &paths, &[".", "--parse-all"]), [""; 0], "with every file parsed");
    for path in &paths {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    assert_eq!(unmet(&project, &paths, &["."]), [""; 0], "as saved on Windows");
}

#[test]
fn go() {
    meets_expectations("go");
}

#[test]
fn a_method_is_followed_however_many_packages_use_its_name() {
    let (project, paths) = project("go");
    for number in 0..250 {
        let code = "package mail\n\nfunc Notify(m Mailer) { m.Send(\"hello\") }\n";
        project.write(format!("mail{number}/notify.go"), code);
    }
    assert_eq!(unmet(&project, &paths, &["."]), [""; 0]);
}

#[test]
fn java() {
    meets_expectations("java");
}

#[test]
fn csharp() {
    meets_expectations("csharp");
}

#[test]
fn kotlin() {
    meets_expectations("kotlin");
}

#[test]
fn ruby() {
    meets_expectations("ruby");
}

#[test]
fn strings_of_other_languages() {
    meets_expectations("strings");
}

#[test]
fn rust() {
    meets_expectations("rust");
}

#[test]
fn libraries() {
    meets_expectations("libraries");
}

#[test]
fn baml() {
    meets_expectations("baml");
}

#[test]
fn data_files() {
    meets_expectations("data");
}

#[test]
fn a_file_cut_short_anywhere_does_not_stop_the_check() {
    for name in ["go", "java", "csharp", "kotlin", "ruby", "strings", "rust", "baml", "data"] {
        let (project, paths) = project(name);
        for path in paths {
            let text = project.read(&path);
            for end in (0..text.len()).step_by(397) {
                project.write(format!("cut{end}/{path}"), &text.as_bytes()[..end]);
            }
        }
        let ran = project.run(&["check", "--parse-all", "--format", "concise"]);
        assert!(ran.code == 1 && ran.stdout.contains("[verdict-first]"), "{name}: {ran}");
    }
}
