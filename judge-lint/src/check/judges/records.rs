//! Tells a prompt that is in use from the record of one that was sent, and from a made-up reply.

use judge_order::words;
use rustc_hash::FxHashMap;

use crate::check::project::{Doc, Expr, lists};
use crate::check::syntax::{Entry, ExprKind};
use crate::prompt;

/// Last words of the keys under which a record keeps what came back.
const REPLIES: &[&str] = &[
    "response", "responses", "completion", "output", "result", "prediction", "judgment",
    "judgement", "verdict", "reasoning", "reason", "rationale", "explanation", "choices",
];
/// Last words of the keys under which it keeps a figure of one call.
const FIGURES: &[&str] = &["score", "rating", "latency", "elapsed", "cost", "passed", "correct"];
/// First words that make a key a setting: `min_score`, `expected_output`.
const SETTINGS: &[&str] =
    &["min", "max", "default", "pass", "passing", "expected", "example", "sample", "fallback"];
/// Keys under which a file keeps a page for people.
const PAGES: &[&str] = &["readme", "changelog", "documentation"];
/// A record has few keys, so a larger map is a list of records by name.
const MAX_KEYS: usize = 100;
/// Nobody keeps this many copies of a prompt by hand, so a program wrote them.
const MIN_COPIES: usize = 5;
/// Few people keep this many prompts in one folder, where a benchmark soon saves that many replies.
const MIN_CROWD: usize = 100;
/// Copies start alike, and go on with what was filled in.
const OPENING_BYTES: usize = 300;

/// The strings of one data file that are records of past calls.
#[derive(Default)]
pub struct Records<'p> {
    /// How many of the strings in lists start in each way.
    openings: Option<FxHashMap<&'p str, usize>>,
}

impl<'p> Records<'p> {
    /// Whether a string is a page or a saved reply, stands beside a reply or a figure of a call, or
    /// is one of many copies.
    pub fn holds(&mut self, string: Expr<'p>) -> bool {
        if !string.doc.file.language.is_data() {
            return false;
        }
        let is_page = |key: &str| PAGES.iter().any(|page| key.eq_ignore_ascii_case(page));
        is_recorded(string)
            || string.ancestors().any(|outer| outer.key().is_some_and(is_page))
            || is_saved_reply(string)
            || opening(string).is_some_and(|opening| {
                let openings = self.openings.get_or_insert_with(|| count_openings(string.doc));
                openings.get(opening).is_some_and(|&copies| copies >= MIN_COPIES)
            })
    }
}

/// Whether a prompt or a schema in a data file stands beside a reply, or a figure of a call.
pub fn is_recorded(part: Expr) -> bool {
    let is_record = |map: Expr| {
        matches!(map.kind(), ExprKind::Map(..))
            && map.key() != Some("properties")
            && map.entries().len() <= MAX_KEYS
            && map.entries().iter().any(|entry| is_outcome(map, entry, part))
    };
    part.doc.file.language.is_data() && part.ancestors().skip(1).any(is_record)
}

/// Whether a text file is one of very many in its folder.
pub fn is_in_crowd(doc: Doc) -> bool {
    let mut alike = doc.project.tree.beside(doc.file).filter(|it| it.language == doc.file.language);
    alike.nth(MIN_CROWD - 1).is_some()
}

/// The `output` of one row in a list. Elsewhere that key may name a part of a prompt.
fn is_saved_reply(string: Expr) -> bool {
    let rows = string.parent().and_then(Expr::parent);
    matches!(string.key(), Some("output" | "response" | "completion"))
        && rows.is_some_and(|rows| matches!(rows.kind(), ExprKind::List(_)))
}

/// None for a string with a name of its own, as in a catalogue of prompts that share a preamble.
fn opening(string: Expr<'_>) -> Option<&str> {
    let text = string.text().filter(|text| text.len() >= OPENING_BYTES / 3)?;
    let is_listed = string.ancestors().any(|outer| matches!(outer.kind(), ExprKind::List(_)));
    is_listed.then(|| &text[..text.floor_char_boundary(OPENING_BYTES)])
}

fn count_openings(doc: Doc<'_>) -> FxHashMap<&str, usize> {
    let mut openings = FxHashMap::default();
    for opening in doc.exprs().filter_map(opening) {
        *openings.entry(opening).or_default() += 1;
    }
    openings
}

fn is_outcome(map: Expr, entry: &Entry, string: Expr) -> bool {
    let (key, value) = (words(entry.name().unwrap_or_default()), map.at(entry.value));
    let (Some(first), Some(last)) = (key.first(), key.last()) else { return false };
    let is_reply = REPLIES.contains(&last.as_str());
    match value.kind() {
        _ if key.len() > 1 && SETTINGS.contains(&first.as_str()) => false,
        // In a config, `usage` may be a line of help.
        ExprKind::Text(_) if last == "usage" => false,
        _ if prompt::STAMPS.contains(&key.join("_").as_str()) => true,
        ExprKind::Number(_) => FIGURES.contains(&last.as_str()),
        ExprKind::Bool(_) => matches!(last.as_str(), "passed" | "correct" | "success"),
        // In a catalogue, `verdict` may be the name of another prompt.
        ExprKind::Text(text) => {
            let is_mark = last == "result" && lists("pass fail passed failed", text);
            let is_said = value != string && text.contains(' ') && !prompt::may_be_prompt(text);
            is_mark || is_reply && is_said
        }
        _ => is_reply && map.entry("request").is_some(),
    }
}

/// Whether code wraps a string as a model's response, as a stand-in client does.
pub fn is_made_up_reply(string: Expr) -> bool {
    let builds_response = |call: Expr| match &words(call.last_name())[..] {
        [first, .., last] => {
            last == "response" && matches!(first.as_str(), "chat" | "model" | "llm" | "ai")
        }
        _ => false,
    };
    let is_constructor =
        |call: &Expr| call.is_call() && call.last_name().starts_with(char::is_uppercase);
    string.ancestors().filter(is_constructor).any(builds_response)
}
