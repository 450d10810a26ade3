//! Finds the JSON that a model meant as its answer, among fences, prose and thinking.

use std::ops::Range;

use super::tree::{is_object, items, members};
use super::{Fault, Salvaged, Tree, is_blank};
use crate::{Hint, Vocabulary};

const THINKING_TAGS: &[&str] = &["think>", "thinking>", "reasoning>", "scratchpad>"];

/// A model's answer, and what stood around it.
pub struct Found<T> {
    /// An object or a list of objects.
    pub value: T,
    /// Where it is in the text.
    pub span: Range<usize>,
    /// Why `value` is only the start of what the model meant to write.
    pub fault: Option<Fault>,
    /// The judgments on the lines just above it, with which it makes a list.
    pub listed_above: Vec<T>,
    /// A thinking block in the text comes before it.
    pub thought_first: bool,
    /// It lies in a thinking block that no answer follows, so it may be a draft.
    pub in_thinking: bool,
}

/// Of several objects in `text`, the last that names a verdict or reasoning counts.
///
/// `read` is [`salvage`](super::salvage), or a faster parser that falls back on it.
pub fn find<'a, T: Tree>(
    text: &'a str,
    words: &Vocabulary,
    mut read: impl FnMut(&'a str) -> Salvaged<T>,
) -> Option<Found<T>> {
    let (mut best, mut best_is_judge) = (None::<Found<T>>, false);
    // Servers drop either tag, so thinking starts with the text unless a tag says otherwise.
    let (mut at, mut thinking_from, mut thought_first, mut in_thinking) = (0, 0, false, false);
    while let Some(skipped) = next_opener(&text.as_bytes()[at..]) {
        at += skipped;
        let rest = &text[at..];
        if let Some(len) = thinking_tag(rest, "</") {
            thought_first |= !is_blank(&text[thinking_from..at]);
            // An object before the end of thinking was a draft, if another follows.
            if let Some(draft) = best.as_mut().filter(|best| best.span.start >= thinking_from) {
                (draft.in_thinking, best_is_judge) = (true, false);
            }
            at += len;
            (thinking_from, in_thinking) = (at, false);
        } else if let Some(len) = thinking_tag(rest, "<") {
            at += len;
            (thinking_from, in_thinking) = (at, true);
            thought_first |= !text[at..].trim_start().starts_with(['<', '{']);
        } else if opens_object(rest) {
            let Salvaged { value, len, fault } = read(rest);
            let is_judge = names_a_role(&value, words);
            if holds_keys(&value) && (is_judge || !best_is_judge) {
                let above = best.filter(|above| {
                    best_is_judge && above.fault.is_none() && breaks_line(&text[above.span.end..at])
                });
                let listed_above = above.map_or_else(Vec::new, |mut above| {
                    above.listed_above.push(above.value);
                    above.listed_above
                });
                let span = at..at + len;
                best = Some(Found { value, span, fault, listed_above, thought_first, in_thinking });
                best_is_judge = is_judge;
            }
            at += len;
        } else {
            at += 1;
        }
    }
    best
}

/// Whether the text opens with a thinking block that has words in it.
pub fn opens_with_thinking(text: &str) -> bool {
    let text = text.trim_start();
    thinking_tag(text, "<").is_some_and(|len| !text[len..].trim_start().starts_with('<'))
}

/// Whether this is an object with a key, or a list that holds one.
pub fn holds_keys<T: Tree>(value: &T) -> bool {
    let has_key = |value| members(value).next().is_some();
    has_key(value) || items(value).iter().any(has_key)
}

/// Whether any key is named as a verdict or as reasoning, outside an echoed schema.
pub fn names_a_role<T: Tree>(value: &T, words: &Vocabulary) -> bool {
    let has_role =
        |key| matches!(words.read(key).hint, Hint::Verdict | Hint::Reasoning | Hint::Marked(_));
    let mut inside = members(value).map(|(_, value)| value).chain(items(value));
    !members(value).any(|(key, value)| key == "properties" && is_object(value))
        && (members(value).any(|(key, _)| has_role(key))
            || inside.any(|value| names_a_role(value, words)))
}

/// The next `{`, `[` or `<`. Testing a block without an early exit lets the compiler use SIMD.
#[inline]
fn next_opener(bytes: &[u8]) -> Option<usize> {
    let is_opener = |byte: &u8| matches!(byte, b'{' | b'[' | b'<');
    let is_plain = |block: &&[u8; 32]| !block.iter().fold(false, |any, byte| any | is_opener(byte));
    let plain = 32 * bytes.as_chunks().0.iter().take_while(is_plain).count();
    bytes[plain..].iter().position(is_opener).map(|at| plain + at)
}

/// Tells `{"key"` and `[{` from `{ADDRESS}`, `\boxed{4}` and `[[B]]`.
fn opens_object(text: &str) -> bool {
    let inside = text[1..].trim_start();
    match text.as_bytes()[0] {
        b'[' => inside.starts_with('{') && opens_object(inside),
        b'{' => {
            let after_word =
                inside.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '_');
            inside.starts_with(['"', '\'', '/']) || after_word.starts_with(':')
        }
        _ => false,
    }
}

fn breaks_line(gap: &str) -> bool {
    gap.contains('\n') && matches!(gap.trim(), "" | ",")
}

fn thinking_tag(text: &str, opener: &str) -> Option<usize> {
    let name = text.strip_prefix(opener)?;
    THINKING_TAGS.iter().find(|&tag| name.starts_with(tag)).map(|tag| opener.len() + tag.len())
}
