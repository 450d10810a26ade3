//! Moves the members of a prompt's JSON examples, and leaves every other byte where it is.

use judge_order::{Field, Vocabulary};

use super::{Departure, closest, covering, permuted, rank};
use crate::edit::{Comments, Permutation};
use crate::prompt::lead_in::{self, LeadIn};
use crate::prompt::{Form, Spans, Template, json, lines, sentence};

/// Each JSON object and list of keys in `text`, at any depth, that is not said to be its input.
pub fn objects(text: &str, vocabulary: &Vocabulary) -> Vec<(Form, Vec<Field<Spans>>)> {
    let examples: Vec<_> = json::examples(text).collect();
    let wording = json::blank_out(text, &examples);
    let is_reply = |it: &Template| lead_in::of(&wording, it.span.start) != LeadIn::Other;
    let lists = lines::blocks(&wording).into_iter().chain(sentence::lists(&wording, vocabulary));
    let lists = lists.filter(|list| list.form == Form::Keys && is_reply(list));
    let examples = examples.into_iter().filter(|example| is_reply(&example.whole));
    let examples = examples.flat_map(|example| example.repeats.into_iter().chain([example.whole]));
    let mut open: Vec<_> = lists.chain(examples).map(|it| (it.form, it.fields)).collect();
    let mut objects = Vec::new();
    while let Some((form, mut fields)) = open.pop() {
        open.extend(fields.iter_mut().map(|field| (form, std::mem::take(&mut field.children))));
        objects.push((form, fields));
    }
    objects
}

/// Each JSON example whose keys, at any depth, do not follow `order`.
///
/// Keys that `order` does not name keep their places, and so do unrelated objects.
pub(super) fn departures(text: &str, order: &[Field]) -> Vec<Departure> {
    let departure = |example: json::Example| {
        let mut objects = Vec::new();
        for template in example.repeats.iter().chain([&example.whole]) {
            collect(text, &template.fields, order, &mut objects);
        }
        let span = covering(&example.whole.span, &objects);
        let mended = (!objects.is_empty()).then(|| permuted(text, &span, objects))?;
        Some(Departure { form: Form::Json, span, mended: Some(mended) })
    };
    json::examples(text).filter_map(departure).collect()
}

fn collect<T>(
    text: &str,
    fields: &[Field<Spans>],
    order: &[Field<T>],
    objects: &mut Vec<Permutation>,
) {
    let names: Vec<_> = fields.iter().map(|field| field.name.as_str()).collect();
    let wanted = closest(&names, order).1;
    let rank = |field: &Field<Spans>| rank(&field.name, wanted);
    let mut ranked: Vec<_> =
        fields.iter().filter_map(|field| Some((rank(field)?, field.data.member.clone()))).collect();
    if !ranked.is_sorted_by_key(|(rank, _)| *rank) && stand_side_by_side(text, fields) {
        ranked.sort_by_key(|(rank, _)| *rank);
        let members: Vec<_> = ranked.into_iter().map(|(_, member)| member).collect();
        let bare = || members.iter().map(|member| vec![member.clone()]).collect();
        objects.extend(Permutation::of(&Comments::ANY.parts(text, &members).unwrap_or_else(bare)));
    }
    for field in fields.iter().filter(|field| !field.children.is_empty()) {
        let inner = rank(field).map_or(order, |at| &wanted[at].children);
        collect(text, &field.children, inner, objects);
    }
}

/// A schema's `allOf` gathers fields from several objects.
fn stand_side_by_side(text: &str, fields: &[Field<Spans>]) -> bool {
    fields.windows(2).all(|pair| {
        let gap = text.get(pair[0].data.member.end..pair[1].data.member.start);
        gap.is_some_and(|gap| !gap.contains("properties"))
    })
}

/// Puts `member`, such as `"quote": "..."`, first in each JSON example that has two of `keys`.
pub fn lead_examples_with(text: &str, keys: &[String], member: &str) -> String {
    let (mut led, mut copied) = (String::new(), 0);
    for fields in json::examples(text).map(|example| example.whole.fields) {
        let known = fields.iter().filter(|field| keys.contains(&field.name)).count();
        let first = fields.iter().map(|field| field.data.member.start).min();
        if let Some(first) = first.filter(|_| known >= 2) {
            let before = &text[copied..first];
            let indent = &before[before.trim_end().len()..];
            led += &format!("{before}{member},{}", if indent.is_empty() { " " } else { indent });
            copied = first;
        }
    }
    led + &text[copied..]
}
