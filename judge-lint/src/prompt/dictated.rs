//! A reply of one line, dictated with its choice spelled out: `DENY: <reason>`, `YES/NO - reason`.

use std::ops::Range;

use judge_order::description::{gives_scale, is_stock_choice};

use super::phrases::{Cue, after, before};

const MAX_LINE_BYTES: usize = 80;
/// "your brief one-line reason"
const MAX_MANNER_WORDS: usize = 3;

/// The choice, and the word that stands for its reason.
pub fn find(text: &str) -> Option<(Range<usize>, Range<usize>)> {
    Cue::Reasoning.all(text).find_map(|reason| {
        let line = before(text, reason.start, MAX_LINE_BYTES).rsplit('\n').next()?;
        let lead = without_manner(line)?;
        let rest = after(text, reason.end, MAX_LINE_BYTES).trim_start_matches(' ');
        let is_bracketed = line[lead.len()..].contains(['<', '[', '(']);
        if !is_bracketed && !rest.is_empty() && !rest.starts_with(['\n', '\r', '"', '\'', '`']) {
            return None;
        }
        let choices = lead.trim_end_matches([' ', '*', '>', ']', ')']);
        let is_in_choices = |c: char| c.is_ascii_alphanumeric() || "_/|-.".contains(c);
        let choice = choices.rsplit(|c| !is_in_choices(c)).next()?;
        let end = reason.start - line.len() + choices.len();
        let is_closed = choices.len() < lead.trim_end_matches([' ', '*']).len();
        let is_word = |word: &str| word.len() > 1 && !word.contains(char::is_lowercase);
        let is_choice = choice.split(['/', '|']).all(is_word)
            && choice.split(['/', '|']).any(is_stock_choice)
            || choice.contains(['/', '|']) && choice.split(['/', '|']).all(is_stock_choice)
            || is_closed && gives_scale(choice)
            || is_bracketed && matches!(choice, "/5" | "/10" | "/100");
        is_choice.then(|| (end - choice.len()..end, reason))
    })
}

/// What stands before the separator in `DENY: <your brief `, if the line ends so.
fn without_manner(line: &str) -> Option<&str> {
    let separators = [":", " - ", " – ", " — ", "|", "："];
    let (at, separator) = separators.iter().filter_map(|it| Some((line.rfind(it)?, it))).max()?;
    let manner = &line[at + separator.len()..];
    let is_manner = manner.split_whitespace().filter(|word| word.len() > 1).count()
        <= MAX_MANNER_WORDS
        && !manner.contains(['>', ']', ')', '{', ',', '.']);
    is_manner.then(|| &line[..at])
}
