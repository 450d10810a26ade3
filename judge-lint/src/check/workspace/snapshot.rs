//! Which files a project had on disk at one moment, and when each was written.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::check::files::Attention;
use crate::check::job::Job;
use crate::config::{config_file_names, is_config_file};
use crate::location;

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

pub struct Snapshot {
    files: Vec<(PathBuf, Attention, Stamp)>,
    /// Files that may bear on all the others: configs, baselines, manifests and Cargo's lock files.
    settings: BTreeMap<PathBuf, Stamp>,
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

impl Snapshot {
    pub fn of(job: &Job) -> Self {
        let files = job.project.files().iter();
        let starts: Vec<_> = job.paths.iter().map(|path| location::absolute(path)).collect();
        let above = starts.iter().flat_map(|start| start.ancestors());
        let above = above.flat_map(|folder| config_file_names().map(|name| folder.join(name)));
        let inside = files.clone().map(|file| &file.absolute).filter(|path| is_config_file(path));
        let configs = above.chain(inside.cloned()).flat_map(|path| {
            let lock = path.ends_with("Cargo.toml").then(|| path.with_extension("lock"));
            lock.into_iter().chain([path])
        });
        let settings = configs.chain(job.project.configs.baseline_files.iter().cloned());
        Snapshot {
            files: files
                .map(|it| (it.absolute.clone(), it.attention, stamp(&it.absolute)))
                .collect(),
            settings: settings.map(|path| (path.clone(), stamp(&path))).collect(),
        }
    }

    /// The files that were written by the time of `later`. `None` if more than that has changed.
    pub fn edited_by<'l>(&self, later: &'l Snapshot) -> Option<Vec<&'l Path>> {
        let pairs = self.files.iter().zip(&later.files);
        let is_same_project = self.settings == later.settings
            && self.files.len() == later.files.len()
            && pairs.clone().all(|(old, new)| (&old.0, old.1) == (&new.0, new.1));
        let edited = pairs.filter(|(old, new)| old.2 != new.2).map(|(_, new)| &*new.0);
        is_same_project.then(|| edited.collect())
    }
}
