//! Makes an object of a reply's parts, and decides which prose is its reasoning.

use super::label::{Label, Names};
use super::value::{Kind, Value};
use super::{Clarity, TextReply, prose};
use crate::reply::json::Member;
use crate::reply::{Arena, Json};

const PROSE_KEY: &str = "reasoning";
/// Prose ahead of the verdict argues for it if it has this many words.
const MIN_WORDS: usize = 3;
/// Where the reasoning has a label further on, less than this is only an opening remark.
const MIN_WORDS_BESIDE_LABEL: usize = 12;

pub enum Part<'a> {
    Verdict(Verdict<'a>),
    /// Reasoning, evidence or a remark, with its text.
    Grounds(Label<'a>, &'a str),
    /// A tag that holds a judgment of its own.
    Group(&'a str, TextReply<'a>),
    Prose(&'a str),
}

pub struct Verdict<'a> {
    key: &'a str,
    value: Value<'a>,
    /// Its label, its brackets or its place say that it is one. `Fluency: 4` may be, and `Expected: 4` is not.
    is_named: bool,
    /// Its label is one such as `Answer`, under which a judge may solve the task for itself.
    is_outcome: bool,
    /// On its own, without labelled reasoning beside it.
    pub clarity: Clarity,
    /// The label and the value as they were written; empty where there is no label.
    written: &'a str,
}

impl<'a> Verdict<'a> {
    pub fn labelled(label: Label<'a>, value: Value<'a>, written: &'a str) -> Self {
        let is_named = label.names == Names::Verdict;
        // The rule would take a word under `Assessment` for reasoning.
        let is_misnamed = matches!(label.names, Names::Reasoning | Names::OtherGrounds);
        let clarity = match value.kind {
            _ if value.is_bracketed => Clarity::Plain,
            Kind::Phrase if value.text.split(' ').count() > 2 => Clarity::Doubtful,
            _ if is_named => Clarity::Likely,
            _ => Clarity::Doubtful,
        };
        let key = if is_misnamed { "verdict" } else { label.key };
        Verdict {
            key,
            value,
            is_named,
            is_outcome: label.names == Names::Outcome,
            clarity,
            written,
        }
    }

    pub fn unlabelled(value: Value<'a>, clarity: Clarity) -> Self {
        let key =
            if matches!(value.kind, Kind::Number | Kind::Scaled) { "score" } else { "verdict" };
        Verdict { key, value, is_named: true, is_outcome: false, clarity, written: "" }
    }

    fn clarity_beside_grounds(&self, opens_reply: bool) -> Clarity {
        match self.value.kind {
            _ if self.is_named && !self.written.is_empty() => Clarity::Plain,
            Kind::Scaled | Kind::Choice if opens_reply && !self.key.contains("answer") => {
                self.clarity.max(Clarity::Likely)
            }
            _ => self.clarity,
        }
    }
}

impl<'a> Part<'a> {
    /// The key and the value of a verdict, or of the main one in a group.
    pub fn verdict(&self) -> Option<(&'a str, &'a str)> {
        match self {
            Part::Verdict(verdict) => Some((verdict.key, verdict.value.text)),
            Part::Group(key, reply) => Some((key, reply.verdict)),
            _ => None,
        }
    }

    pub fn is_grounds(&self) -> bool {
        matches!(self, Part::Grounds(_, text) if !text.is_empty())
    }

    fn is_named_verdict(&self) -> bool {
        matches!(self, Part::Verdict(Verdict { is_named: true, .. }) | Part::Group(..))
    }
}

/// None if no part is a verdict. `thinking` is the reasoning of a reply that has no other.
pub fn assemble<'a>(
    parts: &[Part<'a>],
    thinking: &'a str,
    arena: &'a Arena,
) -> Option<TextReply<'a>> {
    let has_named = parts.iter().any(Part::is_named_verdict);
    let last_grounds = parts.iter().rposition(Part::is_grounds);
    let has_grounds =
        last_grounds.is_some() || parts.iter().any(|part| matches!(part, Part::Group(..)));
    // In `Expected: 42`, `Got: 41`, `Verdict: wrong`, the first two lines are the judge's working.
    let is_working = |at: usize| match &parts[at] {
        Part::Verdict(verdict) if has_named && !verdict.is_named => {
            verdict.is_outcome || last_grounds.is_none_or(|last| last < at)
        }
        _ => false,
    };
    let is_verdict = |&at: &usize| parts[at].verdict().is_some() && !is_working(at);
    let first = (0..parts.len()).find(is_verdict)?;

    let before = loose_text(&parts[..first], arena);
    let after = loose_text(&parts[first + 1..], arena);
    let argues_after = prose::words_after(after) >= MIN_WORDS;
    let is_in_sentence =
        matches!(&parts[first], Part::Verdict(verdict) if verdict.written.is_empty());
    let needed = if has_grounds { MIN_WORDS_BESIDE_LABEL } else { MIN_WORDS };
    let argues_before = !parts[..first].iter().any(Part::is_grounds)
        && prose::words_before(before, is_in_sentence, argues_after) >= needed;

    let mut members: Vec<Member> = Vec::with_capacity(parts.len() + 1);
    let mut clarity = Clarity::Doubtful;
    if argues_before {
        members.push((PROSE_KEY, Json::Text(before.trim())));
    }
    let may_be_blank = !(has_grounds || argues_before || argues_after);
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Verdict(verdict) if !is_working(at) => {
                members.push((verdict.key, verdict.value.to_json()));
                let own = if has_grounds {
                    verdict.clarity_beside_grounds(at == 0)
                } else {
                    verdict.clarity
                };
                clarity = clarity.max(own);
            }
            Part::Group(key, reply) => {
                members.push((key, reply.json));
                clarity = clarity.max(reply.clarity);
            }
            // Otherwise a label with nothing under it is a heading.
            Part::Grounds(label, text)
                if !text.is_empty() || may_be_blank && label.names == Names::Reasoning =>
            {
                members.push((label.key, Json::Text(text)));
            }
            _ => {}
        }
    }
    if !has_grounds && !argues_before && argues_after {
        let text = after.trim_matches(|c: char| c.is_whitespace() || ".,;:-".contains(c));
        members.push((PROSE_KEY, Json::Text(text)));
    } else if may_be_blank && !thinking.is_empty() {
        members.insert(0, (PROSE_KEY, Json::Text(thinking)));
    }

    let rank = |&at: &usize| {
        let key = parts[at].verdict().map_or("", |verdict| verdict.0);
        (
            ["final", "overall", "total"].iter().any(|word| key.contains(word)),
            parts[at].is_named_verdict(),
        )
    };
    let main = (0..parts.len()).filter(is_verdict).max_by_key(rank)?;
    let json = match members[..] {
        // One tag around the whole reply is no field of it.
        [(_, wrapped @ Json::Object(_))] => wrapped,
        _ => Json::Object(arena.alloc_slice_copy(&members)),
    };
    let opens_with_field = !matches!(parts[0], Part::Prose(_));
    let verdict = parts[main].verdict()?.1;
    Some(TextReply { json, clarity, thought_first: false, opens_with_field, verdict })
}

/// What these parts say outside any labelled grounds or named verdict.
fn loose_text<'a>(parts: &[Part<'a>], arena: &'a Arena) -> &'a str {
    let has_prose = parts.iter().any(|part| matches!(part, Part::Prose(_)));
    let texts = parts.iter().filter_map(|part| match part {
        Part::Prose(text) => Some(*text),
        Part::Verdict(verdict) if has_prose && !verdict.is_named => Some(verdict.written),
        _ => None,
    });
    match texts.collect::<Vec<_>>()[..] {
        [] => "",
        [only] => only,
        ref several => arena.alloc_str(&several.join("\n")),
    }
}
