//! Whether serde_json keeps a schema's order, for each way in which its feature can be enabled.

use crate::support::Project;

const SOURCE: &str = r#"fn body() -> Value {
    json!({"model": "llama3", "messages": messages, "format": {
        "properties": {"reasoning": {"type": "string"}, "grade": {"type": "integer"}},
        "required": ["reasoning", "grade"]
    }})
}"#;
const PACKAGE: &str = "[package]\nname = \"app\"\nedition = \"2021\"\n";
const ORDERED: &str = "serde_json = { version = \"1\", features = [\"preserve_order\"] }\n";
const LOCK_ON: (&str, &str) =
    ("Cargo.lock", "[[package]]\nname = \"serde_json\"\ndependencies = [\"indexmap 2.2.0\"]\n");
const LOCK_OFF: (&str, &str) =
    ("Cargo.lock", "[[package]]\nname = \"serde_json\"\ndependencies = [\"itoa\"]\n");

const ON: &str = "";
const ACCIDENT: &str = "order-by-accident";
const OFF: &str = "sorted-schema";

/// The rule reported for `app/{source}`, given the rest of its manifest and the files around it.
fn rule_at(source: &str, manifest: &str, others: &[(&str, &str)]) -> String {
    let project = Project::new(others);
    project.write("app/Cargo.toml", format!("{PACKAGE}{manifest}"));
    project.write(format!("app/{source}"), SOURCE);
    let report = project.run(&["check", "--format", "json"]).json();
    assert_eq!(report["summary"]["judges"], 1);
    report["findings"][0]["rule"].as_str().unwrap_or(ON).to_owned()
}

fn rule(manifest: &str, others: &[(&str, &str)]) -> String {
    rule_at("src/lib.rs", manifest, others)
}

#[test]
fn the_crates_own_dependencies_turn_it_on() {
    let renamed = "json = { package = \"serde_json\", features = [\"preserve_order\"] }";
    let schemars = "schemars = { version = \"1\", features = [\"preserve_order\"] }";
    for dependency in [
        ORDERED, renamed, schemars, "judge-derive = \"1\"", "genai = \"0.7\"",
        "ollama-rs = \"0.3\"",
    ] {
        assert_eq!(rule(&format!("[dependencies]\n{dependency}"), &[LOCK_ON]), ON, "{dependency}");
    }
    let by_default = "[features]\ndefault = [\"order\"]\norder = [\"serde_json?/preserve_order\"]";
    assert_eq!(rule(by_default, &[]), ON);
}

#[test]
fn a_workspace_entry_counts_only_where_it_is_inherited() {
    let root = format!("[workspace]\nresolver = \"2\"\n[workspace.dependencies]\n{ORDERED}");
    assert_eq!(rule("[dependencies]\nserde_json.workspace = true", &[("Cargo.toml", &root)]), ON);
    assert_eq!(rule("[dependencies]\nserde_json = \"1\"", &[("Cargo.toml", &root)]), OFF);
}

#[test]
fn nothing_turns_it_on() {
    let old_schemars = "schemars = { version = \"0.8\", features = [\"preserve_order\"] }";
    for dependency in ["async-openai = \"0.43\"", "rig-core = \"0.46\"", old_schemars] {
        assert_eq!(rule(&format!("[dependencies]\n{dependency}"), &[]), OFF, "{dependency}");
    }
    assert_eq!(rule("[dependencies]\ngenai = \"0.1\"", &[LOCK_OFF]), OFF);
    assert_eq!(rule("[features]\norder = [\"serde_json/preserve_order\"]", &[]), OFF);
}

#[test]
fn dev_and_build_dependencies_are_not_in_the_shipped_build() {
    for kind in ["dev", "build"] {
        assert_eq!(rule(&format!("[{kind}-dependencies]\n{ORDERED}"), &[LOCK_ON]), OFF, "{kind}");
    }
    assert_eq!(rule_at("examples/judge.rs", &format!("[dev-dependencies]\n{ORDERED}"), &[]), ON);
}

#[test]
fn anything_else_is_an_accident() {
    assert_eq!(rule("", &[LOCK_ON]), ACCIDENT);
    assert_eq!(rule(&format!("[target.'cfg(unix)'.dependencies]\n{ORDERED}"), &[]), ACCIDENT);
    let first_resolver = ("Cargo.toml", "[workspace]\nmembers = [\"app\"]");
    assert_eq!(rule(&format!("[dev-dependencies]\n{ORDERED}"), &[first_resolver]), ACCIDENT);
    let library = format!("{PACKAGE}[dependencies]\n{ORDERED}");
    let uses_it = "[dependencies]\nlibrary = { path = \"../library\" }";
    assert_eq!(rule(uses_it, &[("library/Cargo.toml", &library)]), ACCIDENT);
}
