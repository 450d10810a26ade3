//! Suppressions, advice, and the rules that the other fixtures do not reach.

use insta::assert_snapshot;

use crate::support::Project;

fn check(files: &[(&str, &str)], more: &[&str]) -> String {
    Project::new(files).run(&[&["check", "--format", "concise"], more].concat()).to_string()
}

fn model(above: &str, body: &str) -> String {
    format!(
        "from pydantic import BaseModel, Field\n{above}\nclass Reply(BaseModel):\n{body}\nclient.parse(response_format=Reply)\n"
    )
}

const COLD: &str = "    score: int\n    reason: str\n";
const CLEAN: &str = "exit 0\nChecked 1 judge in 1 file: nothing to report.\n";

#[test]
fn a_comment_on_or_above_any_line_allows() {
    let allow = "# judge-lint: allow(verdict-first) read by log-probability";
    for source in [
        model(allow, COLD),
        model(&format!("{allow}\n# More on why.\n@final"), COLD),
        model("", &format!("    score: int  {allow}\n    reason: str\n")),
        model("", &format!("    score: int\n    {allow}\n    reason: str\n")),
        model(allow, COLD).replace('\n', "\r\n"),
    ] {
        assert_eq!(check(&[("a.py", &source)], &[]), CLEAN, "{source}");
    }
}

#[test]
fn a_comment_that_suppresses_nothing_is_reported() {
    assert_snapshot!(check(
        &[
            ("far.py", &model("# judge-lint: allow(verdict-first)\nimport os\n", COLD)),
            (
                "fine.py",
                &model("# judge-lint: allow(verdict-first)", "    reason: str\n    score: int\n")
            ),
            ("misspelt.py", &model("# judge-lint: allow(verdict-frist)", COLD)),
            ("quoted.py", "HELP = 'write # judge-lint: allow(verdict-first) above it'\n"),
        ],
        &[]
    ));
}

#[test]
fn advice_is_given_only_when_asked_for() {
    let files = [
        ("bare.py", model("", "    verdict: bool\n")),
        ("late.py", model("", "    analysis: str\n    quote: str\n    verdict: bool\n")),
        ("loose.py", model("", "    evidence: str\n    analysis: str\n    verdict: bool\n")),
        (
            "right.py",
            model(
                "",
                "    evidence: str = Field(description='Verbatim span.')\n    analysis: str\n    verdict: bool\n",
            ),
        ),
    ];
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_str())).collect();
    assert!(check(&files, &[]).ends_with("nothing to report.\n"));
    assert_snapshot!(check(&files, &["--pedantic"]));
}

#[test]
fn gemini_needs_an_ordering_unless_its_sdk_adds_one() {
    let schema = |more: &str| {
        format!(
            r#"{{"type": "OBJECT", "properties": {{"reason": {{"type": "STRING"}}, "grade": {{"type": "INTEGER"}}}}, "required": ["reason", "grade"]{more}}}"#
        )
    };
    let rest = |more| {
        format!(
            "body = {{\"generationConfig\": {{\"responseSchema\": {}}}, \"contents\": c}}\n",
            schema(more)
        )
    };
    let sdk = format!(
        "from google import genai\nclient.models.generate_content(model=m, config={{\"response_schema\": {}}})\n",
        schema("")
    );
    assert_snapshot!(check(
        &[
            ("bare.py", &rest("")),
            ("backwards.py", &rest(r#", "propertyOrdering": ["grade", "reason"]"#)),
            ("ordered.py", &rest(r#", "propertyOrdering": ["reason", "grade"]"#)),
            ("sdk.py", &sdk),
        ],
        &[]
    ));
}

#[test]
fn a_schema_and_its_prompt_are_shown_together() {
    let prompt = "PROMPT = 'You are a grader. Reply in JSON like this: {\"score\": 3, \"reason\": \"<why>\"}'\n";
    assert_snapshot!(
        Project::new(&[("judge/prompt.py", prompt), ("judge/schema.py", &model("", COLD))])
            .run(&["check"])
    );
}

#[test]
fn optional_reasoning_names_the_part_that_may_be_left_out() {
    let item = "class Slip(BaseModel):\n    reason: str\n";
    let code = model(item, "    slips: list[Slip] = []\n    passed: bool\n");
    let shown = check(&[("a.py", &code)], &[]);
    assert!(shown.contains("`slips`, which holds reasoning `reason`, is optional"), "{shown}");
}

#[test]
fn a_key_among_scores_is_named_with_its_group() {
    let prompt = r#"P = 'You are a judge. Reply {"scores": {"doc1": 0.9}, "reason": "why"}'"#;
    let shown = check(&[("a.py", prompt)], &[]);
    assert!(shown.contains("verdict `scores.doc1` before"), "{shown}");
}
