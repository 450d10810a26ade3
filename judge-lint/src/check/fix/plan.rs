//! Decides, finding by finding, what `--fix` would change or why it will not.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::groups::Groups;
use super::survey::Survey;
use super::{reorder, unsort, verify};
use crate::check::analysis::Reported;
use crate::check::flow::sorters::{Sorting, Undo};
use crate::check::judges::Judge;
use crate::check::rules::{Case, Remedy, is_sent_right};
use crate::finding::{Finding, Place, Safety};

pub enum Plan {
    /// Its rule has no fix.
    None,
    Changes(Fix),
    Declined(String),
}

pub struct Fix {
    /// The fixes of one group are all made, or none is.
    pub group: usize,
    pub changes: Vec<Change>,
    /// The findings that must be fixed with it, as it stops a sorting that hides them.
    pub uncovers: Vec<Place>,
    /// Why it is unsafe, if it is.
    pub risk: Option<String>,
}

impl Fix {
    pub fn safety(&self) -> Safety {
        if self.risk.is_some() { Safety::Unsafe } else { Safety::Safe }
    }
}

impl Plan {
    pub fn fix(&self) -> Option<&Fix> {
        match self {
            Plan::Changes(fix) => Some(fix),
            _ => None,
        }
    }

    /// What the finding says of its fix.
    pub fn note(&self) -> Option<String> {
        match self {
            Plan::None => None,
            Plan::Declined(why) => Some(format!("there is no fix: {why}")),
            Plan::Changes(Fix { risk: Some(why), .. }) => Some(format!("the fix is unsafe: {why}")),
            Plan::Changes(_) => Some("`--fix` repairs this".into()),
        }
    }

    /// The fix, if a run that takes nothing less safe than `least` makes it.
    pub fn taken(&self, least: Safety) -> Option<&Fix> {
        self.fix().filter(|fix| fix.safety() >= least)
    }
}

/// A plan for each finding.
pub fn plan<'p>(
    judges: &[Judge<'p>],
    leaders: &[usize],
    reported: &[Reported<'p>],
    deliberate: &FxHashSet<usize>,
) -> Vec<Plan> {
    let (survey, groups) = (Survey::new(true), Groups::new(judges, leaders));
    let each = |&Reported { judge, ref fault }: &Reported<'p>| {
        let has_schema = leaders[judge] != judge;
        let changes = match &fault.remedy {
            Remedy::None => return Plan::None,
            Remedy::Reorder => {
                reorder::changes(&judges[judge], fault.declaration, has_schema, &survey)
            }
            Remedy::Unsort(sorting) => unsort::change(sorting).map(|change| vec![change]),
        };
        changes.map_or_else(Plan::Declined, |changes| {
            Plan::Changes(Fix {
                group: groups.of(judge),
                changes,
                uncovers: Vec::new(),
                risk: None,
            })
        })
    };
    let mut plans: Vec<_> = reported.par_iter().map(each).collect();
    for index in unsound(reported, &plans) {
        let why = "its fields would not read the same in each other's places";
        plans[index] = Plan::Declined(why.into());
    }

    let is_reorder = |each: &Reported| matches!(each.fault.remedy, Remedy::Reorder);
    let reorders = reported.iter().zip(&plans).filter(|(each, _)| is_reorder(each));
    let held = groups.held(reorders.map(|(each, plan)| (each, plan.fix().is_some())), deliberate);
    for (_, plan) in reported.iter().zip(&mut plans).filter(|(each, _)| is_reorder(each)) {
        if let Some(&other) = plan.fix().and_then(|fix| held.get(&fix.group)) {
            let name = &judges[other].name;
            *plan = Plan::Declined(format!(
                "it would then disagree with `{name}`, which stays as it is"
            ));
        }
    }
    note_uncovered(judges, reported, &mut plans);
    plans
}

fn unsound(reported: &[Reported], plans: &[Plan]) -> Vec<usize> {
    let Some(project) = reported.first().map(|each| each.fault.declaration.doc.project) else {
        return Vec::new();
    };
    let mut by_file = FxHashMap::<_, Vec<verify::Moves>>::default();
    for (index, fix) in plans.iter().enumerate().filter_map(|(at, plan)| Some((at, plan.fix()?))) {
        for changes in fix.changes.chunk_by(|a, b| a.absolute == b.absolute) {
            let moves = changes.iter().filter_map(Change::permutation).collect();
            by_file.entry(&changes[0].absolute).or_default().push((index, moves));
        }
    }
    let files =
        project.files.par_iter().filter_map(|file| Some((file, by_file.get(&file.absolute)?)));
    files.flat_map_iter(|(file, fixes)| verify::unsound(project.doc(file), fixes)).collect()
}

/// A Cargo feature would also stop the sorting that hides a verdict-first schema today.
fn note_uncovered(judges: &[Judge], reported: &[Reported], plans: &mut [Plan]) {
    let manifest = |undo: &Undo| match undo {
        Undo::EnableFeature(manifest, _) => Some(manifest.clone()),
        _ => None,
    };
    let mut hidden = FxHashMap::<_, Vec<_>>::default();
    for Reported { judge, fault } in reported {
        let judge = &judges[*judge];
        let hiding = judge.sortings.iter().filter(|sorting| {
            matches!(fault.remedy, Remedy::Reorder) && hides_fault(judge, sorting)
        });
        for path in hiding.filter_map(|sorting| manifest(&sorting.undo)) {
            hidden.entry(path).or_default().push(fault.finding.place.clone());
        }
    }
    for (each, plan) in reported.iter().zip(plans) {
        if let (Remedy::Unsort(sorting), Plan::Changes(fix)) = (&each.fault.remedy, plan)
            && let Some(places) = manifest(&sorting.undo).and_then(|path| hidden.get(&path))
        {
            fix.uncovers.clone_from(places);
        }
    }
}

/// Declines each fix that would bring to light a fault that stays, declined or in the baseline.
pub fn keep_needed_sorting(findings: &mut [(Finding, Plan)]) {
    let fixed = findings.iter().filter(|(_, plan)| plan.fix().is_some());
    let fixed: FxHashSet<_> = fixed.map(|(finding, _)| finding.place.clone()).collect();
    for (_, plan) in findings {
        let mut uncovered = plan.fix().into_iter().flat_map(|fix| &fix.uncovers);
        if let Some(Place { path, line, .. }) = uncovered.find(|place| !fixed.contains(place)) {
            *plan = Plan::Declined(format!(
                "the feature would also send the judge at {}:{line} as declared, verdict first; fix that one first",
                path.display()
            ));
        }
    }
}

fn hides_fault<'p>(judge: &Judge<'p>, sorting: &Sorting<'p>) -> bool {
    let vocabulary = &judge.at.doc.project.config.vocabulary;
    let mut cases = judge.templates.iter().map(|template| Case::new(judge, template, vocabulary));
    cases.any(|case| is_sent_right(&case, sorting))
}
