//! An order that is only put into words: "give a score, then explain".

use std::ops::Range;

use judge_order::{Field, Kind, Role};

use super::audience::orders;
use super::phrases::{Phrases, after, before};
use super::{Form, Spans, Template, sentence, value};

/// How far a verb stands from its object.
const MAX_OBJECT_BYTES: usize = 80;
/// How far the request to explain stands from the request to decide.
const MAX_LINK_BYTES: usize = 300;

static VERDICT: Phrases = Phrases::new(
    "score|scores|rating|ratings|grade|verdict|label|classification|decision|judgment|judgement|\
     yes|pass|true or false|choice|a number|single number|incorrect|unsafe",
);
static REASONING: Phrases = Phrases::new(
    "reason|reasons|reasoning|explanation|explanations|justification|rationale|analysis|\
     critique|feedback|thoughts|thinking|thought process",
);
static DECIDE: Phrases = Phrases::new("rate|score|grade|classify");
static EXPLAIN: Phrases = Phrases::new("explain|justify");
static THINK: Phrases = Phrases::new("think|reason|reflect");
static GIVE: Phrases = Phrases::new(
    "respond|reply|return|output|answer|provide|give|produce|generate|write|report|print|include|\
     state|start|begin|assign|add|offer|follow with|follow it with|say",
);
static LIST_OPENER: Phrases = Phrases::new(":|with:|the following:");
static AND: Phrases = Phrases::new("and");
static AFTER_REASONING: Phrases = Phrases::new(
    "after your reasoning|after your explanation|after your analysis|after the reasoning|\
     after providing your explanation|end your response with|end your reply with|\
     end your answer with|at the end of your response|on the last line|on the final line",
);
static FOLLOWED_BY: Phrases = Phrases::new("followed by|and then|then");
static SEQUENCE: Phrases = Phrases::new(
    "then|followed by|follow with|follow it with|after that|afterwards|afterward|next line|\
     separate line|new line|second line|subsequent line*|following line*|after the verdict|after the score|after the rating",
);
static BEFORE: Phrases = Phrases::new("before|first|prior to|begin|start|beginning|precede*");
static AT_THE_END: Phrases =
    Phrases::new("last line|final line|at the end|end with|end your|conclude with");
static NEGATION: Phrases = Phrases::new("not|no|never|don't|without|nothing");

/// The request to decide and the request to explain, in the order that the wording gives them.
pub fn template(text: &str) -> Option<Template> {
    if !REASONING.is_in(text) && !EXPLAIN.is_in(text) {
        return None;
    }
    let (decision, explanation, is_cold) = match spelled_out(text) {
        Some((decision, explanation)) => (decision, explanation, !asks_to_reason_first(text)),
        None => worded(text)?,
    };
    let span = decision.start.min(explanation.start)..decision.end.max(explanation.end);
    let field = |key: Range<usize>, role, kind| Field {
        mark: Some(role),
        ..Field::with_data(&text[key.clone()], kind, Spans::new(key.clone(), key))
    };
    let mut fields = vec![
        field(explanation, Role::Reasoning, Kind::Text),
        field(decision, Role::Verdict, Kind::Unknown),
    ];
    fields.rotate_left(usize::from(is_cold));
    Some(Template { form: Form::Prose, span, fields })
}

/// The two requests, and whether the decision leads; none if the words leave the order open.
fn worded(text: &str) -> Option<(Range<usize>, Range<usize>, bool)> {
    let explanation = requests(text, &EXPLAIN, &REASONING, &VERDICT).into_iter().next()?;
    let decisions = requests(text, &DECIDE, &VERDICT, &REASONING);
    let (earlier, later) =
        decisions.split_at(decisions.partition_point(|word| word.end <= explanation.start));
    // "Rate this. Explain, then give the score" only names the task in its first sentence.
    let is_asked_again = later.iter().any(|decision| are_linked(text, &explanation, decision));
    if earlier.is_empty() || is_asked_again || asks_to_reason_first(text) {
        return Some((decisions.last()?.clone(), explanation, false));
    }
    let decision = earlier.last().filter(|decision| are_linked(text, decision, &explanation))?;
    Some((decision.clone(), explanation, true))
}

/// Whether the wording puts the reasoning first outright, whichever of the two it names first.
pub fn asks_to_reason_first(text: &str) -> bool {
    let says_so = |sentence: &str| {
        let reasoning = REASONING.first(sentence).or_else(|| EXPLAIN.first(sentence));
        let Some(reasoning) = reasoning.or_else(|| orders(&THINK, sentence).next()) else {
            return false;
        };
        let verdict = VERDICT.first(sentence).filter(|verdict| verdict.start < reasoning.start);
        BEFORE.all(sentence).any(|word| match &verdict {
            None => true,
            // "Before the score, explain", but not "First the score, then explain".
            Some(verdict) => {
                word.start > reasoning.start
                    || word.start < verdict.start && sentence[word].eq_ignore_ascii_case("before")
            }
        })
    };
    AT_THE_END.is_in(text)
        || puts_format_last(text)
        || sentence::split(text).any(|sentence| says_so(&text[sentence]))
}

/// Whether the format is to close a reply that starts with free reasoning.
pub fn puts_format_last(text: &str) -> bool {
    AFTER_REASONING.is_in(text)
}

/// The word that names each thing asked for, by one of `verbs` or as one of `nouns`.
fn requests(text: &str, verbs: &Phrases, nouns: &Phrases, others: &Phrases) -> Vec<Range<usize>> {
    let object = |(start, reach): (usize, usize)| {
        let clause = after(text, start, reach).split(['.', '\n', ';']).next()?;
        let noun = nouns.first(clause)?;
        let between = &clause[..noun.start];
        let is_object =
            !others.is_in(between) && !EXPLAIN.is_in(between) && !NEGATION.is_in(between);
        is_object.then(|| start + noun.start..start + noun.end)
    };
    let ends =
        orders(&GIVE, text).chain(FOLLOWED_BY.all(text)).map(|verb| (verb.end, MAX_OBJECT_BYTES));
    let items = listed_objects(text).map(|start| (start, MAX_OBJECT_BYTES / 2));
    let objects = ends.chain(items).filter_map(object);
    let mut found: Vec<_> = objects.chain(orders(verbs, text)).collect();
    found.sort_by_key(|word| word.start);
    found
}

/// Where each item starts in a list such as "Please provide: 1. A score 2. An explanation".
fn listed_objects(text: &str) -> impl Iterator<Item = usize> {
    let (mut end, mut is_asked) = (0, false);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let is_item = is_item(line);
        if !is_item && !line.trim().is_empty() {
            is_asked = orders(&GIVE, line).any(|verb| LIST_OPENER.is(line[verb.end..].trim()));
        }
        (is_item && is_asked)
            .then(|| end - line.trim_start_matches(|c: char| !c.is_alphabetic()).len())
    })
}

/// Whether the words say that `second` is written after `first`.
fn are_linked(text: &str, first: &Range<usize>, second: &Range<usize>) -> bool {
    if second.start < first.end || second.start - first.end > MAX_LINK_BYTES {
        return false;
    }
    let between = &text[first.end..second.start];
    let clause = last_line(between).rsplit(". ").next().unwrap_or_default();
    let rest = after(text, second.end, MAX_OBJECT_BYTES).split(['.', '\n', ',']).next();
    let is_step =
        |word: &Range<usize>| is_item(last_line(before(text, word.start, MAX_OBJECT_BYTES)));
    let is_next_step = between.contains('\n')
        && between.lines().skip(1).all(|line| is_item(line) || line.trim().is_empty())
        && is_step(first)
        && is_step(second);
    // "Give a score and explain it" says an order; "give a score and feedback" names two parts.
    let is_coordinated = clause.len() == between.len()
        && EXPLAIN.is(&text[second.clone()])
        && AND.is_in(before(text, second.start, 12));
    SEQUENCE.is_in(clause)
        || rest.is_some_and(|rest| SEQUENCE.is_in(rest))
        || is_next_step
        || is_coordinated
}

/// `DENY: <reason>`: a choice that is spelled out, and the place for its reason.
fn spelled_out(text: &str) -> Option<(Range<usize>, Range<usize>)> {
    REASONING.all(text).find_map(|reason| {
        let line = last_line(before(text, reason.start, MAX_OBJECT_BYTES));
        let (lead, manner) = line.rsplit_once(['<', '['])?;
        let choice = lead.trim_end().strip_suffix([':', '-', '|'])?.trim_end();
        let word = choice.rsplit(|c: char| !c.is_ascii_uppercase()).next()?;
        let end = reason.start - line.len() + choice.len();
        (value::kind(word) == Kind::Enum && !manner.contains(['>', ']']))
            .then(|| (end - word.len()..end, reason))
    })
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

fn is_item(line: &str) -> bool {
    line.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-•*".contains(c))
}
