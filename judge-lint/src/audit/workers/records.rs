//! Takes a batch apart into records, and has each examined.

use std::borrow::Cow;

use super::examine::Examiner;
use super::job_result::{Entry, JobResult};
use super::log_entries;
use crate::audit::input::Batch;
use crate::audit::search::body;
use crate::reply::json::LinePattern;
use crate::reply::{Arena, Json, json};
use crate::text_file::lossy;

const LINES_AT_ONCE: usize = 16;

impl Examiner<'_> {
    pub fn batch(&mut self, batch: Batch, result: &mut JobResult) {
        match batch {
            Batch::Lines { bytes, records, is_log } => {
                let decoded = |(line, range)| (line, lossy(<[u8]>::trim_ascii(&bytes[range])));
                let records: Vec<_> = records.into_iter().map(decoded).collect();
                let texts = records.iter().map(|(_, text)| &**text);
                let pattern = std::mem::take(&mut self.pattern).ready_for(texts);
                for records in records.chunks(LINES_AT_ONCE) {
                    self.lines(records, is_log, &pattern, result);
                }
                self.pattern = pattern;
            }
            Batch::Values(values) => {
                for (line, bytes) in values {
                    self.with_arena(|examiner, arena| {
                        examiner.json(&lossy(&bytes), line, true, arena, result)
                    });
                }
            }
            Batch::Rows { header, rows } => {
                for row in &rows {
                    self.with_arena(|examiner, arena| examiner.row(&header, row, arena, result));
                }
            }
            Batch::Whole(bytes) => self.whole_file(&bytes, result),
            Batch::Member(name) => result.entries.push((1, Entry::Member(name))),
            Batch::Unreadable { line, why } => {
                result.records += 1;
                result.unreadable(line, why);
            }
        }
    }

    /// Each step is taken for all the lines before the next, which keeps its code in the cache.
    fn lines(
        &mut self,
        lines: &[(usize, Cow<str>)],
        is_log: bool,
        pattern: &LinePattern,
        result: &mut JobResult,
    ) {
        self.with_arena(|examiner, arena| {
            let records: Vec<_> = lines.iter().map(|(_, text)| pattern.fill(text, arena)).collect();
            let search = |record: Option<_>| {
                record.map(|record| examiner.search(arena, result, |search| search.record(record)))
            };
            let searched: Vec<_> = records.into_iter().map(search).collect();
            for (&(line, ref text), found) in lines.iter().zip(searched) {
                match found {
                    Some(found) => examiner.assess(found, "", line, arena, result),
                    None => examiner.line(text, line, is_log, arena, result),
                }
            }
        });
    }

    fn line(
        &mut self,
        text: &str,
        line: usize,
        is_log: bool,
        arena: &Arena,
        result: &mut JobResult,
    ) {
        if let Some(data) = text.strip_prefix("data:") {
            match data.trim_ascii() {
                "[DONE]" => result.entries.push((line, Entry::EndOfStreams)),
                data => self.json(data, line, data.starts_with('{'), arena, result),
            }
        } else if is_log {
            self.examine(arena, text, line, result, |search| log_entries::search(text, search));
        } else if !text.is_empty() && !body::is_event_line(text) && !is_remark(text) {
            // Files that were joined with `cat` keep their byte order marks.
            self.json(text.trim_start_matches('\u{feff}'), line, true, arena, result);
        }
    }

    fn json(
        &mut self,
        text: &str,
        line: usize,
        must_parse: bool,
        arena: &Arena,
        result: &mut JobResult,
    ) {
        self.examine(arena, text, line, result, |search| {
            let mut rest = text;
            while !rest.is_empty() {
                // A program that prints its dicts, one a line, writes Python and not JSON.
                let parse =
                    if rest.starts_with("{'") { json::parse_printed } else { json::parse_prefix };
                match parse(rest, arena) {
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

    fn row(
        &mut self,
        header: &[String],
        row: &csv::ByteRecord,
        arena: &Arena,
        result: &mut JobResult,
    ) {
        let line = row.position().map_or(1, |position| position.line() as usize);
        self.examine(arena, "", line, result, |search| {
            let cells = row.iter().enumerate().map(|(column, cell)| {
                let text = search.keep(lossy(cell));
                (header.get(column).map_or("", String::as_str), Json::Text(text))
            });
            search.record(Json::Object(arena.alloc_slice_copy(&cells.collect::<Vec<_>>())));
        });
    }

    fn whole_file(&mut self, bytes: &[u8], result: &mut JobResult) {
        let input = &self.run.inputs[result.file];
        let (is_named, arena) = (input.is_named, Arena::new());
        let text = body::text_of(bytes, &arena);
        let is_json =
            text.trim_start().starts_with('{') || matches!(&*input.extension(), "json" | "har");
        self.examine(&arena, text, 1, result, |search| {
            search.whole_file(text, is_named);
            let has_output = search
                .found
                .iter()
                .any(|found| found.reply.is_some_and(|r| r.names_a_role(search.vocabulary)));
            if is_json && !has_output && !text.trim().is_empty() {
                let error = json::parse_prefix(text, &arena).err();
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
