use judge_order::Role;

use super::{Case, Fault};
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "paraphrased-evidence",
    default: Severity::Off,
    summary: "evidence is not described as a verbatim quotation",
    doc: r#"Unless it is told to copy, a model paraphrases its evidence, and a paraphrase cannot be checked
against the source. Say "verbatim" in the field's description; `judge-lint audit` then checks each
quotation."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let asks_for_copy = |&evidence: &usize| {
        let origin = case.origin(evidence);
        let described =
            if case.judge.is_prompt() { case.judge.at.span() } else { origin.member.clone() };
        described.is_empty()
            || crate::verbatim::asks_for_verbatim(origin.holder().doc.written(&described))
    };
    let fault = case.shape.with_role(Role::Evidence).find(|evidence| !asks_for_copy(evidence)).map(
        |evidence| {
            let name = &case.shape.field(evidence).name;
            let message = format!("evidence `{name}` is not described as verbatim");
            let mut fault =
                case.fault(&RULE, message, (evidence, "the model may paraphrase here"), None);
            fault.finding.help = Some(
                "describe it as a verbatim span of the source, or \"\" if there is none".into(),
            );
            fault
        },
    );
    fault.into_iter().collect()
}
