//! Tables of phrases, found as whole words in any letter case.
//!
//! A phrase can only start where a word does, so looking there alone is several times quicker than
//! an automaton, and a table costs next to nothing to build.

use std::ops::Range;
use std::sync::OnceLock;

use wide::u8x16;

const BLOCK: usize = 64;

/// Phrases with `|` between them. One that ends in `*` also matches the start of a word.
pub struct Phrases {
    list: &'static str,
    table: OnceLock<Table>,
}

/// Bytes are told apart by their last five bits, which are the same for a letter in either case.
#[derive(Default)]
struct Table {
    /// For each first byte, a bit for each second.
    openings: [u32; 32],
    by_first: [Vec<Phrase>; 32],
}

struct Phrase {
    text: &'static [u8],
    is_stem: bool,
}

fn class(byte: u8) -> usize {
    usize::from(byte & 31)
}

impl Table {
    fn of(list: &'static str) -> Self {
        let mut table = Table::default();
        for written in list.split('|') {
            let text = written.trim_end_matches('*').as_bytes();
            table.openings[class(text[0])] |= text.get(1).map_or(!0, |&next| 1 << class(next));
            table.by_first[class(text[0])].push(Phrase { text, is_stem: written.ends_with('*') });
        }
        table
    }

    fn may_open(&self, text: &[u8], at: usize) -> bool {
        let next = text.get(at + 1).copied().unwrap_or_default();
        self.openings[class(text[at])] >> class(next) & 1 == 1
    }

    fn at<'a>(&'a self, text: &'a [u8], start: usize) -> impl Iterator<Item = Range<usize>> + 'a {
        let phrases = text.get(start).map_or(&[][..], |&first| &self.by_first[class(first)]);
        phrases.iter().filter_map(move |phrase| {
            let end = start + phrase.text.len();
            let written = text.get(start..end)?;
            let is_it = written.last()?.eq_ignore_ascii_case(phrase.text.last()?)
                && written.eq_ignore_ascii_case(phrase.text);
            (is_it && (phrase.is_stem || is_word_edge(text, end))).then_some(start..end)
        })
    }
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        Phrases { list, table: OnceLock::new() }
    }

    fn table(&self) -> &Table {
        self.table.get_or_init(|| Table::of(self.list))
    }

    /// Every match, ordered by where it starts.
    pub fn all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let (table, text) = (self.table(), text.as_bytes());
        let mut starts = WordStarts { text, block: 0, left: word_starts(text, 0) };
        let openings = std::iter::from_fn(move || starts.find(|&at| table.may_open(text, at)));
        openings.flat_map(move |at| table.at(text, at))
    }

    pub fn first(&self, text: &str) -> Option<Range<usize>> {
        self.all(text).next()
    }

    /// The match that ends last.
    pub fn last(&self, text: &str) -> Option<Range<usize>> {
        self.all(text).max_by_key(|found| found.end)
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.first(text).is_some()
    }

    pub fn starts(&self, text: &str) -> bool {
        self.table().at(text.as_bytes(), 0).next().is_some()
    }

    pub fn is(&self, text: &str) -> bool {
        self.table().at(text.as_bytes(), 0).any(|found| found.end == text.len())
    }
}

/// The offset of each word, and of each byte that is neither in a word nor a space.
struct WordStarts<'a> {
    text: &'a [u8],
    block: usize,
    /// A bit for each start in the block that is still to come.
    left: u64,
}

impl Iterator for WordStarts<'_> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        while self.left == 0 {
            self.block += BLOCK;
            if self.block >= self.text.len() {
                return None;
            }
            self.left = word_starts(self.text, self.block);
        }
        let at = self.block + self.left.trailing_zeros() as usize;
        self.left &= self.left - 1;
        Some(at)
    }
}

fn word_starts(text: &[u8], from: usize) -> u64 {
    let block = text[from..].first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [b' '; BLOCK];
        padded[..text.len() - from].copy_from_slice(&text[from..]);
        padded
    });
    let within = |bytes: u8x16, low, high| {
        bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).simd_eq(bytes)
    };
    let (mut letters, mut spaces) = (0, 0);
    for (index, &part) in block.as_chunks().0.iter().enumerate() {
        let part = u8x16::from_array(part);
        let is_letter = within(part | u8x16::splat(0x20), b'a', b'z') | within(part, b'0', b'9');
        letters |= u64::from(is_letter.to_bitmask()) << (index * 16);
        spaces |= u64::from(part.simd_eq(u8x16::splat(b' ')).to_bitmask()) << (index * 16);
    }
    let follows_letter = text[..from].last().is_some_and(u8::is_ascii_alphanumeric);
    !(letters & (letters << 1 | u64::from(follows_letter)) | spaces)
}

/// Only ASCII letters join up, as Chinese and Japanese put no space between words.
fn is_word_edge(text: &[u8], at: usize) -> bool {
    let is_letter = |at: usize| text.get(at).is_some_and(u8::is_ascii_alphanumeric);
    at == 0 || !is_letter(at - 1) || !is_letter(at)
}

/// At most `limit` bytes of `text` that end at `end`.
pub fn before(text: &str, end: usize, limit: usize) -> &str {
    &text[text.ceil_char_boundary(end.saturating_sub(limit))..end]
}

/// At most `limit` bytes of `text` from `start`.
pub fn after(text: &str, start: usize, limit: usize) -> &str {
    &text[start..text.floor_char_boundary(start + limit)]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Phrases, is_word_edge};

    const LIST: &str = "a|you are|scor*|: {|\n{|输出";

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(text in "(You are|SCOR|scor|输出|[ae1_ :{\n]){0,60}") {
            let lower = text.to_lowercase();
            let mut expected = Vec::new();
            for phrase in LIST.split('|') {
                for (at, found) in lower.match_indices(phrase.trim_end_matches('*')) {
                    let is_edge = |at| is_word_edge(text.as_bytes(), at);
                    if is_edge(at) && (phrase.ends_with('*') || is_edge(at + found.len())) {
                        expected.push(at..at + found.len());
                    }
                }
            }
            expected.sort_by_key(|found| found.start);
            prop_assert_eq!(Phrases::new(LIST).all(&text).collect::<Vec<_>>(), expected);
        }
    }
}
