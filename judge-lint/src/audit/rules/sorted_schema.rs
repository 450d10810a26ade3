use super::Fault;
use crate::audit::judgment::Judgment;
use crate::finding::Stage;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sorted-schema",
    default: Severity::Error,
    summary: "the schema was declared reasoning-first, but sent verdict-first",
    doc: "\
The request has the verdict first, but the declaration does not. The reply followed the request, \
or there is none. Something between the two reordered the schema: `sort_keys`, a Go map, serde_json without \
`preserve_order`, a `jsonb` column or a proxy.

The declaration comes from `--schema`, or else from `--source`. Without either, `required` shows \
the declared order where `properties` is sorted by name or by length.

Run `judge-lint check` to find the sorter, or carry the schema as text.",
};

pub fn check(judgment: &Judgment) -> Option<Fault> {
    let (verdict, basis) = judgment.cold()?;
    if judgment.sent.as_ref()?.cold.is_none() || judgment.declared.as_ref()?.cold.is_some() {
        return None;
    }
    let message = format!(
        "`{basis}` is declared before `{verdict}`, but the request was sent with them swapped"
    );
    let help =
        "find what sorts the schema on its way out; `judge-lint check` knows the usual sorters";
    let mut fault = Fault { stage: Some(Stage::Sent), ..Fault::new(&RULE, message, help) };
    if judgment.declared_at.is_none() {
        fault
            .notes
            .push("`properties` is sorted, and `required` still shows the declared order".into());
    }
    Some(fault)
}
