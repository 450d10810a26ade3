//! `--fix` moves fields, and keeps every other byte.

use super::{MODEL, SEND, unmarked};
use crate::support::Project;

/// A text before and after its fix: the nth `«…»` changes places with the nth `‹…›`.
fn versions(marked: &str) -> (String, String) {
    let spans = |open, close| marked.split(open).skip(1).map(move |it| it.split(close).next());
    let (mut firsts, mut seconds) = (spans('«', '»'), spans('‹', '›'));
    let (mut after, mut is_marked) = (String::new(), false);
    for letter in marked.chars() {
        match letter {
            '«' => after += seconds.next().flatten().unwrap(),
            '‹' => after += firsts.next().flatten().unwrap(),
            _ if !is_marked => after.push(letter),
            _ => {}
        }
        is_marked = "«‹".contains(letter) || is_marked && !"»›".contains(letter);
    }
    (unmarked(marked), after)
}

#[track_caller]
fn assert_fixed(name: &str, marked: &str) {
    let (before, after) = versions(marked);
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    for (before, after) in [(before.clone(), after.clone()), (windows(&before), windows(&after))] {
        let project = Project::new(&[(name, &before)]);
        let ran = project.run(&["check", "--fix", "--deny-warnings"]);
        assert_eq!((project.read(name), ran.code), (after, 0), "{ran}");
    }
}

#[test]
fn python_classes() {
    let class = "from pydantic import BaseModel\nclass Rating(BaseModel):
    «# Échelle 1 → 5
    score: int»«  # ★
                # and more»

    ‹reason: str = Field(description=\"why this score\")
    \"\"\"理由\"\"\"›‹›

    @field_validator('reason')
    def quoted(cls, v, info):
        return v + info.data.get('claim', '')
";
    assert_fixed("a.py", &format!("{class}{SEND}"));
    let data = "@dataclass\nclass Rating:\n\tid: str\n\t«score: int»\n\t‹reason: str›\nRating('a', score=1, reason='')";
    assert_fixed("a.py", &format!("{data}{SEND}"));
    let typed = "Rating = TypedDict('Rating', {«'score': int», ‹'reason': str›})";
    assert_fixed("a.py", &format!("{typed}{SEND}"));
    let made = "import pydantic\nRating = pydantic.create_model('Rating', «score=(int, ...)», ‹reason=(str, ...)›)";
    assert_fixed("a.py", &format!("{made}{SEND}"));
    assert_fixed("a.py", "import dspy\njudge = dspy.Predict('answer -> «score: int», ‹reason›')\n");
}

#[test]
fn a_schema_with_its_lists_and_samples() {
    let schema = "Rating = {'type': 'object', 'properties': {
    «'score': {'type': 'integer'}»,«  # 1 to 5»
    ‹'reason': ({'type': 'string'})›‹›
  },
  'required': [«'score'», ‹\"reason\"›], 'propertyOrdering': [«'score'», ‹'reason'›],
  'examples': [{«'score': 1», ‹'reason': 'no'›}]}";
    assert_fixed("a.py", &format!("{schema}{SEND}"));
}

#[test]
fn sample_turns_and_remarks() {
    assert_fixed(
        "a.py",
        r#"class Rating(BaseModel):
    «passed: bool»
    ‹reason: str›
    @field_validator("reason")
    def strip(cls, v):
        """Blank values are dropped."""
        return v.strip()
PROMPT = """You are a judge. Reply in JSON:
{
  «"passed": true»,« (or false)»
  ‹"reason": "<why>"›‹›
}"""
client.chat.completions.parse(model="m", response_format=Rating, messages=[
    {"role": "system", "content": PROMPT},
    {"role": "assistant", "content": json.dumps({«"passed": False», ‹"reason": "Wrong."›})},
])
"#,
    );
}

#[test]
fn notebooks() {
    assert_fixed(
        "a.ipynb",
        r#"{"cells": [{"cell_type": "code", "source": [
 "class Rating(BaseModel):\n",
 "    «# \"high\" is good\n",
 "    score: int»\n",
 "    ‹reason: str›\n",
 "client.chat.completions.parse(model='m', response_format=Rating)"]}]}"#,
    );
}

#[test]
fn zod() {
    assert_fixed(
        "a.ts",
        "import { z } from 'zod';
const schema = z.object({
  «/**
   * Higher is better.
   */
  score: z.number()»,« // 1-5»
  ‹/* short */ reason: z
    .string()›‹›
});
generateObject({ model, schema });
",
    );
}

#[test]
fn structs_and_records() {
    assert_fixed(
        "a.rs",
        "#[derive(Deserialize, Judge)]\nstruct Rating {\n    «/// 1 to 5\n    #[serde(alias = \"s\")]\n    pub score: u8»,\n    ‹reason: String›\n}\n",
    );
    assert_fixed("a.go", &GO.replace("USE", "Rating{Score: 1}"));
    assert_fixed("A.java", &JAVA.replace("USE", "null"));
    let listed = "@JsonPropertyOrder({«\"score\"», ‹\"reason\"›})\n";
    assert_fixed(
        "A.java",
        &(listed.to_owned() + &unmarked(JAVA).replace("USE", "new Rating(1, null)")),
    );
    // LangChain4j goes by the fields, whatever the annotation says.
    let service = "interface Judge { @UserMessage(\"Grade\") Rating judge(); }";
    let record = JAVA.split_once("class A").unwrap().0;
    assert_fixed(
        "A.java",
        &format!(
            "import dev.langchain4j.service.UserMessage;\n{}{record}{service}",
            unmarked(listed)
        ),
    );
    assert_fixed("A.cs", &CSHARP.replace("USE", "var r = new Rating(Score: 1, Reason: \"\");"));
    assert_fixed(
        "a.baml",
        "class Rating {\n  «/// 1 to 5\n  score int @description(\"x\")»\n  ‹reason string›\n}\nfunction Judge(a: string) -> Rating {\n  client C\n}\n",
    );
}

pub const GO: &str = "package a
import \"github.com/openai/openai-go\"
type Rating struct {
\t«Score  int    `json:\"score\"`»« // 1-5»
\t‹Reason string `json:\"reason\"`›‹›
}
var zero = USE
var format = openai.ResponseFormatJSONSchemaJSONSchemaParam{Name: \"r\", Schema: GenerateSchema[Rating]()}
";
pub const JAVA: &str = "record Rating(
    «@JsonProperty(\"score\") int score»,« // 1-5»
    ‹String reason›) {}‹›
class A {
  Object zero = USE;
  Object judge = request.responseFormat(Rating.class);
}
";
pub const CSHARP: &str = "public record Rating(«int Score», ‹string Reason›);
class A { async Task Judge(IChatClient chat) { await chat.GetResponseAsync<Rating>(\"Grade\"); USE } }
";

#[test]
fn yaml() {
    assert_fixed(
        "judge.yaml",
        "name: judge_reply
schema:
  type: object
  properties:
    «# the grade
    score:
      type: integer»«  # 1-5»
    ‹reason:
      type: string
      description: |
        Why.
        # not a comment›‹›
  required:
    - «score»«  # always»
    - ‹'reason'›‹›
",
    );
    assert_fixed(
        "judge.yaml",
        "name: judge_reply\nschema: {type: object, properties: {«score: {type: integer}», ‹reason: {type: string}›}, required: [«score», ‹reason›]}\n",
    );
}

#[test]
fn json_in_prompts() {
    let ask = "You are a judge. Grade the answer. Reply in JSON:";
    for (name, prompt) in [
        ("a.py", r#"PROMPT = f"""ASK\n{{«"score": <1-{top}>», ‹"reason": "{hint}"›}}""""#),
        ("a.py", r#"PROMPT = f'ASK {{«"score": {scale}», ‹"reason": "<why>"›}}'"#),
        ("a.py", r#"PROMPT = "ASK {«\"score\": <1-5>», ‹\"reason\": \"<\u00e9 why>\"›}""#),
        (
            "a.py",
            "PROMPT = (\n 'ASK\\n{\\n'\n «f'»  «\"score\": <1-{top}>»,\\n'\n ‹'›  ‹\"reason\": \"<why>\"›\\n'\n '}'\n)",
        ),
        ("a.py", "S = '<1-5>'\nPROMPT = f'ASK {{«\"score\": {S}», ‹\"reason\": \"<why>\"›}}'"),
        (
            "a.ts",
            "const prompt = `ASK\n{\"claims\": [{\n  «\"passed\": true»,« // or ${no}»\n  ‹\"reason\": \"<why>\"›‹›\n}, {«\"passed\": false», ‹\"reason\": \"no\"›}]}`;",
        ),
        (
            "a.js",
            "const prompt = ['ASK', '{', '  «\"score\": <1-5>»,', '  ‹\"reason\": \"<why>\"›', '}'].join('\\n');",
        ),
        (
            "a.rs",
            "fn prompt() -> String { format!(r#\"ASK {} {{«\"score\": <1-{top}>», ‹\"reason\": \"<why>\"›}}\"#, a) }",
        ),
        (
            "A.java",
            "class A { String prompt = \"\"\"\n    ASK\n    {\n      «// 1-5\n      \"score\": <n>»,\n      ‹\"reason\": \"<why>\"›\n    }\n    \"\"\"; }",
        ),
        (
            "A.cs",
            "class A { string prompt = @\"ASK {«\"\"score\"\": <1-5>», ‹\"\"reason\"\": \"\"<why>\"\"›}\"; }",
        ),
        (
            "a.yaml",
            "prompt: |\n  ASK\n  {\n    «\"score\": <1-5>»,\n    ‹\"reason\": \"<why>\"›\n  }\n",
        ),
    ] {
        assert_fixed(name, &prompt.replace("ASK", ask));
    }
}

#[test]
fn lists_of_keys() {
    let bullets = "You are a judge. Reply with a JSON object with these keys:
1. «\"score\": an integer from 1 to 5,
   where 5 is best»
2. ‹\"reason\": why, by the criteria above›
";
    assert_fixed("judge_prompt.txt", bullets);
    let example = "\nExample reply:\n{«\"score\": 4», ‹\"reason\": \"Close.\"›}\n";
    assert_fixed("judge_prompt.txt", &format!("{bullets}{example}"));
    let sentence =
        "You are a judge. Reply in JSON with the keys «\"score\" (1-5)» and ‹\"reason\"›.";
    assert_fixed("judge_prompt.txt", sentence);
    for prompt in [
        "You are a judge. Reply in JSON with the keys id, «score», ‹reason›, and page_number.",
        "You are a judge. Reply with a JSON report including «is_late» and ‹reason›.",
        "You are a judge. Reply in JSON:\n- «\"label\": one of the labels listed above»\n- ‹\"reason\": why›\n",
        "你是一名评委。请返回 JSON，字段包含 «score（1 到 5）»、‹reason›、page。",
        "You are a judge. Reply in this format:\ninterface Mark {\n  «score: number»;\n  ‹notes: { reason: string }[]›;\n}",
    ] {
        assert_fixed("judge_prompt.txt", prompt);
    }
    let literals = "PROMPT = (\n 'You are a judge. Reply in JSON with these keys:\\n'
 «'»  «\"score\": from 1 to 5, '\n \"where 5 is the judge's best»,\\n«\"»
 ‹'›  ‹\"reason\": why›‹'›\n)";
    assert_fixed("a.py", literals);
}

#[test]
fn a_key_that_is_qualified_stays_in_its_sentence() {
    for prompt in [
        "You are a judge. Reply in JSON with the keys score, reason, which must be short.",
        "你是一名评委。请返回 JSON，字段包含每一项的 score、reason。",
    ] {
        super::assert_fix(
            &[("judge_prompt.txt", prompt)],
            None,
            "would still put the verdict first",
        );
    }
}

#[test]
fn examples_that_the_request_takes_from_elsewhere() {
    let examples =
        "EXAMPLES = [{'answer': '2 + 2 = 4', 'reply': {«'score': 5», ‹'reason': 'Right.'›}}]
def rate(client, answer):
    messages = [{'role': 'system', 'content': 'Reply with the keys «\"score\"» and ‹\"reason\"›.'}]
    for example in EXAMPLES:
        messages.append({'role': 'assistant', 'content': json.dumps(example['reply'])})
    messages.append({'role': 'user', 'content': answer})
    return client.chat.completions.parse(model='m', messages=messages, response_format=Rating)
";
    let class = MODEL.replace("score: int", "«score: int»").replace("reason: str", "‹reason: str›");
    assert_fixed("a.py", &(class + examples));
}

/// `⟦…⟧` is what the fix adds, and `⟪…⟫` what it drops.
#[track_caller]
fn assert_edited(name: &str, marked: &str) {
    let without = |text: &str, [open, close]: [char; 2], others: [char; 2]| {
        text.split([open, close]).step_by(2).collect::<String>().replace(others, "")
    };
    let (before, after) = versions(marked);
    let (added, dropped) = (['⟦', '⟧'], ['⟪', '⟫']);
    let project = Project::new(&[(name, &without(&before, added, dropped))]);
    let ran = project.run(&["check", "--fix", "--deny-warnings"]);
    assert_eq!((project.read(name), ran.code), (without(&after, dropped, added), 0), "{ran}");
}

#[test]
fn a_schema_that_is_both_declared_and_sorted_cold() {
    assert_edited(
        "a.py",
        "import json
schema = {'type': 'object', 'required': [«'grade'», ‹'reason'›], 'properties': {«'grade': {'type': 'integer'}», ‹'reason': {'type': 'string'}›}}
requests.post(url, data=json.dumps({'model': 'm', 'messages': [], 'guided_json': schema}⟪, sort_keys=True⟫))
",
    );
}

#[test]
fn property_ordering_is_added() {
    assert_edited(
        "a.ts",
        "import { GoogleGenAI, Type } from '@google/genai';
const responseSchema = {
  type: Type.OBJECT,
  ⟦propertyOrdering: [\"reason\", \"grade\"],
  ⟧properties: { «grade: { type: Type.INTEGER }», ‹reason: { type: Type.STRING }› },
  required: [«'grade'», ‹'reason'›],
};
ai.models.generateContent({ model, contents, config: { responseSchema } });
",
    );
    assert_edited(
        "a.py",
        "from google.genai import types
tool = {'name': 'record_grade', 'parameters': {'type': 'OBJECT', 'required': ['reason', 'grade'], ⟦'propertyOrdering': ['reason', 'grade'], ⟧'properties': {
    'reason': {'type': 'STRING'}, 'grade': {'type': 'INTEGER'}}}}
types.Tool(function_declarations=[tool])
",
    );
    assert_edited(
        "a.go",
        "package a
import \"google.golang.org/genai\"
var config = &genai.GenerateContentConfig{ResponseSchema: &genai.Schema{
\t⟦PropertyOrdering: []string{\"reason\", \"grade\"},
\t⟧Properties: map[string]*genai.Schema{\"reason\": {Type: genai.TypeString}, \"grade\": {Type: genai.TypeInteger}},
\tRequired: []string{\"reason\", \"grade\"},
}}
",
    );
}

#[test]
fn an_annotation_is_added_where_the_library_sorts() {
    assert_edited(
        "A.kt",
        "package app

⟦import com.fasterxml.jackson.annotation.JsonPropertyOrder
⟧import org.springframework.ai.chat.client.ChatClient

⟦@JsonPropertyOrder(\"reason\", \"passed\")
⟧private data class Rating(val passed: Boolean, val reason: String)

fun judge(chat: ChatClient) = chat.prompt().call().entity(Rating::class.java)
",
    );
    assert_edited(
        "A.java",
        "package app;

⟦import com.fasterxml.jackson.annotation.JsonPropertyOrder;
⟧import org.springframework.ai.chat.client.ChatClient;

class A {
    ⟦@JsonPropertyOrder({\"reason\", \"passed\"})
    ⟧record Rating(boolean passed, String reason) {}

    Rating blank = new Rating(false, \"Blank.\");
    Rating judge(ChatClient chat) { return chat.prompt().call().entity(Rating.class); }
}
",
    );
}

#[test]
fn the_numbers_of_a_csharp_order_change_places() {
    let class = "class Rating {
  [JsonPropertyOrder(«1»)] public int Score { get; set; }
  [JsonPropertyOrder(‹20›)] public string Reason { get; set; }
}";
    assert_fixed(
        "A.cs",
        &[class, CSHARP.split_once('\n').unwrap().1].join("\n").replace("USE", ""),
    );
}

#[test]
fn the_cargo_feature_in_each_spelling() {
    let code = "fn body() -> Value { json!({\"model\": \"m\", \"messages\": [], \"response_format\": {\"type\": \"json_schema\", \"json_schema\": {\"schema\":
        {\"type\": \"object\", \"properties\": {\"reason\": {\"type\": \"string\"}, \"grade\": {\"type\": \"integer\"}}}}}}) }";
    for (before, after) in [
        (
            "serde_json = \"1\" # j",
            "serde_json = { version = \"1\", features = [\"preserve_order\"] } # j",
        ),
        (
            "serde_json = { version = \"1\" }",
            "serde_json = { version = \"1\", features = [\"preserve_order\"] }",
        ),
        (
            "serde_json = { version = \"1\", features = [\"std\"] }",
            "serde_json = { version = \"1\", features = [\"std\", \"preserve_order\"] }",
        ),
        (
            "serde_json.workspace = true",
            "serde_json.workspace = true\nserde_json.features = [\"preserve_order\"]",
        ),
        (
            "[dependencies.serde_json]\nversion = \"1\"",
            "[dependencies.serde_json]\nversion = \"1\"\nfeatures = [\"preserve_order\"]",
        ),
    ] {
        let manifest = |line| format!("[package]\nname = \"a\"\n[dependencies]\n{line}\n");
        let project = Project::new(&[("Cargo.toml", &manifest(before)), ("src/lib.rs", code)]);
        let ran = project.run(&["check", "--fix", "--unsafe-fixes"]);
        assert_eq!((project.read("Cargo.toml"), ran.code), (manifest(after), 0), "{ran}");
    }
}

#[test]
fn a_utf16_file_stays_one() {
    let (before, after) = versions(&format!(
        "\u{feff}class Rating(BaseModel):\n  «score: int»\n  ‹reason: str›{SEND}"
    ));
    let bytes = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = Project::new(&[]);
    project.write("a.py", bytes(&before));
    project.run(&["check", "--fix"]);
    assert_eq!(std::fs::read(project.path().join("a.py")).unwrap(), bytes(&after));
}

#[cfg(unix)]
#[test]
fn permissions_and_links_are_kept() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let (before, after) =
        versions(&format!("class Rating(BaseModel):\n  «score: int»\n  ‹reason: str›{SEND}"));
    let project = Project::new(&[("real.py", &before)]);
    let (real, link) = (project.path().join("real.py"), project.path().join("link.py"));
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    symlink(&real, &link).unwrap();
    assert_eq!(project.run(&["check", "--diff", "link.py"]).code, 1);
    assert_eq!(project.read("real.py"), before);
    assert!(project.run(&["check", "--fix", "link.py"]).stdout.contains("scores"));
    assert_eq!((project.read("real.py"), link.is_symlink()), (after, true));
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o750);
}
