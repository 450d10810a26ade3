//! The docs say what the binary does.

use std::fs;
use std::path::PathBuf;

use crate::support::{Project, Ran, repository};

fn pages() -> Vec<PathBuf> {
    let docs = walkdir::WalkDir::new(repository().join("docs")).sort_by_file_name();
    let docs = docs.into_iter().map(|entry| entry.unwrap().into_path());
    let pages = docs.chain([repository().join("README.md")]);
    pages.filter(|path| path.is_file() && path.extension().is_some_and(|end| end == "md")).collect()
}

/// The lines of each fenced block in a language.
fn blocks<'p>(page: &'p str, language: &str) -> Vec<Vec<&'p str>> {
    let (mut lines, mut blocks) = (page.lines(), Vec::new());
    while let Some(fence) = lines.find(|line| line.trim().strip_prefix("```") == Some(language)) {
        let indent = fence.len() - fence.trim_start().len();
        let block = lines.by_ref().take_while(|line| line.trim() != "```");
        blocks.push(block.map(|line| line.get(indent..).unwrap_or_default()).collect());
    }
    blocks
}

/// A line `...` stands for any lines.
fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skipped| matches(rest, &actual[skipped..])),
        [line, rest @ ..] => {
            actual.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && matches(rest, &actual[1..])
        }
    }
}

/// Both streams, as a terminal would show them.
fn transcript(project: &Project, command: &str) -> String {
    let words = shlex::split(command).unwrap_or_else(|| panic!("cannot split `{command}`"));
    let words: Vec<_> = words.iter().map(String::as_str).collect();
    assert_eq!(words[0], "judge-lint", "use a `sh` block for `{command}`");
    let log = tempfile::NamedTempFile::new().unwrap();
    let stream = || log.as_file().try_clone().unwrap();
    project.command(&words[1..]).stdout(stream()).stderr(stream()).status().unwrap();
    fs::read_to_string(log.path()).unwrap()
}

/// Each page runs in a copy of what its commands see, so that one may fix or write files.
#[test]
fn every_console_block_shows_what_its_commands_print() {
    let (mut commands, mut wrong) = (0, String::new());
    for path in pages() {
        let page = fs::read_to_string(&path).unwrap();
        let project = std::cell::LazyCell::new(|| {
            let project = Project::new(&[]);
            project.copy_in("fixtures");
            project.copy_in("judge-lint.toml");
            project
        });
        for block in blocks(&page, "console") {
            for example in block.chunk_by(|_, next| !next.starts_with("$ ")) {
                let command = example[0].strip_prefix("$ ").expect("a block starts with `$ `");
                let printed = transcript(&project, command);
                let expected = example[1..].join("\n");
                let [expected, actual] =
                    [&expected, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
                if !matches(&expected, &actual) {
                    wrong += &format!("\n{}: `{command}` prints:\n{printed}", path.display());
                }
                commands += 1;
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    assert!(commands > 0);
}

#[test]
fn dots_stand_for_any_lines_and_nothing_else_does() {
    assert!(matches(&["a", "...", "d", "..."], &["a", "b", "c", "d"]));
    assert!(!matches(&["a", "d"], &["a", "b", "d"]));
    assert!(!matches(&["...", "b"], &["a", "b", "c"]));
}

#[test]
fn the_rules_page_is_that_of_the_rule_files() {
    let Ran { stdout, .. } = Project::new(&[]).run(&["explain", "--all"]);
    let page = fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    assert!(
        page.lines().eq(stdout.lines()),
        "run `cargo run --bin judge-lint -- explain --all > docs/rules.md`"
    );
}

#[test]
fn each_example_on_the_config_page_is_a_valid_config() {
    let page = fs::read_to_string(repository().join("docs/config.md")).unwrap();
    let examples = blocks(&page, "toml");
    assert!(!examples.is_empty());
    for example in examples {
        let name = example[0].strip_prefix("# ").expect("an example starts with its file's name");
        let project = Project::new(&[(name, &example.join("\n"))]);
        let ran = project.run(&["check", "--config", name, "--no-baseline"]);
        assert_eq!(ran.code, 0, "{ran}");
    }
}
