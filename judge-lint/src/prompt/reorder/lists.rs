//! Lists of keys and labelled values, a line each or within a sentence.

use std::ops::Range;

use judge_order::{Field, Role, Shape, Vocabulary};

use super::{Departure, Members, closest, rank};
use crate::edit::key_list;
use crate::prompt::lead_in::{self, LeadIn};
use crate::prompt::{Form, Spans, Template, json, lines, sentence};

pub(super) fn departures(text: &str, order: &[Field], vocabulary: &Vocabulary) -> Vec<Departure> {
    let wording = json::blank_out(text, &json::examples(text).collect::<Vec<_>>());
    let lists =
        lines::blocks(&wording).into_iter().chain(sentence::lists_of_piece(&wording, vocabulary));
    let departure = |list: Template| {
        let mut moves = Vec::new();
        collect(text, &list, &list.fields, order, vocabulary, &mut moves);
        if moves.is_empty() || lead_in::of(&wording, list.span.start) == LeadIn::Other {
            return None;
        }
        // Only the fields that move are the format. The lines around them may be the judged text.
        let (spans, objects): (Vec<_>, _) = moves.into_iter().unzip();
        Some(Departure::moving(text, list.form, spans[0].clone(), objects))
    };
    lists.filter_map(departure).collect()
}

/// For each object that is out of order: where its fields stand, and how to move them if they can.
fn collect(
    text: &str,
    list: &Template,
    fields: &[Field<Spans>],
    order: &[Field],
    vocabulary: &Vocabulary,
    moves: &mut Vec<(Range<usize>, Option<Members>)>,
) {
    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
    let wanted = closest(&names, order).1;
    // `Reasoning: {{ reasoning }}` hands the model a text, and asks for none.
    let asked = fields.iter().filter(|field| field.mark != Some(Role::Other));
    let mut named: Vec<_> = asked.filter(|field| rank(&field.name, wanted).is_some()).collect();
    if !named.is_sorted_by_key(|field| rank(&field.name, wanted)) {
        let span = named[0].data.key.start..named[named.len() - 1].data.member.end;
        let as_listed = named.iter().filter_map(|it| wanted.get(rank(&it.name, wanted)?).cloned());
        let as_listed: Vec<_> = as_listed.collect();
        let listed = Shape::new(&as_listed, vocabulary);
        let is_contrary = listed.pairs().next().is_some()
            && listed.is_cold() != Shape::new(wanted, vocabulary).is_cold();
        named.sort_by_key(|field| rank(&field.name, wanted));
        let keys: Vec<_> = named.iter().map(|field| field.data.key.clone()).collect();
        let members = match list.form {
            Form::Keys => {
                let all: Vec<_> = fields.iter().map(|field| field.data.key.clone()).collect();
                key_list::items(text, &keys, &all)
            }
            _ => labelled(text, fields, &named),
        };
        if members.is_some() || is_contrary {
            moves.push((span, members));
        }
    }
    for field in fields.iter().filter(|field| !field.children.is_empty()) {
        let inner = rank(&field.name, wanted).map_or(order, |at| &wanted[at].children);
        collect(text, list, &field.children, inner, vocabulary, moves);
    }
}

/// Each of the `moving` labels with its value. `None` if it is unclear where a value ends.
fn labelled(text: &str, all: &[Field<Spans>], moving: &[&Field<Spans>]) -> Option<Members> {
    let start = |field: &Field<Spans>| key_list::start_of_markup(text, &field.data.key);
    // An example that is a whole turn is all labels and values, however many lines those have.
    let is_whole_turn = text[..start(all.first()?)].trim().is_empty() && all.len() == moving.len();
    let member = |field: &&Field<Spans>| {
        let Spans { key, member } = &field.data;
        let opens_line = !text[..key.start].rsplit('\n').next()?.contains(char::is_alphabetic);
        let shares_line = |other: &Field<Spans>| {
            text.get(key.end..other.data.key.start).is_some_and(|between| !between.contains('\n'))
        };
        if !opens_line || all.iter().any(shares_line) || text[..key.start].ends_with(['<', '[']) {
            return within_sentence(text, key, member.end);
        }
        let next = all.iter().map(start).find(|&other| other > key.start);
        let end = match is_whole_turn {
            true => next.unwrap_or(text.len()),
            false => key_list::with_lines_below(text, member).end,
        };
        let is_followed_by_more = |next| text[end.min(next)..next].contains(char::is_alphanumeric);
        let has_value = text[key.end..end].contains(|c: char| !c.is_whitespace());
        (has_value && !next.is_some_and(is_followed_by_more))
            .then(|| start(field)..text[..end].trim_end().len())
    };
    moving.iter().map(|field| Some(vec![member(field)?])).collect()
}

/// `Score: <1 to 5>` or `[score]`, but not `Score: a number`, which has no clear end.
fn within_sentence(text: &str, key: &Range<usize>, end: usize) -> Option<Range<usize>> {
    if text[..key.start].ends_with(['<', '[']) && text[key.end..].starts_with(['>', ']']) {
        return Some(key.start - 1..key.end + 1);
    }
    let value = text[key.end..end].strip_prefix(':')?.trim_start();
    let closer = [('<', '>'), ('[', ']')].into_iter().find(|pair| value.starts_with(pair.0))?.1;
    Some(key.start..end - value.len() + value.rfind(closer)? + 1)
}
