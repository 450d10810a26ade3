//! Takes a batch apart into records, and has each examined.

use std::borrow::Cow;

use super::examine::Examiner;
use super::harvest::{Entry, Harvest};
use super::input::Batch;
use super::search::body;
use crate::reply::json::Mould;
use crate::reply::{Arena, Json, json};

const LINES_AT_ONCE: usize = 16;

impl Examiner<'_> {
    pub fn batch(&mut self, batch: Batch, harvest: &mut Harvest) {
        match batch {
            Batch::Lines { first_line, bytes, ends, is_log } => {
                let valid = simdutf8::basic::from_utf8(&bytes);
                let starts = std::iter::once(0).chain(ends.iter().map(|end| end + 1));
                let line = |(start, &end)| match valid {
                    Ok(text) => text[start..end].into(),
                    Err(_) => utf8(&bytes[start..end]),
                };
                let lines: Vec<_> = starts.zip(&ends).map(line).collect();
                let mould = std::mem::take(&mut self.mould).ready_for(&lines);
                for (nth, lines) in lines.chunks(LINES_AT_ONCE).enumerate() {
                    self.lines(lines, first_line + nth * LINES_AT_ONCE, is_log, &mould, harvest);
                }
                self.mould = mould;
            }
            Batch::Values(values) => {
                for (line, bytes) in values {
                    self.json(&utf8(&bytes), line, true, harvest);
                }
            }
            Batch::Rows { header, rows } => {
                rows.iter().for_each(|row| self.row(&header, row, harvest))
            }
            Batch::Whole(bytes) => self.whole_file(&bytes, harvest),
            Batch::Member(name) => harvest.entries.push((1, Entry::Member(name))),
            Batch::Unreadable { line, why } => {
                harvest.records += 1;
                harvest.unreadable(line, why);
            }
        }
    }

    /// Each step is taken for all the lines before the next, which keeps its code in the cache.
    fn lines(
        &mut self,
        texts: &[Cow<str>],
        first_line: usize,
        is_log: bool,
        mould: &Mould,
        harvest: &mut Harvest,
    ) {
        self.with_arena(|examiner, arena| {
            let trimmed = texts.iter().map(|text| text.trim_ascii());
            let records: Vec<_> = trimmed.clone().map(|text| mould.fill(text, arena)).collect();
            let search = |record: Option<_>| {
                record.map(|record| examiner.search(arena, harvest, |search| search.record(record)))
            };
            let searched: Vec<_> = records.into_iter().map(search).collect();
            for ((text, found), line) in trimmed.zip(searched).zip(first_line..) {
                match found {
                    Some(found) => examiner.assess(found, "", line, arena, harvest),
                    None => examiner.line(text, line, is_log, harvest),
                }
            }
        });
    }

    fn line(&mut self, text: &str, line: usize, is_log: bool, harvest: &mut Harvest) {
        if text.starts_with('{') {
            self.json(text, line, !is_log, harvest);
        } else if let Some(data) = text.strip_prefix("data:") {
            match data.trim_ascii() {
                "[DONE]" => harvest.entries.push((line, Entry::EndOfStreams)),
                data => self.json(data, line, data.starts_with('{'), harvest),
            }
        } else if is_log {
            if let Some(start) = text.find("{\"") {
                self.json(&text[start..], line, false, harvest);
            }
        } else if !text.is_empty() && !body::is_event_line(text) && !is_remark(text) {
            // Files that were joined with `cat` keep their byte order marks.
            self.json(text.trim_start_matches('\u{feff}'), line, true, harvest);
        }
    }

    fn json(&mut self, text: &str, line: usize, must_parse: bool, harvest: &mut Harvest) {
        self.examine(&(), text, line, harvest, |(), text, search| {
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
}

/// A comment, or the fence around lines that were pasted from a page.
fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|start| line.starts_with(start))
}

fn utf8(bytes: &[u8]) -> Cow<'_, str> {
    simdutf8::basic::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
