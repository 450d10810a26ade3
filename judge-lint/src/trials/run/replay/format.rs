//! What a judge is asked for if it has no schema, and the order in which it replies.

use std::collections::BTreeMap;

use judge_order::{Field, Shape, Vocabulary, reply};

use super::recording::Recorded;
use super::schemas;
use crate::prompt::{self, Setting};
use crate::reply::{Arena, Reply, text};
use crate::schema;
use crate::trials::conversation;

/// Enough calls to tell the judge's own format from a stray reply or a quoted one.
const SAMPLE: usize = 50;

/// The fields that most of its replies have, in their order. If none was recorded, or they show no
/// reasoning, those that most of its prompts ask for.
pub fn fields(requests: &[Recorded], words: &Vocabulary) -> Option<Vec<Field>> {
    let sample = || requests.iter().take(SAMPLE);
    let replied = || sample().filter_map(|it| of_reply(it.call.reply.as_deref()?, words));
    let asked = || sample().flat_map(|request| of_prompt(request, words));
    let has_reasoning = |fields: &Vec<Field>| Shape::new(fields, words).pairs().next().is_some();
    (most_common(replied().filter(has_reasoning)))
        .or_else(|| most_common(asked().filter(has_reasoning)))
        .or_else(|| most_common(replied().chain(asked())))
}

/// Whether most recorded replies depart from the order of a schema that leaves the server free to:
/// Gemini's without `propertyOrdering`, or one whose reasoning is optional.
pub fn is_order_lost(requests: &[Recorded], words: &Vocabulary) -> bool {
    let departs = |request: &Recorded| {
        let asked = request.call.schema.as_ref()?;
        let replied = of_reply(request.call.reply.as_deref()?, words)?;
        let is_cold = Shape::new(&schema::fields(&asked), words).is_cold();
        let is_free = request.body.get("contents").is_some()
            && schema::property_ordering(&asked).is_none()
            || !is_cold && !schemas::optional_reasoning(asked, words).is_empty();
        let replied = Shape::new(&replied, words);
        replied.pairs().next().map(|_| is_free && replied.is_cold() != is_cold)
    };
    let seen: Vec<_> = requests.iter().take(SAMPLE).filter_map(departs).collect();
    seen.iter().filter(|&&departs| departs).count() * 2 > seen.len()
}

/// Whether a request asks for the verdict first. None if it does not say, or says both.
pub fn asks_cold(request: &Recorded, words: &Vocabulary) -> Option<bool> {
    let formats = match &request.call.schema {
        Some(schema) => vec![Field::bare(&schema::fields(&schema))],
        None => of_prompt(request, words),
    };
    let shapes = formats.iter().map(|fields| Shape::new(fields, words));
    let mut orders = shapes.filter_map(|shape| shape.pairs().next().map(|_| shape.is_cold()));
    orders.next().filter(|&first| orders.all(|other| other == first))
}

fn of_reply(written: &str, words: &Vocabulary) -> Option<Vec<Field>> {
    let arena = Arena::new();
    let json = Reply::read(written, &arena, words).filter(|reply| reply.names_a_role(words));
    let json = json.or_else(|| Some(text::read(written, &arena, words)?.as_reply()))?.json;
    Some(Field::bare(&reply::written(&json)?))
}

fn of_prompt(request: &Recorded, words: &Vocabulary) -> Vec<Vec<Field>> {
    let setting = Setting { is_sent: true, ..Setting::default() };
    let parts = conversation::parts(&request.body);
    let texts = parts.iter().filter_map(|part| part.value.as_str());
    let templates = texts.flat_map(|text| prompt::read(text, &setting, words));
    templates.map(|template| Field::bare(&template.fields)).collect()
}

/// By their names. Of equally common ones, the first.
fn most_common(formats: impl Iterator<Item = Vec<Field>>) -> Option<Vec<Field>> {
    let mut counts = BTreeMap::new();
    for (place, fields) in formats.enumerate() {
        let names: Vec<_> = fields.iter().map(|field| field.name.clone()).collect();
        counts.entry(names).or_insert((0, std::cmp::Reverse(place), fields)).0 += 1;
    }
    counts.into_values().max_by_key(|(count, place, _)| (*count, *place)).map(|(.., fields)| fields)
}
