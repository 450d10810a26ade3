use judge_order::SortOrder;

use super::{Case, Fault, Remedy, first_line, sorted_schema};
use crate::check::flow::sorters::Effect;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "missing-property-ordering",
    default: Severity::Warning,
    summary: "a hand-written Gemini schema lacks `propertyOrdering`, and sorting would put the verdict first",
    doc: r#"Gemini 2.0 and earlier sort the properties of a `responseSchema` unless `propertyOrdering` lists
them, and users report sorted tool arguments from later models too. Add the list beside `properties`:

```json
"propertyOrdering": ["reasoning", "grade"]
```

google-genai for Python adds it to a `response_schema` by itself, so that case is not reported."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let Some(reach) = &case.judge.gemini else { return Vec::new() };
    let Some(pair) = sorted_schema::first_cold(case, &Effect::Sorts(SortOrder::Name)) else {
        return Vec::new();
    };
    let (verdict, basis) =
        (&case.shape.field(pair.verdict).name, &case.shape.field(pair.basis).name);
    let message =
        format!("without `propertyOrdering`, Gemini may put verdict `{verdict}` before `{basis}`");
    let mut fault = case.fault(
        &RULE,
        message,
        (pair.verdict, "this sorts first"),
        Some((pair.basis, "this should come first")),
    );
    fault.finding.labels.truncate(2);
    fault
        .finding
        .labels
        .push(reach.at.doc.label(&first_line(reach.at, &reach.span), "handed to Gemini here"));

    let object = case.shape.nodes()[case.shape.siblings(pair).unwrap_or(pair).verdict].parent;
    let fields =
        if object == 0 { &case.template.fields } else { &case.shape.field(object).children };
    let names: Vec<_> = fields.iter().map(|field| &field.name).collect();
    fault.finding.help = Some(format!("add `\"propertyOrdering\": {names:?}` beside `properties`"));
    vec![Fault { remedy: Remedy::AddPropertyOrdering, ..fault }]
}
