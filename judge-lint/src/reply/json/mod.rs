//! JSON that keeps every key where it was written, repeats included.
//!
//! The parser is our own because borrowing into an arena is
//! twice as fast as the quickest library on a log of replies.

mod builder;
mod lenient;
mod line_pattern;
mod printed;
mod strict;

use std::fmt;
use std::hash::{Hash, Hasher};

use judge_order::SortOrder;
use judge_order::reply::{MAX_DEPTH, Tree, View};
use serde_json::Value;

pub use lenient::salvage;
pub use line_pattern::LinePattern;
pub use printed::parse_printed;
pub use strict::{parse, parse_prefix};

/// Bounds all that one arena holds, since a tree takes up to twenty times the room of its text.
const MAX_TREE_BYTES: usize = 300 << 20;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
// A tag as wide as the payload lets a value be copied in whole words.
#[repr(usize)]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(&'a str),
    Text(&'a str),
    Array(&'a [Json<'a>]),
    Object(&'a [Member<'a>]),
}

pub type Member<'a> = (&'a str, Json<'a>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
// As wide as the positions that it shares a `Result` with, which then need no unpacking.
#[repr(usize)]
pub enum Error {
    #[error("the JSON stops before its end")]
    Cut,
    #[error("invalid JSON")]
    Invalid,
    #[error("nested more than {MAX_DEPTH} levels deep")]
    TooDeep,
    #[error("millions of values in one record")]
    TooMany,
}

impl<'a> Json<'a> {
    /// The first member with this key; null if there is none, so that calls can be chained.
    #[inline(always)]
    pub fn get(self, key: &str) -> Json<'a> {
        self.members().iter().find(|member| member.0 == key).map_or(Json::Null, |member| member.1)
    }

    /// The first of `keys` that holds something, for names with several spellings.
    #[inline(always)]
    pub fn any(self, keys: &[&str]) -> Json<'a> {
        for key in keys {
            if let Some(member) =
                self.members().iter().find(|member| member.0 == *key && member.1.is_some())
            {
                return member.1;
            }
        }
        Json::Null
    }

    #[inline]
    pub fn has(self, key: &str) -> bool {
        self.members().iter().any(|member| member.0 == key)
    }

    #[inline]
    pub fn is_some(self) -> bool {
        !matches!(self, Json::Null)
    }

    #[inline]
    pub fn or(self, other: Json<'a>) -> Json<'a> {
        if self.is_some() { self } else { other }
    }

    #[inline]
    pub fn is_object(self) -> bool {
        matches!(self, Json::Object(_))
    }

    #[inline]
    pub fn text(self) -> Option<&'a str> {
        if let Json::Text(text) = self { Some(text) } else { None }
    }

    #[inline]
    pub fn count(self) -> Option<u64> {
        if let Json::Number(digits) = self { digits.parse().ok() } else { None }
    }

    #[inline]
    pub fn items(self) -> &'a [Json<'a>] {
        if let Json::Array(items) = self { items } else { &[] }
    }

    #[inline]
    pub fn first(self) -> Json<'a> {
        self.items().first().copied().unwrap_or_default()
    }

    #[inline]
    pub fn members(self) -> &'a [Member<'a>] {
        if let Json::Object(members) = self { members } else { &[] }
    }

    /// The values directly inside an array or object.
    pub fn children(self) -> impl Iterator<Item = Json<'a>> {
        self.items().iter().copied().chain(self.members().iter().map(|member| member.1))
    }

    /// Whether every object in here could have come out of such a sort.
    pub fn is_sorted(self, order: SortOrder) -> bool {
        order.holds(self.members().iter().map(|member| member.0))
            && self.children().all(|child| child.is_sorted(order))
    }

    /// A repeated key keeps its first position and its last value, as parsers have it.
    pub fn to_value(self) -> Value {
        match self {
            Json::Null => Value::Null,
            Json::Bool(flag) => flag.into(),
            Json::Number(digits) => digits.parse().map_or(Value::Null, Value::Number),
            Json::Text(text) => text.into(),
            Json::Array(items) => items.iter().map(|item| item.to_value()).collect(),
            Json::Object(members) => {
                members.iter().map(|&(key, value)| (key, value.to_value())).collect()
            }
        }
    }
}

impl<'a> Tree for Json<'a> {
    type Key = &'a str;

    #[inline(always)]
    fn view(&self) -> View<'_, Self> {
        match *self {
            Json::Null => View::Null,
            Json::Bool(_) => View::Boolean,
            Json::Number(_) => View::Number,
            Json::Text(text) => View::Text(text),
            Json::Array(items) => View::List(items),
            Json::Object(members) => View::Object(members),
        }
    }
}

impl Hash for Json<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Json::Null => {}
            Json::Bool(flag) => flag.hash(state),
            Json::Number(text) | Json::Text(text) => text.hash(state),
            Json::Array(items) => items.hash(state),
            Json::Object(members) => members.hash(state),
        }
    }
}

impl fmt::Display for Json<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_value().fmt(f)
    }
}

/// Every string in a value, at any depth.
pub fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
