//! `check` for an editor: a project that stays open while its files are edited.
//!
//! `snapshot` tells what has changed on disk, `remedies` works out what can be done about a
//! finding, and `comment` writes the comment that allows one.

mod comment;
mod remedies;
mod snapshot;

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

pub use remedies::{FileChange, Remedy, RemedyKind};

use super::files::{Overlay, is_vendored, project_around};
use super::job::Job;
use super::languages::Language;
use super::panics;
use super::rules::unreadable_input;
use crate::baseline::Baseline;
use crate::config::{Configs, LintArgs};
use crate::finding::{Finding, Place};
use crate::location;
use snapshot::Snapshot;

/// Listing this many files is too quick to notice.
const SMALL_PROJECT: usize = 300;
/// A search for a word reads each file that has changed since the index was made.
const MAX_CHANGED_FILES: usize = 32;

/// What `check` would be given.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scope {
    Folder(PathBuf),
    /// Only the open files of the project that starts here.
    FilesIn(PathBuf),
}

impl Scope {
    pub fn around(file: &Path) -> Self {
        Scope::FilesIn(project_around(file.parent().unwrap_or(file), true).to_owned())
    }
}

/// All of its paths are absolute, with links resolved.
pub struct Workspace {
    scope: Scope,
    /// The open files that a walk of the scope does not find, such as those never saved.
    named: Vec<PathBuf>,
    index: Option<Index>,
}

struct Index {
    job: Job,
    snapshot: Snapshot,
    changed_files: usize,
    /// The job has begun to read its files.
    is_read: bool,
    answers: Answers,
}

/// What holds until a file changes.
#[derive(Default)]
struct Answers {
    /// By a file's position.
    findings: FxHashMap<usize, Vec<Finding>>,
    /// An editor asks again at each move of the cursor.
    remedies: FxHashMap<Place, Vec<Remedy>>,
}

impl Workspace {
    pub fn new(scope: Scope) -> Self {
        Workspace { scope, named: Vec::new(), index: None }
    }

    /// Whether an open file is worth checking. A library that the user only looks into is not.
    pub fn reads(file: &Path, folder: Option<&Path>) -> bool {
        let inside = folder.and_then(|folder| file.strip_prefix(folder).ok());
        Language::of_file(file).is_some() && !file.is_dir() && !is_vendored(inside.unwrap_or(file))
    }

    pub fn is_small(&self) -> bool {
        self.index.as_ref().is_none_or(|index| index.job.project.files().len() <= SMALL_PROJECT)
    }

    /// Takes in the files, configs and baselines that have changed. After an error, such as a
    /// mistake in the config, there are no findings until a look succeeds.
    pub fn look_at_disk(&mut self, open_files: &[PathBuf]) -> Result<()> {
        let old = self.index.take();
        self.named.retain(|file| open_files.contains(file));
        let mut job = self.open_job(open_files)?;
        let is_unseen = |file: &&PathBuf| {
            job.project.tree.position(file).is_none() && !self.named.contains(file)
        };
        let unseen: Vec<_> = open_files.iter().filter(is_unseen).cloned().collect();
        if !unseen.is_empty() && matches!(self.scope, Scope::Folder(_)) {
            self.named.extend(unseen);
            job = self.open_job(open_files)?;
        }
        let snapshot = Snapshot::of(&job);
        self.index = Some(match old.and_then(|old| old.caught_up(&snapshot)) {
            Some(kept) => Index { snapshot, ..kept },
            None => Index::new(job, snapshot)?,
        });
        Ok(())
    }

    /// Lists the files, and reads none but the configs.
    fn open_job(&self, open_files: &[PathBuf]) -> Result<Job> {
        // `check` spells the paths in its messages as its arguments are spelled.
        let shown = |path: &PathBuf| match location::shown(path) {
            here if here.as_os_str().is_empty() => PathBuf::from("."),
            shown => shown,
        };
        let (folder, files) = match &self.scope {
            Scope::Folder(folder) => (Some(folder).filter(|it| it.is_dir()), &self.named[..]),
            Scope::FilesIn(_) => (None, open_files),
        };
        let paths: Vec<_> = folder.into_iter().chain(files).map(shown).collect();
        Job::open(&paths, &paths, Configs::new(&LintArgs::default(), None, &paths)?, false)
    }

    /// From now on, reads these texts in place of their files.
    pub fn set_buffers(&mut self, buffers: &Overlay) {
        let Some(index) = &mut self.index else { return };
        let tree = &index.job.project.tree;
        let own = buffers.iter().filter(|(path, _)| tree.position(path).is_some());
        let own: Overlay = own.map(|(path, text)| (path.clone(), text.clone())).collect();
        if own != index.job.unsaved {
            // The buffers that were open when the index was made are part of it.
            let opened = own.keys().filter(|path| !index.job.unsaved.contains_key(*path));
            index.changed_files += if index.is_read { opened.count() } else { 0 };
            index.job.unsaved = own;
            index.answers = Answers::default();
        }
    }

    pub fn findings(&mut self, file: &Path) -> Vec<Finding> {
        let Some(Index { job, answers, is_read, .. }) = &mut self.index else { return Vec::new() };
        let Some(position) = job.project.tree.position(file) else { return Vec::new() };
        let find = || {
            let shown = job.project.files()[position].path.clone();
            match panics::contain(|| job.analyse_near(file, &Overlay::default())) {
                Ok(analysis) => {
                    let findings = analysis.findings.into_iter().map(|(finding, _)| finding);
                    findings.filter(|finding| finding.place.path == shown).collect()
                }
                Err(why) => vec![Finding::new(&unreadable_input::RULE, Place::line(shown, 1), why)],
            }
        };
        *is_read = true;
        answers.findings.entry(position).or_insert_with(find).clone()
    }

    /// What can be done about one of a file's findings. Each has been tried in memory.
    pub fn remedies(&mut self, file: &Path, finding: &Finding) -> Vec<Remedy> {
        let Some(Index { job, answers, .. }) = &mut self.index else { return Vec::new() };
        let find = || panics::contain(|| remedies::find(job, file, finding)).unwrap_or_default();
        answers.remedies.entry(finding.place.clone()).or_insert_with(find).clone()
    }
}

impl Index {
    fn new(mut job: Job, snapshot: Snapshot) -> Result<Self> {
        let configs = &mut job.project.configs;
        configs.baseline = Baseline::read(&configs.baseline_files)?;
        Ok(Index { job, snapshot, changed_files: 0, is_read: false, answers: Answers::default() })
    }

    /// Forgets the files that have changed. `None` if it is better to start again.
    fn caught_up(mut self, now: &Snapshot) -> Option<Self> {
        for file in self.snapshot.edited_by(now)? {
            // An open file is read from its buffer, whatever is saved.
            if !self.job.unsaved.contains_key(file) {
                self.job.project.forget(file);
                self.changed_files += 1;
                self.answers = Answers::default();
            }
        }
        (self.changed_files <= MAX_CHANGED_FILES).then_some(self)
    }
}
