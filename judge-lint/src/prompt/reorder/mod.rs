//! Puts the reply formats of a prompt in another order. Parts change places, and none is reworded.

mod clauses;
mod json;
mod lists;
mod tags;

use std::ops::Range;

use judge_order::{Field, Shape, Vocabulary, words};

use super::Form;
use crate::edit::{Permutation, permute};
pub use json::{lead_examples_with, objects};

/// One statement of the format that is not in the wanted order.
struct Departure {
    form: Form,
    span: Range<usize>,
    /// What to put there, if moving its parts is enough.
    mended: Option<String>,
}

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
    let finders: [&dyn Fn(&str) -> Vec<Departure>; 4] = [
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
        for Departure { form, span, mended } in found {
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

/// The text of `span` after `permutations`, which all lie inside it.
fn permuted(text: &str, span: &Range<usize>, permutations: Vec<Permutation>) -> String {
    let shift = |part: &Range<usize>| part.start - span.start..part.end - span.start;
    let shifted: Vec<_> = permutations.into_iter().map(|it| it.map(shift)).collect();
    let mut part = text[span.clone()].to_owned();
    permute(&mut part, shifted.iter().collect());
    part
}

/// A stretch that holds `span` and all that `permutations` move.
fn covering(span: &Range<usize>, permutations: &[Permutation]) -> Range<usize> {
    let extents = permutations.iter().map(Permutation::extent);
    extents.fold(span.clone(), |all, one| all.start.min(one.start)..all.end.max(one.end))
}
