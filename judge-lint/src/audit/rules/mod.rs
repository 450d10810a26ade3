//! The audit's rules, one a file.

mod empty_reasoning;
mod reordered_keys;
mod schema_violation;
mod sorted_schema;
pub mod truncated_reply;
pub mod unquoted_evidence;
pub mod unreadable_input;
mod verdict_first;

use super::contract::Contract;
use super::judgment::Judgment;
use super::search::Sighting;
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
}

/// The faults that a judgment's keys show, which are the same for every reply with those keys.
pub fn check_keys(judgment: &Judgment, sighting: &Sighting) -> Vec<Fault> {
    let order = reordered_keys::check(judgment)
        .or_else(|| sorted_schema::check(judgment))
        .or_else(|| verdict_first::check(judgment))
        .filter(|_| !judgment.is_allowed)
        .map(|fault| with_stages(fault, judgment, sighting));
    order.into_iter().chain(empty_reasoning::check(judgment, sighting)).collect()
}

/// The faults that only the values of a judgment show.
pub fn check_values(sighting: &Sighting, contract: &Contract) -> Vec<Fault> {
    let faults =
        [unquoted_evidence::check(sighting, contract), schema_violation::check(sighting, contract)];
    faults.into_iter().flatten().collect()
}

fn with_stages(mut fault: Fault, judgment: &Judgment, sighting: &Sighting) -> Fault {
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
    if sighting.thought_first && judgment.cold().is_some() {
        fault.severity = Severity::Warning;
        fault.notes.push(
            "the model thought before it answered, so the verdict was not wholly cold".into(),
        );
    }
    Fault { declared_at: judgment.declared_at.clone(), ..fault }
}
