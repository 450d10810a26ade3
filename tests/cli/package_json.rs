//! The config in `package.json`.

use crate::support::Project;
use crate::{cold, reported};

const WARNING: &str = r#"{"name": "a", "judge-lint": {"rules": {"verdict-first": "warning"}}}"#;

fn findings(project: &Project) -> Vec<String> {
    reported(&project.run(&["check", "--format", "json"]))
}

#[test]
fn it_is_read_however_it_is_saved_unless_our_own_file_is_beside_it() {
    let project = Project::new(&[("a.py", &cold("Tone"))]);
    for saved in [WARNING.to_owned(), format!("\u{feff}{}", WARNING.replace(' ', "\r\n"))] {
        project.write("package.json", saved);
        assert_eq!(findings(&project), ["a.py warning"]);
    }
    project.write("judge-lint.toml", "");
    assert_eq!(findings(&project), ["a.py error"]);
}

#[test]
fn a_package_that_only_depends_on_us_has_no_config() {
    let user = r#"{"scripts": {"lint": "judge-lint"}, "devDependencies": {"judge-lint": "1"}}"#;
    let project = Project::new(&[
        ("package.json", WARNING),
        ("app/package.json", user),
        ("app/a.py", &cold("Tone")),
        ("old/package.json", r#"{"judge-lint": {"exclude": ["a.py"]}}"#),
        ("old/a.py", &cold("Old")),
    ]);
    assert_eq!(findings(&project), ["app/a.py warning"]);
}

#[test]
fn a_mistake_is_named_with_its_place() {
    let mistakes = [
        r#"{"exlude": []}"#,
        r#"{"exclude": "old"}"#,
        r#"{"rules": {"verdict-first": 1}}"#,
        "true",
        "{,}",
    ];
    let refusals = mistakes.map(|table| {
        let package = format!("{{\n  \"judge-lint\": {table}\n}}\n");
        Project::new(&[("package.json", &package)]).run(&["check"]).to_string()
    });
    insta::assert_snapshot!(refusals.concat());
}
