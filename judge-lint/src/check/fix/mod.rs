//! `--fix` and `--diff`: applies the planned changes in memory, checks the result, then writes.

mod change;
mod manifest;
mod plan;
mod reorder;
mod slots;
mod unsort;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rustc_hash::{FxHashMap, FxHashSet};

pub use plan::{Plan, plan};

use super::analysis::{Analysis, Scope};
use super::project::Overlay;
use crate::finding::Finding;
use crate::output::printable;
use crate::source::Source;
use change::Change;

pub const AFTERWORD: &str = "The scores of these judges may move, and a low token limit could now cut off the verdict; `judge-lint run` can measure the effect.";
/// One fix can bring another fault to light, as when a reordered schema turns out to be sorted.
const MAX_PASSES: usize = 8;
const BOM: &str = "\u{feff}";

pub struct Repair {
    /// What is left to report.
    pub after: Analysis,
    pub fixed: usize,
    /// By absolute path: each changed file as it was read.
    originals: BTreeMap<PathBuf, Arc<Source>>,
    texts: Overlay,
}

/// What tells a finding from the others while its lines move.
type Identity = (&'static str, PathBuf, String);

fn identity(finding: &Finding) -> Identity {
    (finding.rule.name, finding.place.path.clone(), finding.subject.clone())
}

fn tally(analysis: &Analysis) -> FxHashMap<Identity, usize> {
    let mut counts = FxHashMap::default();
    analysis
        .findings
        .iter()
        .for_each(|(finding, _)| *counts.entry(identity(finding)).or_default() += 1);
    counts
}

pub fn repair(scope: Scope, before: Analysis) -> Result<Repair> {
    let found = before.findings.len();
    let mut repair =
        Repair { after: before, fixed: 0, originals: BTreeMap::new(), texts: Overlay::default() };
    let mut failed = FxHashSet::<Identity>::default();
    for _ in 0..MAX_PASSES {
        let findings = &repair.after.findings;
        let given_up: FxHashSet<_> = findings
            .iter()
            .filter(|(finding, _)| failed.contains(&identity(finding)))
            .map(|(finding, _)| &finding.group)
            .collect();
        let fixable = findings.iter().filter(|(finding, _)| !given_up.contains(&finding.group));
        let fixable: Vec<_> =
            fixable.filter_map(|(finding, plan)| Some((finding, plan.changes()?))).collect();
        if fixable.is_empty() {
            break;
        }
        let changes: Vec<&Change> = fixable.iter().flat_map(|(_, changes)| *changes).collect();
        let mut texts = repair.texts.clone();
        texts.extend(change::apply(&changes));
        let after = scope.analyse(&texts, true)?;

        let (had, mut may_stay) = (tally(&after), tally(&repair.after));
        fixable
            .iter()
            .for_each(|(finding, _)| *may_stay.entry(identity(finding)).or_insert(1) -= 1);
        let went_wrong = |(finding, changes): &&(&Finding, &[Change])| {
            let breaks_file = changes.iter().any(|change| after.broken.contains(&change.absolute));
            breaks_file || had.get(&identity(finding)) > may_stay.get(&identity(finding))
        };
        let known = failed.len();
        failed.extend(fixable.iter().filter(went_wrong).map(|(finding, _)| identity(finding)));
        if failed.len() == known {
            for change in changes {
                repair
                    .originals
                    .entry(change.absolute.clone())
                    .or_insert_with(|| change.source.clone());
            }
            (repair.texts, repair.after) = (texts, after);
        }
    }
    for (_, plan) in repair.after.findings.iter_mut().filter(|(_, plan)| plan.changes().is_some()) {
        *plan = Plan::Declined("the changed judge did not pass the check".into());
    }
    let has_changes = !repair.originals.is_empty();
    repair.fixed = found.saturating_sub(repair.after.findings.len()).max(usize::from(has_changes));
    Ok(repair)
}

impl Repair {
    pub fn diff(&self) -> String {
        let diffs = self.originals.iter().map(|(absolute, source)| {
            let path = source.path.to_string_lossy();
            let diff = similar::TextDiff::from_lines(&source.text, &self.texts[absolute]);
            diff.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
        });
        let diff: String = diffs.collect();
        // A patch must keep its bytes, and a terminal must not obey them.
        let shown =
            |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t") + "\n";
        if std::io::IsTerminal::is_terminal(&std::io::stdout()) {
            diff.lines().map(shown).collect()
        } else {
            diff
        }
    }

    /// Prepares every file before replacing any, so that a judge is never half fixed.
    pub fn write(&self) -> Result<()> {
        let mut ready = Vec::new();
        for (absolute, source) in &self.originals {
            let failed = || format!("cannot fix {}, so nothing was changed", source.path.display());
            let on_disk = fs::read_to_string(absolute).with_context(failed)?;
            let bom = if on_disk.starts_with(BOM) { BOM } else { "" };
            if on_disk[bom.len()..] != source.text {
                bail!(
                    "{} changed while it was being checked, so nothing was fixed; run this again",
                    source.path.display()
                );
            }
            let mut file = tempfile::NamedTempFile::new_in(absolute.parent().unwrap_or(absolute))
                .with_context(failed)?;
            write!(file, "{bom}{}", self.texts[absolute]).with_context(failed)?;
            file.as_file()
                .set_permissions(fs::metadata(absolute)?.permissions())
                .with_context(failed)?;
            ready.push((file.into_temp_path(), absolute));
        }
        for (file, absolute) in ready {
            file.persist(absolute)
                .with_context(|| format!("cannot replace {}", absolute.display()))?;
        }
        Ok(())
    }
}
