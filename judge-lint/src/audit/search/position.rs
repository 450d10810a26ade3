//! Where the search stands in a record, and what the enclosing objects say about it.

use super::keys::Holds;
use super::spans::Span;
use crate::reply::Json;

#[derive(Clone, Copy)]
pub struct Position<'s, 'a> {
    pub value: Json<'a>,
    /// The nearest key above the value.
    pub key: &'a str,
    pub holds: Holds,
    pub parent: Option<&'s Position<'s, 'a>>,
    pub depth: usize,
    /// The nearest key that is part of the record's own text, which gives the line.
    pub anchor: &'a str,
    /// Inside a value that was stored as text, which a recorder's sorting does not reach.
    pub is_decoded: bool,
    pub span: Option<Span<'a>>,
}

impl<'s, 'a> Position<'s, 'a> {
    pub fn root(value: Json<'a>, holds: Holds) -> Self {
        let (parent, span) = (None, None);
        Position { value, key: "", holds, parent, depth: 0, anchor: "", is_decoded: false, span }
    }

    pub fn member(&'s self, key: &'a str, holds: Holds, value: Json<'a>) -> Self {
        let anchor = if self.is_decoded { self.anchor } else { key };
        Position { key, holds, anchor, ..self.item(value) }
    }

    pub fn item(&'s self, value: Json<'a>) -> Self {
        let first_key = value.members().first().filter(|_| !self.is_decoded);
        let anchor = first_key.map_or(self.anchor, |member| member.0);
        Position { value, parent: Some(self), depth: self.depth + 1, anchor, ..*self }
    }

    pub fn decoded(&'s self, value: Json<'a>) -> Self {
        Position { value, parent: Some(self), depth: self.depth + 1, is_decoded: true, ..*self }
    }

    /// This position, then each that encloses it.
    pub fn upward(&self) -> impl Iterator<Item = &Position<'s, 'a>> {
        std::iter::successors(Some(self), |position| position.parent)
    }

    pub fn is_under(&self, key: &str) -> bool {
        self.upward().any(|position| position.key == key)
    }

    /// A body that is no envelope comes from some other web service, and is no model's reply.
    pub fn is_http_body(&self) -> bool {
        let is_body = |key| {
            matches!(key, "body" | "string" | "base64_string" | "content" | "text" | "response")
        };
        let has_headers = |message: Json| {
            ["headers", "header", "rawHeaders", "http_version"].iter().any(|key| message.has(key))
        };
        let is_inside_body = |position: &Position| {
            position.parent.is_some_and(|parent| parent.is_decoded && parent.value.is_object())
        };
        let mut holders =
            self.upward().take_while(|position| is_body(position.key) && !is_inside_body(position));
        holders.any(|position| position.parent.is_some_and(|parent| has_headers(parent.value)))
    }
}
