//! What can be done about one finding: its fix, and the comment that allows it.

use std::path::{Path, PathBuf};

use super::comment;
use crate::check::analysis::Analysis;
use crate::check::files::{Overlay, read};
use crate::check::job::Job;
use crate::check::repair::{identity, repair_one};
use crate::finding::{Finding, Safety};

#[derive(Clone)]
pub struct Remedy {
    pub rule: &'static str,
    pub kind: RemedyKind,
    pub changes: Vec<FileChange>,
}

#[derive(Clone)]
pub enum RemedyKind {
    SafeFix,
    /// With the reason.
    UnsafeFix(String),
    AllowComment,
}

#[derive(Clone)]
pub struct FileChange {
    pub path: PathBuf,
    pub old: String,
    pub new: String,
}

pub fn find(job: &mut Job, file: &Path, finding: &Finding) -> Vec<Remedy> {
    let before = job.analyse(&Overlay::default());
    let allow = allow(job, &before, file, finding);
    let fix = fix(job, before, finding);
    let remedy = |(kind, texts)| {
        Some(Remedy { rule: finding.rule.name, kind, changes: changes(&job.unsaved, texts)? })
    };
    fix.into_iter().chain(allow).filter_map(remedy).collect()
}

fn fix(job: &mut Job, before: Analysis, finding: &Finding) -> Option<(RemedyKind, Overlay)> {
    let (_, plan) = before.findings.iter().find(|(other, _)| other.place == finding.place)?;
    let fix = plan.taken(Safety::Unsafe)?;
    let kind = fix.risk.clone().map_or(RemedyKind::SafeFix, RemedyKind::UnsafeFix);
    let (group, safety) = (fix.group, fix.safety());
    let repair = repair_one(job, before, group, safety);
    (repair.fixed > 0).then_some((kind, repair.rewrite.texts))
}

/// The first place for the comment at which it ends the finding and breaks nothing.
fn allow(
    job: &mut Job,
    before: &Analysis,
    file: &Path,
    finding: &Finding,
) -> Option<(RemedyKind, Overlay)> {
    let doc = job.project.doc(&job.project.files()[job.project.tree.position(file)?]);
    let texts = comment::texts_that_allow(doc, finding).into_iter();
    let count = |analysis: &Analysis| {
        analysis.findings.iter().filter(|(other, _)| identity(other) == identity(finding)).count()
    };
    let works = |texts: &Overlay| {
        let after = job.analyse_near(file, texts);
        count(&after) < count(before) && after.broken.is_subset(&before.broken)
    };
    let texts = texts.map(|text| Overlay::from_iter([(file.to_owned(), text)])).find(works)?;
    Some((RemedyKind::AllowComment, texts))
}

fn changes(unsaved: &Overlay, texts: Overlay) -> Option<Vec<FileChange>> {
    let change = |(path, new): (PathBuf, String)| {
        let old = read(&path, unsaved, |contents| Some(contents.ok()?.text.into_owned()))?;
        Some(FileChange { path, old, new })
    };
    let mut changes: Vec<_> = texts.into_iter().map(change).collect::<Option<_>>()?;
    changes.sort_by(|a, b| a.path.cmp(&b.path));
    Some(changes)
}
