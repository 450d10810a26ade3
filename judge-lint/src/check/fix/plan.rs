//! Joins the shares of the judges that must change together into one fix, or into none.

use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::Change;
use super::groups::{self, Groups};
use super::judge::{self, Share, is_order_fault};
use super::{Fix, Objections, Plan, verify};
use crate::check::flow::sorters::{Sorting, Undo};
use crate::check::judges::Judge;
use crate::check::rules::Reported;
use crate::check::rules::{Case, Remedy, is_sent_right};
use crate::finding::{Finding, Place};

/// A fix before it is known to stand.
#[derive(Default)]
struct Draft {
    changes: Vec<Change>,
    objections: Objections,
}

/// A plan for each finding. `deliberate` holds the judges that are allowed to be verdict-first.
pub fn plan<'p>(
    judges: &[Judge<'p>],
    leaders: &[usize],
    reported: &[Reported<'p>],
    deliberate: &FxHashSet<usize>,
) -> Vec<Plan> {
    let is_order =
        |each: &&Reported| is_order_fault(each.fault.finding.rule.name, &each.fault.remedy);
    let faulty: FxHashSet<_> = reported.iter().filter(is_order).map(|each| each.judge).collect();
    let (groups, mut drafts) = draft(judges, leaders, &faulty, deliberate);
    // A sorter that leaves the order right is stopped on its own, under a number that no judge has.
    let group_of = |(index, each): (usize, &Reported<'p>)| match &each.fault.remedy {
        Remedy::None => None,
        Remedy::Unsort(sorting) if !is_order(&each) => {
            let Share { changes, objections, .. } = judge::secure(&judges[each.judge], sorting);
            drafts.insert(judges.len() + index, Draft { changes, objections });
            Some(judges.len() + index)
        }
        _ => Some(groups.of(each.judge)),
    };
    let group_of: Vec<_> = reported.iter().enumerate().map(group_of).collect();
    refuse_unsound(judges, &mut drafts);

    let hidden = hidden_by_sorting(judges, reported);
    let finish = |(group, Draft { changes, objections }): (usize, Draft)| {
        let uncovers =
            changes.iter().filter_map(|it| hidden.get(&it.absolute)).flatten().cloned().collect();
        let fix = Fix { group, changes, risk: objections.risk, uncovers };
        (group, objections.refusal.map_or_else(|| Ok(Arc::new(fix)), Err))
    };
    let fixes: FxHashMap<_, _> = drafts.into_iter().map(finish).collect();
    let plan = |group: Option<usize>| match group.and_then(|group| fixes.get(&group)) {
        Some(Ok(fix)) => Plan::Changes(fix.clone()),
        Some(Err(why)) => Plan::Declined(why.clone()),
        None => Plan::None,
    };
    group_of.into_iter().map(plan).collect()
}

/// Plans each group that has a `faulty` judge.
fn draft(
    judges: &[Judge],
    leaders: &[usize],
    faulty: &FxHashSet<usize>,
    deliberate: &FxHashSet<usize>,
) -> (Groups, FxHashMap<usize, Draft>) {
    let cold: Vec<_> = judges.par_iter().map(groups::cold).collect();
    let mut groups = Groups::new(leaders, &cold);
    let by_place: FxHashMap<_, _> =
        judges.iter().zip(0..).map(|(judge, index)| (judge.at, index)).collect();
    let mut shares: Vec<Option<Share>> = judges.iter().map(|_| None).collect();
    // A prompt in the same request joins the group, and is then planned in its turn.
    loop {
        let wanted: FxHashSet<_> = faulty.iter().map(|&judge| groups.of(judge)).collect();
        let next =
            (0..judges.len()).filter(|&it| shares[it].is_none() && wanted.contains(&groups.of(it)));
        let next = next.collect::<Vec<_>>().into_par_iter();
        let planned: Vec<_> =
            next.map(|it| (it, judge::repair(&judges[it], leaders[it] != it))).collect();
        if planned.is_empty() {
            break;
        }
        for (judge, share) in planned {
            let companions = share.companions.iter().filter_map(|at| by_place.get(at));
            companions.for_each(|&other| groups.join(other, judge));
            shares[judge] = Some(share);
        }
    }

    let reported: FxHashSet<_> = faulty.iter().flat_map(|&judge| &cold[judge]).collect();
    let mut drafts = FxHashMap::<_, Draft>::default();
    for (judge, share) in shares.into_iter().enumerate() {
        let Some(share) = share else { continue };
        let draft = drafts.entry(groups.of(judge)).or_default();
        let is_turned_off = judges[judge].at.doc.file.is_checked()
            && !share.changes.is_empty()
            && !faulty.contains(&judge)
            && !cold[judge].is_empty()
            && !cold[judge].iter().any(|place| reported.contains(place));
        if is_turned_off || deliberate.contains(&judge) {
            let name = &judges[judge].name;
            draft
                .objections
                .refuse(format!("it would then disagree with `{name}`, which is allowed to stay"));
        }
        draft.changes.extend(share.changes);
        draft.objections.add(share.objections);
    }
    (groups, drafts)
}

fn refuse_unsound(judges: &[Judge], drafts: &mut FxHashMap<usize, Draft>) {
    let Some(project) = judges.first().map(|judge| judge.at.doc.project) else { return };
    let mut by_file = FxHashMap::<_, FxHashMap<_, Vec<_>>>::default();
    for (&group, draft) in drafts.iter().filter(|(_, draft)| draft.objections.refusal.is_none()) {
        for (change, moved) in draft.changes.iter().filter_map(|it| Some((it, it.permutation()?))) {
            by_file.entry(&change.absolute).or_default().entry(group).or_default().push(moved);
        }
    }
    let files =
        project.files().iter().filter_map(|file| Some((file, by_file.remove(&file.absolute)?)));
    let unsound = files.collect::<Vec<_>>().into_par_iter().flat_map_iter(|(file, fixes)| {
        verify::unsound(project.doc(file), &fixes.into_iter().collect::<Vec<_>>())
    });
    for group in unsound.collect::<Vec<_>>() {
        let why = "its fields would not read the same in each other's places";
        drafts.entry(group).or_default().objections.refuse(why.into());
    }
}

/// By manifest, the verdict-first findings that a sorting hides until a Cargo feature stops it.
fn hidden_by_sorting(judges: &[Judge], reported: &[Reported]) -> FxHashMap<PathBuf, Vec<Place>> {
    let mut hidden = FxHashMap::<_, Vec<_>>::default();
    for Reported { judge, fault } in
        reported.iter().filter(|it| matches!(it.fault.remedy, Remedy::Reorder))
    {
        for sorting in judges[*judge].sortings.iter().filter(|it| hides_fault(&judges[*judge], it))
        {
            if let Undo::EnableFeature(manifest, _) = &sorting.undo {
                hidden.entry(manifest.clone()).or_default().push(fault.finding.place.clone());
            }
        }
    }
    hidden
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
    let vocabulary = &judge.at.doc.config().vocabulary;
    let mut cases = judge.templates.iter().map(|template| Case::new(judge, template, vocabulary));
    cases.any(|case| is_sent_right(&case, sorting))
}
