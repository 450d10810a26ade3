//! Tells copies of one call's output from two calls that gave the same reply.

use rustc_hash::FxHashMap;

use super::{Certainty, FoundOutput};
use crate::memo::hash;
use crate::reply::Json;

/// What recorders put in place of an id, so that every call has the same.
const SCRUBBED: &[&str] = &["redacted", "filtered", "scrubbed", "xxxx", "<"];

/// What ties an output to its copies in other records.
#[derive(Clone, Copy, Default)]
pub struct Identity {
    /// The call and the content. An id alone is not enough: mocks and Ollama reuse them.
    pub call: Option<u64>,
    /// The trace and the content.
    pub trace: Option<u64>,
}

pub fn is_scrubbed(id: &str) -> bool {
    let id = id.to_ascii_lowercase();
    SCRUBBED.iter().any(|mark| id.contains(mark))
}

/// The same for a reply and for a copy of it whose keys were reordered.
pub fn fingerprint(json: Json) -> u64 {
    match json {
        Json::Object(members) => {
            let hashes = members.iter().map(|&(key, value)| hash((fingerprint(value), key)));
            hashes.fold(0, u64::wrapping_add)
        }
        Json::Array(items) => items.iter().fold(1, |all, &item| hash((all, fingerprint(item)))),
        Json::Number(digits) => hash(digits.parse::<f64>().map_or(0, f64::to_bits)),
        Json::Text(text) => hash(text),
        _ => hash(json),
    }
}

/// Of the outputs in one record that have the same content, keeps those in the most telling place.
/// So a reply and its copy in another column count once, and two items of one list count twice.
pub fn drop_copies(found: &mut bumpalo::collections::Vec<FoundOutput>) {
    if found.len() < 2 {
        return;
    }
    let is_telling =
        |output: &FoundOutput| output.reply.is_some() || output.certainty == Certainty::Response;
    if found.iter().any(is_telling) {
        found.retain(is_telling);
    }
    let rank = |output: &FoundOutput| {
        (
            output.identity.call.is_some(),
            output.is_ordered,
            output.certainty,
            output.request.is_some(),
        )
    };
    // `trial_1` and `trial_2` are one column.
    let column = |output: &FoundOutput| {
        hash((output.column.0, output.column.1.trim_end_matches(char::is_numeric)))
    };
    let mut best = FxHashMap::default();
    for output in found.iter() {
        let kept = best.entry(output.content).or_insert((rank(output), column(output)));
        if rank(output) > kept.0 {
            *kept = (rank(output), column(output));
        }
    }
    found.retain(|output| {
        output.identity.call.is_some() || best[&output.content] == (rank(output), column(output))
    });
    // Of copies with one id the first will count, so it should be the one that shows the most.
    if found.iter().any(|output| rank(output) < best[&output.content].0) {
        found.sort_by_key(|output| rank(output) < best[&output.content].0);
    }
}
