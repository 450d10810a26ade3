//! What the rules say of one shape of output or request.

use crate::audit::judgment::{Asked, Declarations, Judgment, names_its_verdict};
use crate::audit::rules::{self, Fault, truncated_reply};
use crate::audit::search::FoundOutput;
use crate::config::Config;
use crate::memo::hash;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum JudgedOrder {
    ReasoningFirst,
    VerdictFirst,
    Unknown,
}

/// What holds for everything with the same keys, request and circumstances.
pub struct Assessment {
    pub subject: Subject,
    pub faults: Vec<Fault>,
}

pub enum Subject {
    /// A reply, or a request that is judged as sent.
    Judged { order: JudgedOrder, judgment: Box<Judgment>, model: Option<String>, row: u64 },
    /// An output that is no judgment, and why.
    NotChecked(&'static str),
}

impl Assessment {
    pub(super) fn of_output(
        output: &FoundOutput,
        asked: Asked,
        declarations: &Declarations,
        config: &Config,
    ) -> Assessment {
        let words = &config.vocabulary;
        if let Some(judgment) = Judgment::of_output(output, asked, declarations, config) {
            let faults = rules::check_keys(&judgment, output);
            return Assessment { subject: Subject::judged(judgment, output.model), faults };
        }
        let names_a_role = output.reply.is_some_and(|reply| reply.names_a_role(words));
        let was_to_be_one = asked
            .schema
            .map_or(names_a_role, |schema| names_its_verdict(&schema.fields, words).is_some());
        let why = match output.reply {
            _ if output.is_cut => "cut off before a verdict and its reasoning",
            None if output.text.is_empty() => "refused or empty",
            None => "prose with no marked verdict",
            Some(_) if output.is_text => "a verdict with no reasoning",
            Some(_) if names_a_role => "a verdict or reasoning, but not both",
            Some(_) if output.tool.is_some() => "a tool call with no verdict",
            Some(_) => "JSON with no verdict",
        };
        let cut = truncated_reply::check(output).filter(|_| was_to_be_one);
        Assessment { subject: Subject::NotChecked(why), faults: cut.into_iter().collect() }
    }

    pub fn judgment(&self) -> Option<&Judgment> {
        if let Subject::Judged { judgment, .. } = &self.subject { Some(judgment) } else { None }
    }
}

impl Subject {
    pub(super) fn judged(judgment: Judgment, model: Option<&str>) -> Self {
        let last = if judgment.has_reply { &judgment.emitted } else { &judgment.sent };
        let order = match judgment.cold() {
            Some(_) => JudgedOrder::VerdictFirst,
            None if last.is_none() || judgment.lacks_reasoning => JudgedOrder::Unknown,
            None => JudgedOrder::ReasoningFirst,
        };
        // Two requests that share a name and differ in order get a row each.
        let orders = [&judgment.declared, &judgment.sent].map(|stage| Some(&stage.as_ref()?.order));
        let row = hash((&judgment.judge, &judgment.recorded_as, model, orders, judgment.has_reply));
        Subject::Judged {
            order,
            judgment: Box::new(judgment),
            model: model.map(str::to_owned),
            row,
        }
    }
}
