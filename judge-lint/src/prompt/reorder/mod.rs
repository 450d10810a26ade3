//! Puts the reply formats of a prompt in another order. Parts change places, and none is reworded.

mod clauses;
mod json;
mod lists;
mod tags;
#[cfg(test)]
mod tests;

use std::ops::Range;

use judge_order::{Field, Shape, Vocabulary, words};

use super::Form;
use super::json::blank_out;
use super::lead_in::{self, LeadIn};
use crate::edit::{Permutation, permute};
pub use json::{lead_examples_with, objects};

/// The members of one object in their new order, each as its parts. See [`Permutation::of`].
pub type Members = Vec<Vec<Range<usize>>>;

/// One statement of the format that is not in the wanted order.
pub struct Departure {
    pub form: Form,
    pub span: Range<usize>,
    /// What to put there, if moving its parts is enough.
    mended: Option<String>,
    /// Each object whose members change places for that.
    pub moves: Vec<Members>,
}

impl Departure {
    /// An object is `None` if its members cannot change places.
    fn moving(text: &str, form: Form, span: Range<usize>, objects: Vec<Option<Members>>) -> Self {
        let moves: Vec<_> = objects.iter().flatten().cloned().collect();
        let permutations: Vec<_> = moves.iter().filter_map(|it| Permutation::of(it)).collect();
        if permutations.len() < objects.len() {
            return Departure { form, span, mended: None, moves: Vec::new() };
        }
        let extents = permutations.iter().map(Permutation::extent);
        let span = extents.fold(span, |all, one| all.start.min(one.start)..all.end.max(one.end));
        let shift = |part: &Range<usize>| part.start - span.start..part.end - span.start;
        let shifted: Vec<_> = permutations.into_iter().map(|it| it.map(shift)).collect();
        let mut mended = text[span.clone()].to_owned();
        permute(&mut mended, shifted.iter().collect());
        Departure { form, span, mended: Some(mended), moves }
    }
}

/// Each example, list and run of tags that does not follow `order`, and is not said to be the input.
pub fn departures(text: &str, order: &[Field], vocabulary: &Vocabulary) -> Vec<Departure> {
    let mut examples = json::departures(text, order);
    let wording = blank_out(text, &super::json::examples(text).collect::<Vec<_>>());
    examples.retain(|it| lead_in::of(&wording, it.span.start) != LeadIn::Other);
    let others = [lists::departures(text, order, vocabulary), tags::departures(text, order)];
    examples.into_iter().chain(others.into_iter().flatten()).collect()
}

type Finder<'a> = &'a dyn Fn(&str) -> Vec<Departure>;

pub struct Reordered {
    pub text: String,
    /// The statements that still give another order, and need rewording.
    pub unmoved: Vec<(Form, String)>,
}

/// Rewrites each example, list of keys, labelled line, tag and sentence in `text` to follow `order`.
///
/// `is_format` is asked about each, as the text that a prompt quotes may look like a format too.
pub fn reorder(
    text: &str,
    order: &[Field],
    vocabulary: &Vocabulary,
    is_format: &mut dyn FnMut(&str) -> bool,
) -> Reordered {
    let is_cold = Shape::new(order, vocabulary).is_cold();
    let finders: [Finder; 4] = [
        &|text| json::departures(text, order),
        &|text| lists::departures(text, order, vocabulary),
        &|text| tags::departures(text, order),
        &|text| clauses::departures(text, is_cold, vocabulary),
    ];
    let (mut text, mut unmoved) = (text.to_owned(), Vec::new());
    for find in finders {
        let mut found = find(&text);
        found.sort_by_key(|departure| departure.span.start);
        let (mut new, mut copied) = (String::new(), 0);
        for Departure { form, span, mended, .. } in found {
            match mended {
                _ if span.start < copied || !is_format(&text[span.clone()]) => {}
                Some(mended) => {
                    new.extend([&text[copied..span.start], &mended]);
                    copied = span.end;
                }
                None => unmoved.push((form, text[span].to_owned())),
            }
        }
        text = new + &text[copied..];
    }
    Reordered { text, unmoved }
}

/// Where `order` has the field of this name, be it written `is_correct` or `Is correct`.
fn rank<T>(name: &str, order: &[Field<T>]) -> Option<usize> {
    let exact = order.iter().position(|field| field.name == name);
    exact.or_else(|| order.iter().position(|field| words(&field.name) == words(name)))
}

/// The object in `order`, at any depth, that has the most of `names`; and how many.
fn closest<'a, T>(names: &[&str], order: &'a [Field<T>]) -> (usize, &'a [Field<T>]) {
    let own = (names.iter().filter(|name| rank(name, order).is_some()).count(), order);
    let nested = order.iter().map(|field| closest(names, &field.children));
    nested.fold(own, |best, next| if next.0 > best.0 { next } else { best })
}
