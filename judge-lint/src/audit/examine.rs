//! From one record to what was observed in it.

use super::Run;
use super::assess::Assessor;
use super::batches::folder_of;
use super::harvest::{Entry, Harvest};
use super::search::{Keys, Search, Sighting, hash};
use crate::reply::json::Mould;
use crate::reply::{Arena, Response};
use crate::source::LineCounter;

/// An arena that one huge record has grown past this is given back.
const MAX_IDLE_ARENA: usize = 4 << 20;

/// All that a worker keeps from one job to the next.
pub struct Examiner<'r> {
    pub(super) run: &'r Run<'r>,
    pub(super) mould: Mould,
    assessor: Assessor<'r>,
    keys: Keys,
    idle_arenas: Vec<Arena>,
    /// The file last worked on, and the key of its folder.
    folder: Option<(usize, u64)>,
}

/// What the search of one record gave.
pub struct Found<'a> {
    sightings: bumpalo::collections::Vec<'a, Sighting<'a>>,
    events: Vec<Response<'a>>,
    unreadable: Option<String>,
}

impl<'r> Examiner<'r> {
    pub fn new(run: &'r Run) -> Self {
        let assessor = Assessor::new(run.config, &run.declarations);
        let (mould, keys, idle_arenas, folder) = Default::default();
        Examiner { run, mould, assessor, keys, idle_arenas, folder }
    }

    /// Examines a stream that was joined across records.
    pub fn joined(&mut self, response: Response<'static>, harvest: &mut Harvest) {
        self.examine(&(), "", 1, harvest, |(), _, search| search.joined_stream(response));
    }

    /// Runs `find` on one record, and assesses what it finds. `text` is the record as it stands in
    /// its file, from `line` on, and `data` is whatever else the findings may borrow from.
    pub fn examine<T>(
        &mut self,
        data: &T,
        text: &str,
        line: usize,
        harvest: &mut Harvest,
        find: impl for<'a> FnOnce(&'a T, &'a str, &mut Search<'_, 'a>),
    ) {
        self.with_arena(|examiner, arena| {
            let found = examiner.search(arena, harvest, |search| find(data, text, search));
            examiner.assess(found, text, line, arena, harvest);
        });
    }

    pub fn with_arena(&mut self, work: impl FnOnce(&mut Self, &Arena)) {
        let mut arena = self.idle_arenas.pop().unwrap_or_default();
        work(self, &arena);
        if arena.allocated_bytes() <= MAX_IDLE_ARENA {
            arena.reset();
            self.idle_arenas.push(arena);
        }
    }

    #[inline(always)]
    pub fn search<'a>(
        &mut self,
        arena: &'a Arena,
        harvest: &mut Harvest,
        find: impl FnOnce(&mut Search<'_, 'a>),
    ) -> Found<'a> {
        harvest.records += 1;
        let folder = match self.folder {
            Some((file, folder)) if file == harvest.file => folder,
            _ => {
                self.folder.insert((harvest.file, folder_of(&self.run.inputs[harvest.file].path))).1
            }
        };
        let mut search = Search {
            arena,
            vocabulary: &self.run.config.vocabulary,
            keys: &mut self.keys,
            batches: &self.run.batches,
            folder,
            record: hash((harvest.job, harvest.records)),
            found: bumpalo::collections::Vec::with_capacity_in(2, arena),
            events: Vec::new(),
            unreadable: None,
        };
        find(&mut search);
        Found { sightings: search.found, events: search.events, unreadable: search.unreadable }
    }

    pub fn assess<'a>(
        &mut self,
        found: Found<'a>,
        text: &str,
        line: usize,
        arena: &'a Arena,
        harvest: &mut Harvest,
    ) {
        let Found { sightings, events, unreadable } = found;
        if let Some(why) = unreadable {
            harvest.unreadable(line, why);
        }
        let mut lines = LineCounter::new(text);
        for sighting in &sightings {
            if let Some(observation) =
                self.assessor.observe(sighting, arena, &mut harvest.assessments)
            {
                // An anchor that is no slice of the text stays on the record's first line.
                let offset = sighting.anchor.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
                let is_placed = observation.detail.is_some() && offset < text.len();
                let line = line + if is_placed { lines.lines_above(offset) } else { 0 };
                harvest.entries.push((line, Entry::Output(observation)));
            }
        }
        events.into_iter().for_each(|event| harvest.event(line, event.into_owned()));
    }
}
