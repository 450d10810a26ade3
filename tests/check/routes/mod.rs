//! A judge is found by any route to a model, and its finding does not depend on how it is asked for.
//!
//! The TOML files beside this one hold the parts. Each part becomes a file, in which `$own` is what
//! it exports, `$helper` is a spare name, and `$in` is what the file before, `$from`, exports. A
//! caller also gets the judge as `$value`, from `$home`. With a capital, a name is in PascalCase.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};
use serde::Deserialize;

use crate::support::Project;

/// None of these says whether a model is asked, though many sound as if they did.
const NAMES: &[&str] = &[
    "call_llm_with_cache", "answer_metric", "run_step", "fetch_page", "log_event", "save_record",
    "validate_input", "parse_output", "app_settings", "http_response", "user_request", "db_row",
    "with_retry", "to_payload", "mock_client", "grade_answer", "tone_judge", "api_result",
    "render_view", "load_config", "agent_state", "dispatch", "widget", "print_report",
];
const FILES: &[&str] = &[
    "models", "utils", "helpers", "schemas", "api", "core", "storage", "metrics", "views", "llm",
    "settings", "results", "judge", "common",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Parts {
    /// The path of the file `$file`, and what it starts with.
    path: String,
    heading: String,
    manifest: [String; 2],
    /// Each declares `score` before `reason`.
    judges: Vec<String>,
    /// Each hands the judge on under another name.
    aliases: Vec<String>,
    /// Each is a function of a text and a format, which asks a model.
    sinks: Vec<String>,
    /// Each is such a function, which goes through another.
    wrappers: Vec<String>,
    callers: Vec<String>,
    fillers: Vec<String>,
}

/// A part, and the fillers that follow it in its file.
type Pick = (Index, Vec<Index>);

#[derive(Debug)]
struct Route {
    judge: Pick,
    aliases: Vec<Pick>,
    sink: Pick,
    wrappers: Vec<Pick>,
    caller: Pick,
}

#[derive(Debug)]
struct Naming {
    names: Vec<&'static str>,
    files: Vec<&'static str>,
}

fn route() -> impl Strategy<Value = Route> {
    let pick = || (any::<Index>(), prop::collection::vec(any::<Index>(), 0..3));
    let picks = |most| prop::collection::vec(pick(), 0..=most);
    (pick(), picks(3), pick(), picks(5), pick()).prop_map(
        |(judge, aliases, sink, wrappers, caller)| Route { judge, aliases, sink, wrappers, caller },
    )
}

fn naming() -> impl Strategy<Value = Naming> {
    let shuffled = |words: &[&'static str]| Just(words.to_vec()).prop_shuffle();
    (shuffled(NAMES), shuffled(FILES)).prop_map(|(names, files)| Naming { names, files })
}

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

/// The path and text of each file, the judge's first.
fn files(parts: &Parts, route: &Route, Naming { names, files }: &Naming) -> Vec<(String, String)> {
    let mut picks = vec![(&parts.judges, &route.judge)];
    picks.extend(route.aliases.iter().map(|pick| (&parts.aliases, pick)));
    picks.push((&parts.sinks, &route.sink));
    picks.extend(route.wrappers.iter().map(|pick| (&parts.wrappers, pick)));
    picks.push((&parts.callers, &route.caller));

    let home = route.aliases.len();
    let file = |(nth, (choices, (part, fillers))): (usize, (&Vec<String>, &Pick))| {
        let mut text = parts.heading.clone() + part.get::<String>(choices);
        text.extend(fillers.iter().map(|it| format!("\n{}", it.get::<String>(&parts.fillers))));
        let before = nth.saturating_sub(1);
        for (word, at) in
            [("own", 2 * nth), ("helper", 2 * nth + 1), ("in", 2 * before), ("value", 2 * home)]
        {
            text = text.replace(&format!("${word}"), names[at]);
            text = text.replace(&format!("${}", pascal_case(word)), &pascal_case(names[at]));
        }
        for (word, at) in [("$file", nth), ("$from", before), ("$home", home)] {
            text = text.replace(word, files[at]);
        }
        (parts.path.replace("$file", files[nth]), text)
    };
    picks.into_iter().enumerate().map(file).collect()
}

struct Written {
    project: Project,
    files: Vec<(String, String)>,
}

impl Written {
    fn new(parts: &Parts, route: &Route, naming: &Naming) -> Self {
        let project = Project::new(&[(&parts.manifest[0], &parts.manifest[1])]);
        let files = files(parts, route, naming);
        files.iter().for_each(|(path, text)| project.write(path, text));
        Written { project, files }
    }

    /// The findings and what is unchecked, with each file given by its place on the route.
    fn outcome(&self, arguments: &[&str]) -> Vec<String> {
        let json = self.project.run(&[&["check", "--format", "json"], arguments].concat()).json();
        let entries =
            ["findings", "unchecked"].iter().flat_map(|key| json[key].as_array().unwrap());
        let is_advice = |it: &serde_json::Value| {
            arguments.contains(&"--pedantic") && it["severity"] == "warning"
        };
        let describe = |it: &serde_json::Value| {
            let path = it["path"].as_str().unwrap().replace('\\', "/");
            let file = self.files.iter().position(|(own, _)| *own == path).unwrap();
            let rule = it["rule"].as_str().unwrap_or("unchecked");
            format!("{rule} in file {file}, line {}: {}", it["line"], it["severity"])
        };
        entries.filter(|it| !is_advice(it)).map(describe).collect()
    }
}

impl std::fmt::Display for Written {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.files.iter().try_for_each(|(path, text)| write!(f, "\n--- {path}\n{text}"))
    }
}

fn holds(parts: &str, route: &Route, namings: &[Naming; 2]) -> Result<(), TestCaseError> {
    let parts: Parts = toml::from_str(parts).unwrap();
    let [written, renamed] = namings.each_ref().map(|naming| Written::new(&parts, route, naming));
    let expected = written.outcome(&[]);
    let is_found = matches!(&expected[..], [only] if only.starts_with("verdict-first in file 0"));
    prop_assert!(is_found, "{:?} for {}", expected, written);

    let paths: Vec<_> = written.files.iter().map(|(path, _)| path.as_str()).collect();
    for arguments in [&["--parse-all"][..], &["--pedantic"], &paths[..], &paths[..1]] {
        prop_assert_eq!(&written.outcome(arguments), &expected, "{:?} on {}", arguments, written);
    }
    prop_assert_eq!(&renamed.outcome(&[]), &expected, "once renamed: {}", renamed);
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 10, max_shrink_iters: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn python(route in route(), namings in [naming(), naming()]) {
        holds(include_str!("python.toml"), &route, &namings)?;
    }

    #[test]
    fn typescript(route in route(), namings in [naming(), naming()]) {
        holds(include_str!("typescript.toml"), &route, &namings)?;
    }

    #[test]
    fn go(route in route(), namings in [naming(), naming()]) {
        holds(include_str!("go.toml"), &route, &namings)?;
    }
}
