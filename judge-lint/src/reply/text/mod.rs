//! Reads a judge's reply that is not JSON: tags, labelled lines, or prose with a marked verdict.
//!
//! The reply becomes an object with its fields in written order, so the order rule needs no second
//! form. `Rating: [[6]]`, followed by prose, gives `{"rating": 6, "reasoning": "..."}`.

mod bare;
mod fields;
mod label;
mod prose;
mod scan;
#[cfg(test)]
mod tests;
mod value;

use std::borrow::Cow;

use judge_order::{Shape, Vocabulary, reply};

pub use self::label::Labels;
use super::{Arena, Json, Reply};

/// A longer text is a document, and no judge's reply.
const MAX_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug)]
pub struct TextReply<'a> {
    /// Keys are the labels in snake case. Prose that argues without a label is under `reasoning`.
    pub json: Json<'a>,
    pub clarity: Clarity,
    /// A `<think>` block comes before it.
    pub thought_first: bool,
    /// Nothing stands before its first label or tag.
    pub opens_with_field: bool,
    verdict: &'a str,
}

/// How plainly a text shows itself to be a judge's, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clarity {
    /// Any assistant might write so: `Yes, because...`, or `Answer: B` and `Explanation: ...`.
    Doubtful,
    /// `Score: 4` beside prose, or a first line of several scores.
    Likely,
    /// `[[7]]`, `<score>`, or a labelled verdict with labelled reasoning.
    Plain,
}

/// None if the text marks no verdict.
pub fn read<'a>(text: &'a str, arena: &'a Arena, words: &Vocabulary) -> Option<TextReply<'a>> {
    read_with(&mut Labels::default(), text, arena, words)
}

/// As [`read`], for many replies with the same `words`.
pub fn read_with<'a>(
    labels: &mut Labels,
    text: &'a str,
    arena: &'a Arena,
    words: &Vocabulary,
) -> Option<TextReply<'a>> {
    if text.len() > MAX_BYTES {
        return None;
    }
    // Servers drop the opening tag, so thinking is all that comes before the closing one.
    let (thinking, answer) = match memchr::memmem::find(text.as_bytes(), b"</think>") {
        Some(at) => (text[..at].trim().trim_start_matches("<think>").trim(), &text[at + 8..]),
        None if text.trim_start().starts_with("<think>") => return None,
        None => ("", text),
    };
    let answer = match answer.trim() {
        answer if answer.contains('\r') => {
            arena.alloc_str(&answer.replace("\r\n", "\n").replace('\r', "\n"))
        }
        answer => answer,
    };
    let mut parts = scan::parts(answer, 0, labels, arena, words);
    if !parts.iter().any(|part| part.verdict().is_some()) {
        parts = bare::parts(answer)?;
    }
    let reply = fields::assemble(&parts, thinking, arena)?;
    Some(TextReply { thought_first: !thinking.is_empty(), ..reply })
}

/// The whole of a reply that the request began in an assistant turn of its own.
pub fn continued<'a>(prefill: &str, text: &'a str) -> Cow<'a, str> {
    // Some servers repeat the prefill, and some start afresh.
    let repeats = text.trim_start().starts_with(prefill.trim());
    if repeats { text.into() } else { [prefill, text].concat().into() }
}

impl<'a> TextReply<'a> {
    /// The value of the final or overall verdict, or else of the last. `4/5` gives `4`.
    pub fn verdict(&self) -> &'a str {
        self.verdict
    }

    pub fn is_cold(&self, words: &Vocabulary) -> bool {
        reply::written(&self.json).is_some_and(|fields| Shape::new(&fields, words).is_cold())
    }

    pub fn as_reply(&self) -> Reply<'a> {
        Reply { thought_first: self.thought_first, ..Reply::whole(self.json) }
    }
}
