//! What a key's name says about the value under it.

use judge_order::{Hint, Vocabulary, words};

use crate::memo::{Memo, hash};
use crate::reply::Json;

/// Last words of what was sent to a model.
const SENT: &[&str] =
    &["request", "req", "input", "inputs", "params", "parameters", "when", "config"];
/// Last words of other things that no model wrote in this call.
const NOT_OUTPUT: &[&str] = &[
    "prompt", "prompts", "question", "query", "instruction", "instructions", "template", "system",
    "context", "contexts", "schema", "vars", "tools", "header", "headers", "criteria", "rubric",
    "history", "error", "errors", "exception", "traceback", "logprobs", "embedding", "embeddings",
    "usage", "assert", "assertion", "demos", "reductions",
];
/// Words that rule out a model's own text wherever they stand.
const NEVER_OUTPUT: &[&str] = &[
    "expected", "reference", "target", "gold", "golden", "ideal", "truth", "parsed", "example",
    "examples", "shot", "shots", "fewshot",
];
const OUTPUT: &[&str] = &[
    "output", "outputs", "response", "responses", "reply", "replies", "completion", "completions",
    "generation", "generations", "generated", "raw",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Request,
    NoOutput,
    /// Named as a model's output, so that even prose here is one.
    Output,
    /// Named as a model's output before any parsing, so that even an object here is one.
    RawOutput,
    /// A judge's own words, if the key is in a reply.
    Reasoning,
    Anything,
}

#[derive(Default)]
pub struct Keys(Memo<Holds, 10_000>);

impl Keys {
    pub fn classify(&mut self, key: &str, vocabulary: &Vocabulary) -> Holds {
        *self.0.get(hash(key), || classify(key, vocabulary))
    }
}

/// False for numbers and ids, which are most of a log and need no closer look.
#[inline]
pub fn may_hold_call(key: &str, value: Json) -> bool {
    match value {
        Json::Text(_) => key != "id" && !key.ends_with("_id"),
        value => matches!(value, Json::Object(_) | Json::Array(_)),
    }
}

fn classify(key: &str, vocabulary: &Vocabulary) -> Holds {
    let mut words = words(key);
    words.retain(|word| !word.starts_with(char::is_numeric));
    let any_in = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
    let last = words.last().map_or("", String::as_str);
    match key {
        "parsed_body" => Holds::Anything,
        // promptfoo drops its grader's reply, and writes its own object in its own order.
        "gradingResult" => Holds::NoOutput,
        _ if any_in(NEVER_OUTPUT) || NOT_OUTPUT.contains(&last) => Holds::NoOutput,
        _ if SENT.contains(&last) => Holds::Request,
        _ if matches!(last, "id" | "tokens" | "format" | "model" | "time" | "type") => {
            Holds::Anything
        }
        _ if any_in(&["raw"]) && last != "raw" && OUTPUT.contains(&last) => Holds::RawOutput,
        _ if any_in(OUTPUT) => Holds::Output,
        _ if any_in(&["request", "input"]) => Holds::Request,
        _ if any_in(&["prompt", "system"]) && !any_in(&["result", "results"]) => Holds::NoOutput,
        _ if matches!(vocabulary.read(key).hint, Hint::Reasoning | Hint::Evidence) => {
            Holds::Reasoning
        }
        _ => Holds::Anything,
    }
}
