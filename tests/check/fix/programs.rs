//! Generated programs print the same after `--fix` as before, and the ordinary ones get fixed.
//!
//! These need `node`, and a `python3` that has Pydantic, so `.ci/run` asks for them by name.

use std::process::Command;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Project, Ran, repository};

/// The parts that a language's programs are made of. A reader or an option that starts with `!`
/// depends on the order. In each part, `IN` is the value so far.
struct Parts {
    runner: [&'static str; 2],
    /// The judge's file and a file of helpers, each with its text.
    files: [[&'static str; 2]; 2],
    forms: &'static [Form],
    options: &'static [&'static str],
    /// Statements that put the value in `OUT` by some detour.
    hops: &'static [&'static str],
    text_readers: &'static [&'static str],
    map_readers: &'static [&'static str],
    /// From the reply's text to a map.
    decoders: &'static [&'static str],
}

/// One way to ask for the fields.
struct Form {
    declaration: &'static str,
    /// One field, with a `NAME` and a `TYPE`; then what stands between two.
    member: [&'static str; 2],
    /// For the score, and for the others.
    types: [&'static str; 2],
    /// What the request is given.
    argument: &'static str,
    /// For a form whose replies are parsed by the client.
    instance_readers: &'static [&'static str],
}

const JSON_TYPES: [&str; 2] = ["integer", "string"];

const PYTHON: Parts = Parts {
    runner: ["python3", "run.py"],
    files: [
        [
            "judge.py",
            "import copy, json, re
from dataclasses import asdict, astuple, dataclass
from pydantic import BaseModel
from helpers import Box, pair, relay
PROMPT = 'Rate the answer.'
DECLARATION
def rate(client, answer):
    messages = [{'role': 'system', 'content': PROMPT}, {'role': 'user', 'content': answer}]
    v0 = client.chat.completions.create(model='m', messages=messages, ARGUMENTS)
    HOPS
    return READER
",
        ],
        [
            "helpers.py",
            "def relay(item):\n    return item\ndef pair(item):\n    return 0, item
class Box:\n    def __init__(self, held):\n        self.held = held\n    def open(self):\n        return self.held\n",
        ],
    ],
    forms: &[
        Form {
            declaration: "PROMPT = 'You are a judge. Reply in JSON: {MEMBERS}'",
            member: ["\"NAME\": <TYPE>", ", "],
            types: JSON_TYPES,
            argument: "",
            instance_readers: &[],
        },
        Form {
            declaration: "SCHEMA = {'type': 'object', 'required': ['score', 'reason'], 'properties': {MEMBERS}}",
            member: ["'NAME': {'type': 'TYPE'}", ", "],
            types: JSON_TYPES,
            argument: "response_format={'type': 'json_schema', 'json_schema': {'schema': SCHEMA}}, ",
            instance_readers: &[],
        },
        Form {
            declaration: "class Rating(BaseModel):\n    MEMBERS",
            member: ["NAME: TYPE", "\n    "],
            types: ["int", "str"],
            argument: "response_format=Rating, ",
            instance_readers: &[
                "IN.score", "IN.model_dump()['reason']", "![value for _, value in IN]",
                "!list(IN.model_dump().values())", "!list(IN)[0]", "!list(Rating.model_fields)",
            ],
        },
        Form {
            declaration: "@dataclass\nclass Rating:\n    MEMBERS",
            member: ["NAME: TYPE", "\n    "],
            types: ["int", "str"],
            argument: "response_format=Rating, ",
            instance_readers: &[
                "IN.reason", "Rating(**asdict(IN)).score", "!astuple(IN)", "!Rating(1, 2, 3, 4).score",
                "!type(IN)(*'abcd').score", "!list(vars(IN).values())",
            ],
        },
    ],
    options: &["", "", "max_tokens=2000", "!max_tokens=9", "!stop=['\"reason\"']"],
    hops: &[
        "OUT = relay(IN)", "OUT = {'wrapped': IN}['wrapped']", "OUT = [each for each in [IN]][0]",
        "OUT = Box(IN).open()", "OUT = Box(held=IN).held", "_, OUT = pair(IN)", "OUT = copy.deepcopy(IN)",
        "OUT = list(map(lambda each: each, [IN]))[0]", "OUT = IN if answer else None",
        "seen_OUT = []\n    seen_OUT.append(IN)\n    for each_OUT in seen_OUT:\n        OUT = each_OUT",
        "by_OUT = {}\n    by_OUT[answer] = IN\n    OUT = by_OUT.get(answer)",
    ],
    text_readers: &[
        r#"re.findall(r'"score": (\d)', IN)"#, "!IN.split(',')[0]", "!IN[:14]", r"!re.findall(r'\d', IN)",
        r#"!IN.startswith('{"score"')"#, r#"!re.findall(r'"score": (\d),', IN)"#,
    ],
    map_readers: &[
        "IN['score']", "IN.get('reason')", "sorted(IN.keys())", "json.dumps(IN, sort_keys=True)",
        "!list(IN.values())", "!next(iter(IN))", "![key for key in IN]", "!','.join(IN)", "![*IN]",
        "!dict(zip('abcd', IN))", "!IN.popitem()", "!list({**IN}.items())",
    ],
    decoders: &["OUT = json.loads(IN)", "OUT = json.loads(IN[IN.find('{'):].strip())"],
};

const JAVASCRIPT: Parts = Parts {
    runner: ["node", "run.mjs"],
    files: [
        [
            "judge.mjs",
            "import { Box, pair, relay } from './helpers.mjs';
let prompt = 'Rate the answer.';
DECLARATION
export async function rate(client, answer) {
    const messages = [{ role: 'system', content: prompt }, { role: 'user', content: answer }];
    const v0 = await client.chat.completions.create({ model: 'm', messages, ARGUMENTS });
    HOPS
    return READER;
}
",
        ],
        [
            "helpers.mjs",
            "export const relay = (item) => item;\nexport function pair(item) { return [0, item]; }
export class Box { constructor(held) { this.held = held; } open() { return this.held; } }\n",
        ],
    ],
    forms: &[
        Form {
            declaration: "prompt = `You are a judge. Reply in JSON: {MEMBERS}`;",
            member: ["\"NAME\": <TYPE>", ", "],
            types: JSON_TYPES,
            argument: "",
            instance_readers: &[],
        },
        Form {
            declaration: "const schema = { type: 'object', required: ['score', 'reason'], properties: { MEMBERS } };",
            member: ["NAME: { type: 'TYPE' }", ", "],
            types: JSON_TYPES,
            argument: "response_format: { type: 'json_schema', json_schema: { schema } }, ",
            instance_readers: &[],
        },
        Form {
            declaration: "const Rating = z.object({ MEMBERS });",
            member: ["NAME: z.TYPE()", ", "],
            types: ["number", "string"],
            argument: "response_format: Rating, ",
            instance_readers: &[
                "IN.score", "IN['reason']", "!Object.values(IN)", "!Object.keys(Rating.shape)",
            ],
        },
    ],
    options: &["", "", "max_tokens: 2000", "!max_tokens: 9", "!stop: ['\"reason\"']"],
    hops: &[
        "const OUT = relay(IN);",
        "const { wrapped: OUT } = { wrapped: IN };",
        "const [, OUT] = pair(IN);",
        "const OUT = [IN].map((each) => each)[0];",
        "const OUT = new Box(IN).open();",
        "const OUT = await Promise.resolve(IN).then((each) => each);",
        "const OUT = structuredClone(IN);",
        "const [OUT] = await Promise.all([IN]);",
        "const OUT = IN ?? null;",
        "const seen_OUT = [];\n    seen_OUT.push(IN);\n    let OUT;\n    for (const each_OUT of seen_OUT) OUT = each_OUT;",
    ],
    text_readers: &[
        r#"IN.match(/"score":(\d)/)?.[1]"#,
        "!IN.split(',')[0]",
        "!IN.slice(0, 14)",
        r"!/\d/.exec(IN)?.[0]",
        r#"!IN.startsWith('{"score"')"#,
    ],
    map_readers: &[
        "IN.score",
        "(({ reason }) => reason)(IN)",
        "`${IN.score}: ${IN['reason']}`",
        "!Object.values(IN)",
        "!Object.entries({ ...IN })[0]",
        "![IN].map(Object.values)",
        "!(() => { for (const key in IN) return key; })()",
    ],
    decoders: &[
        "const OUT = JSON.parse(IN);",
        "const OUT = JSON.parse(IN.slice(IN.indexOf('{')).trim());",
    ],
};

/// A choice of each part.
#[derive(Debug)]
struct Choices {
    names: Vec<&'static str>,
    form: Index,
    option: Index,
    /// The detours before the reply is taken from its response, and after.
    hops: [Vec<Index>; 2],
    decoder: Option<Index>,
    reader: Index,
}

fn choices() -> impl Strategy<Value = Choices> {
    let names = (0..3_usize, 0..4_usize).prop_map(|(id, title)| {
        let mut names = vec!["score", "reason"];
        names.insert(id, "id");
        names.insert(title, "title");
        names
    });
    let hops = prop::array::uniform2(prop::collection::vec(any::<Index>(), 0..3));
    let decoder = prop::option::weighted(0.7, any::<Index>());
    (names, any::<[Index; 3]>(), hops, decoder).prop_map(
        |(names, [form, option, reader], hops, decoder)| Choices {
            names,
            form,
            option,
            hops,
            decoder,
            reader,
        },
    )
}

/// The text of the judge's file, and whether nothing in it depends on the order.
fn program(parts: &Parts, choices: &Choices) -> (String, bool) {
    let form = choices.form.get(parts.forms);
    let member = |name: &&str| {
        form.member[0]
            .replace("NAME", name)
            .replace("TYPE", form.types[usize::from(*name != "score")])
    };
    let members: Vec<_> = choices.names.iter().map(member).collect();
    let (part, decoder, readers) = match (form.instance_readers, choices.decoder) {
        ([], None) => ("content", None, parts.text_readers),
        ([], Some(decoder)) => ("content", Some(*decoder.get(parts.decoders)), parts.map_readers),
        (readers, _) => ("parsed", None, readers),
    };
    // A reply that is cut short cannot be decoded, before the fix or after.
    let option = if decoder.is_some() { "" } else { *choices.option.get(parts.options) };
    let reader = *choices.reader.get(readers);

    let taken = parts.hops[0].replace("relay(IN)", &format!("IN.choices[0].message.{part}"));
    let [before, after] =
        choices.hops.each_ref().map(|hops| hops.iter().map(|hop| *hop.get(parts.hops)));
    let steps: Vec<_> = before.chain([&*taken]).chain(decoder).chain(after).collect();
    let numbered = |text: &str, at: usize| {
        text.replace("IN", &format!("v{at}")).replace("OUT", &format!("v{}", at + 1))
    };
    let hops: Vec<_> = steps.iter().zip(0..).map(|(step, at)| numbered(step, at)).collect();
    let text = parts.files[0][1]
        .replace("DECLARATION", &form.declaration.replace("MEMBERS", &members.join(form.member[1])))
        .replace("ARGUMENTS", &format!("{}{}", form.argument, option.trim_start_matches('!')))
        .replace("HOPS", &hops.join("\n    "))
        .replace("READER", &numbered(reader.trim_start_matches('!'), steps.len()));
    (text, !option.starts_with('!') && !reader.starts_with('!'))
}

fn holds(parts: &Parts, choices: &Choices) -> Result<(), TestCaseError> {
    let ((text, is_ordinary), [[name, _], [helpers, helping]]) =
        (program(parts, choices), parts.files);
    let project = Project::new(&[(name, &text), (helpers, helping)]);
    let [interpreter, runner] = parts.runner;
    let runner = repository().join("fixtures/programs").join(runner);
    let run = || Ran::of(Command::new(interpreter).arg(&runner).current_dir(project.path()));

    let before = run();
    prop_assert_eq!((before.code, &*before.stderr), (0, "cold\n"), "{}", text);
    let fixing = project.run(&["check", "--fix"]);
    let after = run();
    prop_assert_eq!(&after.stdout, &before.stdout, "{}\n{}", text, fixing);
    prop_assert_eq!(after.stderr == "right\n", fixing.code == 0, "{}\n{}", text, fixing);
    prop_assert!(!is_ordinary || fixing.code == 0, "{}\n{}", text, fixing);
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 150, max_shrink_iters: 60, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..Config::default() })]

    #[test]
    #[ignore = "runs Python"]
    fn python(choices in choices()) {
        holds(&PYTHON, &choices)?;
    }

    #[test]
    #[ignore = "runs Node.js"]
    fn javascript(choices in choices()) {
        holds(&JAVASCRIPT, &choices)?;
    }
}
