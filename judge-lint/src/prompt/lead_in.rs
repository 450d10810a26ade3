//! What the words just above an example or a list say that it is.

use super::audience;
use super::phrases::{Cue, before};

const MAX_BYTES: usize = 320;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeadIn {
    /// "Respond in this format:"
    Reply,
    /// What the judge is handed, what it must not write, or program code.
    Other,
    /// What to look for or to do, which a list of keys can resemble.
    Criteria,
    Silent,
}

/// Reads the last sentence before `start`, and the one before that if it says nothing.
pub fn of(text: &str, start: usize) -> LeadIn {
    let lead = before(text, start, MAX_BYTES);
    let sentences = lead.rsplit('\n').flat_map(|line| line.rsplit(". "));
    let sentences = sentences.flat_map(|sentence| sentence.rsplit_terminator('。'));
    let worded = sentences.filter(|sentence| {
        sentence.contains(|c: char| c.is_alphabetic() || c == '❌')
            && !sentence.trim_start().starts_with("```")
            && !sentence.starts_with('|')
    });
    let last_two: Vec<_> = worded.take(2).collect();
    let mut readings = last_two.iter().copied().map(read);
    match (readings.next(), readings.next()) {
        // The `schema:` under `input:`, in the front matter of a `.prompt` file.
        (Some(_), Some(LeadIn::Other)) if last_two[0].trim() == "schema:" => LeadIn::Other,
        (Some(LeadIn::Silent), Some(LeadIn::Reply)) => LeadIn::Reply,
        (Some(LeadIn::Criteria), Some(LeadIn::Reply)) | (None, _) => LeadIn::Silent,
        (Some(reading), _) => reading,
    }
}

pub fn read(sentence: &str) -> LeadIn {
    let end = |cue: Cue| cue.last(sentence).map(|found| found.end);
    let (input, reply, format) = (end(Cue::Input), end(Cue::Output), end(Cue::Format));
    let is_request = audience::names_the_reply(sentence) && !Cue::Call.is_in(sentence);
    // `Input: 2 + 2` has shown its input already, and so has a finished sentence.
    let is_open = !sentence.trim_end().ends_with('.')
        && sentence
            .rsplit_once([':', '：'])
            .is_none_or(|(_, rest)| !rest.contains(char::is_alphanumeric));
    let is_input = input.is_some() && input >= reply && !is_request && is_open;
    if is_input || Cue::Counterexample.is_in(sentence) {
        LeadIn::Other
    } else if end(Cue::Criteria) > format.max(reply) && !ends_in_order(sentence) {
        LeadIn::Criteria
    } else if is_request
        || format.is_some()
        || ends_in_order(sentence) && sentence.contains(' ')
        || is_heading_for_reply(sentence)
    {
        LeadIn::Reply
    } else {
        LeadIn::Silent
    }
}

/// "For each criterion, provide:"
fn ends_in_order(sentence: &str) -> bool {
    let last = sentence.trim_end_matches(|c: char| !c.is_alphabetic()).rsplit(' ').next();
    last.is_some_and(|word| Cue::ReplyVerb.is(word))
}

/// "## Output", but not "Output: {output}" or "Response:", which hold what is judged.
fn is_heading_for_reply(sentence: &str) -> bool {
    sentence.trim_matches(|c: char| !c.is_alphabetic()).eq_ignore_ascii_case("output")
}

/// Whether the object at `start` is an expression in a program that the text quotes.
pub fn is_code(text: &str, start: usize) -> bool {
    let line = before(text, start, 80).rsplit('\n').next().unwrap_or_default();
    line.trim() == "return" && line.starts_with([' ', '\t'])
        || line.ends_with("return")
        || line.ends_with('?')
        || line.ends_with("return [")
        || line.split_whitespace().count() == 2
            && Cue::Declaration.starts(line.trim_start())
            && !line.contains(':')
        || line.trim_end().ends_with(['=', '('])
        || ["=>", "; return", "{ return"].iter().any(|token| line.trim_end().ends_with(token))
}
