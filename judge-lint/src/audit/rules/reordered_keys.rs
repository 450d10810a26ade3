use super::Fault;
use crate::audit::judgment::Judgment;
use crate::audit::search::Enforcement;
use crate::finding::Stage;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "reordered-keys",
    default: Severity::Error,
    summary: "the reply departs from the key order of its request",
    doc: "\
The request asked for one order and the reply came back in another. This is an error when it puts \
a verdict before its reasoning. Otherwise it is a warning: the order held by luck, and nothing \
enforces it.

The usual causes, and what to do:

- The schema is not enforced. Set `strict: true` on the format or the tool.
- The reasoning is optional, and llama.cpp, Ollama and Anthropic write required keys first. Make it \
required.
- Gemini sorted the keys. Send `propertyOrdering` on each object.
- The server, or a gateway in front of it, sorts schemas. `judge-lint probe` shows whether it does.",
};

pub fn check(judgment: &Judgment) -> Option<Fault> {
    let sent = judgment.sent.as_ref().filter(|_| judgment.departs)?;
    let help = match judgment.enforcement? {
        _ if judgment.has_optional_reasoning => {
            "make the reasoning required, since decoders write required keys first"
        }
        Enforcement::LacksStrict => "have the provider enforce the schema, with `strict: true`",
        Enforcement::ByPropertyOrdering => "send `propertyOrdering` on each object of the schema",
        Enforcement::Asked => {
            "the request is right, so the server or a gateway before it lost the order; `judge-lint probe` tests an endpoint for that"
        }
    };
    let (message, severity) = match judgment.cold() {
        Some(_) if sent.cold.is_some() => return None,
        Some((verdict, basis)) => {
            let message = format!(
                "the request asks for `{basis}` first, but the reply gives `{verdict}` before it"
            );
            (message, Severity::Error)
        }
        None => ("the reply's keys are not in the order of its request".into(), Severity::Warning),
    };
    Some(Fault { severity, stage: Some(Stage::Emitted), ..Fault::new(&RULE, message, help) })
}
