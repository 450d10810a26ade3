//! An order in words. "Give a score, then explain" becomes "Explain, then give a score".

use std::ops::Range;
use std::sync::LazyLock;

use judge_order::{Shape, Vocabulary};
use regex::Regex;

use super::Departure;
use crate::pattern::pattern;
use crate::prompt::{Form, Template, json, prose};

/// Two requests that stand further apart than this only happen to come in an order.
const MAX_SPAN_BYTES: usize = 500;

/// Two commands, and what joins them. Neither may end a sentence or lead into a format.
static TWO_COMMANDS: LazyLock<Regex> = pattern!(
    r"(?ix)
    \A [\s\d.)*•-]* (?: (?: first | please | you\ must | you\ should ) ,?\ )*
    ( [a-z] [^\n:;]*? ) (?: \ first )?
    (?: [,;]?\ (?: and\ )? then,?\  | \.\s+ then,?\  | ,?\ and\  | \.? \n \s* (?: \d[.)] | [*•-] ) \s+ (?: then,?\ )? )
    ( (?: give | provide | write | state | output | explain | justify | rate | score | grade | assign | add | return | answer | reply | respond | say ) (?-u:\b) [^\n:;]*? )
    \.? \s* \z"
);
/// One command with two objects: "Reply with a score followed by your reason".
static TWO_OBJECTS: LazyLock<Regex> = pattern!(
    r"(?ix)
    \A [^\n:;]*? (?-u:\b) (?: (?: reply | respond | answer )\ with | give | provide | write | state | output | return )\ 
    ( [^\n:;]+? ) ,?\ (?: followed\ by | (?: and\ )? then )\  ( (?: an? | the | your | one )\ [^\n:;]+? )
    \.? \s* \z"
);
static THEN: LazyLock<Regex> = pattern!(r"(?i-u)\b(?:then|followed by)\b");
static COMMAND: LazyLock<Regex> = pattern!(
    r"(?i-u)\A(?:give|provide|write|state|output|explain|justify|rate|score|grade|classify|assign|return|answer|reply|respond|say|think|reason)\b"
);
static ORDER_WORD: LazyLock<Regex> = pattern!(
    r"(?i-u)\b(?:then|first|last|before|after|afterwards?|begin|start|end|finally|followed|next)\b"
);

pub(super) fn departures(text: &str, is_cold: bool, vocabulary: &Vocabulary) -> Vec<Departure> {
    let wording = json::blank_out(text, &json::examples(text).collect::<Vec<_>>());
    let agrees = |asked: &Template| Shape::new(&asked.fields, vocabulary).is_cold() == is_cold;
    let reads_right = |text: &str| prose::template(text).map(|asked| agrees(&asked));

    let overall = prose::template(&wording).filter(|asked| !agrees(asked));
    let overall = overall.map(|asked| whole_sentences(&wording, asked.span));
    // A sentence that starts with "Then" goes on from the one before.
    let around =
        |link: regex::Match| wording[..link.start()].trim_end_matches(['.', ' ']).len()..link.end();
    let sequences = THEN.find_iter(&wording).map(|link| whole_sentences(&wording, around(link)));
    let mut spans: Vec<_> = overall.iter().cloned().chain(sequences).collect();
    spans.sort_by_key(|span| (span.start, span.end));
    spans.dedup();

    let departure = |span: Range<usize>| {
        let (words, is_overall) = (&wording[span.clone()], overall.as_ref() == Some(&span));
        // The reader takes any mention of reasoning ahead of the verdict for an order; this does not.
        let is_outright = words.len() <= MAX_SPAN_BYTES && ORDER_WORD.is_match(words) || !is_cold;
        let as_written = if is_overall { Some(false) } else { reads_right(words) };
        let mended = swapped(&text[span.clone()]).filter(|new| match as_written {
            Some(true) => false,
            Some(false) => reads_right(new) != Some(false),
            None => reads_right(new) == Some(true),
        });
        (mended.is_some() || is_overall && is_outright).then_some(Departure {
            form: Form::Prose,
            moves: Vec::new(),
            span,
            mended,
        })
    };
    spans.into_iter().filter_map(departure).collect()
}

fn whole_sentences(text: &str, span: Range<usize>) -> Range<usize> {
    const MARKS: [char; 4] = ['\n', '.', '?', '!'];
    let ends_sentence = |&at: &usize| {
        text[at..].starts_with('\n')
            || text[at + 1..].chars().next().is_none_or(char::is_whitespace)
    };
    let mut before = text[..span.start].rmatch_indices(MARKS).map(|(at, _)| at);
    let mut after = text[span.end..].match_indices(MARKS).map(|(at, _)| span.end + at);
    let start = before.find(ends_sentence).map_or(0, |at| at + 1);
    let end = after.find(ends_sentence).unwrap_or(text.len());
    end - text[start..end].trim_start().len()..end
}

/// `None` unless each part reads the same in the other's place.
fn swapped(sentence: &str) -> Option<String> {
    if sentence.len() > MAX_SPAN_BYTES {
        return None;
    }
    let commands = TWO_COMMANDS.captures(sentence).filter(|found| COMMAND.is_match(&found[1]));
    let found = commands.or_else(|| TWO_OBJECTS.captures(sentence))?;
    let (first, second) = (found.get(1)?, found.get(2)?);
    let is_tied = |part: &str| ORDER_WORD.is_match(part) || part.contains(". ");
    if is_tied(first.as_str()) || is_tied(second.as_str()) {
        return None;
    }
    let parts = [
        &sentence[..first.start()],
        &in_case_of(second.as_str(), first.as_str()),
        &sentence[first.end()..second.start()],
        &in_case_of(first.as_str(), second.as_str()),
        &sentence[second.end()..],
    ];
    Some(parts.concat())
}

/// `part`, starting with a capital only if the one that it replaces did. "YES or NO" keeps its own.
fn in_case_of(part: &str, replaced: &str) -> String {
    let is_capitalised = |text: &str| matches!(text.as_bytes(), [first, second, ..] if first.is_ascii_uppercase() && second.is_ascii_lowercase());
    let mut part = part.to_owned();
    match (is_capitalised(&part), is_capitalised(replaced), part.get_mut(..1)) {
        (false, true, Some(letter)) => letter.make_ascii_uppercase(),
        (true, false, Some(letter)) => letter.make_ascii_lowercase(),
        _ => {}
    }
    part
}
