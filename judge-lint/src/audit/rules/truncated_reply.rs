use super::Fault;
use crate::audit::search::FoundOutput;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "truncated-reply",
    default: Severity::Warning,
    summary: "a judge's reply was cut off",
    doc: "\
The reply stops before its JSON ends, usually at the token limit. The keys that it got to still \
count. A reasoning-first judge that is cut off gives no verdict at all, so a tight limit drops \
the items that needed the most thought.

Raise the limit on output tokens, or give the reasoning a `maxLength`.",
};

/// For an output that is, or was going to be, a judgment.
pub fn check(output: &FoundOutput) -> Option<Fault> {
    let help = "raise the limit on output tokens, or bound the length of the reasoning";
    output.is_cut.then(|| Fault::new(&RULE, "the reply was cut off".into(), help))
}
