use super::RULES;
use super::allow::Allow;
use crate::check::project::Doc;
use crate::finding::Finding;
use crate::rule::{Rule, Severity};
use crate::suggest::suggestion;

pub static RULE: Rule = Rule {
    name: "unused-allow",
    default: Severity::Warning,
    summary: "a suppression comment suppresses nothing",
    doc: r#"A comment `judge-lint: allow(RULE)` that no longer matches a finding would hide the next real one.
Delete it, or move it onto or just above the declaration that it was meant for."#,
};

pub fn finding(doc: Doc, allow: &Allow) -> Option<Finding> {
    let config = doc.config();
    let (message, help) = match RULES.iter().find(|rule| allow.names(rule.name)) {
        // Advice that is not being checked may still be allowed.
        Some(rule) if rule.default == Severity::Off && !config.pedantic => return None,
        Some(rule) => (
            format!("there is no `{}` finding here to allow", rule.name),
            "delete the comment".to_owned(),
        ),
        None => (
            format!("there is no rule `{}` to allow", allow.rule),
            suggestion(allow.rule, RULES.iter().map(|rule| rule.name)),
        ),
    };
    let label = doc.label(&allow.span, "suppresses nothing");
    let finding = Finding::new(&RULE, label.place(), message);
    Some(Finding {
        labels: vec![label],
        subject: allow.rule.to_owned(),
        help: Some(help),
        ..finding
    })
}
