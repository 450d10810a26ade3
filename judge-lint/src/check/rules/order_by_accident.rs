use super::{Case, Fault, sorted_schema};
use crate::check::flow::sorters::Effect;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "order-by-accident",
    default: Severity::Warning,
    summary: "the order arrives right only thanks to spelling, or to a Cargo feature that something else enables",
    doc: r#"The keys are sorted on the way to the model, and `reasoning` stays ahead of `verdict` only because
`r` comes before `v`. Renaming the verdict to `grade` would put it first, and nothing would fail.

In Rust, the same holds when serde_json's `preserve_order` is on only because some dependency asks
for it: the order changes when that dependency does.

Stop the sorting, or enable the feature in the crate's own `[dependencies]`."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let fault = case.judge.sortings.iter().find_map(|sorting| {
        let is_spared = sorting.effect == Effect::Spared;
        let pair = match is_spared {
            true => sorted_schema::first_cold(case, &sorting.effect)?,
            false => {
                case.shape.pairs().next().filter(|_| sorted_schema::is_sent_right(case, sorting))?
            }
        };
        let (verdict, basis) =
            (&case.shape.field(pair.verdict).name, &case.shape.field(pair.basis).name);
        let cause = if is_spared {
            "something else enables `preserve_order`"
        } else {
            "its name sorts first"
        };
        let message = format!("`{basis}` is sent before verdict `{verdict}` only because {cause}");
        Some(sorted_schema::fault(case, &RULE, message, pair, sorting))
    });
    fault.into_iter().collect()
}
