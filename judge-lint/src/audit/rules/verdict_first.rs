use super::Fault;
use crate::audit::judgment::{Judgment, Layout};
use crate::finding::Stage;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "verdict-first",
    default: Severity::Error,
    summary: "a recorded reply gives its verdict before its reasoning",
    doc: "\
The model wrote the verdict first, so the reasoning could only defend it. It is a warning where \
the model thought before it answered, in thinking tokens, a thinking block or `<think>` tags.

Put the reasoning first in the schema and in the prompt's examples. With `--source` or `--schema`, \
the finding says whether the declaration itself is at fault, and points to it.

If the order is deliberate, list the judge under `allow-verdict-first` in the config, by the name \
that the audit's table gives it.",
};

pub fn check(judgment: &Judgment) -> Option<Fault> {
    let (verdict, basis) = judgment.cold()?;
    let is_cold = |stage: &Option<Layout>| stage.as_ref().map(|stage| stage.cold.is_some());
    let (stage, help) = match (is_cold(&judgment.declared), is_cold(&judgment.sent)) {
        (Some(true), _) => (Some(Stage::Declared), "declare the reasoning before the verdict"),
        (Some(false), _) => (
            None,
            "the declaration is right; record the requests too, to see where the order is lost",
        ),
        (None, Some(true)) => (
            None,
            "put the reasoning first in the schema; if it already is, `--source` will show that it was sorted",
        ),
        (None, _) => {
            (None, "ask for the reasoning first, in the schema and in the prompt's examples")
        }
    };
    let message = format!("the reply gives `{verdict}` before `{basis}`");
    Some(Fault { stage, ..Fault::new(&RULE, message, help) })
}
