//! `run --items`: fills in a prompt for each item, the user's own or a built-in one.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use judge_order::Vocabulary;

use super::arm::{Arm, Judgment};
use super::items::{self, Item};
use super::own_judge::OwnJudge;
use super::trial::{self, Trial};
use super::{RunArgs, protocols};
use crate::endpoint::Endpoint;
use crate::outcome::Outcome;
use crate::trials::pair::AnswerOrder;
use crate::trials::run_file::Key;

pub fn run(args: &RunArgs, path: &Path) -> Result<Outcome> {
    let (api, model) =
        args.api.zip(args.model.as_ref()).context("--items needs --api and --model")?;
    let endpoint = Endpoint::new(&args.endpoint, api, model, None)?;
    let words = args.config_near(args.schema.as_slice())?.vocabulary;
    let own = own_judge(args, &words)?;
    args.check_reword(own.iter().flat_map(OwnJudge::texts))?;
    let arms = arms(args, own.as_ref(), &words)?;
    let stages = || arms.iter().flat_map(|arm| &arm.steps).map(|(stage, _)| stage);
    stages().try_for_each(|stage| api.check_schema(&stage.schema))?;

    let mut items = items::read(path, &arms)?;
    items.truncate(args.limit());
    let of_stages = stages().flat_map(|stage| stage.settings());
    let trial = Trial {
        judge: own.as_ref().map(|own| own.name.clone()),
        arms: arms.iter().map(|arm| arm.name.clone()).collect(),
        settings: of_stages.chain(own.iter().flat_map(OwnJudge::settings)).collect(),
        items: &items,
        keeps_labels: false,
        sent_fields: arms.iter().flat_map(Arm::item_fields).collect(),
    };
    trial.execute(args, &judgments(&items, &arms, args.repeats)?, &endpoint)
}

fn own_judge(args: &RunArgs, words: &Vocabulary) -> Result<Option<OwnJudge>> {
    let needs_own = args.arms.iter().find(|name| protocols::steps(**name).is_none());
    match (needs_own, &args.prompt, &args.schema) {
        (Some(_), Some(prompt), Some(schema)) => {
            OwnJudge::read(prompt, schema, args.verdict.as_deref(), words).map(Some)
        }
        (Some(name), ..) => bail!("the {name} arm needs your judge's --prompt and --schema"),
        (None, _, Some(_)) => {
            bail!("these arms have their own schemas; for --schema, add the as-written arm")
        }
        (None, _, None) if args.verdict.is_some() => bail!("--verdict names a field of --schema"),
        (None, _, None) => Ok(None),
    }
}

fn arms(args: &RunArgs, own: Option<&OwnJudge>, words: &Vocabulary) -> Result<Vec<Arm>> {
    let first_prompt = args.prompt.as_deref().filter(|_| own.is_none());
    let arm = |&name| match (protocols::steps(name), own) {
        (None, Some(own)) => own.arm(&args.reordering(name, words)),
        (steps, _) => Arm::built_in(name, steps.unwrap_or_default(), &args.stages, first_prompt),
    };
    let arms = args.arms.iter().map(arm).collect::<Result<Vec<_>>>()?;
    ensure!(
        arms.iter().all(|arm| arm.judges_pairs == arms[0].judges_pairs),
        "to join pairwise arms, your prompt must name `answer_a` and `answer_b`, and your verdict be A, B or tie"
    );
    let steps = args.arms.iter().flat_map(|&name| protocols::steps(name)).flatten();
    let mut built_in: Vec<_> = steps.map(|(stage, _)| stage.name).collect();
    built_in.dedup();
    args.stages.check_names(&built_in)?;
    Ok(arms)
}

/// Item by item, so that a run that stops early still has every arm on the same items.
fn judgments<'a>(items: &'a [Item], arms: &'a [Arm], repeats: u32) -> Result<Vec<Judgment<'a>>> {
    let orders =
        if arms[0].judges_pairs { AnswerOrder::BOTH.map(Some).to_vec() } else { vec![None] };
    let count = items.len() * arms.len() * orders.len() * repeats as usize;
    trial::check_size(count)?;
    let mut judgments = Vec::with_capacity(count);
    for (item, repeat) in
        items.iter().flat_map(|item| (0..repeats).map(move |repeat| (item, repeat)))
    {
        for (arm, &order) in
            arms.iter().flat_map(|arm| orders.iter().map(move |order| (arm, order)))
        {
            let key = Key { arm: arm.name.clone(), id: item.id.clone(), order, repeat };
            judgments.push(Judgment { key, arm, item: &item.fields });
        }
    }
    Ok(judgments)
}
