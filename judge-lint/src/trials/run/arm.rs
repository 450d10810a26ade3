//! An arm is a list of stages, and what each of them is shown.

use std::fmt;
use std::path::Path;

use anyhow::Result;
use clap::ValueEnum;
use serde_json::Value;

use super::lock;
use crate::endpoint::Endpoint;
use crate::trials::input::{Fields, field};
use crate::trials::pair::AnswerOrder;
use crate::trials::run_file::{Call, Key};
use crate::trials::runner::Job;
use crate::trials::stage::{BuiltIn, Filled, Question, Stage, StageArgs};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ArmName {
    /// Your prompt and schema, untouched
    AsWritten,
    /// Your judge, with the verdict moved ahead of the reasoning
    VerdictFirst,
    /// Your judge, with the reasoning moved ahead of the verdict
    ReasoningFirst,
    /// reasoning-first, led by a verbatim quote
    EvidenceFirst,
    /// Pairs: explain, then choose
    Standard,
    /// Pairs: evidence, criteria and comparison, then choose
    Structured,
    /// Pairs: write a record, then choose from the record alone
    EvidenceLock,
    /// Pairs: write a record, then choose from the record and the answers
    EvidenceOpen,
    /// Pairs: assess each answer alone, then choose from the assessments alone
    PointwiseLock,
}

impl fmt::Display for ArmName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

#[derive(Clone, Copy)]
pub enum Sees {
    Item,
    /// The context, and the answer in this position.
    Answer(usize),
    /// The earlier stages' records, under these names.
    Records(&'static [&'static str]),
    /// Those, and the item too.
    RecordsAndItem(&'static [&'static str]),
}

impl Sees {
    pub fn has_records(self) -> bool {
        matches!(self, Sees::Records(_) | Sees::RecordsAndItem(_))
    }
}

pub struct Arm {
    pub name: String,
    pub steps: Vec<(Stage, Sees)>,
    pub judges_pairs: bool,
}

impl Arm {
    pub fn built_in(
        name: ArmName,
        steps: Vec<(&BuiltIn, Sees)>,
        args: &StageArgs,
        first_prompt: Option<&Path>,
    ) -> Result<Self> {
        let build = |(stage, sees): (_, Sees)| {
            let prompt = first_prompt.filter(|_| !sees.has_records());
            Ok((args.build(stage, prompt)?, sees))
        };
        let steps = steps.into_iter().map(build).collect::<Result<_>>()?;
        Ok(Arm { name: name.to_string(), steps, judges_pairs: true })
    }

    /// The fields of an item that reach the model.
    pub fn item_fields(&self) -> Vec<&str> {
        let names = self.steps.iter().flat_map(|(stage, sees)| match sees {
            Sees::Item | Sees::RecordsAndItem(_) => {
                stage.prompt.names.iter().map(String::as_str).collect()
            }
            Sees::Answer(_) => vec!["context", "answer_a", "answer_b"],
            Sees::Records(_) => Vec::new(),
        });
        names.collect()
    }

    pub fn prompt(
        &self,
        step: usize,
        item: &Fields,
        order: Option<AnswerOrder>,
        earlier: &[Call],
    ) -> Result<Filled> {
        let (Stage { prompt, .. }, sees) = &self.steps[step];
        match *sees {
            Sees::Item => prompt.render(|name| shown(item, name, order)),
            Sees::Answer(position) => {
                let answer = shown(item, ["answer_a", "answer_b"][position], order);
                lock::assessment(prompt, field(item, "context"), answer)
            }
            Sees::Records(names) => lock::decision(prompt, names, earlier, |_| None),
            Sees::RecordsAndItem(names) => {
                lock::decision(prompt, names, earlier, |name| shown(item, name, order))
            }
        }
    }
}

/// A field as it is shown: under BA, `answer_a` swaps with `answer_b`, as does any other such twin.
fn shown<'a>(item: &'a Fields, name: &str, order: Option<AnswerOrder>) -> Option<&'a Value> {
    let twin = || match name.to_ascii_lowercase().rsplit_once('_')? {
        (stem, "a") => field(item, &format!("{stem}_b")),
        (stem, "b") => field(item, &format!("{stem}_a")),
        _ => None,
    };
    let own = field(item, name)?;
    Some(if order == Some(AnswerOrder::BA) { twin().unwrap_or(own) } else { own })
}

pub struct Judgment<'a> {
    pub key: Key,
    pub arm: &'a Arm,
    pub item: &'a Fields,
}

impl Job for Judgment<'_> {
    fn key(&self) -> &Key {
        &self.key
    }

    fn group(&self) -> &str {
        &self.arm.name
    }

    fn steps(&self) -> usize {
        self.arm.steps.len()
    }

    fn question(&self, earlier: &[Call], endpoint: &Endpoint) -> Result<Question<'_>> {
        let prompt = self.arm.prompt(earlier.len(), self.item, self.key.order, earlier)?;
        Ok(self.arm.steps[earlier.len()].0.question(prompt, endpoint))
    }
}
