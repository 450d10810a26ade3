//! Reads an output's text as JSON or as a text judge's reply, as far as its place allows.

use judge_order::words;

use super::keys::Holds;
use super::position::Position;
use super::{Certainty, Request, Search};
use crate::reply::text::{self, Clarity, TextReply};
use crate::reply::{Json, Reply};

/// Words of a key that holds a judge's own text.
const JUDGES: &[&str] = &[
    "judge", "judgment", "judgement", "grader", "critic", "critique", "verdict", "evaluator",
    "evaluation", "assessment",
];
/// Last words of a key whose text a program made out of parsed values.
const MESSAGES: &[&str] =
    &["message", "msg", "summary", "detail", "details", "description", "comment", "log"];

/// What a model wrote, and what was read from it.
#[derive(Clone, Copy, Default)]
pub struct Reading<'a> {
    /// Empty for tool arguments that came parsed.
    pub text: &'a str,
    /// None for prose and refusals.
    pub reply: Option<Reply<'a>>,
    /// `reply` was read from tags, labels or a marked verdict.
    pub is_text: bool,
    pub is_prefilled: bool,
}

impl<'a> Search<'_, 'a> {
    /// The text of a response. Only here can a request be known to be the output's own.
    #[inline]
    pub(super) fn read_answer(
        &mut self,
        text: &'a str,
        request: Option<&Request<'a>>,
        position: &Position<'_, 'a>,
    ) -> Reading<'a> {
        let prefill =
            request.and_then(Request::prefill).or_else(|| lacks_brace(text).then_some("{"));
        let text = prefill.map_or(text, |prefill| self.keep(text::continued(prefill, text)));
        let reply = Reply::read(text, self.arena, self.vocabulary);
        let reading = self.or_text(reply, text, Certainty::Response, request, position);
        Reading { is_prefilled: prefill.is_some(), ..reading }
    }

    /// `reply` is the JSON in `text`. It stands unless it is only something that a judge quotes.
    #[inline]
    pub(super) fn or_text(
        &mut self,
        reply: Option<Reply<'a>>,
        text: &'a str,
        certainty: Certainty,
        request: Option<&Request<'a>>,
        position: &Position<'_, 'a>,
    ) -> Reading<'a> {
        let as_json = Reading { text, reply, ..Reading::default() };
        if reply.is_some_and(|reply| {
            text.starts_with(['{', '`']) || reply.names_a_role(self.vocabulary)
        }) {
            return as_json;
        }
        match text::read_with(&mut self.memory.labels, text, self.arena, self.vocabulary) {
            Some(read) if self.is_a_judges(&read, certainty, request, position) => {
                Reading { reply: Some(read.as_reply()), is_text: true, ..as_json }
            }
            _ => as_json,
        }
    }

    /// The less a text shows itself to be a judge's, the more its place has to.
    fn is_a_judges(
        &mut self,
        read: &TextReply,
        certainty: Certainty,
        request: Option<&Request<'a>>,
        position: &Position<'_, 'a>,
    ) -> bool {
        let is_plain = read.clarity == Clarity::Plain;
        let is_shown = match certainty {
            Certainty::Response | Certainty::OutputKey if read.clarity >= Clarity::Likely => true,
            // A file that the user named as one reply.
            Certainty::OutputKey => position.depth == 0,
            Certainty::Response => {
                let mut prompts = request.into_iter();
                prompts
                    .any(|request| self.memory.prompts.format(request, self.vocabulary).is_some())
            }
            Certainty::AnyKey => {
                let has_several_scores = read.json.members().len() > 2;
                let is_message = position.holds == Holds::Reasoning
                    || words(position.key).last().is_some_and(|word| MESSAGES.contains(&&**word));
                !is_message
                    && (is_plain && read.opens_with_field
                        || (read.clarity >= Clarity::Likely || has_several_scores)
                            && is_repeated_beside(read, position))
            }
            Certainty::StrayFile => return is_plain && read.opens_with_field,
        };
        // A column that holds only a verdict is a parsed one.
        is_shown || read.json.members().len() > 1 && is_under_a_judges_key(position)
    }
}

/// `"score": 2, ...}` continues a prefilled brace, though the request was not recorded.
#[inline]
fn lacks_brace(text: &str) -> bool {
    let key_and_rest = || text.trim_ascii_start().strip_prefix('"')?.split_once('"');
    key_and_rest().is_some_and(|(_, rest)| rest.starts_with(':') && rest.trim_end().ends_with('}'))
}

fn is_under_a_judges_key(position: &Position) -> bool {
    let has_word = |key, list: &[&str]| words(key).iter().any(|word| list.contains(&&**word));
    has_word(position.key, JUDGES)
        || position.holds != Holds::Reasoning
            && position.upward().any(|above| has_word(above.key, &["judge", "grader"]))
}

/// Whether another column of the row holds the verdict, as a harness parsed it out of this text.
fn is_repeated_beside(read: &TextReply, position: &Position) -> bool {
    let numbers = |text: &str| -> Option<Vec<f64>> {
        let words = text.split([' ', ',', '[', ']']).filter(|word| !word.is_empty());
        words.map(|word| word.parse().ok()).collect()
    };
    let wanted = numbers(read.verdict());
    let repeats = |&(key, value): &(&str, Json)| {
        let cell = match value {
            Json::Text(text) | Json::Number(text) => text.to_owned(),
            Json::Array([Json::Number(_), ..]) => value.to_string(),
            _ => return false,
        };
        let holds_all =
            |(wanted, held): (&Vec<f64>, Vec<f64>)| wanted.iter().all(|score| held.contains(score));
        let is_same = cell.eq_ignore_ascii_case(read.verdict())
            || wanted.as_ref().zip(numbers(&cell)).is_some_and(holds_all);
        is_same && !words(key).last().is_some_and(|word| matches!(&**word, "id" | "index" | "turn"))
    };
    position.parent.is_some_and(|row| row.value.members().iter().any(repeats))
}
