//! Keeps a workspace for each project that has an open file, and decides when to look at the disk.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::documents::Documents;
use crate::check::{Scope, Workspace};

/// Not every editor watches files, and Helix tells only of those that it wrote itself.
const LEAST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);
/// The pause between looks, as a multiple of the time that one takes.
const PAUSE_WHEN_QUIET: u32 = 100;
/// A build may write files for minutes, and the editor tells of each.
const PAUSE_WHEN_TOLD: u32 = 5;

pub struct Projects {
    workspaces: BTreeMap<Scope, Project>,
    /// The workspace of each open file. Finding it reads folders, so that is not done for each edit.
    scopes: BTreeMap<PathBuf, Scope>,
    last_look: Instant,
    look_took: Duration,
    pause: Duration,
    is_edited: bool,
}

struct Project {
    workspace: Workspace,
    /// Why it cannot be checked, as the user has been told.
    failure: Option<String>,
}

impl Default for Projects {
    fn default() -> Self {
        let (workspaces, scopes, look_took, pause, is_edited) = Default::default();
        Projects { workspaces, scopes, last_look: Instant::now(), look_took, pause, is_edited }
    }
}

impl Projects {
    pub fn note_edit(&mut self) {
        self.is_edited = true;
    }

    /// The editor's watcher has seen a file change.
    pub fn note_file_event(&mut self) {
        self.pause = self.pause.min(self.look_took * PAUSE_WHEN_TOLD);
    }

    /// Makes the next update look at the disk.
    pub fn look_next_time(&mut self) {
        self.pause = Duration::ZERO;
    }

    pub fn time_to_next_look(&self) -> Duration {
        self.pause.saturating_sub(self.last_look.elapsed())
    }

    /// Whether the findings may have changed since the last update.
    pub fn is_behind(&self) -> bool {
        self.is_edited || self.time_to_next_look().is_zero()
    }

    /// Takes in what has changed, and gives the failures that are news.
    pub fn update(&mut self, documents: &Documents) -> Vec<String> {
        let looks = self.time_to_next_look().is_zero();
        self.is_edited = false;
        if looks {
            self.assign(documents);
        }
        let (buffers, mut failures, mut took) = (documents.buffers(), Vec::new(), Duration::ZERO);
        for (scope, Project { workspace, failure }) in &mut self.workspaces {
            let own = self.scopes.iter().filter(|it| it.1 == scope).map(|it| it.0.clone());
            let own: Vec<_> = own.collect();
            if own.is_empty() {
                continue;
            }
            let start = Instant::now();
            let looked =
                if looks || workspace.is_small() { workspace.look_at_disk(&own) } else { Ok(()) };
            took += start.elapsed();
            workspace.set_buffers(&buffers);
            let now = looked.err().map(|error| format!("judge-lint cannot check: {error:#}"));
            failures.extend(now.clone().filter(|_| now != *failure));
            *failure = now;
        }
        if looks {
            (self.last_look, self.look_took) = (Instant::now(), took);
            self.pause = (took * PAUSE_WHEN_QUIET).clamp(LEAST_PAUSE, LONGEST_PAUSE);
        }
        failures
    }

    /// A folder of the editor keeps its index while none of its files is open.
    fn assign(&mut self, documents: &Documents) {
        let scope = |file: &Path| match documents.folder_of(file) {
            Some(folder) => Scope::Folder(folder.to_owned()),
            None => Scope::around(file),
        };
        let files = documents.by_uri.values().filter_map(|it| it.path.as_deref());
        self.scopes = files.map(|file| (file.to_owned(), scope(file))).collect();
        self.workspaces.retain(|scope, _| match scope {
            Scope::Folder(own) => documents.folders().any(|folder| folder == own),
            Scope::FilesIn(_) => self.scopes.values().any(|used| used == scope),
        });
        for scope in self.scopes.values() {
            let new = || Project { workspace: Workspace::new(scope.clone()), failure: None };
            self.workspaces.entry(scope.clone()).or_insert_with(new);
        }
    }

    pub fn of(&mut self, file: &Path) -> Option<&mut Workspace> {
        Some(&mut self.workspaces.get_mut(self.scopes.get(file)?)?.workspace)
    }
}
