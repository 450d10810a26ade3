use judge_order::{Pair, Role};

use super::{Case, Fault};
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "optional-reasoning",
    default: Severity::Warning,
    summary: "the reasoning comes first, but may be left out or null",
    doc: r#"A model may skip reasoning that the schema does not require, or write `null` for it, and then the
verdict is cold after all. llama.cpp and Ollama also move optional fields behind the required ones.

```python
class Review(BaseModel):
    reasoning: str | None = None
    passed: bool
```

Make the reasoning a required string, with no default."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let shape = &case.shape;
    // An optional object that holds the verdict too takes both away or neither.
    let optional_part = |pair: Pair| {
        let own = shape.siblings(pair).map_or(pair.basis, |siblings| siblings.basis);
        shape
            .lineage(pair.basis)
            .into_iter()
            .rfind(|&index| index >= own && shape.field(index).optional)
    };
    let is_optional = |pair: Pair| optional_part(pair).is_some();
    let has_other = |pair: Pair| {
        shape.with_role(Role::Reasoning).any(|basis| {
            let is_sibling = shape.nodes()[basis].parent == shape.nodes()[pair.verdict].parent;
            let is_nested = shape.nodes()[pair.basis].parent != shape.nodes()[pair.verdict].parent;
            // Beside the verdict's own reasoning, what its parts give matters little.
            is_sibling
                && (is_nested || basis < pair.verdict && !is_optional(Pair { basis, ..pair }))
        })
    };
    let mut pairs = shape
        .pairs()
        .filter(|pair| shape.nodes()[pair.basis].is(Role::Reasoning) && pair.basis < pair.verdict);
    let Some(pair) = pairs
        .find(|&pair| is_optional(pair) && !has_other(pair))
        .filter(|_| !case.judge.is_prompt())
    else {
        return Vec::new();
    };
    let (verdict, basis) = (&shape.field(pair.verdict).name, &shape.field(pair.basis).name);
    let part = optional_part(pair).unwrap_or(pair.basis);
    let optional = &shape.field(part).name;
    let what = match part == pair.basis {
        true => format!("reasoning `{basis}`"),
        false => format!("`{optional}`, which holds reasoning `{basis}`,"),
    };
    let message = format!("{what} is optional, so verdict `{verdict}` may be given without it");
    let mut fault = case.fault(
        &RULE,
        message,
        (part, "may be left out or null"),
        Some((pair.verdict, "the verdict")),
    );
    fault.finding.help = Some(format!("make `{optional}` required, with no default and no null"));
    vec![fault]
}
