//! From judges to findings: runs the rules, applies suppressions, and plans the fixes.

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::baselined;
use super::files::{Skip, Skipped};
use super::fix::{self, Plan};
use super::flow::sorters::gateway;
use super::judges::{self, Found, Judge, Unchecked};
use super::project::Project;
use super::rules::{self, Allows, Reported, unreadable_input, verdict_first};
use crate::baseline::Matched;
use crate::finding::Finding;

pub struct Analysis {
    /// Those of one judge stand together.
    pub findings: Vec<(Finding, Plan)>,
    pub unchecked: Vec<Unchecked>,
    pub baseline: Matched,
    pub files: usize,
    pub judges: usize,
    pub skipped: Vec<Skipped>,
    /// The files that did not parse.
    pub broken: FxHashSet<PathBuf>,
}

pub fn analyse<'p>(project: &'p Project, found: &Found<'p>, plans_fixes: bool) -> Analysis {
    let (judges, mut allows) = (&found.judges, Allows::default());
    let (reported, deliberate) = report(judges, &mut allows);
    let leaders = judges::link(judges);
    let plans = match plans_fixes {
        true => fix::plan(judges, &leaders, &reported, &deliberate),
        false => reported.iter().map(|_| Plan::None).collect(),
    };
    let mut findings = grouped(reported.into_iter().zip(plans).collect(), judges, &leaders);

    let skipped = project.skipped();
    let gateways = of_gateways(found, &mut allows);
    let others = gateways.into_iter().chain(of_files(found, &allows, &findings, &skipped));
    let config =
        |finding: &Finding| project.configs.at(&crate::location::absolute(&finding.place.path));
    let others: Vec<_> = others.filter_map(|finding| config(&finding).apply(finding)).collect();
    let mut unchecked = found.unchecked.clone();
    unchecked.retain(|entry| others.iter().all(|finding| finding.place != entry.place));
    findings.extend(others.into_iter().map(|finding| (finding, Plan::None)));

    let baseline = baselined::set_aside(&mut findings, &project.configs.baseline);
    fix::keep_needed_sorting(&mut findings);
    let checked = leaders.iter().zip(judges).filter(|(_, judge)| judge.at.doc.file.is_checked());
    let broken = found.suspects.iter().filter(|doc| doc.module().error.is_some());
    Analysis {
        findings,
        unchecked,
        baseline,
        files: project.checked_count(),
        judges: checked.map(|(leader, _)| leader).collect::<FxHashSet<_>>().len(),
        skipped,
        broken: broken.map(|doc| doc.file.absolute.clone()).collect(),
    }
}

/// The faults that nothing allows, and the judges that give the verdict first on purpose.
fn report<'p>(
    judges: &[Judge<'p>],
    allows: &mut Allows<'p>,
) -> (Vec<Reported<'p>>, FxHashSet<usize>) {
    let faults: Vec<_> = judges.par_iter().map(rules::faults).collect();
    let (mut reported, mut deliberate) = (Vec::new(), FxHashSet::default());
    for (judge, faults) in faults.into_iter().enumerate() {
        for mut fault in faults {
            let (rule, doc) = (fault.finding.rule.name, fault.declaration.doc);
            if allows.cover(rule, fault.declaration, &judges[judge]) {
                // The other rules are about keeping reasoning first, which this judge has given up.
                if rule == verdict_first::RULE.name {
                    deliberate.insert(judge);
                }
            } else if (!deliberate.contains(&judge) || rule == verdict_first::RULE.name)
                && doc.file.is_checked()
                && let Some(finding) = doc.config().apply(fault.finding)
            {
                fault.finding = finding;
                reported.push(Reported { judge, fault });
            }
        }
    }
    keep_one_each(&mut reported);
    (reported, deliberate)
}

/// Puts the findings of each judge together, in the order of the first of them.
fn grouped(
    mut findings: Vec<(Reported, Plan)>,
    judges: &[Judge],
    leaders: &[usize],
) -> Vec<(Finding, Plan)> {
    let first_places = first_places(&findings, leaders);
    findings.sort_by_cached_key(|(each, _)| {
        let leader = leaders[each.judge];
        (first_places[&leader].clone(), leader, each.fault.finding.place.clone())
    });
    let in_group = |(each, plan): (Reported, Plan)| {
        let leader = &judges[leaders[each.judge]];
        let place = leader.at.doc.place(&leader.heading());
        let group = format!("`{}` ({}:{})", leader.name, place.path.display(), place.line);
        (Finding { group: Some(group), ..each.fault.finding }, plan)
    };
    findings.into_iter().map(in_group).collect()
}

fn of_gateways<'p>(found: &Found<'p>, allows: &mut Allows<'p>) -> Vec<Finding> {
    let sortings = found.suspects.iter().flat_map(|&doc| gateway::of_gateways(doc));
    let findings =
        sortings.filter(|it| it.at.doc.file.is_checked()).map(|it| (rules::of_gateway(&it), it.at));
    let mut all: Vec<_> =
        findings.filter(|(it, at)| !allows.has_comment(it.rule.name, *at)).map(|it| it.0).collect();
    all.dedup_by(|a, b| a.place == b.place);
    all
}

/// The findings that are about a file or a folder, and no judge.
fn of_files<'p>(
    found: &Found<'p>,
    allows: &Allows<'p>,
    findings: &[(Finding, Plan)],
    skipped: &[Skipped],
) -> Vec<Finding> {
    let with_findings: FxHashSet<_> = findings.iter().map(|(it, _)| &it.place.path).collect();
    let docs = found.suspects.par_iter().filter(|doc| doc.file.is_checked());
    let mut all: Vec<_> = docs
        .flat_map_iter(|&doc| {
            let unreadable = unreadable_input::of_file(doc, with_findings.contains(&doc.file.path));
            allows.unused(doc).into_iter().chain(unreadable)
        })
        .collect();
    let failures = found.failures.iter().filter(|(doc, _)| doc.file.is_checked());
    all.extend(failures.map(|(doc, why)| unreadable_input::failed(*doc, 0, why)));
    let folders = skipped.iter().filter(|skipped| skipped.why == Skip::Unreadable);
    all.extend(folders.map(|skipped| unreadable_input::of_folder(&skipped.path)));
    all.dedup_by(|a, b| a.place == b.place);
    all
}

/// A declaration gives one finding, of the first rule that applies. So does a constant that
/// several prompts splice in.
fn keep_one_each(reported: &mut Vec<Reported>) {
    reported.sort_by_key(|each| {
        rules::RULES.iter().position(|rule| rule.name == each.fault.finding.rule.name)
    });
    let (mut declarations, mut places) = (FxHashSet::default(), FxHashSet::default());
    reported.retain(|each| {
        declarations.insert(each.fault.declaration)
            && places.insert(each.fault.finding.place.clone())
    });
}

fn first_places(
    findings: &[(Reported, Plan)],
    leaders: &[usize],
) -> FxHashMap<usize, crate::finding::Place> {
    let mut first = FxHashMap::default();
    for (Reported { judge, fault }, _) in findings {
        let place = first.entry(leaders[*judge]).or_insert_with(|| fault.finding.place.clone());
        if fault.finding.place < *place {
            place.clone_from(&fault.finding.place);
        }
    }
    first
}
