//! Most files are never parsed, which must cost no finding.

use crate::fix::SEND;
use crate::support::Project;

#[test]
fn skipping_files_changes_no_finding() {
    for fixture in ["demo", "python", "typescript", "prompts", "languages"] {
        let project = Project::fixture(fixture);
        for advice in [&[][..], &["--pedantic"]] {
            let check = |more: &[&str]| {
                project.run(&[&["check", "--format", "concise"], advice, more].concat()).stdout
            };
            assert!(check(&[]).contains("error["), "{fixture}");
            assert_eq!(check(&[]), check(&["--parse-all"]), "{fixture}");
        }
    }
}

const SCHEMA: &str = r#"{"type": "object", "required": ["score", "KEY"], "properties": {
    "score": {"type": "integer"},
    "KEY": VALUE
}}"#;

fn assert_each_is_cold(files: &[(&str, String)], key: &str) {
    for (name, text) in files {
        let text = text.replace("KEY", key);
        let ran = Project::new(&[(name, &text)]).run(&["check", "--format", "concise"]);
        let message = format!("verdict `score` comes before its reasoning `{key}`");
        assert!(ran.stdout.contains(&message), "{text}\n{ran}");
    }
}

#[test]
fn a_key_of_several_words_is_not_skipped() {
    let schema = SCHEMA.replace("VALUE", r#"{"type": "string"}"#);
    let class = "class Rating(BaseModel):\n    score: int\n    text: str = Field(alias='KEY')";
    let zod = "z.object({ score: z.number(), 'KEY': z.string() })";
    let files = [
        ("a.py", format!("Rating = {schema}\n{SEND}")),
        ("b.py", format!("from pydantic import BaseModel, Field\n{class}\n{SEND}")),
        ("c.ts", format!("generateObject({{ model, schema: {zod} }});")),
        ("judge.json", format!(r#"{{"name": "judge", "strict": true, "schema": {schema}}}"#)),
    ];
    for key in ["Your Reasoning", "chain-of-thought", "reasoning (brief)", "1. Explanation:"] {
        assert_each_is_cold(&files, key);
    }
    let yaml = "name: judge\nstrict: true\nschema:\n  type: object\n  required: [score, KEY]\n  \
                properties:\n    score: {type: integer}\n    KEY: {type: string}\n";
    assert_each_is_cold(&[("judge.yaml", yaml.into())], "reasoning-steps");
}

#[test]
fn a_property_whose_schema_is_made_elsewhere_is_not_skipped() {
    let files =
        ["text", "text.copy()", "describe('why')", "text | {'title': 'Why'}"].map(|value| {
            let schema = SCHEMA.replace("VALUE", value);
            ("a.py", format!("text = {{'type': 'string'}}\nRating = {schema}\n{SEND}"))
        });
    assert_each_is_cold(&files, "reasoning");
}

#[test]
fn a_script_is_found_by_each_spelling_of_its_path() {
    let schema = "module.exports = z.object({ score: z.number(), reason: z.string() });";
    for (home, user, path) in [
        ("lib/my-reply.js", "lib/use.js", "./my-reply"),
        ("lib/my-reply.js", "app/deep/use.js", "../../lib/my-reply.js"),
        ("lib/reply/index.js", "lib/use.js", "./reply/index.js"),
        ("lib/reply/index.js", "lib/use.js", "./reply/"),
        ("lib/reply.js", "app/use.js", "@/lib/reply"),
    ] {
        let code = format!(
            "const shape = require('{path}');\ngenerateObject({{ model, schema: shape }});"
        );
        let ran = Project::new(&[(home, schema), (user, &code)]).run(&["check"]);
        assert!(ran.code == 1 && ran.stdout.contains(user), "{path}: {ran}");
    }
}
