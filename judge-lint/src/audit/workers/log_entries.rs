//! Finds the values in an entry of a text log: JSON, or objects as Python and Node print them.

use crate::audit::search::Search;
use crate::reply::{Json, json};

/// Brackets that open nothing are common in a log, and each costs an attempt.
const MAX_FAILURES: usize = 8;

pub fn search<'a>(entry: &'a str, search: &mut Search<'_, 'a>) {
    let (mut rest, mut failures) = (entry, 0);
    while let Some((start, mark)) = next_value(rest).filter(|_| failures < MAX_FAILURES) {
        let (lead_in, text) = rest.split_at(start);
        let parsed = json::parse_prefix(text, search.arena).ok().filter(|_| start == mark);
        let Some((value, after)) = parsed.or_else(|| json::parse_printed(text, search.arena).ok())
        else {
            (rest, failures) = (&rest[mark + 1..], failures + 1);
            continue;
        };
        // `raw reply: {"score": 2, ...}` is the model's own text. Any other such object may be rebuilt.
        let is_raw = lead_in
            .split(|c: char| !c.is_alphabetic())
            .rev()
            .take(5)
            .any(|word| word.eq_ignore_ascii_case("raw"));
        let record = [("raw_output", value)];
        search.record(if is_raw {
            Json::Object(search.arena.alloc_slice_copy(&record))
        } else {
            value
        });
        rest = after;
    }
}

/// Where `{`, `Name(` or `name=` starts, and where its mark is.
fn next_value(text: &str) -> Option<(usize, usize)> {
    memchr::memchr3_iter(b'{', b'(', b'=', text.as_bytes()).find_map(|mark| {
        let name_start =
            || text[..mark].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
        match text.as_bytes()[mark] {
            b'{' => Some((mark, mark)),
            _ => Some((name_start(), mark)).filter(|&(start, _)| start < mark),
        }
    })
}
