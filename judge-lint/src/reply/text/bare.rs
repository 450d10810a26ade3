//! Verdicts that only their place marks: the first or the last line of a reply, or its first word.

use super::Clarity;
use super::fields::{Part, Verdict};
use super::value::{self, Kind, Value};

const MAX_SCORES: usize = 10;
const MAX_SCORE: f64 = 100.0;
const MAX_LINE_BYTES: usize = 80;

pub fn parts(text: &str) -> Option<Vec<Part<'_>>> {
    let first_line = text.lines().next()?;
    let (earlier, last_line) = text.rsplit_once('\n').unwrap_or(("", text));
    let opening_word = || {
        let (value, rest) = value::read(text)?;
        // `1. First...` and `A. First...` open lists.
        let is_verdict = matches!(value.kind, Kind::Choice | Kind::Scaled);
        is_verdict.then_some((verdict(value, Clarity::Doubtful), rest))
    };
    if let Some(verdict) = line(first_line) {
        Some(vec![verdict, Part::Prose(&text[first_line.len()..])])
    } else if let Some(verdict) = line(last_line) {
        Some(vec![Part::Prose(&text[..=earlier.len()]), verdict])
    } else {
        opening_word().map(|(verdict, rest)| vec![verdict, Part::Prose(rest)])
    }
}

/// A line that is one closed value, or several scores such as `8 6`, which make one verdict.
fn line(line: &str) -> Option<Part<'_>> {
    let line = Some(line.trim()).filter(|line| line.len() <= MAX_LINE_BYTES)?;
    if let Some(value) = value::whole(line).filter(|value| value.kind != Kind::Phrase) {
        return Some(verdict(value, Clarity::Doubtful));
    }
    let is_score = |word: &str| word.parse().is_ok_and(|score| (0.0..=MAX_SCORE).contains(&score));
    let mut words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
    let are_scores = (2..=MAX_SCORES).contains(&words.clone().count()) && words.all(is_score);
    let value = Value { text: line, kind: Kind::Phrase, is_bracketed: false };
    are_scores.then(|| verdict(value, Clarity::Likely))
}

fn verdict(value: Value<'_>, clarity: Clarity) -> Part<'_> {
    Part::Verdict(Verdict::unlabelled(value, clarity))
}
