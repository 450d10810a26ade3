//! Finds the JSON that a model meant as its answer, among fences, prose and thinking.

use std::hash::BuildHasher;

use judge_order::{Field, Hint, Kind, Vocabulary};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::json::{self, Error, Salvaged};
use super::{Arena, Body, Json};

const THINKING_TAGS: &[&str] = &["think>", "thinking>", "reasoning>", "scratchpad>"];
/// Strings that show a field to be a choice, where no schema says so.
const CHOICES: &[&str] = &["yes", "no", "true", "false", "pass", "fail"];
/// More distinct kinds of item than any schema allows; it bounds the work on a hostile reply.
const MAX_ITEM_SHAPES: usize = 64;

#[derive(Clone, Copy, Debug)]
pub struct Reply<'a> {
    /// An object or a list of objects, with its keys in emitted order.
    pub json: Json<'a>,
    /// Why `json` is only the start of what the model meant to write.
    pub fault: Option<Error>,
    /// A thinking block in the text comes before it.
    pub thought_first: bool,
}

impl<'a> Reply<'a> {
    pub fn of_body(body: &'a Body<'a>, arena: &'a Arena, words: &Vocabulary) -> Option<Self> {
        match body {
            Body::Text(text) => Reply::read(text, arena, words),
            Body::Object(json) => Some(Reply::whole(*json)),
        }
    }

    pub fn whole(json: Json<'a>) -> Self {
        Reply { json, fault: None, thought_first: false }
    }

    /// Of several objects, the last that names a verdict or reasoning counts.
    pub fn read(text: &'a str, arena: &'a Arena, words: &Vocabulary) -> Option<Self> {
        match json::parse(text, arena) {
            Ok(json) if holds_keys(json) => Some(Reply::whole(json).unwrapped(arena, words)),
            Ok(Json::Text(quoted)) => Reply::search(quoted, arena, words),
            _ => Reply::search(text, arena, words),
        }
    }

    /// A model sometimes puts its whole answer in a string: `{"answer": "{\"score\": ...}"}`.
    fn unwrapped(self, arena: &'a Arena, words: &Vocabulary) -> Self {
        let [(_, Json::Text(inner))] = self.json.members() else { return self };
        let inner = json::parse(inner, arena).ok().filter(|&json| names_a_role(json, words));
        inner.map_or(self, Reply::whole)
    }

    fn search(text: &'a str, arena: &'a Arena, words: &Vocabulary) -> Option<Self> {
        let (mut best, mut best_is_judge) = (None, false);
        // Servers drop either tag, so thinking starts with the text unless a tag says otherwise.
        let (mut at, mut thinking_from, mut thought_first) = (0, 0, false);
        while let Some(skipped) = memchr::memchr3(b'{', b'[', b'<', &text.as_bytes()[at..]) {
            at += skipped;
            let rest = &text[at..];
            if let Some(len) = thinking_tag(rest, "</") {
                thought_first |= !text[thinking_from..at].trim_start().is_empty();
                // An object before the end of thinking was a draft, if another follows.
                best_is_judge = false;
                at += len;
                thinking_from = at;
            } else if let Some(len) = thinking_tag(rest, "<") {
                at += len;
                thinking_from = at;
                thought_first |= !text[at..].trim_start().starts_with(['<', '{']);
            } else if opens_object(rest) {
                let Salvaged { json, len, fault } = json::salvage(rest, arena);
                let is_judge = names_a_role(json, words);
                if holds_keys(json) && (is_judge || !best_is_judge) {
                    (best, best_is_judge) = (Some(Reply { json, fault, thought_first }), is_judge);
                }
                at += len;
            } else {
                at += 1;
            }
        }
        best
    }

    /// Whether any key is named as a verdict or as reasoning.
    pub fn names_a_role(&self, words: &Vocabulary) -> bool {
        names_a_role(self.json, words)
    }

    /// The fields in emitted order, each with its value. A repeated key takes its first position.
    /// A list whose items differ in shape appears once for each shape, so that every item is judged.
    pub fn fields(&self) -> Vec<Field<Json<'a>>> {
        match self.json {
            Json::Array(_) => fields_of("", self.json),
            object => members_of(object),
        }
    }
}

fn members_of(object: Json<'_>) -> Vec<Field<Json<'_>>> {
    // A model that echoes its schema has not filled it in.
    if object.get("type") == Json::Text("object") && object.get("properties").is_object() {
        return Vec::new();
    }
    let mut seen = FxHashSet::default();
    let firsts = object.members().iter().filter(|(key, _)| seen.insert(*key));
    firsts.flat_map(|&(key, value)| fields_of(key, value)).collect()
}

fn fields_of<'a>(name: &str, value: Json<'a>) -> Vec<Field<Json<'a>>> {
    let mut shapes = FxHashSet::default();
    let objects = std::iter::once(value).chain(value.items().iter().copied());
    let fields: Vec<_> = objects
        .filter(|item| item.is_object() && shapes.insert(outline(*item)))
        .take(MAX_ITEM_SHAPES)
        .map(|item| Field {
            children: members_of(item),
            ..Field::with_data(name, Kind::Object, item)
        })
        .collect();
    if fields.is_empty() { vec![Field::with_data(name, kind(value), value)] } else { fields }
}

/// A hash of all that [`Reply::fields`] shows but the values: keys, kinds and what is blank.
pub fn outline(json: Json) -> u64 {
    let mix = |hash: u64, more: u64| FxBuildHasher.hash_one((hash, more));
    match json {
        Json::Object(members) => members.iter().fold(1, |hash, &(key, value)| {
            let is_schema = key == "type" && value == Json::Text("object");
            FxBuildHasher.hash_one((hash, key, is_schema, outline(value)))
        }),
        // The length of a list is no part of its outline.
        Json::Array(items) => {
            let mut outlines = items.iter().map(|&item| outline(item)).collect::<Vec<_>>();
            outlines.sort_unstable();
            outlines.dedup();
            outlines.into_iter().fold(mix(2, kind(json) as u64), mix)
        }
        scalar => mix(3 + u64::from(scalar.is_blank()), kind(scalar) as u64),
    }
}

fn kind(value: Json) -> Kind {
    match value {
        Json::Null => Kind::Unknown,
        Json::Bool(_) => Kind::Boolean,
        Json::Number(_) => Kind::Number,
        Json::Text(text) if CHOICES.iter().any(|word| text.eq_ignore_ascii_case(word)) => {
            Kind::Enum
        }
        Json::Text(_) => Kind::Text,
        Json::Array(_) => kind(value.first()),
        Json::Object(_) => Kind::Object,
    }
}

fn holds_keys(json: Json) -> bool {
    !json.members().is_empty() || json.items().iter().any(|item| !item.members().is_empty())
}

fn names_a_role(json: Json, words: &Vocabulary) -> bool {
    let has_role =
        |key| matches!(words.read(key).hint, Hint::Verdict | Hint::Reasoning | Hint::Marked(_));
    !json.get("properties").is_object()
        && (json.members().iter().any(|member| has_role(member.0))
            || json.children().any(|child| names_a_role(child, words)))
}

/// Tells `{"key"` and `[{` from `{ADDRESS}`, `\boxed{4}` and `[[B]]`.
fn opens_object(text: &str) -> bool {
    let inside = text[1..].trim_start();
    match text.as_bytes()[0] {
        b'[' => inside.starts_with('{') && opens_object(inside),
        b'{' => {
            let after_word =
                inside.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
            inside.starts_with(['"', '\'', '/']) || after_word.starts_with(':')
        }
        _ => false,
    }
}

pub(super) fn opens_with_thinking(text: &str) -> bool {
    let text = text.trim_start();
    thinking_tag(text, "<").is_some_and(|len| !text[len..].trim_start().starts_with('<'))
}

fn thinking_tag(text: &str, opener: &str) -> Option<usize> {
    let name = text.strip_prefix(opener)?;
    THINKING_TAGS.iter().find(|&tag| name.starts_with(tag)).map(|tag| opener.len() + tag.len())
}
