//! A worker's whole job: from a batch of records to what was observed in them.

use std::borrow::Cow;
use std::ops::Range;

use super::Run;
use super::assess::Assessor;
use super::batches::folder_of;
use super::harvest::{Entry, Harvest};
use super::input::Batch;
use super::search::{Keys, Search, body, hash};
use crate::reply::json::Mould;
use crate::reply::{Arena, Json, Response, json};

/// An arena that one huge record has grown past this is given back.
const MAX_IDLE_ARENA: usize = 4 << 20;

pub struct Examiner<'r> {
    run: &'r Run<'r>,
    assessor: Assessor<'r>,
    keys: Keys,
    arena: Arena,
    mould: Option<Mould>,
    /// The file last worked on, and the key of its folder.
    folder: Option<(usize, u64)>,
}

impl<'r> Examiner<'r> {
    pub fn new(run: &'r Run) -> Self {
        let assessor = Assessor::new(run.config, &run.declarations);
        Examiner {
            run,
            assessor,
            keys: Keys::default(),
            arena: Arena::new(),
            mould: None,
            folder: None,
        }
    }

    pub fn batch(&mut self, batch: Batch, harvest: &mut Harvest) {
        match batch {
            Batch::Lines { first_line, bytes, ends, is_log } => {
                let valid = simdutf8::basic::from_utf8(&bytes);
                let text_at = |span: Range<usize>| match valid {
                    Ok(text) => text[span].into(),
                    Err(_) => utf8(&bytes[span]),
                };
                let mould = self.mould_for(text_at(0..ends[0]).trim_ascii());
                let mut start = 0;

                for (line, end) in (first_line..).zip(ends) {
                    self.line(text_at(start..end).trim_ascii(), &mould, line, is_log, harvest);
                    start = end + 1;
                }
                self.mould = mould;
            }
            Batch::Values(values) => {
                for (line, bytes) in values {
                    self.json(&utf8(&bytes), &None, line, true, harvest);
                }
            }
            Batch::Rows { header, rows } => {
                rows.iter().for_each(|row| self.row(&header, row, harvest))
            }
            Batch::Whole(bytes) => self.whole_file(&bytes, harvest),
            Batch::Member(name) => harvest.entries.push((1, Entry::Member(name))),
            Batch::Unreadable { line, why } => harvest.unreadable(line, why),
        }
    }

    /// Examines a stream that was joined across records.
    pub fn joined(&mut self, response: Response<'static>, harvest: &mut Harvest) {
        self.examine(&(), "", 1, harvest, |(), _, search| search.joined_stream(response));
    }

    /// The last batch's mould will usually do.
    fn mould_for(&mut self, line: &str) -> Option<Mould> {
        self.mould
            .take()
            .filter(|mould| mould.fill(line, &self.arena).is_some())
            .or_else(|| Mould::of(line))
    }

    fn line(
        &mut self,
        text: &str,
        mould: &Option<Mould>,
        line: usize,
        is_log: bool,
        harvest: &mut Harvest,
    ) {
        if text.starts_with('{') {
            self.json(text, mould, line, !is_log, harvest);
        } else if let Some(data) = text.strip_prefix("data:") {
            match data.trim_ascii() {
                "[DONE]" => harvest.entries.push((line, Entry::EndOfStreams)),
                data => self.json(data, &None, line, data.starts_with('{'), harvest),
            }
        } else if is_log {
            if let Some(start) = text.find("{\"") {
                self.json(&text[start..], &None, line, false, harvest);
            }
        } else if !text.is_empty() && !body::is_event_line(text) && !is_remark(text) {
            // Files that were joined with `cat` keep their byte order marks.
            self.json(text.trim_start_matches('\u{feff}'), mould, line, true, harvest);
        }
    }

    fn json(
        &mut self,
        text: &str,
        mould: &Option<Mould>,
        line: usize,
        must_parse: bool,
        harvest: &mut Harvest,
    ) {
        self.examine(mould, text, line, harvest, |mould, text, search| {
            if let Some(record) = mould.as_ref().and_then(|mould| mould.fill(text, search.arena)) {
                return search.record(record);
            }
            let mut rest = text;
            while !rest.is_empty() {
                match json::parse_prefix(rest, search.arena) {
                    Ok((record, after)) => {
                        search.record(record);
                        rest = after.trim_ascii_start().trim_start_matches(',');
                    }
                    Err(error) => {
                        search.unreadable = must_parse.then(|| error.to_string());
                        return;
                    }
                }
            }
        });
    }

    fn row(&mut self, header: &[String], row: &csv::ByteRecord, harvest: &mut Harvest) {
        let line = row.position().map_or(1, |position| position.line() as usize);
        self.examine(&(header, row), "", line, harvest, |(header, row), _, search| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let text = match utf8(cell) {
                    Cow::Borrowed(text) => text,
                    Cow::Owned(text) => search.arena.alloc_str(&text),
                };
                (header.get(column).map_or("", String::as_str), Json::Text(text))
            });
            search.record(Json::Object(search.arena.alloc_slice_copy(&cells.collect::<Vec<_>>())));
        });
    }

    fn whole_file(&mut self, bytes: &[u8], harvest: &mut Harvest) {
        let input = &self.run.inputs[harvest.file];
        let (is_named, arena) = (input.is_named, Arena::new());
        let text = body::text_of(bytes, &arena);
        let is_json =
            text.trim_start().starts_with('{') || matches!(&*input.extension(), "json" | "har");
        self.examine(&(), text, 1, harvest, |(), text, search| {
            search.whole_file(text, is_named);
            let has_output = search
                .found
                .iter()
                .any(|found| found.reply.is_some_and(|r| r.names_a_role(search.vocabulary)));
            if is_json && !has_output && !text.trim().is_empty() {
                let error = json::parse_prefix(text, search.arena).err();
                search.unreadable =
                    error.map(|error| error.to_string()).or(search.unreadable.take());
            }
        });
    }

    /// Runs `find` on one record, and assesses what it finds. `text` is the record as it stands in
    /// its file, from `line` on, and `data` is whatever else the findings may borrow from.
    fn examine<T>(
        &mut self,
        data: &T,
        text: &str,
        line: usize,
        harvest: &mut Harvest,
        find: impl for<'a> FnOnce(&'a T, &'a str, &mut Search<'_, 'a>),
    ) {
        if self.arena.allocated_bytes() > MAX_IDLE_ARENA {
            self.arena = Arena::new();
        }
        self.arena.reset();
        let folder = match self.folder {
            Some((file, folder)) if file == harvest.file => folder,
            _ => {
                self.folder.insert((harvest.file, folder_of(&self.run.inputs[harvest.file].path))).1
            }
        };
        let mut search = Search {
            arena: &self.arena,
            vocabulary: &self.run.config.vocabulary,
            keys: &mut self.keys,
            batches: &self.run.batches,
            folder,
            record: hash((harvest.job, harvest.records)),

            found: bumpalo::collections::Vec::with_capacity_in(2, &self.arena),
            events: Vec::new(),
            unreadable: None,
        };
        find(data, text, &mut search);
        let Search { found, events, unreadable, .. } = search;
        match unreadable {
            Some(why) => harvest.unreadable(line, why),
            None => harvest.records += 1,
        }
        let mut lines = LineCounter { text, first: line, offset: 0, line };
        for sighting in &found {
            if let Some(observation) =
                self.assessor.observe(sighting, &self.arena, &mut harvest.assessments)
            {
                let line = if observation.detail.is_some() {
                    lines.line_of(sighting.anchor)
                } else {
                    line
                };
                harvest.entries.push((line, Entry::Output(observation)));
            }
        }

        events.into_iter().for_each(|event| harvest.event(line, event.into_owned()));
    }
}

/// A comment, or the fence around lines that were pasted from a page.
fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|start| line.starts_with(start))
}

fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}

/// Finds lines in a record, without counting from its start each time.
struct LineCounter<'a> {
    text: &'a str,
    first: usize,
    offset: usize,
    line: usize,
}

impl LineCounter<'_> {
    /// The line of a slice of the text; the record's first for any other string.
    fn line_of(&mut self, part: &str) -> usize {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        if offset >= self.text.len() {
            return self.first;
        }
        if offset < self.offset {
            (self.offset, self.line) = (0, self.first);
        }
        self.line += memchr::memchr_iter(b'\n', &self.text.as_bytes()[self.offset..offset]).count();
        self.offset = offset;
        self.line
    }
}
