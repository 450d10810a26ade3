use super::Fault;
use crate::audit::judgment::Judgment;
use crate::finding::Stage;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "verdict-first",
    default: Severity::Error,
    summary: "a recorded reply gives its verdict before its reasoning, or a request asks for that",
    doc: "\
The model wrote the verdict first, so the reasoning could only defend it. It is a warning where \
the model thought before it answered, in thinking tokens, a thinking block or `<think>` tags.

A request that has no reply, or only a made-up one, is judged as sent: by its schema, or else by \
its prompt. That is a warning if it turns on thinking, or if only loose wording suggests the order.

Put the reasoning first in the schema and in the prompt's examples. With `--source` or `--schema`, \
the finding says whether the declaration itself is at fault, and points to it.

If the order is deliberate, list the judge under `allow-verdict-first` in the config, by the name \
that the audit's table gives it.",
};

pub fn check(judgment: &Judgment) -> Option<Fault> {
    let (verdict, basis) = judgment.cold()?;
    let declared = judgment.declared.as_ref().map(|declared| declared.cold.is_some());
    let has_schema = judgment.enforcement.is_some();
    let help = match declared {
        Some(true) => "declare the reasoning before the verdict",
        Some(false) => {
            "the declaration is right; `judge-lint record` keeps requests as they are sent, to show where the order is lost"
        }
        None if has_schema && judgment.has_source => "put the reasoning first in the schema",
        None if has_schema => {
            "put the reasoning first in the schema; if it already is, `--source` will show that it was sorted"
        }
        None if judgment.has_reply && !judgment.is_text => {
            "ask for the reasoning first, in the schema and in the prompt's examples"
        }
        None => "ask for the reasoning first, in the prompt's format and in its examples",
    };
    let (stage, subject) = match judgment.has_reply {
        true => ((declared == Some(true)).then_some(Stage::Declared), "the reply gives"),
        false if has_schema => (Some(Stage::Sent), "the request's schema asks for"),
        false => (Some(Stage::Sent), "the request's prompt asks for"),
    };
    let message = format!("{subject} `{verdict}` before `{basis}`");
    Some(Fault { stage, ..Fault::new(&RULE, message, help) })
}
