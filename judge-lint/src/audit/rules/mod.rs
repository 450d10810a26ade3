//! The audit's rules, one a file.

mod empty_reasoning;
pub mod excerpt;
mod reordered_keys;
mod schema_violation;
mod sorted_schema;
pub mod truncated_reply;
pub mod unquoted_evidence;
pub mod unreadable_input;
mod verdict_first;

use super::judgment::{AskedSchema, Judgment};
use super::search::FoundOutput;
use crate::finding::{Place, Stage};
use crate::rule::{Rule, Severity};

pub static RULES: &[&Rule] = &[
    &reordered_keys::RULE,
    &sorted_schema::RULE,
    &verdict_first::RULE,
    &empty_reasoning::RULE,
    &unquoted_evidence::RULE,
    &schema_violation::RULE,
    &truncated_reply::RULE,
    &unreadable_input::RULE,
];

/// What a rule says of one output. Those with the same rule and message make one finding.
#[derive(Clone)]
pub struct Fault {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub stage: Option<Stage>,
    pub message: String,
    pub declared_at: Option<Place>,
    pub notes: Vec<String>,
    pub help: &'static str,
}

impl Fault {
    fn new(rule: &'static Rule, message: String, help: &'static str) -> Self {
        let notes = Vec::new();
        Fault { rule, severity: rule.default, stage: None, message, declared_at: None, notes, help }
    }

    fn soften(&mut self, why: &str) {
        self.severity = Severity::Warning;
        self.notes.push(why.to_owned());
    }
}

/// The faults that a judgment's keys show, which are the same for every reply with those keys.
pub fn check_keys(judgment: &Judgment, output: &FoundOutput) -> Vec<Fault> {
    let mut order = order_fault(judgment);
    if let Some(fault) = order.as_mut().filter(|_| judgment.cold().is_some()) {
        if output.is_prefilled {
            fault.notes.push("the reply continues a prefill, which is shown with it".into());
        }
        if output.thought_first {
            fault
                .soften("the model thought before it answered, so the verdict was not wholly cold");
        }
    }
    let others = [empty_reasoning::check(judgment, output), truncated_reply::check(output)];
    order.into_iter().chain(others.into_iter().flatten()).collect()
}

/// The fault of a request that has no reply.
pub fn check_request(
    judgment: &Judgment,
    turns_on_thinking: bool,
    is_loose: bool,
) -> Option<Fault> {
    let mut fault = order_fault(judgment)?;
    if turns_on_thinking {
        fault.soften("the request turns on thinking, so the verdict would not be wholly cold");
    } else if is_loose {
        fault.soften(
            "only the prompt's wording suggests this order; a recorded reply would show it",
        );
    }
    Some(fault)
}

/// The faults that only the values of a judgment show.
pub fn check_values(output: &FoundOutput, schema: &AskedSchema) -> Vec<Fault> {
    let faults =
        [unquoted_evidence::check(output, schema), schema_violation::check(output, schema)];
    faults.into_iter().flatten().collect()
}

fn order_fault(judgment: &Judgment) -> Option<Fault> {
    let mut fault = reordered_keys::check(judgment)
        .or_else(|| sorted_schema::check(judgment))
        .or_else(|| verdict_first::check(judgment))
        .filter(|_| !judgment.is_allowed)?;
    let stages = [
        ("declared", &judgment.declared),
        ("sent", &judgment.sent),
        ("emitted", &judgment.emitted),
    ];
    let known = stages
        .iter()
        .filter_map(|(name, stage)| Some(format!("{name} `{}`", stage.as_ref()?.order)));
    let known: Vec<_> = known.collect();
    if known.len() > 1 {
        fault.notes.insert(0, known.join(", "));
    }
    if judgment.has_allowed_twin {
        fault.notes.push(format!(
            "a declaration with these fields is allowed, but nothing shows it to be this judge's; \
             if it is, list `{}` under `allow-verdict-first` in the config",
            judgment.judge
        ));
    }
    Some(Fault { declared_at: judgment.declared_at.clone(), ..fault })
}
