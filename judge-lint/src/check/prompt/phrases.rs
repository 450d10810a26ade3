//! Tables of phrases, found as whole words in any letter case.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;

/// Phrases with `|` between them. One that ends in `*` also matches the start of a word.
pub struct Phrases {
    list: &'static str,
    built: OnceLock<(AhoCorasick, Vec<&'static str>)>,
}

impl Phrases {
    pub const fn new(list: &'static str) -> Self {
        Phrases { list, built: OnceLock::new() }
    }

    /// Every match, ordered by where it ends.
    pub fn all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let (searcher, phrases) = self.built.get_or_init(|| {
            let phrases: Vec<_> = self.list.split('|').collect();
            (searcher(phrases.iter().map(|phrase| phrase.trim_end_matches('*'))), phrases)
        });
        let found = searcher.find_overlapping_iter(text).filter(|found| {
            is_word_edge(text, found.start())
                && (is_word_edge(text, found.end()) || phrases[found.pattern()].ends_with('*'))
        });
        found.map(|found| found.range())
    }

    pub fn first(&self, text: &str) -> Option<Range<usize>> {
        self.all(text).next()
    }

    pub fn last(&self, text: &str) -> Option<Range<usize>> {
        self.all(text).last()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.first(text).is_some()
    }

    pub fn starts(&self, text: &str) -> bool {
        let head = &text[..text.floor_char_boundary(40)];
        self.all(head).any(|found| found.start == 0)
    }

    pub fn is(&self, text: &str) -> bool {
        text.len() < 40 && self.all(text).any(|found| found.len() == text.len())
    }
}

pub fn searcher<'a>(patterns: impl IntoIterator<Item = &'a str>) -> AhoCorasick {
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .kind(Some(aho_corasick::AhoCorasickKind::DFA))
        .build(patterns)
        .expect("the tables are small")
}

/// Only ASCII letters join up, as Chinese and Japanese put no space between words.
fn is_word_edge(text: &str, at: usize) -> bool {
    let is_letter = |at: usize| text.as_bytes().get(at).is_some_and(u8::is_ascii_alphanumeric);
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
