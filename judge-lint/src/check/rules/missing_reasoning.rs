use judge_order::Role;

use super::{Case, Fault};
use crate::prompt::Form;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-reasoning",
    default: Severity::Off,
    summary: "a judge gives a verdict with no reasoning at all",
    doc: r#"With no reasoning field the verdict is sampled cold, and a wrong one cannot be explained. That may
be what you want from a fast classifier, or from a model that thinks before it replies.

Otherwise add a required string, such as `analysis`, above the verdict."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let is_bare = case.shape.with_role(Role::Reasoning).next().is_none()
        && case.template.form != Some(Form::Prose);
    let verdict = case.shape.with_role(Role::Verdict).next().filter(|_| is_bare);
    let fault = verdict.map(|verdict| {
        let name = &case.shape.field(verdict).name;
        let mut fault = case.fault(
            &RULE,
            format!("verdict `{name}` has no reasoning"),
            (verdict, "the verdict"),
            None,
        );
        fault.finding.help = Some(format!("add a required reasoning field before `{name}`"));
        fault
    });
    fault.into_iter().collect()
}
