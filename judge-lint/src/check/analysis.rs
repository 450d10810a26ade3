//! From paths to findings: finds the judges, runs the rules, and applies suppressions.

use std::path::PathBuf;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::allow::{self, Allow};
use super::baselined;
use super::fix::{self, Plan};
use super::judges::{self, Judge};
use super::project::{Attention, Doc, Expr, Overlay, Project, Skipped};
use super::rules::{self, Fault, unreadable_input, unused_allow, verdict_first};
use crate::baseline::Matched;
use crate::config::Config;
use crate::finding::Finding;

/// What to look at.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub paths: &'a [PathBuf],
    pub config: &'a Config,
    /// Parse even the files whose text suggests no judge.
    pub parse_all: bool,
    /// The process ends soon, which frees the syntax trees far quicker than dropping them.
    pub is_last_job: bool,
}

pub struct Analysis {
    /// Those of one judge stand together.
    pub findings: Vec<(Finding, Plan)>,
    pub baseline: Matched,
    pub files: usize,
    pub judges: usize,
    pub skipped: Vec<Skipped>,
    /// The files that did not parse.
    pub broken: FxHashSet<PathBuf>,
}

impl Job<'_> {
    /// Hands the project and its judges to `then`, on threads with room for deep syntax trees.
    pub fn with_judges<T: Send>(
        self,
        overlay: &Overlay,
        then: impl for<'p> FnOnce(&'p Project<'p>, &[Judge<'p>]) -> T + Send,
    ) -> Result<T> {
        rayon::ThreadPoolBuilder::new().stack_size(16 << 20).build()?.install(|| {
            let project = Project::open(self.paths, self.config, overlay, self.parse_all)?;
            let result = then(&project, &judges::find(&project));
            if self.is_last_job {
                std::mem::forget(project);
            }
            Ok(result)
        })
    }

    pub fn analyse(self, overlay: &Overlay) -> Result<Analysis> {
        self.with_judges(overlay, analyse)
    }
}

/// The suppression comments of each file, and which of them were needed.
#[derive(Default)]
pub struct Allows<'p> {
    by_file: FxHashMap<Doc<'p>, Vec<Allow<'p>>>,
    used: FxHashSet<(Doc<'p>, usize)>,
}

impl<'p> Allows<'p> {
    /// Whether a comment, a mark or the config allows a rule on this part of a judge.
    pub fn cover(&mut self, rule: &str, declaration: Expr<'p>, judge: &Judge<'p>) -> bool {
        let config = declaration.doc.project.config;
        let mut is_allowed = false;
        for at in [declaration, judge.at] {
            let allows = self.by_file.entry(at.doc).or_insert_with(|| allow::find(at.doc));
            let extent = std::cell::LazyCell::new(|| allow::extent(at));
            for allow in allows.iter().filter(|allow| allow.touches(&extent) && allow.names(rule)) {
                self.used.insert((at.doc, allow.span.start));
                is_allowed = true;
            }
            is_allowed |= rule == verdict_first::RULE.name
                && (at.class().is_some_and(|class| class.allows_verdict_first)
                    || !config.allowed.is_empty() && config.allowed.contains(&judges::name_of(at)));
        }
        is_allowed
    }

    fn unused(&self, doc: Doc<'p>) -> Vec<Finding> {
        let unused = allow::find(doc)
            .into_iter()
            .filter(|allow| !self.used.contains(&(doc, allow.span.start)));
        unused.filter_map(|allow| unused_allow::finding(doc, &allow)).collect()
    }
}

/// A fault that is reported, with the index of its judge.
pub struct Reported<'p> {
    pub judge: usize,
    pub fault: Fault<'p>,
}

fn analyse<'p>(project: &'p Project<'p>, judges: &[Judge<'p>]) -> Analysis {
    let config = project.config;
    let faults: Vec<_> =
        judges.par_iter().map(|judge| rules::faults(judge, &config.vocabulary)).collect();
    let (mut allows, mut deliberate) = (Allows::default(), FxHashSet::default());
    let mut reported = Vec::new();
    for (judge, faults) in faults.into_iter().enumerate() {
        for mut fault in faults {
            let rule = fault.finding.rule.name;
            if allows.cover(rule, fault.declaration, &judges[judge]) {
                // The other rules are about keeping reasoning first, which this judge has given up.
                if rule == verdict_first::RULE.name {
                    deliberate.insert(judge);
                }
            } else if (!deliberate.contains(&judge) || rule == verdict_first::RULE.name)
                && fault.declaration.doc.file.attention != Attention::Context
                && let Some(finding) = config.apply(fault.finding)
            {
                fault.finding = finding;
                reported.push(Reported { judge, fault });
            }
        }
    }
    keep_one_each(&mut reported);

    let leaders = judges::link(judges, &config.vocabulary);
    let plans = fix::plan(judges, &leaders, &reported, &deliberate);
    let mut findings: Vec<_> = reported.into_iter().zip(plans).collect();
    let first_places = first_places(&findings, &leaders);
    findings.sort_by_cached_key(|(each, _)| {
        (
            first_places[&leaders[each.judge]].clone(),
            leaders[each.judge],
            each.fault.finding.place.clone(),
        )
    });
    let mut findings: Vec<_> = findings
        .into_iter()
        .map(|(each, plan)| {
            let leader = &judges[leaders[each.judge]];
            let group = format!(
                "`{}` ({}:{})",
                leader.name,
                leader.at.doc.file.path.display(),
                leader.at.doc.place(&leader.heading()).line
            );
            (Finding { group: Some(group), ..each.fault.finding }, plan)
        })
        .collect();

    let with_findings: FxHashSet<_> =
        findings.iter().map(|(finding, _)| finding.place.path.clone()).collect();
    let of_files = project.suspects().flat_map_iter(|doc| {
        allows
            .unused(doc)
            .into_iter()
            .chain(unreadable_input::of_file(doc, with_findings.contains(&doc.file.path)))
    });
    let folders = project.skipped.iter().filter(|skipped| skipped.why == Skipped::UNREADABLE);
    let others = of_files
        .collect::<Vec<_>>()
        .into_iter()
        .chain(folders.map(|skipped| unreadable_input::of_folder(&skipped.path)));
    findings.extend(others.filter_map(|finding| Some((config.apply(finding)?, Plan::None))));

    let is_checked = |attention| attention != Attention::Context;
    let counted: FxHashSet<_> = leaders
        .iter()
        .zip(judges)
        .filter(|(_, judge)| is_checked(judge.at.doc.file.attention))
        .map(|(leader, _)| leader)
        .collect();
    let baseline = baselined::set_aside(&mut findings, &config.baseline);
    fix::keep_needed_sorting(&mut findings);
    Analysis {
        baseline,
        findings,
        files: project.files.iter().filter(|file| is_checked(file.attention)).count(),
        judges: counted.len(),
        skipped: project.skipped.clone(),
        broken: project
            .suspects()
            .filter(|doc| doc.module().error.is_some())
            .map(|doc| doc.file.absolute.clone())
            .collect(),
    }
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
