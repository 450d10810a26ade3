//! The words of which a judge's declaration or prompt must hold one.

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use judge_order::{Hint, Role, Vocabulary};

use crate::config::Config;
use crate::prompt;

pub struct Telling {
    /// Far quicker than `all`, for a text that can only have words of plain letters.
    plain: AhoCorasick,
    all: AhoCorasick,
    vocabularies: Vec<Vocabulary>,
    /// Under `--pedantic` a verdict alone is of interest.
    wants_verdicts: bool,
    /// Names that count as they stand, such as `response_format`.
    names: Vec<&'static str>,
}

impl Telling {
    pub fn new(configs: &[Config], names: Vec<&'static str>) -> Self {
        let wants_verdicts = configs.iter().any(Config::wants_advice);
        let mut vocabularies: Vec<_> = configs.iter().map(|it| it.vocabulary.clone()).collect();
        vocabularies.dedup_by(|a, b| a.added_words().chain(b.added_words()).next().is_none());
        let mut words: Vec<_> = vocabularies.iter().flat_map(prompt::basis_words).collect();
        let verdicts = vocabularies.iter().flat_map(|it| it.words_for(Hint::Verdict));
        words.extend(verdicts.filter(|_| wants_verdicts).map(str::to_owned));
        let foreign = words.iter().filter(|word| !word.is_ascii());
        let escaped: Vec<_> = foreign.map(|word| as_json_escapes(word)).collect();
        let search = |words: Vec<&String>, kind| {
            let built =
                AhoCorasick::builder().ascii_case_insensitive(true).kind(Some(kind)).build(words);
            built.expect("a few hundred short words")
        };
        let plain = search(words.iter().filter(|it| it.is_ascii()).collect(), AhoCorasickKind::DFA);
        let all = search(words.iter().chain(&escaped).collect(), AhoCorasickKind::ContiguousNFA);
        Telling { plain, all, vocabularies, wants_verdicts, names }
    }

    fn search(&self, text: &str) -> &AhoCorasick {
        if text.is_ascii() && !text.contains('\\') { &self.plain } else { &self.all }
    }

    /// Whether a text has such a word, even as a part of another.
    pub fn is_in(&self, text: &str) -> bool {
        self.search(text).is_match(text)
    }

    /// Whether a text has such a word as [`as_json_escapes`] spells it.
    pub fn is_escaped_in(&self, text: &str) -> bool {
        self.all.find_iter(text).any(|found| text[found.range()].contains('\\'))
    }

    /// `reasons` and `score_reason` are such words; `finish_reason` and `unquote` are not.
    pub fn is_word(&self, word: &str) -> bool {
        let Some(found) = self.search(word).find(word) else { return self.names.contains(&word) };
        let gives_role = |vocabulary: &Vocabulary| match vocabulary.read(word).hint {
            Hint::Reasoning | Hint::Evidence | Hint::Remark => true,
            Hint::Marked(role) => role != Role::Other,
            Hint::Verdict => self.wants_verdicts,
            _ => false,
        };
        // Prose inflects a word, and some scripts run words together.
        let is_plain = || word.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
        found.start() == 0 && is_plain()
            || !word.is_ascii()
            || self.vocabularies.iter().any(gives_role)
    }
}

/// `\u7406\u7531` for 理由, as Python's `json.dump` writes it.
fn as_json_escapes(word: &str) -> String {
    word.chars()
        .map(|it| if it.is_ascii() { it.into() } else { format!("\\u{:04x}", u32::from(it)) })
        .collect()
}
