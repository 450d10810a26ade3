//! Decides from a file's bytes alone whether it is worth parsing. Most are not.

use std::cell::LazyCell;
use std::ops::Range;

use judge_order::Hint;
use memchr::memmem;
use rustc_hash::FxHashMap;

use super::compiled::{self, Regions};
use super::field_text::{self, Stance};
use super::python_uses::Uses;
use super::word_search::WordSearch;
use super::{File, python_class, python_text, python_uses, script_text};
use crate::check::languages::Language;
use crate::check::{allow, judges};
use crate::config::Config;
use crate::prompt::{self, Setting};

/// How a prompt asks for reasoning without naming a field.
const PROSE: &str = "justif";
/// How a prompt asks for a verdict without naming a field.
const ASKS: &[&str] =
    &["json", "answer", "respond", "reply", "rate", "output", "yes", "true", "format"];

/// Each class costs a search of the file, so past a few it is quicker to parse it.
const MAX_CLASSES: usize = 40;
/// And each word costs a search of the lines above it.
const MAX_WORDS: usize = 3000;

pub struct Skimmer<'a> {
    config: &'a Config,
    /// The words that a verdict may rest on, or under `--pedantic` the verdicts too.
    bases: WordSearch,
    verdicts: WordSearch,
    asks: WordSearch,
}

impl<'a> Skimmer<'a> {
    pub fn new(config: &'a Config) -> Self {
        let search = |hints: &[Hint], more: &[&'a str]| {
            let words = hints.iter().flat_map(|&hint| config.vocabulary.words_for(hint));
            WordSearch::new(&words.chain(more.iter().copied()).collect::<Vec<_>>())
        };
        let bases = [Hint::Reasoning, Hint::Evidence, Hint::Remark, Hint::Verdict];
        Skimmer {
            config,
            bases: search(&bases[..if config.wants_advice() { 4 } else { 3 }], &[PROSE]),
            verdicts: search(&[Hint::Verdict], &[]),
            asks: search(&[Hint::Verdict], ASKS),
        }
    }

    /// Whether a text has any word that a judge's prompt needs. Most strings end here.
    pub fn names_a_basis(&self, text: &str) -> bool {
        self.bases.is_in(text.as_bytes())
    }

    /// If not, `classes` gets the names of those that would count if another file passed them on.
    pub fn may_hold_judge(&self, text: &str, file: &File, classes: &mut Vec<String>) -> bool {
        let holds = |needle: &str| memmem::find(text.as_bytes(), needle.as_bytes()).is_some();
        let is_barren = match file.language {
            Language::Json if !file.may_hold_prompts() && !holds("\"properties\"") => true,
            // An OpenAPI document describes a service.
            Language::Json | Language::Yaml => holds("operationId"),
            Language::Text => false,
            _ => is_generated_client(text),
        };
        if is_barren {
            return false;
        }
        if file.language == Language::Text {
            let setting =
                Setting { name: &file.path.to_string_lossy(), is_file: true, ..Setting::default() };
            return holds(allow::MARK)
                || self.names_a_basis(text)
                    && !prompt::read(text, &setting, &self.config.vocabulary).is_empty();
        }
        let words = self.role_words(text);
        holds(allow::MARK)
            || words.len() > MAX_WORDS && file.language == Language::Python
            || !words.is_empty()
                && (file.is_notebook()
                    || self.may_declare(text, &words, file.language, classes)
                    || file.may_hold_prompts() && self.may_prompt(text, &words, file))
    }

    /// Each name or word that could be a verdict's basis, with its role.
    fn role_words(&self, text: &str) -> Vec<(Range<usize>, Hint)> {
        let mut hints = FxHashMap::default();
        let words = self.bases.find(text.as_bytes()).filter_map(|word| {
            // An escape runs into the word after it: `\nReason`.
            let is_escaped = text.as_bytes()[..word.start].ends_with(b"\\");
            let name = text.get(word.start + usize::from(is_escaped)..word.end).unwrap_or_default();
            let hint = *hints.entry(name).or_insert_with(|| match self.hint(name) {
                Hint::Confidence
                | Hint::Counter
                | Hint::Given
                | Hint::None
                | Hint::Outcome
                | Hint::Question => {
                    let is_prose = !name.is_ascii() || name.to_ascii_lowercase().contains(PROSE);
                    is_prose.then_some(Hint::None)
                }
                hint => Some(hint),
            });
            Some((word, hint?))
        });
        words.collect()
    }

    fn hint(&self, name: &str) -> Hint {
        judges::hint(name, &self.config.vocabulary)
    }

    fn may_declare(
        &self,
        text: &str,
        words: &[(Range<usize>, Hint)],
        language: Language,
        classes: &mut Vec<String>,
    ) -> bool {
        let bytes = text.as_bytes();
        let has_schema = LazyCell::new(|| memmem::find(bytes, b"roperties").is_some());
        let regions = LazyCell::new(|| Regions::of(bytes, language));
        let is_configured = !self.config.judges.is_empty() || !self.config.sinks.is_empty();
        let is_possible = LazyCell::new(|| is_configured || compiled::may_declare(bytes, language));
        let stance_as = |word: &Range<usize>| match language.is_compiled() {
            false => field_text::stance(bytes, word, language, || *has_schema),
            true if *is_possible
                && compiled::stands_as_field(bytes, word, language)
                && !regions.is_comment(word.start) =>
            {
                Stance::Field
            }
            true => Stance::Nothing,
        };
        let stance = |word: &Range<usize>| match stance_as(word) {
            Stance::Nothing => Some(field_text::whole_key(bytes, word))
                .filter(|key| key != word)
                .map_or(Stance::Nothing, |key| stance_as(&key)),
            stance => stance,
        };
        let has_verdict_near =
            |word: &Range<usize>, reach: usize, is_it: &dyn Fn(&Range<usize>) -> bool| {
                let from = word.start.saturating_sub(reach);
                let near = self.verdicts.find(&bytes[from..bytes.len().min(word.end + reach)]);
                let mut near = near.map(|found| from + found.start..from + found.end);
                near.any(|found| {
                    is_it(&found)
                        && matches!(
                            self.hint(text.get(found).unwrap_or_default()),
                            Hint::Verdict | Hint::Marked(_)
                        )
                })
            };
        let is_printed = LazyCell::new(|| {
            ["dump", "stringify"].iter().any(|word| memmem::find(bytes, word.as_bytes()).is_some())
        });
        let mut last_class = None;
        words.iter().any(|(word, hint)| match stance(word) {
            Stance::Nothing => false,
            Stance::Sample => {
                *hint == Hint::Reasoning
                    && has_verdict_near(word, 300, &|verdict| {
                        field_text::has_literal_value(bytes, verdict)
                    })
                    && *is_printed
            }
            Stance::Member(at) => {
                let is_telling = match *hint {
                    Hint::Reasoning | Hint::Marked(_) | Hint::Verdict => true,
                    Hint::Evidence | Hint::Remark => has_verdict_near(word, 2000, &|verdict| {
                        stance(verdict) == Stance::Member(at)
                    }),
                    _ => false,
                };
                is_telling
                    && last_class.replace(at) != Some(at)
                    && self.may_be_sent(text, at, classes)
            }
            Stance::Field => match *hint {
                Hint::Reasoning | Hint::Marked(_) | Hint::Verdict => true,
                Hint::Evidence | Hint::Remark => {
                    has_verdict_near(word, 2000, &|verdict| stance(verdict) == Stance::Field)
                }
                _ => false,
            },
        })
    }

    /// Whether the Python class at `at` may reach a model by what its own file does.
    fn may_be_sent(&self, text: &str, at: usize, classes: &mut Vec<String>) -> bool {
        let (name, class) = python_class::at(text, at);
        if self.config.wants_advice() || python_class::shows_itself(name, class, self.config) {
            return true;
        }
        if !python_class::may_be_reply(class, &self.config.vocabulary) {
            return python_uses::is_given_as_format(text, name);
        }
        let Uses::Holds(holders) = python_uses::of(text, name, false, self.config) else {
            return true;
        };
        classes.extend(holders.into_iter().chain([name.to_owned()]));
        classes.len() > MAX_CLASSES
    }

    /// Whether the strings around some word for reasoning could make a judge's prompt.
    fn may_prompt(&self, text: &str, words: &[(Range<usize>, Hint)], file: &File) -> bool {
        const NEAR: usize = 1500;
        let (bytes, language) = (text.as_bytes(), file.language);
        let parts = match language {
            Language::Python => return self.may_prompt_in_python(text, words),
            _ if language.is_data() => return self.asks(bytes),
            _ if language.is_compiled() => Regions::of(bytes, language).strings,
            _ => script_text::outside_comments(bytes),
        };
        let mut searched = 0;
        words.iter().any(|(word, _)| {
            if holder(&parts, word).is_none() || !script_text::stands_in_prose(bytes, word) {
                return false;
            }
            let near = word.start.saturating_sub(NEAR).max(searched)..word.end + NEAR;
            searched = near.end;
            let around = parts[parts.partition_point(|part| part.end <= near.start)..]
                .iter()
                .take_while(|part| part.start < near.end);
            around
                .into_iter()
                .any(|part| self.asks(&bytes[part.start.max(near.start)..part.end.min(near.end)]))
        })
    }

    fn asks(&self, text: &[u8]) -> bool {
        self.asks.is_in(text)
            || [&b"\":"[..], b"</"].iter().any(|mark| memmem::find(text, mark).is_some())
    }

    /// Python's strings are plain to see, so the prompt reader itself can be asked.
    fn may_prompt_in_python(&self, text: &str, words: &[(Range<usize>, Hint)]) -> bool {
        let strings = LazyCell::new(|| python_text::strings(text.as_bytes()));
        let written = |range: Range<usize>| text.get(range).unwrap_or_default();
        let joint = |before: usize| {
            python_text::joint(written(strings[before].end..strings.get(before + 1)?.start))
        };
        let is_prompt = |run: Range<usize>| {
            let pieces = run.flat_map(|index| {
                [written(strings[index].clone()), joint(index).unwrap_or_default()]
            });
            let whole = pieces
                .collect::<String>()
                .replace("\\n", "\n")
                .replace("\\\n", "")
                .replace('\\', "");
            let setting = Setting { name: "prompt", is_sent: true, ..Setting::default() };
            // A JSON template is read again once parsed, when its keys may turn out to be constants.
            let has_template =
                whole.len() > 200 && whole.contains("\":") && self.verdicts.is_in(whole.as_bytes());
            has_template
                || whole.contains(' ')
                    && (whole.len() > 300 || self.asks(whole.as_bytes()))
                    && !prompt::read(&whole, &setting, &self.config.vocabulary).is_empty()
        };
        let mut read = 0;
        words.iter().any(|(word, _)| {
            let is_read = read > 0 && word.end <= strings[read - 1].end;
            if is_read {
                return false;
            }
            let Some(index) = holder(&strings, word) else { return false };
            let first = (read..index)
                .rev()
                .take_while(|&before| joint(before).is_some())
                .last()
                .unwrap_or(index);
            read = (index..strings.len()).find(|&last| joint(last).is_none()).unwrap_or(index) + 1;
            is_prompt(first..read)
                || read - first > 1
                    && (first..read)
                        .any(|alone| strings[alone].len() > 40 && is_prompt(alone..alone + 1))
        })
    }
}

/// Whether a file's header says that it was generated from the description of a web API.
fn is_generated_client(text: &str) -> bool {
    let header = &text[..text.floor_char_boundary(600)];
    let marks = [
        "Generated by OpenAPI Generator",
        "generated from our OpenAPI spec",
        "auto-generated by Fern",
    ];
    marks.iter().any(|mark| header.contains(mark))
}

/// The index of the part that holds a word.
fn holder(parts: &[Range<usize>], word: &Range<usize>) -> Option<usize> {
    let index = parts.partition_point(|part| part.end < word.end);
    parts.get(index).filter(|part| part.start <= word.start).map(|_| index)
}

impl File {
    /// JSON is mostly data and recordings, where a prompt is a record and not the one in use.
    pub fn may_hold_prompts(&self) -> bool {
        let is_named = |path: String| ["prompt", "template"].iter().any(|word| path.contains(word));
        self.language != Language::Json || is_named(self.path.to_string_lossy().to_lowercase())
    }
}
