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

/// Rewrites each JSON example of the reply in `text` so that its keys follow `order`, at any depth.
///
/// Keys that `order` does not name keep their places, and so do unrelated objects.
pub fn reorder_examples<T>(text: &str, order: &[Field<T>]) -> String {
    let mut objects = Vec::new();
    for example in json::examples(text) {
        for template in example.repeats.iter().chain([&example.whole]) {
            collect(&template.fields, order, &mut objects);
        }
    }
    // A permutation keeps an object's length, so going from the inside out keeps every range valid.
    objects.sort_by_key(|(slots, _)| slots[slots.len() - 1].end - slots[0].start);
    let mut text = text.as_bytes().to_vec();
    for (slots, order) in objects {
        let whole = slots[0].start..slots[slots.len() - 1].end;
        let slots: Vec<_> =
            slots.iter().map(|slot| slot.start - whole.start..slot.end - whole.start).collect();
        let permuted = permute(&String::from_utf8_lossy(&text[whole.clone()]), &slots, &order);
        text[whole].copy_from_slice(permuted.as_bytes());
    }
    String::from_utf8(text).expect("members start and end on character boundaries")
}

type Permutation = (Vec<Range<usize>>, Vec<usize>);

fn collect<T>(fields: &[Field<Spans>], order: &[Field<T>], objects: &mut Vec<Permutation>) {
    let wanted = closest(fields, order).1;
    let rank = |field: &Field<Spans>| wanted.iter().position(|other| other.name == field.name);
    let mut ranked: Vec<_> =
        fields.iter().filter_map(|field| Some((field.data.member.clone(), rank(field)?))).collect();
    ranked.sort_by_key(|(slot, _)| slot.start);
    // A schema's `allOf` or `$ref` can gather fields that do not stand side by side.
    let are_siblings = ranked.is_sorted_by(|(a, _), (b, _)| a.end <= b.start);
    let mut permutation: Vec<_> = (0..ranked.len()).collect();
    permutation.sort_by_key(|&at| ranked[at].1);
    if are_siblings && !permutation.is_sorted() {
        let slots: Vec<_> = ranked.into_iter().map(|(slot, _)| slot).collect();
        if objects.last().is_none_or(|(last, _)| *last != slots) {
            objects.push((slots, permutation));
        }
    }
    for field in fields.iter().filter(|field| !field.children.is_empty()) {
        let inner = rank(field).map_or(order, |at| &wanted[at].children);
        collect(&field.children, inner, objects);
    }
}

/// The object in `order`, at any depth, that shares the most keys with `fields`; and how many.
fn closest<'a, T>(fields: &[Field<Spans>], order: &'a [Field<T>]) -> (usize, &'a [Field<T>]) {
    let is_shared = |wanted: &&Field<T>| fields.iter().any(|field| field.name == wanted.name);
    let own = (order.iter().filter(is_shared).count(), order);
    let nested = order.iter().map(|field| closest(fields, &field.children));
    nested.fold(own, |best, next| if next.0 > best.0 { next } else { best })
}
