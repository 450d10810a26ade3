//! Spreads the work over all cores, and hands the results to the ledger in the order of the files.

mod examine;
mod job_result;
mod log_entries;
mod records;
mod sequence;

use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::sync::{Barrier, Mutex};
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};

use self::examine::Examiner;
use self::job_result::JobResult;
use self::sequence::Sequence;
use super::assess::Keep;
use super::input::{Batch, Input, Section};
use super::judgment::Declarations;
use super::ledger::Ledger;
use super::search::Batches;
use crate::config::Config;

/// A file up to this size is one job, reading included.
const SMALL_FILE: u64 = 1 << 20;

/// One reader cannot feed more, and each costs memory.
const MAX_WORKERS: usize = 15;
/// Batches that wait besides one for each worker, to cover the time the reader spends on its own.
const QUEUED: usize = 5;
const STACK_BYTES: usize = 8 << 20;

/// What every thread of one audit shares.
pub struct Run<'r> {
    pub inputs: &'r [Input],
    pub config: &'r Config,
    pub declarations: Declarations,
    pub batches: Batches,
    pub keep: Keep,
}

struct Job {
    number: usize,
    file: usize,
    part: Part,
}

enum Part {
    WholeFile,
    Section(Section),
    Batch(Batch),
}

pub fn run(run: &Run, ledger: &mut Ledger) -> std::io::Result<()> {
    let workers =
        thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(MAX_WORKERS);
    let (jobs, queue) = mpsc::sync_channel(workers.min(1) * QUEUED + workers);
    let (done, results) = mpsc::channel();
    let (queue, started) = (&Mutex::new(queue), &Barrier::new(2));
    thread::scope(|scope| {
        for done in std::iter::repeat_n(done, workers) {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                started.wait();
                let mut examiner = Examiner::new(run);
                while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    let _ = done.send(work(job, run, &mut examiner));
                }
            })?;
            // A new thread may queue behind its parent for milliseconds; a woken one gets a free core.
            started.wait();
        }
        let style = ProgressStyle::with_template("{spinner} {human_pos} records {wide_msg}");
        let progress = ProgressBar::no_length().with_style(style.map_err(std::io::Error::other)?);
        let mut reader = Reader {
            run,
            examiner: Examiner::new(run),
            sequence: Sequence::new(ledger),
            jobs,
            results,
            window: 2 * QUEUED + 3 * workers,
            progress: &progress,
            issued: 0,
            entered: 0,
            early: BTreeMap::new(),
        };
        let others = (0..run.inputs.len()).filter(|file| !run.batches.files.contains(file));
        for files in [&others.collect(), &run.batches.files] {
            files.iter().for_each(|&file| reader.read(file));
            // The lock is free unless a worker is waiting on it, and then the queue is empty.
            while let Some(job) = queue.try_lock().ok().and_then(|queue| queue.try_recv().ok()) {
                reader.work_on(job);
            }
            reader.collect(0);
        }
        reader.sequence.end_file(&mut reader.examiner);
        progress.finish_and_clear();
        Ok(())
    })
}

fn work(job: Job, run: &Run, examiner: &mut Examiner) -> JobResult {
    let (input, mut result) = (&run.inputs[job.file], JobResult::new(job.file, job.number));
    let sink = &mut |batch| examiner.batch(batch, &mut result);
    match job.part {
        Part::WholeFile => input.read(sink),
        Part::Section(section) => result.section_lines = input.read_section(&section, sink),
        Part::Batch(batch) => sink(batch),
    }
    result
}

/// The thread that reads. When the queue is full it works too, so no core waits and none is shared.
struct Reader<'r, 'l, 'c> {
    run: &'r Run<'r>,
    examiner: Examiner<'r>,
    sequence: Sequence<'l, 'c>,
    jobs: SyncSender<Job>,
    results: Receiver<JobResult>,
    /// How far the reading may run ahead of the slowest job.
    window: usize,
    progress: &'l ProgressBar,
    issued: usize,
    entered: usize,
    early: BTreeMap<usize, JobResult>,
}

impl Reader<'_, '_, '_> {
    fn read(&mut self, file: usize) {
        let input = &self.run.inputs[file];
        self.progress
            .set_message(crate::output::one_line(&input.path.to_string_lossy()).into_owned());
        if input.size.is_some_and(|size| size <= SMALL_FILE) && !input.is_packed() {
            self.submit(file, Part::WholeFile);
        } else if let Some(sections) = input.sections() {
            sections.for_each(|section| self.submit(file, Part::Section(section)));
        } else {
            input.read(&mut |batch| self.submit(file, Part::Batch(batch)));
        }
    }

    fn submit(&mut self, file: usize, part: Part) {
        // A heavy batch is not queued, so that only one such is in memory at a time.
        let is_large = matches!(&part, Part::Batch(batch) if batch.is_heavy());
        let job = Job { number: self.issued, file, part };
        self.issued += 1;
        let queued = if is_large { Err(TrySendError::Full(job)) } else { self.jobs.try_send(job) };
        if let Err(TrySendError::Full(job) | TrySendError::Disconnected(job)) = queued {
            self.work_on(job);
        }
        self.collect(self.window);
    }

    fn work_on(&mut self, job: Job) {
        self.early.insert(job.number, work(job, self.run, &mut self.examiner));
    }

    /// Enters what is ready, and waits until at most `unfinished` jobs are left.
    fn collect(&mut self, unfinished: usize) {
        loop {
            self.early.extend(self.results.try_iter().map(|result| (result.job, result)));
            while let Some(result) = self.early.remove(&self.entered) {
                self.sequence.enter(result, &mut self.examiner);
                self.entered += 1;
                self.progress.set_position(self.sequence.ledger.counts.records);
            }
            if self.issued - self.entered <= unfinished {
                return;
            }
            let result = self.results.recv().expect("a worker holds the next job");
            self.early.insert(result.job, result);
        }
    }
}
