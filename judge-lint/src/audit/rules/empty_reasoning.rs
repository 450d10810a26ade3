use super::Fault;
use crate::audit::judgment::Judgment;
use crate::audit::search::FoundOutput;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "empty-reasoning",
    default: Severity::Error,
    summary: "the reasoning that was asked for is absent, null or blank",
    doc: "\
The keys are in the right order, but nothing was written before the verdict, which is as cold as \
if it came first. Reasoning that the schema lists as optional counts as asked for.

Make the reasoning a required string that cannot be null, and say in its description what it \
should hold.",
};

pub fn check(judgment: &Judgment, output: &FoundOutput) -> Option<Fault> {
    let (path, how) = judgment.empty.as_ref()?;
    let is_whole = !output.is_cut && output.reply?.fault.is_none();
    if judgment.cold().is_some() || judgment.is_allowed || !is_whole {
        return None;
    }
    let message = format!("the reply gives a verdict, but `{path}` is {how}");
    let fault = Fault::new(
        &RULE,
        message,
        "make the reasoning a required string, and describe what it should hold",
    );
    Some(Fault { declared_at: judgment.declared_at.clone(), ..fault })
}
