//! The JSON that a model meant as its answer, as judge-order finds it, in this crate's tree.

use judge_order::Vocabulary;
use judge_order::reply::{self, Fault, holds_keys, names_a_role};

use super::{Arena, Body, Json, json};

#[derive(Clone, Copy, Debug)]
pub struct Reply<'a> {
    /// An object or a list of objects, with its keys in emitted order.
    pub json: Json<'a>,
    /// Why `json` is only the start of what the model meant to write.
    pub fault: Option<json::Error>,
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

    /// Of several objects, the last that names a verdict or reasoning counts. Judgments on lines
    /// that follow each other make a list.
    pub fn read(text: &'a str, arena: &'a Arena, words: &Vocabulary) -> Option<Self> {
        match json::parse(text, arena) {
            Ok(json) if holds_keys(&json) => Some(Reply::whole(json).unwrapped(arena, words)),
            Ok(Json::Text(quoted)) => Reply::search(quoted, arena, words),
            _ => Reply::search(text, arena, words),
        }
    }

    /// A model sometimes puts its whole answer in a string: `{"answer": "{\"score\": ...}"}`.
    fn unwrapped(self, arena: &'a Arena, words: &Vocabulary) -> Self {
        let [(_, Json::Text(inner))] = self.json.members() else { return self };
        let inner = json::parse(inner, arena).ok().filter(|json| names_a_role(json, words));
        inner.map_or(self, Reply::whole)
    }

    fn search(text: &'a str, arena: &'a Arena, words: &Vocabulary) -> Option<Self> {
        let found = reply::find(text, words, |rest| json::salvage(rest, arena))?;
        let json = match &found.listed_above[..] {
            [] => found.value,
            above => Json::Array(arena.alloc_slice_copy(&[above, &[found.value]].concat())),
        };
        let fault = found.fault.map(|fault| match fault {
            Fault::Cut => json::Error::Cut,
            Fault::Invalid => json::Error::Invalid,
            Fault::TooDeep => json::Error::TooDeep,
            Fault::TooMany => json::Error::TooMany,
        });
        Some(Reply { json, fault, thought_first: found.thought_first })
    }

    /// Whether any key is named as a verdict or as reasoning.
    pub fn names_a_role(&self, words: &Vocabulary) -> bool {
        names_a_role(&self.json, words)
    }
}
