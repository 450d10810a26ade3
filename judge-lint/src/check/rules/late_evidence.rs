use judge_order::Role;

use super::{Case, Fault};
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "late-evidence",
    default: Severity::Off,
    summary: "evidence comes after the reasoning that should rest on it",
    doc: r#"A quotation that is written after the reasoning is picked to fit it. Put the evidence first, so that
the order is evidence, reasoning, verdict."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let (shape, nodes) = (&case.shape, case.shape.nodes());
    let late = shape.with_role(Role::Evidence).find_map(|evidence| {
        let mut earlier =
            (1..evidence).filter(|&index| nodes[index].parent == nodes[evidence].parent);
        earlier
            .find(|&index| !nodes[index].is(Role::Other))
            .filter(|&first| nodes[first].is(Role::Reasoning))
            .map(|first| (evidence, first))
    });
    let fault = late.map(|(evidence, reasoning)| {
        let (late, early) = (&shape.field(evidence).name, &shape.field(reasoning).name);
        let message = format!("evidence `{late}` comes after the reasoning `{early}`");
        let mut fault = case.fault(
            &RULE,
            message,
            (evidence, "quoted only here"),
            Some((reasoning, "argued here")),
        );
        fault.finding.help = Some(format!("move `{late}` before `{early}`"));
        fault
    });
    fault.into_iter().collect()
}
