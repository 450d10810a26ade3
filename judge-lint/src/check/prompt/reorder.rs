//! Moves the members of a prompt's JSON examples, and leaves every other byte where it is.

use std::ops::Range;

use judge_order::Field;

use super::{Spans, json};

/// `text` with slot `i` holding what slot `order[i]` held. The slots ascend and do not overlap.
pub fn permute(text: &str, slots: &[Range<usize>], order: &[usize]) -> String {
    let mut permuted = String::with_capacity(text.len());
    let mut copied = 0;
    for (slot, &from) in slots.iter().zip(order) {
        permuted.push_str(&text[copied..slot.start]);
        permuted.push_str(&text[slots[from].clone()]);
        copied = slot.end;
    }
    permuted + &text[copied..]
}

/// The slots and order for [`permute`] that put `members`, which ascend, in `order`.
///
/// Commas stay. Where each member ends its line, the comment on that line goes with it.
fn with_comments(members: &[&Spans], order: &[usize]) -> (Vec<Range<usize>>, Vec<usize>) {
    let bare = members.iter().map(|spans| spans.member.clone());
    let comments: Option<Vec<_>> = members.iter().map(|spans| spans.comment.clone()).collect();
    match comments {
        Some(comments) => (
            bare.zip(comments).flat_map(<[_; 2]>::from).collect(),
            order.iter().flat_map(|from| [2 * from, 2 * from + 1]).collect(),
        ),
        None => (bare.collect(), order.to_vec()),
    }
}

/// Rewrites each JSON example of the reply in `text` so that its keys follow `order`, at any depth.
///
/// Keys that `order` does not name keep their places, and so do unrelated objects.
pub fn reorder_examples<T>(text: &str, order: &[Field<T>]) -> String {
    let mut objects = Vec::new();
    for example in json::examples(text) {
        for template in example.repeats.iter().chain([&example.whole]) {
            collect(text, &template.fields, order, &mut objects);
        }
    }
    // A permutation keeps an object's length, so going from the inside out keeps every range valid.
    objects.sort_by_key(|(slots, _)| (extent(slots).len(), slots[0].start));
    objects.dedup_by_key(|(slots, _)| extent(slots));
    let mut text = text.to_owned();
    for (slots, order) in objects {
        let whole = extent(&slots);
        let within = |slot: &Range<usize>| slot.start - whole.start..slot.end - whole.start;
        let slots: Vec<_> = slots.iter().map(within).collect();
        let permuted = permute(&text[whole.clone()], &slots, &order);
        text.replace_range(whole, &permuted);
    }
    text
}

type Permutation = (Vec<Range<usize>>, Vec<usize>);

fn extent(slots: &[Range<usize>]) -> Range<usize> {
    slots[0].start..slots[slots.len() - 1].end
}

fn collect<T>(
    text: &str,
    fields: &[Field<Spans>],
    order: &[Field<T>],
    objects: &mut Vec<Permutation>,
) {
    let wanted = closest(fields, order).1;
    let rank = |field: &Field<Spans>| wanted.iter().position(|other| other.name == field.name);
    let (members, ranks): (Vec<_>, Vec<_>) =
        fields.iter().filter_map(|field| Some((&field.data, rank(field)?))).unzip();
    if !ranks.is_sorted() && stand_side_by_side(text, fields) {
        let mut permutation: Vec<_> = (0..ranks.len()).collect();
        permutation.sort_by_key(|&at| ranks[at]);
        objects.push(with_comments(&members, &permutation));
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

/// The object in `order`, at any depth, that shares the most keys with `fields`; and how many.
fn closest<'a, T>(fields: &[Field<Spans>], order: &'a [Field<T>]) -> (usize, &'a [Field<T>]) {
    let is_shared = |wanted: &&Field<T>| fields.iter().any(|field| field.name == wanted.name);
    let own = (order.iter().filter(is_shared).count(), order);
    let nested = order.iter().map(|field| closest(fields, &field.children));
    nested.fold(own, |best, next| if next.0 > best.0 { next } else { best })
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
