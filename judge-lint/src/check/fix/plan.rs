//! Decides, finding by finding, what `--fix` would change or why it will not.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::{reorder, unsort};
use crate::check::analysis::Reported;
use crate::check::flow::sorters::Undo;
use crate::check::judges::Judge;
use crate::check::project::Standing;
use crate::check::prompt::Form;
use crate::check::rules::{Case, Remedy};

pub enum Plan {
    /// Its rule has no fix.
    None,
    Changes(Vec<Change>),
    Declined(String),
}

impl Plan {
    pub fn changes(&self) -> Option<&[Change]> {
        match self {
            Plan::Changes(changes) => Some(changes),
            _ => None,
        }
    }
}

/// A plan for each finding. `thorough` also searches the project for positional uses.
pub fn plan(
    judges: &[Judge],
    leaders: &[usize],
    reported: &[Reported],
    deliberate: &FxHashSet<usize>,
    thorough: bool,
) -> Vec<Plan> {
    let each = |Reported { judge, fault }: &Reported| {
        let changes = match &fault.remedy {
            Remedy::None => return Plan::None,
            Remedy::Reorder => reorder::changes(&judges[*judge], fault.declaration, thorough),
            Remedy::Unsort(sorting) => unsort::change(sorting).map(|change| vec![change]),
        };
        changes.map_or_else(Plan::Declined, Plan::Changes)
    };
    let mut plans: Vec<_> = reported.par_iter().map(each).collect();

    let held = held_back(judges, leaders, reported, &plans, deliberate);
    for (each, plan) in reported.iter().zip(&mut plans) {
        if let (Remedy::Reorder, Plan::Changes(_), Some(other)) =
            (&each.fault.remedy, &plan, held.get(&leaders[each.judge]))
        {
            *plan = Plan::Declined(format!(
                "it would then disagree with `{}`, which stays as it is",
                judges[*other].name
            ));
        }
    }

    // The feature would also stop the sorting that hides a verdict-first schema today.
    let stay_cold = reported.iter().zip(&plans).filter(|(each, plan)| {
        matches!(each.fault.remedy, Remedy::Reorder) && plan.changes().is_none()
    });
    let hiding = stay_cold.flat_map(|(each, _)| {
        judges[each.judge].sortings.iter().map(|sorting| (sorting, &judges[each.judge].name))
    });
    let manifest = |undo: &Undo| match undo {
        Undo::EnableFeature(manifest, _) => Some(manifest.clone()),
        _ => None,
    };
    let hiding: FxHashMap<_, _> =
        hiding.filter_map(|(sorting, name)| Some((manifest(&sorting.undo)?, name))).collect();
    for (each, plan) in reported.iter().zip(&mut plans) {
        if let Remedy::Unsort(sorting) = &each.fault.remedy
            && let Some(name) = manifest(&sorting.undo).and_then(|manifest| hiding.get(&manifest))
        {
            *plan = Plan::Declined(format!(
                "the feature would also send `{name}` as declared, verdict first; fix that one first"
            ));
        }
    }
    plans
}

/// For each group, a schema or JSON example of it that stays verdict-first.
fn held_back(
    judges: &[Judge],
    leaders: &[usize],
    reported: &[Reported],
    plans: &[Plan],
    deliberate: &FxHashSet<usize>,
) -> FxHashMap<usize, usize> {
    let declined = reported.iter().zip(plans).filter(|(each, plan)| {
        matches!((&each.fault.remedy, plan), (Remedy::Reorder, Plan::Declined(_)))
    });
    let unchecked = (0..judges.len()).filter(|&index| {
        let judge = &judges[index];
        let vocabulary = &judge.at.doc.project.config.vocabulary;
        judge.at.doc.file.standing == Standing::Context
            && judge
                .templates
                .iter()
                .any(|template| Case::new(judge, template, vocabulary).shape.is_cold())
    });
    let mut staying: Vec<_> = declined
        .map(|(each, _)| each.judge)
        .chain(deliberate.iter().copied())
        .chain(unchecked)
        .collect();
    staying.retain(|&judge| {
        judges[judge]
            .templates
            .iter()
            .any(|template| matches!(template.form, None | Some(Form::Json)))
    });
    staying.sort_unstable();
    staying.into_iter().map(|judge| (leaders[judge], judge)).collect()
}
