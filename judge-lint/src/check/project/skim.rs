//! Decides from a file's bytes alone whether it is worth parsing. Most are not.

use std::cell::LazyCell;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use judge_order::{Hint, Vocabulary};
use memchr::memmem;

use super::compiled::{self, Regions};
use super::{File, strings};
use crate::check::allow;
use crate::check::languages::Language;
use crate::config::Config;

/// How a prompt asks for reasoning without naming a field.
const PROSE: &[&str] = &["justif"];
/// How a prompt asks for a verdict without naming a field.
const ASKS: &[&str] = &["json", "\":", "answer", "respond", "rate", "output", "yes", "true", "</"];

pub struct Skimmer<'a> {
    config: &'a Config,
    /// The words that a verdict may rest on, or under `--pedantic` the verdicts too.
    bases: AhoCorasick,
    verdicts: AhoCorasick,
    asks: AhoCorasick,
}

fn searcher(vocabulary: &Vocabulary, hints: &[Hint], more: &[&str]) -> AhoCorasick {
    let mut words: Vec<_> = hints.iter().flat_map(|&hint| vocabulary.words_for(hint)).collect();
    words.extend(more);
    let mut builder = AhoCorasick::builder();
    builder
        .ascii_case_insensitive(true)
        .kind(Some(AhoCorasickKind::DFA))
        .build(words)
        .expect("a few short words")
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii()
}

/// The whole identifier around a match.
fn widen(text: &[u8], hit: Range<usize>) -> Range<usize> {
    let before =
        text[..hit.start].iter().rev().take(80).take_while(|byte| is_word_byte(byte)).count();
    let after = text[hit.end..].iter().take(80).take_while(|byte| is_word_byte(byte)).count();
    hit.start - before..hit.end + after
}

impl<'a> Skimmer<'a> {
    pub fn new(config: &'a Config) -> Self {
        let vocabulary = &config.vocabulary;
        let bases = [Hint::Reasoning, Hint::Evidence, Hint::Remark, Hint::Verdict];
        Skimmer {
            config,
            bases: searcher(vocabulary, &bases[..if config.wants_advice() { 4 } else { 3 }], PROSE),
            verdicts: searcher(vocabulary, &[Hint::Verdict], &[]),
            asks: searcher(vocabulary, &[Hint::Verdict], ASKS),
        }
    }

    pub fn may_hold_judge(&self, text: &str, file: &File) -> bool {
        let (bytes, language) = (text.as_bytes(), file.language);
        let holds = |needle: &str| memmem::find(bytes, needle.as_bytes()).is_some();
        if holds(allow::MARK) {
            return true;
        }
        if language == Language::Json && !holds("\"properties\"") && !file.may_hold_prompts() {
            return false;
        }
        if file.path.extension().is_some_and(|extension| extension == "ipynb") {
            return self.bases.is_match(bytes);
        }
        let words: Vec<_> =
            self.bases.find_iter(bytes).map(|hit| widen(bytes, hit.range())).collect();
        if words.is_empty() {
            return false;
        }
        let has_schema = LazyCell::new(|| holds("roperties"));
        let regions = LazyCell::new(|| Regions::of(bytes, language));
        let is_configured = !self.config.judges.is_empty() || !self.config.sinks.is_empty();
        let may_declare = LazyCell::new(|| is_configured || compiled::may_declare(bytes, language));
        let is_field = |word: &Range<usize>| match language.is_compiled() {
            true => {
                *may_declare
                    && compiled::stands_as_field(bytes, word, language)
                    && !regions.is_comment(word.start)
            }
            false => stands_as_field(bytes, word, language, &has_schema),
        };
        let names_verdict = LazyCell::new(|| {
            let mut words = self.verdicts.find_iter(bytes).map(|hit| widen(bytes, hit.range()));
            words.any(|word| {
                is_field(&word) && matches!(self.hint(text, &word), Hint::Verdict | Hint::Marked(_))
            })
        });
        let declares =
            words.iter().filter(|word| is_field(word)).any(|word| match self.hint(text, word) {
                Hint::Reasoning | Hint::Marked(_) => true,
                Hint::Evidence | Hint::Remark | Hint::Verdict => *names_verdict,
                _ => false,
            });
        declares || file.may_hold_prompts() && self.may_prompt(text, &words, language)
    }

    fn hint(&self, text: &str, word: &Range<usize>) -> Hint {
        self.config.vocabulary.read(text.get(word.clone()).unwrap_or_default()).hint
    }

    /// Whether a string speaks of reasoning, and one near it of a verdict or a reply.
    fn may_prompt(&self, text: &str, words: &[Range<usize>], language: Language) -> bool {
        const NEAR: usize = 1500;
        let bytes = text.as_bytes();
        let mut parts = match language {
            Language::Python => strings::in_python(bytes),
            _ if language.is_data() => return self.asks.is_match(bytes),
            _ if language.is_compiled() => Regions::of(bytes, language).strings,
            _ => strings::outside_comments(bytes),
        };
        parts.retain(|part| {
            bytes[part.clone()].iter().any(|byte| matches!(byte, b' ' | b':' | b'<'))
        });
        let mut searched = 0;
        words.iter().any(|word| {
            let first = parts.partition_point(|part| part.end < word.end);
            let is_inside = parts.get(first).is_some_and(|part| part.start <= word.start);
            let is_prose = language == Language::Python || stands_in_prose(bytes, word);
            if !is_inside || !is_prose || !self.is_reasoning_word(text, word) {
                return false;
            }
            let from = parts.partition_point(|part| part.end + NEAR < word.start).max(searched);
            searched = parts.partition_point(|part| part.start < word.end + NEAR).max(from);
            parts[from..searched].iter().any(|part| self.asks.is_match(&bytes[part.clone()]))
        })
    }

    fn is_reasoning_word(&self, text: &str, word: &Range<usize>) -> bool {
        let written = text.get(word.clone()).unwrap_or_default();
        // An escape runs into the word after it: `\nReason`.
        let is_escaped = text.as_bytes()[..word.start].ends_with(b"\\");
        let hint = self.hint(text, &(word.start + usize::from(is_escaped)..word.end));
        !written.is_ascii()
            || PROSE.iter().any(|start| written.to_ascii_lowercase().contains(start))
            || matches!(
                hint,
                Hint::Reasoning | Hint::Evidence | Hint::Remark | Hint::Verdict | Hint::Marked(_)
            )
    }
}

/// Whether a word has a quote, a tag or another word beside it, as code seldom does.
fn stands_in_prose(text: &[u8], word: &Range<usize>) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_quoted = before.last().is_some_and(|byte| b"\"'`<*\\".contains(byte));
    let follows_word = matches!(before, [.., letter, b' '] if letter.is_ascii_alphabetic() || b"-*.,{".contains(letter));
    is_quoted || follows_word || after.starts_with(b":") || !text[word.clone()].is_ascii()
}

/// Whether a word stands where this language would declare a field of that name.
fn stands_as_field(
    text: &[u8],
    word: &Range<usize>,
    language: Language,
    has_schema: &bool,
) -> bool {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let is_quoted = before.last().is_some_and(|byte| b"\"'".contains(byte));
    let after = after.strip_prefix(b"\\").unwrap_or(after);
    let after = if is_quoted { after.get(1..).unwrap_or_default() } else { after };
    let indent = before.iter().rev().take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    let opens_line = before[..before.len() - indent].last().is_none_or(|&byte| byte == b'\n');
    let line = &after
        [..memchr::memchr(b'\n', &after[..after.len().min(200)]).unwrap_or(after.len().min(200))];
    let line_holds = |needle: &[u8]| memmem::find(line, needle).is_some();
    let value = line.strip_prefix(b":").map(<[u8]>::trim_ascii_start);
    match language {
        Language::Text => false,
        Language::Toml => *has_schema,
        Language::Json | Language::Yaml => value.is_some() && *has_schema,
        Language::Rust | Language::Go | Language::Java | Language::CSharp => false,
        Language::Baml => before.ends_with(b" ") || is_quoted || opens_line,
        _ if is_quoted && *has_schema => true,
        Language::JavaScript => match value {
            Some(value) => {
                *has_schema
                    || value.is_empty()
                    || value.starts_with(b"\"")
                    || value.starts_with(b"'")
                    || line_holds(b"(")
                    || value[0].is_ascii_uppercase()
                    || line_holds(b"chema")
            }
            None => false,
        },
        Language::Python if is_quoted => {
            value.is_some_and(|value| {
                value.starts_with(b"\"")
                    || value.starts_with(b"'")
                    || value.starts_with(b"str")
                    || value.starts_with(b"(str")
            }) || before[..before.len() - 1].ends_with(b"alias=")
        }
        Language::Python => {
            opens_line && (value.is_some() || line_holds(b"Field(")) && is_in_class(before, indent)
                || line.starts_with(b"=(")
                || memmem::find(&before[before.len().saturating_sub(120)..], b"-> ").is_some()
                    && memmem::find(text, b"dspy").is_some()
        }
    }
}

/// Whether the nearest line above with less indentation opens a class.
fn is_in_class(before: &[u8], indent: usize) -> bool {
    let lines = before.rsplit(|&byte| byte == b'\n').skip(1).take(2000);
    let mut outer = lines.filter_map(|line| {
        let code = line.trim_ascii_start();
        (line.len() - code.len() < indent).then_some(code)
    });
    let opener = outer.find(|code| {
        code.trim_ascii_end().ends_with(b":") && !code.starts_with(b")")
            || code.starts_with(b"class ")
            || code.starts_with(b"def ")
            || code.starts_with(b"async def ")
    });
    opener.is_some_and(|code| code.starts_with(b"class "))
}

impl File {
    /// JSON is mostly data and recordings, where a prompt is a record and not the one in use.
    pub fn may_hold_prompts(&self) -> bool {
        let is_named = |path: String| ["prompt", "template"].iter().any(|word| path.contains(word));
        self.language != Language::Json || is_named(self.path.to_string_lossy().to_lowercase())
    }
}
