use judge_order::{Field, Pair, Shape, SortOrder};

use super::{Case, Fault, Remedy, first_line, order_of};
use crate::check::flow::sorters::{Effect, Sorting};
use crate::check::shapes::{Fields, Origin};
use crate::finding::Finding;
use crate::rule::{Rule, Severity};

pub static RULE: Rule = Rule {
    name: "sorted-schema",
    default: Severity::Error,
    summary: "a schema is declared right, but something on the way puts the verdict first",
    doc: r#"Many serialisers and stores reorder keys: `sort_keys=True`, PyYAML, Flask, Jinja2's `tojson`,
PostgreSQL's `jsonb`, Go maps, and serde_json without `preserve_order`. The model follows the order
that it receives, so `reasoning, grade` becomes `grade, reasoning`.

```python
body = json.dumps({"messages": messages, "guided_json": SCHEMA}, sort_keys=True)
```

Stop the sorting; the finding says how. `judge-lint check --fix` changes a sort option or adds the
Cargo feature. Sorting for a cache key, a hash or a log is not reported.

Some libraries sort the fields of every class, Spring AI and Genkit for Go among them. It is a warning
for a server in Rust or Go that holds its callers' `response_format` in a map which sorts."#,
};

/// Each is looked up among all the fields, and a declaration gives only one finding.
const MAX_COLD: usize = 32;

pub fn check<'p>(case: &Case<'_, 'p>) -> Vec<Fault<'p>> {
    let harmful = case.judge.sortings.iter().filter(|sorting| sorting.effect != Effect::Spared);
    let found =
        harmful.filter_map(|sorting| Some((sorting, first_cold(case, &sorting.effect)?))).take(1);
    let faults = found.map(|(sorting, pair)| {
        let (verdict, basis) =
            (&case.shape.field(pair.verdict).name, &case.shape.field(pair.basis).name);
        let verb = if sorting.effect == Effect::Shuffles { "may put" } else { "puts" };
        let message = format!(
            "{} {verb} verdict `{verdict}` before its {} `{basis}`",
            sorting.what,
            case.basis_word(pair)
        );
        fault(case, &RULE, message, pair, sorting)
    });
    faults.collect()
}

/// The warning for a server that sorts whatever schema its callers send.
pub fn of_gateway(sorting: &Sorting) -> Finding {
    let message = format!("{} sorts the keys of each caller's schema", sorting.what);
    let label =
        sorting.at.doc.label(&sorting.span, "the schema is held here on its way to the model");
    Finding {
        severity: Severity::Warning,
        notes: vec!["a caller's `reasoning, grade` reaches the model as `grade, reasoning`".into()],
        help: Some(sorting.help.clone()),
        labels: vec![label.clone()],
        ..Finding::new(&RULE, label.place(), message)
    }
}

/// A fault that shows the declared order, the sent order and the line that sorts.
pub fn fault<'p>(
    case: &Case<'_, 'p>,
    rule: &'static Rule,
    message: String,
    pair: Pair,
    sorting: &Sorting<'p>,
) -> Fault<'p> {
    let basis = format!("its {}", case.basis_word(pair));
    let mut fault =
        case.fault(rule, message, (pair.verdict, "the verdict"), Some((pair.basis, &basis)));
    let finding = &mut fault.finding;
    let (does, sent) = match &sorting.effect {
        Effect::Shuffles => ("loses the order", "in any order".to_owned()),
        Effect::Spared => (
            "would sort the keys",
            format!(
                "{} (sorted: {})",
                order_of(&case.template.fields),
                order_of(&sent(case, &sorting.effect))
            ),
        ),
        Effect::Leaves(_) => ("moves a key", order_of(&sent(case, &sorting.effect))),
        effect => ("sorts the keys", order_of(&sent(case, effect))),
    };
    finding.labels.insert(
        2.min(finding.labels.len()),
        sorting
            .at
            .doc
            .label(&first_line(sorting.at, &sorting.span), format!("{} {does}", sorting.what)),
    );
    finding.notes.extend([
        format!("declared: {}", order_of(&case.template.fields)),
        format!("sent:     {sent}"),
    ]);
    finding.help = Some(sorting.help.clone());
    Fault { remedy: Remedy::Unsort(sorting.clone()), ..fault }
}

/// The fields in the order that they would be sent.
fn sent<'p>(case: &Case<'_, 'p>, effect: &Effect) -> Fields<'p> {
    let mut fields = case.template.fields.clone();
    match effect {
        Effect::Sorts(order) => order.apply(&mut fields),
        Effect::Spared => SortOrder::Name.apply(&mut fields),
        Effect::SortsUnranked => sort_each(&mut fields, |field| {
            (!field.data.holder().is_ranked()).then(|| field.name.clone())
        }),
        Effect::SortsRequiredFirst => sort_each(&mut fields, |it| (it.optional, it.name.clone())),
        Effect::Leaves(keys) => rearrange(&mut fields, keys),
        Effect::Shuffles => {}
    }
    fields
}

fn sort_each<K: Ord>(fields: &mut [Field<Origin>], key: fn(&Field<Origin>) -> K) {
    fields.sort_by_cached_key(key);
    fields.iter_mut().for_each(|field| sort_each(&mut field.children, key));
}

fn rearrange(fields: &mut [Field<Origin>], keys: &[String]) {
    if fields.len() == keys.len() && fields.iter().all(|field| keys.contains(&field.name)) {
        fields.sort_by_key(|field| keys.iter().position(|key| *key == field.name));
    }
    fields.iter_mut().for_each(|field| rearrange(&mut field.children, keys));
}

/// The first verdict that would be cold once sent, as indices into the declared shape.
pub fn first_cold(case: &Case, effect: &Effect) -> Option<Pair> {
    if *effect == Effect::Shuffles {
        return case.shape.pairs().next();
    }
    cold_as_sent(case, effect).first().copied()
}

/// Each verdict that is cold in the order that is sent, as indices into the declared shape.
pub fn cold_as_sent(case: &Case, effect: &Effect) -> Vec<Pair> {
    let fields = sent(case, effect);
    let shape = Shape::new(&fields, case.vocabulary);
    let declared = |sent: usize| {
        (1..case.shape.nodes().len()).find(|&index| case.shape.path(index) == shape.path(sent))
    };
    let in_declared =
        |cold: Pair| Some(Pair { verdict: declared(cold.verdict)?, basis: declared(cold.basis)? });
    shape.cold().take(MAX_COLD).filter_map(in_declared).collect()
}

/// Whether this sorting really happens, and leaves no verdict cold.
pub fn is_sent_right(case: &Case, sorting: &Sorting) -> bool {
    matches!(sorting.effect, Effect::Sorts(_) | Effect::SortsUnranked | Effect::SortsRequiredFirst)
        && first_cold(case, &sorting.effect).is_none()
}
