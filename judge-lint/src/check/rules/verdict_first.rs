use judge_order::{Hint, Pair};

use super::{Case, Fault, Remedy, sorted_schema};
use crate::check::flow::{sorters::Sorting, thinking};
use crate::prompt::Form;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "verdict-first",
    default: Severity::Error,
    summary: "a verdict is declared before its reasoning",
    doc: r#"A model writes its reply left to right. A verdict that comes first is sampled before any
reasoning exists, and the reasoning is then written to defend it.

```python
class Review(BaseModel):
    score: int
    reason: str
```

Move the reasoning above the verdict, in the schema and in each example of the prompt.
`judge-lint check --fix` does that where the order means nothing else to the program.

It is a warning where only loose prose ("give a score, then explain") suggests the order, and
where the call turns on thinking. Where the order is deliberate, for latency or log-probability
scoring, put the comment `judge-lint: allow(verdict-first)` and the reason on or above the
declaration."#,
};

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let mut cold = case.shape.cold_to_report();
    // Where a library always sorts, a verdict must be cold as it is sent, too.
    if let Some(sorting) = inherent_sorting(case) {
        let sent = sorted_schema::cold_as_sent(case, &sorting.effect);
        cold.retain(|pair| sent.iter().any(|it| it.verdict == pair.verdict));
    }
    cold.dedup_by_key(|pair| case.meeting(pair.verdict, pair.basis));
    let meeting = |pair: Pair| case.meeting(pair.verdict, pair.basis);
    let told = |pair: Pair| {
        let mut told = fault(case, pair);
        // A baseline knows a finding by its first cold verdict, whichever one the message names.
        let first = case.shape.cold().find(|&first| meeting(first) == meeting(pair));
        if let Some(first) =
            first.filter(|first| first.verdict != pair.verdict && inherent_sorting(case).is_none())
        {
            told.finding.subject = fault(case, first).finding.subject;
        }
        told
    };
    cold.into_iter().map(told).collect()
}

fn inherent_sorting<'a, 'p>(case: &Case<'a, 'p>) -> Option<&'a Sorting<'p>> {
    case.judge.sortings.iter().find(|sorting| sorting.is_inherent)
}

/// In `scores{doc1, doc2}` a key only says what is scored, so it goes by the name of its group too.
fn verdict_name(case: &Case, pair: Pair) -> String {
    let (shape, nodes) = (&case.shape, case.shape.nodes());
    let (group, name) = (nodes[pair.verdict].parent, &shape.field(pair.verdict).name);
    match (nodes[group].name.hint, nodes[pair.verdict].name.hint) {
        (Hint::Verdict, Hint::None | Hint::Counter) if group != nodes[pair.basis].parent => {
            format!("{}.{name}", shape.field(group).name)
        }
        _ => name.clone(),
    }
}

fn fault<'p>(case: &Case<'_, 'p>, pair: Pair) -> Fault<'p> {
    let (verdict, basis, word) =
        (verdict_name(case, pair), &case.shape.field(pair.basis).name, case.basis_word(pair));
    let message = match case.template.form {
        None => format!("verdict `{verdict}` comes before its {word} `{basis}`"),
        Some(_) if case.template.is_loose => {
            format!("the prompt seems to ask for the verdict before its {word}")
        }
        Some(_) => format!("the prompt asks for verdict `{verdict}` before its {word} `{basis}`"),
    };
    let late = format!("its {word} comes only here");
    let mut fault = case.fault(
        &RULE,
        message,
        (pair.verdict, "the verdict is given here"),
        Some((pair.basis, &late)),
    );
    let finding = &mut fault.finding;
    let siblings = case.shape.siblings(pair).unwrap_or(pair);
    let (early, late) = (case.shape.field(siblings.verdict), case.shape.field(siblings.basis));
    finding.help = Some(match case.template.form {
        Some(Form::Prose) => format!("ask for the {word} first, and for the verdict last"),
        _ if let Some(sorting) = inherent_sorting(case) => {
            finding.notes.push(format!("{} sets the order that is sent", sorting.what));
            sorting.help.clone()
        }
        _ if early.data.holder() != late.data.holder() => {
            format!(
                "inherited fields keep their place: declare `{}` and then `{}` in one flat declaration",
                late.name, early.name
            )
        }
        _ => format!("move `{}` before `{}`", late.name, early.name),
    });
    if case.template.is_loose {
        finding.severity = Severity::Warning;
    } else if thinking::is_on(&case.judge.reaches) {
        finding.severity = Severity::Warning;
        finding
            .notes
            .push("the call turns on thinking, so the model may reason before it replies".into());
    }
    if let Some(sorting) =
        case.judge.sortings.first().filter(|sorting| sorted_schema::is_sent_right(case, sorting))
    {
        finding.notes.push(format!("{} sorts the keys, which hides this today", sorting.what));
    }
    Fault { remedy: Remedy::Reorder, ..fault }
}
