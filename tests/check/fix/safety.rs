//! What makes a fix unsafe, and what only looks as if it would.

use super::edits::{CSHARP, GO, JAVA};
use super::{DATACLASS, Files, MODEL, PROMPT, SEND, asking, assert_fix, unmarked};

#[track_caller]
fn assert_unsafe(files: Files, why: &str) {
    assert_fix(files, Some("unsafe"), why);
}

#[track_caller]
fn assert_safe(files: Files) {
    assert_fix(files, Some("safe"), "`--fix` repairs this");
}

#[test]
fn a_class_that_is_built_by_position() {
    let own = format!("{DATACLASS}{SEND}");
    for usage in [
        "R(1, 'a')",
        "R(*row)",
        "list(map(R, scores, reasons))",
        "db.row_factory = partial(R, 1)",
        "match x:\n    case R(score, reason): pass",
        "class Sub(R): pass\nSub(1, 'a')",
        "KINDS = {'rating': R}\nKINDS[name](1, 'a')",
        "def again(old: R):\n    return type(old)(1, 'a')",
    ] {
        let other = format!("from a import Rating as R\n{usage}\n");
        assert_unsafe(&[("a.py", &own), ("b.py", &other)], "position");
    }
    let base = "class Row:\n    @classmethod\n    def of(cls, row):\n        return cls(*row)\n";
    assert_unsafe(
        &[("a.py", &format!("{base}{}", own.replace("Rating:", "Rating(Row):")))],
        "position",
    );
    assert_safe(&[("a.py", &format!("{own}Rating(score=1, **rest)\nisinstance(x, Rating)\n"))]);
}

#[test]
fn users_that_are_not_checked_count_too() {
    let (own, user) = (format!("{DATACLASS}{SEND}"), "from a import Rating\nRating(1, 'a')\n");
    let config = ("judge-lint.toml", "exclude = ['scripts/']");
    assert_unsafe(&[("a.py", &own), ("scripts/b.py", user), config], "scripts/b.py:2");
    assert_unsafe(
        &[("a.py", &own), ("bin/b", &format!("#!/usr/bin/env python3\n{user}"))],
        "bin/b:3",
    );
}

#[test]
fn an_instance_that_is_taken_apart() {
    for usage in [
        "def row(rating: R):\n    return astuple(rating)",
        "def rows(all: list[R]):\n    return list(map(astuple, all))",
        "ok, why = vars(R(score=1, reason='')).values()",
        "header = [field.name for field in fields(R)]",
        "class State(TypedDict):\n    rating: R\ndef row(state):\n    return astuple(state['rating'])",
    ] {
        let other = format!("from a import Rating as R\n{usage}\n");
        assert_unsafe(
            &[("a.py", &format!("{DATACLASS}{SEND}")), ("b.py", &other)],
            "in their order",
        );
    }
    let method = "    def row(self):\n        return [value for _, value in self]\n";
    assert_unsafe(&[("a.py", &format!("{MODEL}{method}{SEND}"))], "in their order");
}

#[test]
fn compiled_languages_by_position() {
    for (name, code, usage) in [
        ("a.go", GO, "Rating{\"1\", \"a\"}"),
        ("a.go", GO, "[]Rating{{Score: \"1\"}, {\"1\", \"a\"}}"),
        ("a.go", GO, "map[string]*Rating{\"low\": {\"1\", \"a\"}}"),
        ("A.java", JAVA, "new Rating (\"1\", \"a\")"),
        ("A.java", JAVA, "x instanceof Rating(String s, String r)"),
        ("A.java", JAVA, "make(Rating::new)"),
        ("A.cs", CSHARP, "Rating r = new(\"1\", \"a\");"),
        ("A.cs", CSHARP, "Save(new(\"1\", \"a\"));"),
        ("A.cs", CSHARP, "var (s, r) = x;"),
        ("A.cs", CSHARP, "(string s, string r) = x;"),
        ("A.cs", CSHARP, "var low = x is (\"1\", _);"),
    ] {
        // With two strings, the swap would compile.
        let code = unmarked(code)
            .replace("int score", "String score")
            .replace("int Score", "string Score");
        let code = code.replace("int   ", "string").replace("USE", usage);
        assert_unsafe(&[(name, &code)], "position");
    }
}

#[test]
fn a_type_whose_order_has_a_meaning() {
    for (attribute, why) in [
        ("derive(PartialOrd)", "ordering"),
        ("repr(C)", "repr(C)"),
        ("derive(Queryable)", "position"),
    ] {
        let code = format!(
            "#[derive(Judge)]\n#[{attribute}]\nstruct Rating {{ score: u8, reason: String }}"
        );
        assert_unsafe(&[("a.rs", &code)], why);
    }
    let stored = "#[derive(Judge)]\nstruct Rating { score: u8, reason: String }
fn store(rating: &Rating) -> Vec<u8> { bincode::serialize(rating).unwrap() }";
    assert_unsafe(&[("a.rs", stored)], "in their order");
    assert_unsafe(&[("a.py", &(MODEL.replace("BaseModel", "NamedTuple") + SEND))], "named tuple");
}

#[test]
fn validators() {
    let method = |signature: &str, body: &str| {
        format!("{MODEL}    {signature}\n        return {body}{SEND}")
    };
    let with_info = "@field_validator('reason')\n    def check(cls, v, context):  # noqa";
    for class in [
        method(with_info, "context.data['score']"),
        method(with_info, "explain(v, context)"),
        method("@validator('reason')\n    def check(cls, v, values):", "values.get('score')"),
        "def check(v, info):\n    return info.data['score']\nWhy = Annotated[str, AfterValidator(check)]\n".to_owned()
            + &MODEL.replace("str", "Why") + SEND,
    ] {
        assert_unsafe(&[("a.py", &class)], "validator");
    }
    assert_safe(&[("a.py", &method(with_info, "v + context.field_name"))]);
    assert_safe(&[(
        "a.py",
        &method("@model_validator(mode='after')\n    def check(self):", "self.score"),
    )]);
}

#[test]
fn options_of_the_request() {
    for (options, why) in [
        ("max_tokens=5", "token limit"),
        ("max_completion_tokens=int(os.getenv('LIMIT', '20'))", "token limit"),
        ("**{'options': {'num_predict': 8}}", "token limit"),
        ("max_tokens=settings.limit", "not known"),
        ("stop=['\\n']", "stop sequence"),
        ("logprobs=True", "log-probabilities"),
        ("stream=True", "streams"),
    ] {
        assert_unsafe(&[("a.py", &asking(options, "return json.loads(text)"))], why);
    }
    for options in
        ["max_tokens=1024", "stop=stop_after_attempt(5)", "stream=False, stop=None, logprobs=False"]
    {
        assert_safe(&[("a.py", &asking(options, "return json.loads(text)"))]);
    }
}

#[test]
fn options_that_are_set_elsewhere() {
    let wrapper = "def ask(prompt, limit=1000):
    return client.messages.create(model='m', system=prompt, max_tokens=limit)\n";
    let caller = |call: &str| format!("from llm import ask\n{PROMPT}\n{call}\n");
    assert_unsafe(&[("llm.py", wrapper), ("a.py", &caller("ask(PROMPT, 5)"))], "a.py:3");
    assert_safe(&[("llm.py", wrapper), ("a.py", &caller("ask(PROMPT)\nask('Write a title.', 5)"))]);
    let own = asking("max_tokens=limit", "return text").replace("answer):", "answer, limit=900):");
    assert_unsafe(
        &[("a.py", &own), ("b.py", "from a import rate\nrate(client, 'x', 5)\n")],
        "b.py:2",
    );
    let chain = "llm = ChatOpenAI(max_tokens=9)\nllm.with_structured_output(Rating).invoke(text)\n";
    assert_unsafe(&[("a.py", &format!("{MODEL}{chain}"))], "token limit");
    let prefill = asking("", "return text")
        .replace("answer}]", "answer}, {'role': 'assistant', 'content': '{'}]");
    assert_unsafe(&[("a.py", &prefill)], "opens the reply");
}

#[test]
fn the_text_of_the_reply() {
    for rest in [
        "return text.split(',')[0]",
        "return 'true' in text[:20]",
        "return int(re.search(r'\\d', text).group())",
        r#"return text.startswith('{"score": 5')"#,
        r#"return re.search(r'"score": (\d),', text)"#,
        r#"return re.search(r'"reason": "(.*)"', text)"#,
        r#"return re.search(r'"score": (\d), "reason": "(.*?)"', text)"#,
        "return text.splitlines()[1]",
    ] {
        assert_unsafe(&[("a.py", &asking("", rest))], "a.py:");
    }
    for rest in [
        r#"return re.search(r'"score":\s*(\d{1,2})', text).group(1)"#,
        "log.debug(text[:200])\n    return json.loads(text[text.find('{'):text.rfind('}') + 1])['score']",
        "return {key: value for key, value in json.loads(text).items() if value}",
        "return {'error': f'Cannot read {text[:200]}'}",
        "return json.loads(re.search(r'\\{.*\\}', text, re.S).group(0))",
        "if text.startswith('```'):\n        text = text.split('```')[1].strip()\n    return json.loads(text)",
    ] {
        assert_safe(&[("a.py", &asking("", rest))]);
    }
}

#[test]
fn replies_in_other_languages() {
    let ask = PROMPT.split('\'').nth(1).unwrap();
    for (name, code, by_key, by_position) in [
        (
            "a.go",
            "package a\nconst prompt = `ASK`\nfunc rate() any {\ntext := client.Chat(prompt).Content\nreturn USE\n}",
            "json.Unmarshal([]byte(text[strings.Index(text, \"{\"):]), &grade)",
            "text[10:11]",
        ),
        (
            "A.java",
            "class A { Object rate() { String text = chat.prompt().system(\"\"\"\nASK\"\"\").call().content(); return USE; } }",
            "mapper.readTree(text).get(\"score\")",
            "mapper.readTree(text).elements().next()",
        ),
        (
            "a.rb",
            "PROMPT = 'ASK'\ndef rate\n  reply = JSON.parse(client.chat(system: PROMPT).content)\n  USE\nend",
            "reply['score']",
            "reply.values.first",
        ),
        (
            "a.ts",
            "const schema = z.object({ score: z.number(), reason: z.string() });\ngenerateObject({ model, schema });
type Rating = z.infer<typeof schema>;\nexport const rows = (all: Rating[]) => all.map((rating) => USE);",
            "rating.score",
            "Object.values(rating)",
        ),
    ] {
        let program = |usage| code.replace("ASK", ask).replace("USE", usage) + "\n";
        assert_safe(&[(name, &program(by_key))]);
        assert_unsafe(&[(name, &program(by_position))], name);
    }
}

#[test]
fn a_reply_that_goes_through_objects_of_unknown_type() {
    let judge = "class Judge:
    def assess(self, text):
        return self.client.responses.parse(model='m', input=text, text_format=Rating).output_parsed\n";
    let store = "class Store:\n    def keep(self, rating):\n        self.rows.append(USE)\n";
    let main = ("main.py", "def run(judge, store):\n    store.keep(judge.assess('x'))\n");
    let own = format!("{MODEL}{judge}");
    assert_unsafe(
        &[("a.py", &own), ("store.py", &store.replace("USE", "tuple(rating)")), main],
        "store.py:3",
    );
    assert_safe(&[("a.py", &own), ("store.py", &store.replace("USE", "rating.score")), main]);
}

#[test]
fn a_reply_that_goes_through_a_graph() {
    let nodes = "def grade(state):
    return {'rating': llm.with_structured_output(Rating).invoke(state['answer'])}
def report(state):
    return USE
graph.add_node('grade', grade)\n";
    let program = |usage| format!("{MODEL}{}", nodes.replace("USE", usage));
    assert_unsafe(&[("a.py", &program("list(state['rating'].model_dump().values())"))], "a.py:7");
    assert_safe(&[("a.py", &program("state['rating'].score, list(state.values())"))]);
}

#[test]
fn a_prompt_whose_reader_is_not_found() {
    let prompt = ("prompts/judge.txt", PROMPT.split('\'').nth(1).unwrap());
    let loader = |name| {
        format!("prompt = open({name}).read()\nclient.responses.create(model='m', input=prompt)\n")
    };
    assert_unsafe(&[prompt, ("a.py", &loader("f'prompts/{name}.txt'"))], "was not found");
    assert_safe(&[prompt, ("a.py", &loader("'prompts/judge.txt'"))]);
}

#[test]
fn optional_reasoning_and_text_formats() {
    assert_unsafe(&[("a.py", &(MODEL.replace("str", "str | None = None") + SEND))], "optional");
    for format in ["Score: <1-5>\nReason: <why>", "<score>1-5</score>\n<reason>why</reason>"] {
        let prompt = format!("You are a judge. Reply in this format:\n{format}\n");
        assert_unsafe(&[("judge_prompt.txt", &prompt)], "text format");
    }
}

#[test]
fn the_option_of_a_librarys_own_judge() {
    let code =
        "from mlflow.genai.judges import make_judge\npolite = make_judge(\n    name='polite',\n)\n";
    assert_unsafe(&[("a.py", code)], "`generate_rationale_first`");
}

#[test]
fn an_example_is_as_unsafe_as_its_schema() {
    assert_unsafe(&[("a.py", &format!("{DATACLASS}Rating(1, '')\n{PROMPT}{SEND}"))], "a.py:5");
    let main = "from models.rating import Rating\nfrom text.judge import PROMPT\n".to_owned()
        + &SEND.replace("[]", "[{'role': 'system', 'content': PROMPT}]");
    let schema = format!("{DATACLASS}Rating(1, '')\n");
    let files = [("models/rating.py", &*schema), ("text/judge.py", PROMPT), ("main.py", &main)];
    assert_unsafe(&files, "models/rating.py:5");
}

#[test]
fn a_sorted_schema_changes_the_reply_too() {
    let code = "import json, requests
schema = {'type': 'object', 'properties': {'reason': {'type': 'string'}, 'grade': {'type': 'integer'}}}
body = json.dumps({'model': 'm', 'messages': [], 'guided_json': schema}, sort_keys=True).encode()
reply = json.loads(requests.post(url, data=body).json()['text'])
";
    assert_safe(&[("a.py", &format!("{code}print(reply['grade'])"))]);
    assert_unsafe(&[("a.py", &format!("{code}grade, why = reply.values()"))], "in their order");
    assert_unsafe(&[("a.py", &format!("{code}remember(body)"))], "sorted text");
}

#[test]
fn a_java_record_that_is_written_as_an_array() {
    let record = "record Rating(int score, String reason) {}\n\
        class A { Object judge = request.responseFormat(Rating.class); }\n";
    for order in ["", "@JsonPropertyOrder({\"score\", \"reason\"})\n"] {
        let source = format!("@JsonFormat(shape = JsonFormat.Shape.ARRAY)\n{order}{record}");
        assert_unsafe(&[("A.java", &source)], "as an array");
    }
}

#[test]
fn a_limit_whose_callers_are_too_many_to_look_at() {
    let judge = "import json, openai\n\
        SCHEMA = {'type': 'object', 'required': ['score', 'reason'],\n    \
        'properties': {'score': {'type': 'integer'}, 'reason': {'type': 'string'}}}\n\
        class Rater:\n    def rate(self, limit=1000):\n        \
        openai.chat.completions.create(model='m', max_tokens=limit,\n            \
        response_format={'type': 'json_schema', 'json_schema': {'schema': SCHEMA}})\n";
    let names: Vec<_> = (0..30).map(|number| format!("caller{number}.py")).collect();
    let caller = "from judge import Rater\nRater().rate(limit=5)\n";
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), caller)).collect();
    files.insert(0, ("judge.py", judge));
    assert_unsafe(&files, "max_tokens");
}
