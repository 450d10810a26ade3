//! Spreads the work over all cores, and hands the results to the ledger in the order of the files.

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, SyncSender, TrySendError};
use std::thread;

use indicatif::{ProgressBar, ProgressStyle};

use super::Run;
use super::examine::{Examiner, Harvest};
use super::input::Batch;
use super::ledger::Ledger;

/// A file up to this size is one job, reading included.
const SMALL_FILE: u64 = 1 << 20;

/// One reader cannot feed more, and each costs memory.
const MAX_WORKERS: usize = 15;
/// Batches that wait besides one for each worker, to cover the time the reader spends on its own.
const QUEUED: usize = 5;
const STACK_BYTES: usize = 8 << 20;

struct Job {
    number: usize,
    file: usize,
    /// None stands for the whole file.
    batch: Option<Batch>,
}

pub fn run(run: &Run, ledger: &mut Ledger) -> std::io::Result<()> {
    let workers =
        thread::available_parallelism().map_or(0, |cores| cores.get() - 1).min(MAX_WORKERS);
    let (jobs, queue) = mpsc::sync_channel(workers.min(1) * QUEUED + workers);
    let (done, harvests) = mpsc::channel();
    let queue = &Mutex::new(queue);
    thread::scope(|scope| {
        for done in std::iter::repeat_n(done, workers) {
            thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
                let mut examiner = Examiner::new(run);
                while let Some(job) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
                    let _ = done.send(work(job, run, &mut examiner));
                }
            })?;
        }
        let style = ProgressStyle::with_template("{spinner} {bytes} read {wide_msg}");
        let progress = ProgressBar::no_length().with_style(style.map_err(std::io::Error::other)?);
        let mut reader = Reader {
            run,
            examiner: Examiner::new(run),
            ledger,
            jobs,
            harvests,
            window: 16 + 6 * workers,
            issued: 0,
            entered: 0,
            early: BTreeMap::new(),
        };
        for (file, input) in run.inputs.iter().enumerate() {
            progress
                .set_message(crate::output::one_line(&input.path.to_string_lossy()).into_owned());
            match input.size.filter(|&size| size <= SMALL_FILE && !input.is_packed()) {
                Some(size) => {
                    progress.inc(size);
                    reader.submit(file, None);
                }
                None => input.read(&mut |batch| {
                    progress.inc(batch.bytes() as u64);
                    reader.submit(file, Some(batch));
                }),
            }
        }
        reader.collect(0);
        reader.ledger.end_file(&mut reader.examiner);
        progress.finish_and_clear();
        Ok(())
    })
}

fn work(job: Job, run: &Run, examiner: &mut Examiner) -> (usize, Harvest) {
    let mut harvest = Harvest::new(job.file);
    match job.batch {
        Some(batch) => examiner.batch(batch, &mut harvest),
        None => run.inputs[job.file].read(&mut |batch| examiner.batch(batch, &mut harvest)),
    }
    (job.number, harvest)
}

/// The thread that reads. When the queue is full it works too, so no core waits and none is shared.
struct Reader<'r, 'l, 'c> {
    run: &'r Run<'r>,
    examiner: Examiner<'r>,
    ledger: &'l mut Ledger<'c>,
    jobs: SyncSender<Job>,
    harvests: Receiver<(usize, Harvest)>,
    /// How far the reading may run ahead of the slowest job.
    window: usize,
    issued: usize,
    entered: usize,
    early: BTreeMap<usize, Harvest>,
}

impl Reader<'_, '_, '_> {
    fn submit(&mut self, file: usize, batch: Option<Batch>) {
        // A heavy batch is not queued, so that only one such is in memory at a time.
        let is_large = batch.as_ref().is_some_and(Batch::is_heavy);
        let job = Job { number: self.issued, file, batch };
        self.issued += 1;
        let queued = if is_large { Err(TrySendError::Full(job)) } else { self.jobs.try_send(job) };
        if let Err(TrySendError::Full(job) | TrySendError::Disconnected(job)) = queued {
            self.early.extend([work(job, self.run, &mut self.examiner)]);
        }
        self.collect(self.window);
    }

    /// Enters what is ready, and waits until at most `unfinished` jobs are left.
    fn collect(&mut self, unfinished: usize) {
        loop {
            self.early.extend(self.harvests.try_iter());
            while let Some(harvest) = self.early.remove(&self.entered) {
                self.ledger.enter(harvest, &mut self.examiner);
                self.entered += 1;
            }
            if self.issued - self.entered <= unfinished {
                return;
            }
            self.early.extend([self.harvests.recv().expect("a worker holds the next job")]);
        }
    }
}
