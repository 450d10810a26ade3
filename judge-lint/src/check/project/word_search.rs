//! Finds a hundred words in any letter case, several times faster than an automaton alone.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::is_in_name;

const TABLE_BITS: u32 = 18;
/// Letters from the most common in code to the least.
const BY_FREQUENCY: &[u8] = b"etraosinlcdpumfghyvbkwxqjz";
/// Words that code is full of, whose runs would keep stopping the search.
const COMMON: &str = "provide value except optional operation command module import string \
                      explicit through though marked class return request response valid";
/// Runs are tried at every second offset, a block at a time, and the last reaches past its block.
const BLOCK: usize = 16;
const REACH: usize = BLOCK + 2;

/// Four bytes, the same in either letter case.
type Run = u32;

pub struct WordSearch {
    words: Vec<Box<[u8]>>,
    /// Each word that a run may be part of, and how far into the word the run ends.
    by_run: FxHashMap<Run, Vec<(usize, usize)>>,
    /// A bit for each run in `by_run`.
    filter: Box<[u64; 1 << (TABLE_BITS - 6)]>,
    /// Those of one or two letters, which no run stands for.
    short: Vec<usize>,
}

fn run(bytes: [u8; 4]) -> Run {
    u32::from_le_bytes(bytes) | 0x2020_2020
}

fn slot(run: Run) -> (usize, u32) {
    let hash = run.wrapping_mul(0x9e37_79b1) >> (32 - TABLE_BITS);
    (hash as usize >> 6, hash & 63)
}

/// Runs of which one must stand at an even offset wherever the word does, and where each ends.
fn runs_of(word: &[u8]) -> Vec<(Run, usize)> {
    let rarity = |letter: &u8| BY_FREQUENCY.iter().position(|known| known == letter).unwrap_or(0);
    let parts = word.array_windows::<5>().enumerate();
    let is_rare = |run: &[u8]| memchr::memmem::find(COMMON.as_bytes(), run).is_none();
    let rarest = parts.max_by_key(|(_, part)| {
        (part.windows(4).all(is_rare), part[1..4].iter().map(rarity).sum::<usize>())
    });
    let anything = (0..=255).filter(|byte| byte & 0x20 != 0);
    match (rarest, word) {
        (Some((at, &[a, b, c, d, e])), _) => {
            vec![(run([a, b, c, d]), at + 4), (run([b, c, d, e]), at + 5)]
        }
        (None, &[a, b, c, d]) => {
            anything.map(|any| (run([b, c, d, any]), 5)).chain([(run([a, b, c, d]), 4)]).collect()
        }
        (None, &[a, b, c]) => {
            anything.flat_map(|any| [(run([a, b, c, any]), 4), (run([any, a, b, c]), 3)]).collect()
        }
        _ => Vec::new(),
    }
}

impl WordSearch {
    pub fn new(words: &[&str]) -> Self {
        let is_needed =
            |word: &&&str| !words.iter().any(|part| part != *word && word.contains(part));
        let words = words.iter().filter(is_needed).map(|word| word.as_bytes().into());
        let words: Vec<Box<[u8]>> = words.collect();
        let (mut by_run, mut filter) = (FxHashMap::<_, Vec<_>>::default(), Box::new([0; _]));
        for (index, word) in words.iter().enumerate() {
            for (run, end) in runs_of(word) {
                by_run.entry(run).or_default().push((index, end));
                filter[slot(run).0] |= 1 << slot(run).1;
            }
        }
        let short = (0..words.len()).filter(|&index| words[index].len() < 3).collect();
        WordSearch { words, by_run, filter, short }
    }

    pub fn is_in(&self, text: &[u8]) -> bool {
        self.find(text).next().is_some()
    }

    /// A match in each identifier that has one, widened to the whole identifier.
    pub fn find(&self, text: &[u8]) -> impl Iterator<Item = Range<usize>> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let word = identifier(text, self.next_match(text, from)?);
            from = word.end.max(from + 1);
            Some(word)
        })
    }

    /// Where the first word at or after `from` starts.
    fn next_match(&self, text: &[u8], from: usize) -> Option<usize> {
        let text = text.get(from..)?;
        let mut at = 0;
        while at < text.len() {
            while let Some(block) = text[at..].first_chunk().filter(|_| self.short.is_empty())
                && self.passing(block).fold(0, |any, passes| any | passes) & 1 == 0
            {
                at += BLOCK;
            }
            let block = text[at..].first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn(|index| text.get(at + index).copied().unwrap_or(b' '))
            });
            let mut left = self.passing(&block).rfold(0, |mask, passes| mask << 2 | passes & 1);
            left |= if self.short.is_empty() { 0 } else { 0x5555 };
            while left != 0 {
                let offset = left.trailing_zeros() as usize;
                let run = run(std::array::from_fn(|index| block[offset + index]));
                if let Some(start) = self.word_with(run, text, at + offset) {
                    return Some(from + start);
                }
                left &= left - 1;
            }
            at += BLOCK;
        }
        None
    }

    /// For each run in a block, a number whose last bit says whether it passes the filter.
    #[inline(always)]
    fn passing(&self, block: &[u8; REACH]) -> impl DoubleEndedIterator<Item = u64> {
        (0..BLOCK / 2).map(|nth| {
            let (index, bit) = slot(run(std::array::from_fn(|index| block[2 * nth + index])));
            self.filter[index] >> bit
        })
    }

    /// The start of a word that has this run, which stands at `at`.
    fn word_with(&self, run: Run, text: &[u8], at: usize) -> Option<usize> {
        let short = self.short.iter().flat_map(|&index| [(index, 4), (index, 3)]);
        let mut words = self.by_run.get(&run).into_iter().flatten().copied().chain(short);
        words.find_map(|(index, end)| {
            let (word, start) = (&self.words[index], (at + 4).checked_sub(end)?);
            text.get(start..start + word.len())?.eq_ignore_ascii_case(word).then_some(start)
        })
    }
}

/// The identifier that holds the byte at `at`.
fn identifier(text: &[u8], at: usize) -> Range<usize> {
    let is_part = |byte: &&u8| is_in_name(**byte);
    let before = text[..at].iter().rev().take(80).take_while(is_part).count();
    at - before..at + text[at..].iter().take(200).take_while(is_part).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::WordSearch;

    const WORDS: &[&str] = &["reason", "why", "pass", "explanation", "理由"];
    const WITH_SHORT: &[&str] = &["reason", "ab"];

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn finds_what_a_plain_search_finds(text in "(reason|WHY|Pass|explanation|理由|reas|wh|[a-c_ :\n]){0,12}") {
            for words in [WORDS, WITH_SHORT] {
                let holds = |part: &&str| words.iter().any(|word| part.to_lowercase().contains(word));
                let expected: Vec<_> = text.split([' ', ':', '\n']).filter(holds).collect();
                let found: Vec<_> = WordSearch::new(words).find(text.as_bytes()).map(|word| &text[word]).collect();
                prop_assert_eq!(found, expected);
            }
        }
    }
}
