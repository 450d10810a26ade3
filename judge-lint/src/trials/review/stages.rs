//! What a reviewer is asked. The doc comments on fields are sent to the model.

use std::collections::BTreeMap;

use anyhow::Result;
use judge_derive::Judge;
use serde::Deserialize;
use serde_json::Value;

use crate::trials::run_file::Labels;
use crate::trials::stage::{BuiltIn, Stage, StageArgs, Wanted};

pub struct Stages {
    pub alone: Stage,
    pub with_references: Stage,
}

impl Stages {
    pub fn new(args: &StageArgs) -> Result<Self> {
        args.check_names(&[ALONE.name, WITH_REFERENCES.name])?;
        Ok(Stages {
            alone: args.build(&ALONE, None)?,
            with_references: args.build(&WITH_REFERENCES, None)?,
        })
    }

    pub fn settings(&self) -> BTreeMap<String, String> {
        [&self.alone, &self.with_references].into_iter().flat_map(Stage::settings).collect()
    }
}

static ALONE: BuiltIn = BuiltIn {
    name: "review",
    prompt: include_str!("review.txt"),
    schema: Consistency::schema,
    wanted: Some(Wanted::Labels(consistency)),
    needs: &["rationale"],
    sees_besides: Some(&["verdict", "task", "pair"]),
};

static WITH_REFERENCES: BuiltIn = BuiltIn {
    name: "review-references",
    prompt: include_str!("review-references.txt"),
    schema: Alignment::schema,
    wanted: Some(Wanted::Labels(alignment)),
    needs: &["rationale", "references"],
    sees_besides: Some(&["verdict", "task", "pair"]),
};

#[derive(Deserialize, Judge)]
struct Consistency {
    /// A short explanation of where the argument leads.
    #[expect(dead_code, reason = "it is for the reviewer's own benefit")]
    analysis: String,
    /// The argument leads to another verdict than the one given.
    contradicts_itself: bool,
}

#[derive(Deserialize, Judge)]
struct Alignment {
    /// A short explanation of how the argument compares with the references.
    #[expect(dead_code, reason = "it is for the reviewer's own benefit")]
    analysis: String,
    /// The argument leads to another verdict than the one given.
    contradicts_itself: bool,
    /// It names the consideration that the references treat as decisive.
    #[judge(verdict)]
    recalls_decisive_criterion: bool,
    /// It asserts something that the judged text does not bear out.
    unsupported_claims: bool,
    /// It rests on length, position, tone or formatting instead of substance.
    takes_shortcut: bool,
    /// Its grounds are mistaken or beside the point, whether or not the verdict is right.
    wrong_grounds: bool,
}

fn consistency(reply: &Value) -> Result<Labels> {
    Ok(Labels {
        contradicts_itself: Consistency::deserialize(reply)?.contradicts_itself,
        ..Labels::default()
    })
}

fn alignment(reply: &Value) -> Result<Labels> {
    let said = Alignment::deserialize(reply)?;
    Ok(Labels {
        contradicts_itself: said.contradicts_itself,
        recalls_criterion: Some(said.recalls_decisive_criterion),
        unsupported_claims: Some(said.unsupported_claims),
        takes_shortcut: Some(said.takes_shortcut),
        wrong_grounds: Some(said.wrong_grounds),
    })
}
