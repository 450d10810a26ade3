//! Enters the jobs' results in the ledger, in the order of the files. Only here can what lies in
//! several records be put together: the events of a stream, and a request and its reply.

use std::collections::VecDeque;
use std::sync::Arc;

use super::examine::Examiner;
use super::job_result::{Entry, JobResult};
use crate::audit::assess::{Assessment, Assessments, Observation};
use crate::audit::ledger::Ledger;
use crate::audit::search::{Joined, Streams};

/// Past this many, the oldest request that waits for a reply is taken to have none.
const MAX_WAITING: usize = 1024;

pub struct Sequence<'l, 'r> {
    pub ledger: &'l mut Ledger<'r>,
    file: usize,
    /// The lines in the sections of the file that are already entered.
    lines_before: usize,
    streams: Streams<'static>,
    /// A log may give a request one line and its response a later one.
    waiting: VecDeque<(usize, Observation, Arc<Assessment>)>,
}

impl<'l, 'r> Sequence<'l, 'r> {
    pub fn new(ledger: &'l mut Ledger<'r>) -> Self {
        let (streams, waiting) = Default::default();
        Sequence { ledger, file: 0, lines_before: 0, streams, waiting }
    }

    pub fn enter(&mut self, result: JobResult, examiner: &mut Examiner) {
        if result.file != self.file {
            self.end_file(examiner);
            self.file = result.file;
            self.ledger.start_file(result.file);
        }
        self.ledger.counts.records += result.records;
        for (line, entry) in result.entries {
            let line = self.lines_before + line;
            match entry {
                Entry::Output(observation) => self.output(line, observation, &result.assessments),
                Entry::Request(observation) => {
                    let assessment = result.assessments[&observation.assessment].clone();
                    self.waiting.push_back((line, observation, assessment));
                    self.stop_waiting(MAX_WAITING);
                }
                Entry::Event(event) => {
                    let ended = self.streams.push(line, *event);
                    ended.into_iter().for_each(|stream| self.stream(stream, examiner));
                }
                Entry::EndOfStreams => self.end_streams(examiner),
                Entry::Member(name) => {
                    self.end_streams(examiner);
                    self.stop_waiting(0);
                    self.ledger.start_member(name);
                }
                Entry::Unreadable { why, records } => self.ledger.unreadable(line, &why, records),
            }
        }
        self.lines_before += result.section_lines;
    }

    pub fn end_file(&mut self, examiner: &mut Examiner) {
        self.end_streams(examiner);
        self.stop_waiting(0);
        self.ledger.end_file();
        self.lines_before = 0;
    }

    #[inline]
    fn output(&mut self, line: usize, observation: Observation, assessments: &Assessments) {
        let assessment = &assessments[&observation.assessment];
        // Which request it answers is not known, so `run --from` keeps them all.
        let has_call = |waiting: &Observation| {
            waiting.detail.as_ref().is_some_and(|detail| detail.call.is_some())
        };
        if observation.lacks_request && assessment.judgment().is_some() {
            self.waiting.pop_front_if(|(_, request, _)| !has_call(request));
        }
        self.ledger.enter(line, observation, assessment);
    }

    fn stop_waiting(&mut self, kept: usize) {
        for (line, request, assessment) in
            self.waiting.drain(..self.waiting.len().saturating_sub(kept))
        {
            self.ledger.enter(line, request, &assessment);
        }
    }

    fn end_streams(&mut self, examiner: &mut Examiner) {
        std::mem::take(&mut self.streams).finish().for_each(|stream| self.stream(stream, examiner));
    }

    fn stream(&mut self, (line, response): Joined<'static>, examiner: &mut Examiner) {
        let mut result = JobResult::new(self.file, 0);
        examiner.joined(response, &mut result);
        for (_, entry) in result.entries {
            if let Entry::Output(observation) = entry {
                self.output(line, observation, &result.assessments);
            }
        }
    }
}
