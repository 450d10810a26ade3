//! No file may crash or hang the audit, or hide what is beside it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::calls::*;
use crate::support::Project;

const ONE_SKIPPED: &str = "exit 0: 2 warm; warning unreadable-input";

fn between_good_lines(line: &str) -> String {
    format!("{}\n{line}\n{}\n", chat("a", WARM), chat("b", WARM))
}

#[test]
fn a_damaged_or_oversized_line_is_skipped() {
    let huge = format!(r#"{{"output": "{}"}}"#, "x".repeat(64 << 20));
    for line in
        [r#"{"id": "cut"#, &"[".repeat(100_000), &r#"{"a":"#.repeat(100_000), "\0\u{1b}", &huge]
    {
        assert_eq!(
            audit_file("calls.jsonl", between_good_lines(line)),
            ONE_SKIPPED,
            "{:.20}",
            line
        );
    }
}

#[test]
fn a_cut_file_keeps_the_records_before_the_cut() {
    let calls = [chat("a", WARM), chat("b", WARM), chat("c", COLD)];
    let array = format!("{:#}", json!(calls));
    assert_eq!(audit_file("calls.json", &array[..array.len() - 30]), ONE_SKIPPED);
    let packed = gzip(between_good_lines(""));
    assert_eq!(audit_file("calls.jsonl.gz", &packed[..packed.len() - 6]), ONE_SKIPPED);
    let cassette = format!(
        "interactions:\n- response: '{}'\n- response: '{}'\n- response: 'cut",
        calls[0], calls[1]
    );
    assert_eq!(audit_file("cassette.yaml", cassette), ONE_SKIPPED);
}

#[test]
fn an_unreadable_file_hides_nothing_beside_it() {
    let laughs: String =
        (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    let nested: String = (0..100_000).map(|n| format!("&a{n} [")).collect();
    let archive = zip(&[("reply.txt", COLD.into())]);
    for (name, bytes) in [
        ("laughs.yaml", format!("a0: &a0 x\n{laughs}").into_bytes()),
        ("deep.yaml", "- ".repeat(100_000).into_bytes()),
        ("anchors.yaml", nested.into_bytes()),
        ("deep.json", "{\"a\":".repeat(100_000).into_bytes()),
        ("cut.eval", archive[..archive.len() / 2].to_vec()),
        ("noise.jsonl", (0..=255).collect()),
        ("table.parquet", b"PAR1".to_vec()),
    ] {
        let project = Project::new(&[("calls.jsonl", &between_good_lines(""))]);
        project.write(name, bytes);
        assert_eq!(audit(&project, &["."]), ONE_SKIPPED, "{name}");
    }
}

#[test]
fn mostly_unreadable_input_is_no_pass() {
    let log = format!("{}\n{{\"a\n{{\"b\n", chat("a", WARM));
    assert_eq!(audit_file("calls.jsonl", log), "exit 2: 1 warm; warning unreadable-input x2");
}

#[test]
fn a_hostile_reply_or_schema_is_quick() {
    for text in [
        "{".repeat(100_000),
        "{\"a\":".repeat(100_000),
        "{'a':'' ".repeat(100_000),
        "<think>".repeat(100_000),
    ] {
        assert!(audit_record(chat("a", &text)).starts_with("exit 2: 1 other"));
    }
    let doubling = (0..40).map(|n| {
        let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
        (n.to_string(), json!({"anyOf": [next, next]}))
    });
    for definitions in [
        doubling.chain([("40".into(), json!(false))]).collect(),
        json!({"0": {"$ref": "#/$defs/0"}}),
    ] {
        let mut schema = warm_schema();
        (schema["$defs"], schema["properties"]["grade"]) =
            (definitions, json!({"$ref": "#/$defs/0"}));
        assert_eq!(audit_record(exchange(request(schema), chat("a", WARM))), ONE_WARM);
    }
}

#[test]
fn a_very_wide_record_or_schema_is_quick() {
    let turns = json!([{"role": "user", "content": "x"}, {"role": "assistant", "content": WARM}]);
    let by_id = (0..20_000).map(|id| (format!("q{id}"), turns.clone()));
    assert_eq!(audit_record(by_id.collect()), "exit 0: 20000 warm");
    let names: Vec<_> =
        (0..20_000).flat_map(|n| [format!("a{n}_score"), format!("a{n}_reason")]).collect();
    let mut wide = schema(&names.iter().map(String::as_str).collect::<Vec<_>>());
    wide["required"] = json!([]);
    assert_eq!(audit_record(exchange(request(wide), chat("a", WARM))), ONE_WARM);
}

#[cfg(unix)]
#[test]
fn pipes_and_link_loops_in_a_folder_are_passed_over() {
    let project = Project::new(&[("calls.jsonl", &between_good_lines(""))]);
    std::os::unix::fs::symlink(".", project.path().join("loop")).unwrap();
    std::os::unix::fs::symlink("self.json", project.path().join("self.json")).unwrap();
    assert!(
        std::process::Command::new("mkfifo")
            .arg(project.path().join("pipe.jsonl"))
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(audit(&project, &["."]), ONE_SKIPPED);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 30,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_mangled_recording_never_hides_a_cold_one(
        edits in prop::collection::vec((any::<prop::sample::Index>(), r#"[{}\[\]"':,\\\n&*-]{0,3}"#), 1..6),
    ) {
        let mut text = format!("{:#}", json!([exchange(request(warm_schema()), chat("a", WARM))])).replace('\u{e9}', "e");
        for (place, insert) in edits {
            let at = place.index(text.len());
            text.replace_range(at..=at, &insert);
        }
        let project = Project::new(&[("z.jsonl", &lines([chat("z", COLD)]))]);
        for extension in ["json", "jsonl", "yaml", "csv", "txt", "sse"] {
            project.write(format!("mangled.{extension}"), &text);
        }
        prop_assert!(audit(&project, &["."]).ends_with("error verdict-first"));
    }
}
