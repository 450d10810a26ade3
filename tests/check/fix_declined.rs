//! `--fix` changes nothing, and says why, where the order of fields has a meaning.

use crate::fix::{CSHARP, GO, JAVA, SEND};
use crate::support::Project;

const DATACLASS: &str = "@dataclass\nclass Rating:\n    score: int\n    reason: str\n";
const MODEL: &str = "class Rating(BaseModel):\n    score: int\n    reason: str\n";
const PROMPT: &str =
    r#"PROMPT = 'You are a judge. Reply in JSON: {"score": <1-5>, "reason": "<why>"}'"#;

#[track_caller]
fn assert_declined(files: &[(&str, &str)], why: &str) {
    let project = Project::new(files);
    let ran = project.run(&["check", "--fix"]);
    for (name, text) in files {
        assert_eq!(project.read(name), *text, "{ran}");
    }
    assert!(ran.stdout.contains(why), "{ran}");
}

#[test]
fn python_by_position() {
    for usage in [
        "R(1, 'a')",
        "R(*row)",
        "list(map(R, scores, reasons))",
        "match x:\n    case R(score, reason): pass",
        "class Sub(R): pass\nSub(1, 'a')",
        "class Sub(R):\n    def __init__(self):\n        super().__init__(1, 'a')",
        "from dataclasses import astuple\nrow = astuple(R(score=1, reason=''))",
        "score, reason = asdict(R(score=1, reason='')).values()",
    ] {
        let other = format!("from a import Rating as R\n{usage}\n");
        assert_declined(&[("a.py", &format!("{DATACLASS}{SEND}")), ("b.py", &other)], "position");
    }
    let factory = "    @classmethod\n    def zero(cls):\n        return cls(0, '')";
    assert_declined(&[("a.py", &format!("{DATACLASS}{factory}{SEND}"))], "position");
}

#[test]
fn other_languages_by_position() {
    for (name, code, usage) in [
        ("a.go", GO, "Rating{1, \"a\"}"),
        ("a.go", GO, "[]Rating{{Score: 1}, {1, \"a\"}}"),
        ("A.java", JAVA, "new Rating(1, \"a\")"),
        ("A.java", JAVA, "x instanceof Rating(int s, String r)"),
        ("A.java", JAVA, "make(Rating::new)"),
        ("A.cs", CSHARP, "Rating r = new(1, \"a\");"),
        ("A.cs", CSHARP, "var (s, r) = x;"),
    ] {
        let code = code.replace(['«', '»', '‹', '›'], "").replace("USE", usage);
        assert_declined(&[(name, &code)], "position");
    }
}

#[test]
fn validators_and_definitions() {
    let reads = "def check(v, info):\n    return info.data['score']\n";
    for (class, why) in [
        (
            format!(
                "{MODEL}    @field_validator('reason')\n    def check(cls, v, info):\n        return info.data['score']"
            ),
            "validator",
        ),
        (
            format!(
                "{MODEL}    @validator('reason')\n    def check(cls, v, values):\n        return values.get('score')"
            ),
            "validator",
        ),
        (
            reads.to_owned() + &MODEL.replace("str", "Annotated[str, AfterValidator(check)]"),
            "validator",
        ),
        (
            MODEL.replace(
                "reason: str",
                "MAX: ClassVar = 9\n    reason: str = Field(max_length=MAX)",
            ),
            "`MAX`",
        ),
        (
            "class Base(BaseModel):\n    score: int\nclass Rating(Base):\n    reason: str"
                .to_owned(),
            "inherited",
        ),
    ] {
        assert_declined(&[("a.py", &format!("{class}{SEND}"))], why);
    }
}

#[test]
fn rust_layouts() {
    for (attribute, why) in [
        ("derive(PartialOrd)", "ordering"),
        ("repr(C)", "repr(C)"),
        ("derive(Queryable)", "position"),
    ] {
        let code = format!(
            "#[derive(Judge)]\n#[{attribute}]\nstruct Rating {{ score: u8, reason: String }}"
        );
        assert_declined(&[("a.rs", &code)], why);
    }
}

#[test]
fn prompts() {
    let scorer = "from a import PROMPT\nclient.generate(PROMPT, logprobs=True)\n";
    assert_declined(&[("a.py", PROMPT), ("b.py", scorer)], "log-probabilities");
    let filled = PROMPT.replace("<1-5>", "<1-%d>").replace("<why>", "<%s>") + " % (5, 'why')";
    assert_declined(&[("a.py", &filled)], "by position");
    let mixed = r#"PROMPT = (f'You are a judge. Reply in JSON: {{"score": <1-{top}>, ' '"reason": "<why>"}')"#;
    assert_declined(&[("a.py", mixed)], "would not read the same");
    let tied = "You are a judge. Reply in JSON with these keys:\n- score: 1 to 5\n- reason: why you gave the score above\n";
    assert_declined(&[("judge_prompt.txt", tied)], "rewording");
    let labels = "You are a judge. Reply in this format:\nScore: <1-5>\nReason: <why>\n";
    assert_declined(&[("judge_prompt.txt", labels)], "text format");
}

#[test]
fn an_example_stays_with_its_schema() {
    assert_declined(&[("a.py", &format!("{DATACLASS}Rating(1, '')\n{PROMPT}{SEND}"))], "disagree");
}

#[test]
fn an_example_stays_with_a_schema_in_another_folder() {
    let main =
        "from models.rating import Rating\nfrom text.judge import PROMPT\n".to_owned() + SEND;
    let schema = format!("{DATACLASS}Rating(1, '')\n");
    let files = [("models/rating.py", &*schema), ("text/judge.py", PROMPT), ("main.py", &main)];
    assert_declined(&files, "disagree");
}

#[test]
fn a_reply_that_a_regular_expression_splits() {
    let parser = r#"re.search(r'"score": (\d), "reason": "(.*)"', reply)"#;
    assert_declined(&[("a.py", &format!("{PROMPT}\n{parser}"))], "present order");
}

#[test]
fn a_cargo_feature_that_would_uncover_a_judge_in_the_baseline() {
    let request = |first: &str, second: &str| {
        format!(
            r#"fn body() -> Value {{ json!({{"model": "m", "messages": [], "format": {{"properties":
                {{"{first}": {{"type": "string"}}, "{second}": {{"type": "string"}}}}}}}}) }}"#
        )
    };
    let manifest = "[package]\nname = \"a\"\n[dependencies]\nserde_json = \"1\"\n";
    let project =
        Project::new(&[("Cargo.toml", manifest), ("src/old.rs", &request("score", "reason"))]);
    project.run(&["check", "--write-baseline", "known.json"]);
    project.write("src/new.rs", request("reason", "grade"));
    let ran = project.run(&["check", "--fix", "--baseline", "known.json"]);
    assert_eq!(project.read("Cargo.toml"), manifest, "{ran}");
    assert!(ran.stdout.contains("the judge at src/old.rs:2 as declared"), "{ran}");
}

#[test]
fn sorted_text_that_is_also_hashed() {
    let code = "import json
schema = {'type': 'object', 'properties': {'reason': {'type': 'string'}, 'grade': {'type': 'integer'}}}
body = json.dumps({'model': 'm', 'messages': [], 'guided_json': schema}, sort_keys=True).encode()
requests.post(url, data=body)
";
    for usage in ["hashlib.sha256(body)", "hmac.new(secret, body)", "answers[body]"] {
        assert_declined(&[("a.py", &format!("{code}{usage}\n"))], "sorted text");
    }
}

#[test]
fn a_sorter_whose_call_is_not_closed() {
    let schema = "{'type': 'object', 'required': ['reason', 'grade'], 'properties': \
                  {'reason': {'type': 'string'}, 'grade': {'type': 'integer'}}}";
    for rest in ["", ", wi\"dth=80", ", é"] {
        let code = format!(
            "import pprint\nSCHEMA = {schema}\ndef ask():\n    \
             client.responses.create(model='m', instructions=SHAPE)\n\
             SHAPE = pprint.pformat(SCHEMA{rest}"
        );
        assert_declined(&[("a.py", &code)], "the call is not closed");
    }
}
