//! Finds a hundred words in any letter case, several times faster than an automaton alone.

use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, Input};

const TABLE_BITS: u32 = 18;
/// Letters from the most common in code to the least.
const BY_FREQUENCY: &[u8] = b"etraosinlcdpumfghyvbkwxqjz";

pub struct WordSearch {
    automaton: AhoCorasick,
    /// A bit for each run of four bytes that may be part of a word. Only those reach the automaton.
    runs: Box<[u64; 1 << (TABLE_BITS - 6)]>,
}

fn slot(run: [u8; 4]) -> (usize, u64) {
    let lower = u32::from_le_bytes(run) | 0x2020_2020;
    let hash = lower.wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS);
    (hash as usize >> 6, 1 << (hash & 63))
}

/// Runs of which one must stand at an even offset wherever the word does.
fn runs_of(word: &[u8]) -> Vec<[u8; 4]> {
    let rarity = |letter: &u8| BY_FREQUENCY.iter().position(|known| known == letter).unwrap_or(0);
    let rarest =
        word.array_windows::<5>().max_by_key(|part| part.iter().map(rarity).sum::<usize>());
    match (rarest, word) {
        (Some(&[a, b, c, d, e]), _) => vec![[a, b, c, d], [b, c, d, e]],
        (None, &[a, b, c, ..]) => {
            (0..=255).flat_map(|any| [[a, b, c, any], [any, a, b, c]]).collect()
        }
        _ => Vec::new(),
    }
}

impl WordSearch {
    pub fn new(words: &[&str]) -> Self {
        let mut runs = Box::new([0; _]);
        for (index, bit) in words.iter().flat_map(|word| runs_of(word.as_bytes())).map(slot) {
            runs[index] |= bit;
        }
        if words.iter().any(|word| word.len() < 3) {
            runs.fill(u64::MAX);
        }
        let mut builder = AhoCorasick::builder();
        builder.ascii_case_insensitive(true).kind(Some(AhoCorasickKind::DFA));
        WordSearch { automaton: builder.build(words).expect("a few short words"), runs }
    }

    pub fn is_in(&self, text: &[u8]) -> bool {
        self.find(text).next().is_some()
    }

    /// A match in each identifier that has one, widened to the whole identifier.
    pub fn find(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut at = 0;
        std::iter::from_fn(move || {
            while at < text.len() {
                at = self.next_run(text, at);
                let word = identifier(text, (at + 1).min(text.len()));
                at = word.end.max(at + 2);
                if self.automaton.is_match(Input::new(text).span(word.clone())) {
                    return Some(word);
                }
            }
            None
        })
    }

    /// The next offset, in steps of two, at which a word may stand; at worst the last bytes.
    fn next_run(&self, text: &[u8], mut at: usize) -> usize {
        while let Some(&run) = text[at..].first_chunk() {
            let (index, bit) = slot(run);
            if self.runs[index] & bit != 0 {
                break;
            }
            at += 2;
        }
        at
    }
}

/// The identifier that holds the byte at `at`, or that ends just before it.
fn identifier(text: &[u8], at: usize) -> Range<usize> {
    let is_part = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_' || !byte.is_ascii();
    let before = text[..at].iter().rev().take(80).take_while(is_part).count();
    at - before..at + text[at..].iter().take(200).take_while(is_part).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::WordSearch;

    const WORDS: &[&str] = &["reason", "why", "pass", "explanation", "理由"];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(text in "(reason|WHY|Pass|explanation|理由|reas|wh|[a-c_ :\n]){0,12}") {
            let holds = |part: &&str| WORDS.iter().any(|word| part.to_lowercase().contains(word));
            let expected: Vec<_> = text.split([' ', ':', '\n']).filter(holds).collect();
            let found: Vec<_> = WordSearch::new(WORDS).find(text.as_bytes()).map(|word| &text[word]).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
