//! An order that is only put into words: "give a score, then explain".

use std::ops::Range;

use judge_order::description::lists_choices;
use judge_order::{Field, Kind, Role, is_unspaced};

use super::audience::{MAX_OBJECT_BYTES, orders};
use super::phrases::{Cue, after, before, clause_at};
use super::{Form, Spans, Template, dictated, sentence};

/// How far the request to explain stands from the request to decide.
const MAX_LINK_BYTES: usize = 300;

/// The request to decide and the request to explain, in the order that the wording gives them.
pub fn template(text: &str) -> Option<Template> {
    if !Cue::Reasoning.is_in(text) && !Cue::Explain.is_in(text) {
        return None;
    }
    let dictated = dictated::find(text);
    let kind = if dictated.is_some() { Kind::Enum } else { Kind::Unknown };
    let (decision, explanation, is_cold) = match dictated {
        Some((decision, explanation)) => (decision, explanation, !asks_to_reason_first(text)),
        None => worded(text)?,
    };
    Some(pair(text, (decision, kind), explanation, is_cold))
}

/// The verdict that the reply is to open with, and the `reasoning` that must then follow it.
pub fn led_by_verdict(text: &str, reasoning: Range<usize>) -> Option<Template> {
    Some(pair(text, (opening_decision(text)?, Kind::Unknown), reasoning, true))
}

fn pair(
    text: &str,
    (decision, kind): (Range<usize>, Kind),
    explanation: Range<usize>,
    is_cold: bool,
) -> Template {
    let span = decision.start.min(explanation.start)..decision.end.max(explanation.end);
    let field = |key: Range<usize>, role, kind| Field {
        mark: Some(role),
        ..Field::with_data(&text[key.clone()], kind, Spans::new(key.clone(), key))
    };
    let mut fields =
        vec![field(explanation, Role::Reasoning, Kind::Text), field(decision, Role::Verdict, kind)];
    fields.rotate_left(usize::from(is_cold));
    Template { form: Form::Prose, span, fields }
}

/// The two requests, and whether the decision leads; none if the words leave the order open.
fn worded(text: &str) -> Option<(Range<usize>, Range<usize>, bool)> {
    let explanations = requests(text, Cue::Explain, Cue::Reasoning, Cue::Verdict);
    let explanation = explanations.first()?.clone();
    if let Some(decision) = opening_decision(text).filter(|_| !Cue::AtTheEnd.is_in(text))
        && let Some(later) = explanations.iter().find(|it| it.start >= decision.end)
    {
        return Some((decision, later.clone(), true));
    }
    let mut decisions = requests(text, Cue::Decide, Cue::Verdict, Cue::Reasoning);
    decisions.extend(orders(Cue::Give, text).filter_map(|verb| choice_at(text, verb.end)));
    decisions.sort_by_key(|word| word.start);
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

/// The verdict in "Your first word must be PASS or FAIL".
fn opening_decision(text: &str) -> Option<Range<usize>> {
    Cue::Opening.all(text).find_map(|opening| {
        let clause = clause_at(text, opening.end, MAX_OBJECT_BYTES);
        let named =
            Cue::Verdict.first(clause).map(|it| opening.end + it.start..opening.end + it.end);
        let decision = choice_at(text, opening.end).or(named)?;
        let lead = clause_at(text, opening.end, decision.start - opening.end);
        let is_negated = Cue::Negation.is_in(before(text, opening.start, 12));
        let explains = Cue::Reasoning.is_in(lead) || Cue::Explain.is_in(lead);
        // "Start with a score of 100 and deduct" is about the sum, and not about the reply.
        let is_of_reply = !text[decision.end..].starts_with(" of ");
        (is_of_reply && !is_negated && !explains).then_some(decision)
    })
}

/// The first of the choices that the clause from `start` spells out: `with VALID or INVALID`.
fn choice_at(text: &str, start: usize) -> Option<Range<usize>> {
    let clause = clause_at(text, start, MAX_OBJECT_BYTES);
    let (left, right) = clause.split_once(" or ")?;
    let (first, second) = (left.rsplit(' ').next()?, right.split(' ').next()?);
    let is_marked = |word: &str| !word.starts_with(char::is_lowercase);
    // `<KEPT> or <DROPPED>,`
    let bare = format!("{first} or {second}").replace(['<', '>', '[', ']', '*'], "");
    let is_choice = is_marked(first) && is_marked(second) && lists_choices(&bare);
    (is_choice && !Cue::Reasoning.is_in(left))
        .then(|| start + left.len() - first.len()..start + left.len())
}

/// Whether the wording puts the reasoning first outright, whichever of the two it names first.
pub fn asks_to_reason_first(text: &str) -> bool {
    let says_so = |sentence: &str| {
        let reasoning = Cue::Reasoning.first(sentence).or_else(|| Cue::Explain.first(sentence));
        let Some(reasoning) = reasoning.or_else(|| orders(Cue::Think, sentence).next()) else {
            return false;
        };
        let verdict = Cue::Verdict.first(sentence).filter(|it| it.end <= reasoning.start);
        let Some(verdict) = verdict else {
            // "Say YES or NO on the first line, then give the reason"
            let leads = |first: Range<usize>| {
                !Cue::Sequence.is_in(sentence.get(first.end..reasoning.start).unwrap_or_default())
            };
            return firsts(sentence).any(leads) || Cue::Before.is_in(sentence);
        };
        // "Give a score, but first explain", as against "Give the score first, then explain".
        let is_said_of_reasoning = |first: Range<usize>| {
            let rest = sentence.get(first.end..reasoning.start).unwrap_or_default();
            first.start >= verdict.end && !Cue::Sequence.is_in(rest) && !Cue::And.is_in(rest)
        };
        // "Before the score, explain", as against "Give the score before you explain".
        let is_said_of_verdict = |word: Range<usize>| {
            let is_between = verdict.end <= word.start && word.end <= reasoning.start;
            !is_between || !sentence[word].is_ascii()
        };
        firsts(sentence).any(is_said_of_reasoning)
            || Cue::Before.all(sentence).any(is_said_of_verdict)
    };
    Cue::AtTheEnd.is_in(text)
        || puts_format_last(text)
        || sentence::split(text).any(|sentence| says_so(&text[sentence]))
}

/// Each "first" that sets an order, as those of "evidence-first" and "first principles" do not.
fn firsts(sentence: &str) -> impl Iterator<Item = Range<usize>> {
    Cue::First.all(sentence).filter(|word| {
        let rest = &sentence[word.end..];
        !sentence[..word.start].ends_with('-')
            && !rest.starts_with('-')
            && !rest.starts_with(" princ")
    })
}

/// Whether the format is to close a reply that starts with free reasoning.
pub fn puts_format_last(text: &str) -> bool {
    Cue::FormatLast.is_in(text)
}

/// The word that names each thing asked for, by one of `verbs` or as one of `nouns`.
fn requests(text: &str, verbs: Cue, nouns: Cue, others: Cue) -> Vec<Range<usize>> {
    let object = |(start, reach): (usize, usize)| {
        let clause = clause_at(text, start, reach);
        let noun = nouns.first(clause)?;
        let between = &clause[..noun.start];
        let is_object =
            !others.is_in(between) && !Cue::Explain.is_in(between) && !Cue::Negation.is_in(between);
        is_object.then(|| start + noun.start..start + noun.end)
    };
    let ends = orders(Cue::Give, text)
        .chain(Cue::FollowedBy.all(text))
        .map(|verb| (verb.end, MAX_OBJECT_BYTES));
    let items = listed_objects(text).map(|start| (start, MAX_OBJECT_BYTES / 2));
    let objects = ends.chain(items).filter_map(object);
    let mut found: Vec<_> = objects.chain(orders(verbs, text)).collect();
    // "…and a short justification on the second line"
    let has_own_line = |noun: &Range<usize>| {
        let rest = clause_at(text, noun.end, MAX_OBJECT_BYTES / 2);
        let place = Cue::Opening.first(rest).or_else(|| Cue::Sequence.first(rest));
        place
            .is_some_and(|it| rest[..it.end].ends_with(" line") && !others.is_in(&rest[..it.start]))
    };
    found.extend(nouns.all(text).filter(has_own_line));
    if !text.is_ascii() {
        found.extend(nouns.all(text).filter(|noun| is_unspaced_request(text, noun)));
    }
    found.sort_by_key(|word| word.start);
    found
}

/// A Chinese, Japanese or Korean noun is asked for by a verb anywhere in its clause.
fn is_unspaced_request(text: &str, noun: &Range<usize>) -> bool {
    const ENDS: [char; 8] = ['，', ',', '。', '.', '、', '；', '\n', '：'];
    let lead =
        before(text, noun.start, MAX_OBJECT_BYTES / 2).rsplit(ENDS).next().unwrap_or_default();
    let rest = after(text, noun.end, MAX_OBJECT_BYTES / 2).split(ENDS).next().unwrap_or_default();
    let clause = &text[noun.start - lead.len()..noun.end + rest.len()];
    text[noun.clone()].starts_with(is_unspaced)
        && (Cue::Give.is_in(clause)
            || Cue::Please.is_in(lead)
            || Cue::First.is_in(lead)
            || Cue::Sequence.is_in(lead))
        && !Cue::Negation.is_in(clause)
}

/// Where each item starts in a list such as "Please provide: 1. A score 2. An explanation".
fn listed_objects(text: &str) -> impl Iterator<Item = usize> {
    let (mut end, mut is_asked) = (0, false);
    text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let is_item = is_item(line);
        if !is_item && !line.trim().is_empty() {
            is_asked = orders(Cue::Give, line).any(|verb| opens_a_list(line[verb.end..].trim()));
        }
        (is_item && is_asked)
            .then(|| end - line.trim_start_matches(|c: char| !c.is_alphabetic()).len())
    })
}

/// What follows the verb in "Provide:" or "Give your evaluation with:".
fn opens_a_list(rest: &str) -> bool {
    let Some(lead) = rest.strip_suffix(':') else { return false };
    lead.is_empty() || lead == "the following" || Cue::With.ends(lead)
}

/// Whether the words say that `second` is written after `first`.
fn are_linked(text: &str, first: &Range<usize>, second: &Range<usize>) -> bool {
    if second.start < first.end || second.start - first.end > MAX_LINK_BYTES {
        return false;
    }
    let between = &text[first.end..second.start];
    let clause = last_line(between).rsplit(". ").next().unwrap_or_default();
    let clause = clause.rsplit('。').next().unwrap_or_default();
    let rest =
        after(text, second.end, MAX_OBJECT_BYTES).split(['.', '\n', ',', '。', '，', '、']).next();
    let is_step =
        |word: &Range<usize>| is_item(last_line(before(text, word.start, MAX_OBJECT_BYTES)));
    let is_next_step = between.contains('\n')
        && between.lines().skip(1).all(|line| is_item(line) || line.trim().is_empty())
        && is_step(first)
        && is_step(second)
        && !is_among_aims(text, first.start);
    // "Give a score and explain it" says an order; "give a score and feedback" names two parts.
    let lead = before(between, between.len(), 24);
    let is_verb = match text[second.clone()].is_ascii() {
        true => {
            Cue::Explain.is(&text[second.clone()])
                || between.trim_start_matches(['"', '\'']).starts_with(" or ")
        }
        false => Cue::Give.is_in(lead) || rest.is_some_and(|rest| Cue::Give.is_in(rest)),
    };
    let is_adjacent = Cue::Explain.is(&text[second.clone()]);
    let joint = before(text, second.start, if is_adjacent { 12 } else { 27 });
    let is_coordinated = clause.len() == between.len() && is_verb && Cue::And.is_in(joint);
    // "Give a score. If it is under 10, also provide: 1. Feedback"
    let is_added = Cue::Also.is_in(between) && Cue::Verdict.is_in(between) && is_step(second);
    Cue::Sequence.is_in(clause)
        || rest.is_some_and(|rest| Cue::Sequence.is_in(rest))
        || is_next_step
        || is_coordinated
        || is_added
}

/// Whether the list around `at` says what the model is for, and not what it writes.
fn is_among_aims(text: &str, at: usize) -> bool {
    let mut above = before(text, at, MAX_LINK_BYTES * 2).lines().rev();
    let heading = above.find(|line| !is_item(line) && !line.trim().is_empty());
    heading.is_some_and(|it| Cue::Aims.ends(it.trim_end_matches([':', ' ', '*'])))
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or_default()
}

fn is_item(line: &str) -> bool {
    line.trim_start().starts_with(|c: char| c.is_ascii_digit() || "-•*".contains(c))
}
