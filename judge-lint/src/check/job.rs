//! An open project, and the threads that work on it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::analysis::{Analysis, analyse};
use super::files::Overlay;
use super::judges::{self, Found};
use super::project::{Project, Request};
use crate::config::Configs;

/// Enough for all but the parsers, which get their own.
const STACK_BYTES: usize = 16 << 20;
/// More would gain little, and their stacks would not fit under a limit on address space.
const MAX_THREADS: usize = 16;

pub struct Job {
    pub paths: Vec<PathBuf>,
    pub project: Project,
    /// Texts that stand in for their files in every analysis.
    pub unsaved: Overlay,
    /// If set, a fix that would change any other file is declined.
    pub only_fixed_file: Option<PathBuf>,
    threads: ThreadPool,
}

impl Job {
    /// `unsaved` are those of `paths` that need not be on disk.
    pub fn open(
        paths: &[PathBuf],
        unsaved: &[PathBuf],
        configs: Configs,
        parse_all: bool,
    ) -> Result<Self> {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = ThreadPoolBuilder::new()
            .num_threads(cores.min(MAX_THREADS))
            .stack_size(STACK_BYTES)
            .build()?;
        let request = Request { paths, unsaved, telling_names: judges::telling_names(), parse_all };
        let project = threads.install(|| Project::open(request, configs))?;
        let (unsaved, only_fixed_file) = Default::default();
        Ok(Job { paths: paths.to_vec(), project, unsaved, only_fixed_file, threads })
    }

    pub fn with_found<T: Send>(
        &self,
        then: impl for<'p> FnOnce(&'p Project, &Found<'p>) -> T + Send,
    ) -> T {
        self.threads.install(|| then(&self.project, &judges::find(&self.project)))
    }

    /// Checks the project as it would be with these texts. What no change touches is not read again.
    pub fn analyse(&mut self, overlay: &Overlay) -> Analysis {
        self.lay_over(overlay);
        let mut analysis = self.with_found(|project, found| analyse(project, found, true));
        if let Some(file) = &self.only_fixed_file {
            analysis.findings.iter_mut().for_each(|(_, plan)| plan.confine_to(file));
        }
        analysis
    }

    /// The same findings for one file, far sooner. It plans no fixes, and may miss the findings of
    /// other files.
    pub fn analyse_near(&mut self, file: &Path, overlay: &Overlay) -> Analysis {
        self.lay_over(overlay);
        let project = &self.project;
        let files = Vec::from_iter(project.tree.position(file).map(|at| &project.files()[at]));
        self.threads.install(|| analyse(project, &judges::find_near(project, &files), false))
    }

    fn lay_over(&mut self, overlay: &Overlay) {
        let mut texts = self.unsaved.clone();
        texts.extend(overlay.clone());
        self.project.set_overlay(&texts);
    }

    /// The process ends soon, which frees the syntax trees far quicker than dropping them.
    pub fn abandon(self) {
        std::mem::forget(self);
    }
}
