//! Finds a cue's phrases as whole words.

use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use judge_order::is_unspaced;

use super::Cue;

struct Phrase {
    text: String,
    is_stem: bool,
}

impl Phrase {
    fn ends_well(&self, text: &str, end: usize) -> bool {
        self.is_stem || is_word_edge(text, end)
    }
}

impl Cue {
    fn patterns(self) -> &'static [Phrase] {
        static ALL: [OnceLock<Vec<Phrase>>; Cue::COUNT] = [const { OnceLock::new() }; Cue::COUNT];
        ALL[self as usize].get_or_init(|| self.phrases().flat_map(spellings).collect())
    }

    /// The quick kind of automaton takes long to build for many scripts, so it serves only texts
    /// whose letters are all ASCII. Gives the phrases that it numbers, too.
    fn automaton(self, is_plain: bool) -> &'static (AhoCorasick, Vec<&'static Phrase>) {
        type Lazy = OnceLock<(AhoCorasick, Vec<&'static Phrase>)>;
        static ALL: [[Lazy; 2]; Cue::COUNT] =
            [const { [const { OnceLock::new() }; 2] }; Cue::COUNT];
        ALL[self as usize][usize::from(is_plain)].get_or_init(|| {
            let possible =
                self.patterns().iter().filter(|it| !is_plain || has_plain_letters(&it.text));
            let phrases: Vec<_> = possible.collect();
            let kind = if is_plain { AhoCorasickKind::DFA } else { AhoCorasickKind::ContiguousNFA };
            let built = AhoCorasick::builder()
                .ascii_case_insensitive(true)
                .prefilter(false)
                .kind(Some(kind))
                .build(phrases.iter().map(|phrase| &phrase.text));
            (built.expect("the tables are small"), phrases)
        })
    }

    /// Every match, ordered by where it ends.
    pub fn all(self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let (automaton, phrases) = self.automaton(has_plain_letters(text));
        let found = automaton.find_overlapping_iter(text).filter(move |found| {
            is_word_edge(text, found.start())
                && phrases[found.pattern()].ends_well(text, found.end())
        });
        found.map(|found| found.range())
    }

    pub fn first(self, text: &str) -> Option<Range<usize>> {
        self.all(text).next()
    }

    pub fn last(self, text: &str) -> Option<Range<usize>> {
        self.all(text).last()
    }

    pub fn is_in(self, text: &str) -> bool {
        self.first(text).is_some()
    }

    pub fn starts(self, text: &str) -> bool {
        self.patterns().iter().any(|phrase| {
            let end = phrase.text.len();
            text.get(..end).is_some_and(|start| start.eq_ignore_ascii_case(&phrase.text))
                && phrase.ends_well(text, end)
        })
    }

    pub fn ends(self, text: &str) -> bool {
        self.last(text).is_some_and(|found| found.end == text.len())
    }

    pub fn is(self, text: &str) -> bool {
        self.patterns().iter().any(|phrase| phrase.text.eq_ignore_ascii_case(text))
    }
}

/// The search folds only ASCII, so `évalue` is also listed as `Évalue`.
fn spellings(written: &str) -> impl Iterator<Item = Phrase> {
    let text = written.trim_end_matches('*');
    let (first, rest) = text.split_at(text.ceil_char_boundary(1));
    let capital = Some(first.to_uppercase() + rest).filter(|it| !it.eq_ignore_ascii_case(text));
    let is_stem = written.ends_with('*');
    [text.to_owned()].into_iter().chain(capital).map(move |text| Phrase { text, is_stem })
}

/// Dashes, arrows and curly quotes are no letters. In UTF-8, they all start with this byte.
fn has_plain_letters(text: &str) -> bool {
    const SYMBOL: u8 = 0xe2;
    let starts_letter = |byte: u8| byte >= 0xc0 && byte != SYMBOL;
    text.is_ascii() || !text.bytes().fold(false, |has_one, byte| has_one | starts_letter(byte))
}

fn is_word_edge(text: &str, at: usize) -> bool {
    let joins = |letter: char| letter.is_alphanumeric() && !is_unspaced(letter);
    !text[..at].ends_with(joins) || !text[at..].starts_with(joins)
}

#[cfg(test)]
mod tests {
    use super::Cue;

    #[test]
    fn phrases_match_as_whole_words_in_any_case() {
        let found = |text| Cue::Judging.first(text).map(|at| -> &str { &text[at] });
        assert_eq!(found("Please RATE it"), Some("RATE"));
        assert_eq!(found("an accurate rateau"), None);
        assert_eq!(found("evaluating"), Some("evalua"));
        assert_eq!(found("Оцените"), Some("Оцен"));
        assert_eq!(found("请你判断它"), Some("判断"));
    }
}
