//! What a worker hands to the ledger.

use crate::audit::assess::{Assessments, Observation};
use crate::audit::search::continues;
use crate::reply::Response;

/// Past this many entries, a run of unreadable records is told as one.
const MAX_UNREADABLE: usize = 2000;

/// What one job found, in the order of the file.
pub struct JobResult {
    /// Index into the run's inputs.
    pub file: usize,
    /// Jobs are numbered in the order of the files.
    pub job: usize,
    /// For a section of a file, how many lines to add to the numbers in the sections after it.
    pub section_lines: usize,
    pub records: u64,
    pub entries: Vec<(usize, Entry)>,
    pub assessments: Assessments,
}

pub enum Entry {
    Output(Observation),
    /// A judge's request whose record holds no reply.
    Request(Observation),
    /// Part of a stream, which only those who see the whole file in order can join.
    Event(Box<Response<'static>>),
    /// Whatever streams were open are over.
    EndOfStreams,
    Member(String),
    Unreadable {
        why: String,
        records: u64,
    },
}

impl JobResult {
    pub fn new(file: usize, job: usize) -> Self {
        JobResult {
            file,
            job,
            section_lines: 0,
            records: 0,
            entries: Vec::new(),
            assessments: Assessments::default(),
        }
    }

    pub fn event(&mut self, line: usize, event: Response<'static>) {
        match self.entries.last_mut() {
            Some((_, Entry::Event(earlier))) if continues(earlier, &event) => earlier.absorb(event),
            _ => self.entries.push((line, Entry::Event(Box::new(event)))),
        }
    }

    pub fn unreadable(&mut self, line: usize, why: impl ToString) {
        let is_crowded = self.entries.len() > MAX_UNREADABLE;
        match self.entries.last_mut() {
            Some((_, Entry::Unreadable { records, .. })) if is_crowded => *records += 1,
            _ => self.entries.push((line, Entry::Unreadable { why: why.to_string(), records: 1 })),
        }
    }
}
