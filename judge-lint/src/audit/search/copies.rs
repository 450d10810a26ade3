//! Tells copies of one call's output from two calls that gave the same reply.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use rustc_hash::FxHashMap;

use super::{Setting, Sighting};
use crate::reply::Json;

/// What recorders put in place of an id, so that every call has the same.
const SCRUBBED: &[&str] = &["redacted", "filtered", "scrubbed", "xxxx", "<"];

#[inline]
pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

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
pub fn drop_copies(found: &mut bumpalo::collections::Vec<Sighting>) {
    if found.len() < 2 {
        return;
    }
    if found
        .iter()
        .any(|sighting| sighting.reply.is_some() || sighting.setting == Setting::Response)
    {
        found.retain(|sighting| sighting.reply.is_some() || sighting.setting == Setting::Response);
    }
    let rank =
        |s: &Sighting| (s.identity.call.is_some(), s.is_ordered, s.setting, s.request.is_some());
    // `trial_1` and `trial_2` are one column.
    let column = |s: &Sighting| hash((s.column.0, s.column.1.trim_end_matches(char::is_numeric)));
    let mut best = FxHashMap::default();
    for sighting in found.iter() {
        let kept = best.entry(sighting.content).or_insert((rank(sighting), column(sighting)));
        if rank(sighting) > kept.0 {
            *kept = (rank(sighting), column(sighting));
        }
    }
    found.retain(|s| s.identity.call.is_some() || best[&s.content] == (rank(s), column(s)));
    // Of copies with one id the first will count, so it should be the one that shows the most.
    if found.iter().any(|sighting| rank(sighting) < best[&sighting.content].0) {
        found.sort_by_key(|sighting| rank(sighting) < best[&sighting.content].0);
    }
}
