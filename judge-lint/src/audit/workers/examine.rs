//! From one record to what was observed in it.

use super::Run;
use super::job_result::{Entry, JobResult};
use crate::audit::assess::{Assessor, Keep};
use crate::audit::search::{FoundOutput, LoneRequest, Memory, Search, folder_of};
use crate::memo::hash;
use crate::reply::json::LinePattern;
use crate::reply::{Arena, Response};
use crate::source::LineCounter;

/// An arena that one huge record has grown past this is given back.
const MAX_IDLE_ARENA: usize = 4 << 20;

/// All that a worker keeps from one job to the next.
pub struct Examiner<'r> {
    pub(super) run: &'r Run<'r>,
    pub(super) pattern: LinePattern,
    assessor: Assessor<'r>,
    memory: Memory,
    idle_arena: Option<Arena>,
    /// The file last worked on, and the key of its folder.
    folder: Option<(usize, u64)>,
}

/// What the search of one record gave.
pub struct Found<'a> {
    outputs: bumpalo::collections::Vec<'a, FoundOutput<'a>>,
    requests: Vec<LoneRequest<'a>>,
    events: Vec<Response<'a>>,
    unreadable: Option<String>,
}

impl<'r> Examiner<'r> {
    pub fn new(run: &'r Run) -> Self {
        let assessor = Assessor::new(run.config, &run.declarations, run.keep);
        let (pattern, memory, idle_arena, folder) = Default::default();
        Examiner { run, pattern, assessor, memory, idle_arena, folder }
    }

    /// Examines a stream that was joined across records.
    pub fn joined(&mut self, response: Response<'static>, result: &mut JobResult) {
        self.with_arena(|examiner, arena| {
            examiner.examine(arena, "", 1, result, |search| search.joined_stream(response));
        });
    }

    /// Runs `find` on one record, and assesses what it finds. `text` is the record as it stands in
    /// its file, from `line` on.
    pub fn examine<'a>(
        &mut self,
        arena: &'a Arena,
        text: &str,
        line: usize,
        result: &mut JobResult,
        find: impl FnOnce(&mut Search<'_, 'a>),
    ) {
        let found = self.search(arena, result, find);
        self.assess(found, text, line, arena, result);
    }

    pub fn with_arena(&mut self, work: impl FnOnce(&mut Self, &Arena)) {
        let mut arena = self.idle_arena.take().unwrap_or_default();
        work(self, &arena);
        if arena.allocated_bytes() <= MAX_IDLE_ARENA {
            arena.reset();
            self.idle_arena = Some(arena);
        }
    }

    #[inline(always)]
    pub fn search<'a>(
        &mut self,
        arena: &'a Arena,
        result: &mut JobResult,
        find: impl FnOnce(&mut Search<'_, 'a>),
    ) -> Found<'a> {
        result.records += 1;
        let folder = match self.folder {
            Some((file, folder)) if file == result.file => folder,
            _ => self.folder.insert((result.file, folder_of(&self.run.inputs[result.file].path))).1,
        };
        let mut search = Search {
            arena,
            vocabulary: &self.run.config.vocabulary,
            memory: &mut self.memory,
            batches: &self.run.batches,
            folder,
            record: hash((result.job, result.records)),
            found: bumpalo::collections::Vec::with_capacity_in(2, arena),
            is_for_replay: self.run.keep == Keep::Calls,
            requests: Vec::new(),
            events: Vec::new(),
            unreadable: None,
        };
        find(&mut search);
        let Search { found, requests, events, unreadable, .. } = search;
        Found { outputs: found, requests, events, unreadable }
    }

    pub fn assess<'a>(
        &mut self,
        found: Found<'a>,
        text: &str,
        line: usize,
        arena: &'a Arena,
        result: &mut JobResult,
    ) {
        let Found { outputs, requests, events, unreadable } = found;
        if let Some(why) = unreadable {
            result.unreadable(line, why);
        }
        let mut lines = LineCounter::new(text);
        let mut line_of = |anchor: &str| {
            // An anchor that is no slice of the text stays on the record's first line.
            let offset = anchor.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
            line + if offset < text.len() { lines.lines_above(offset) } else { 0 }
        };
        let (prompts, used) = (&mut self.memory.prompts, &mut result.assessments);
        for LoneRequest { request, anchor } in &requests {
            if let Some(observation) = self.assessor.request(request, arena, prompts, used) {
                result.entries.push((line_of(anchor), Entry::Request(observation)));
            }
        }
        for output in &outputs {
            if let Some(observation) = self.assessor.output(output, arena, prompts, used) {
                let line = if observation.detail.is_some() { line_of(output.anchor) } else { line };
                result.entries.push((line, Entry::Output(observation)));
            }
        }
        events.into_iter().for_each(|event| result.event(line, event.into_owned()));
    }
}
