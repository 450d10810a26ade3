//! What the rest of a prompt adds to a field's name and example value.

use std::cell::OnceCell;

use judge_order::description::{asks_why, gives_scale, lists_choices};
use judge_order::{Choice, Field, Hint, Kind, Role, Vocabulary, words};
use rustc_hash::{FxHashMap, FxHashSet};

use super::phrases::{Cue, after};
use super::{Spans, value};

const MAX_OPTION_BYTES: usize = 30;
const MAX_DESCRIPTION_BYTES: usize = 240;
/// A larger number is a quantity or a code, and lies on no scale.
const MAX_SCORE: f64 = 100.0;

/// What is written after a field's key.
pub fn written<'a>(text: &'a str, field: &Field<Spans>) -> &'a str {
    let written = &text[field.data.key.end..field.data.member.end];
    written.trim_start_matches(|c: char| c.is_whitespace() || ":：*>】".contains(c))
}

pub struct Describer<'a> {
    text: &'a str,
    /// The text with its JSON blanked out.
    wording: &'a str,
    /// The single words that the instructions put in quotes, as they do the values to pick from.
    quoted: OnceCell<FxHashSet<&'a str>>,
    /// The first word of each line, and the rest of it: `- kind: one of …`
    definitions: OnceCell<FxHashMap<&'a str, &'a str>>,
    vocabulary: &'a Vocabulary,
}

impl<'a> Describer<'a> {
    pub fn new(text: &'a str, wording: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Describer {
            text,
            wording,
            quoted: OnceCell::new(),
            definitions: OnceCell::new(),
            vocabulary,
        }
    }

    pub fn describe(&self, fields: &mut [Field<Spans>]) {
        let is_explained =
            matches!(fields, [_, why] if self.vocabulary.read(&why.name).hint == Hint::Reasoning);
        for field in fields {
            self.describe(&mut field.children);
            let written = written(self.text, field);
            let value = written.trim_matches(['"', '\'']);
            if value.parse().is_ok_and(|number: f64| number > MAX_SCORE) {
                field.kind = Kind::Unknown;
            }
            if !matches!(field.kind, Kind::Text | Kind::Unknown | Kind::Number)
                || field.mark.is_some()
            {
                continue;
            }
            let is_identifier = value.contains('_') && value.chars().all(is_in_word);
            let is_described =
                !is_identifier && !value.starts_with('{') && !value::is_list_of_examples(value);
            if field.description.is_empty() && is_described {
                field.description = self.description(field, value).to_owned();
            }
            let name = self.vocabulary.read_described(&field.name, &field.description);
            match name.hint {
                _ if name.choice == Choice::Listed || field.kind != Kind::Text => {}
                Hint::None | Hint::Outcome
                    if matches!(name.choice, Choice::Possible | Choice::Quality)
                        && (self.is_option(&field.name, value)
                            || is_explained && self.is_pick(value, name.choice)) =>
                {
                    field.kind = Kind::Enum;
                }
                Hint::Reasoning if is_identifier && self.is_code_word(value) => {
                    field.kind = Kind::Enum;
                }
                // `"verdict": "The reason for the score"`
                Hint::Verdict if asks_why(&field.description) => field.mark = Some(Role::Reasoning),
                Hint::Outcome | Hint::Verdict
                    if is_composed(&field.name, value) && !lists_choices(&field.description) =>
                {
                    field.mark = Some(Role::Other);
                }
                _ => {}
            }
        }
    }

    /// The field's placeholder, unless its comment or its line in the instructions says more.
    fn description(&self, field: &Field<Spans>, value: &'a str) -> &'a str {
        let rest = after(self.text, field.data.member.end, MAX_DESCRIPTION_BYTES);
        let line = rest.split('\n').next().unwrap_or_default().trim_start_matches([',', ' ']);
        let comment = line.strip_prefix("//").or_else(|| line.strip_prefix('#'));
        let definition = self.definitions().get(field.name.as_str()).copied();
        let mut told = comment.into_iter().chain(definition);
        let is_scaled = |told: &str| field.kind == Kind::Number && gives_scale(told);
        let value = value.split("</").next().unwrap_or_default();
        after(
            told.find(|it| lists_choices(it) || asks_why(it) || is_scaled(it)).unwrap_or(value),
            0,
            MAX_DESCRIPTION_BYTES,
        )
    }

    fn definitions(&self) -> &FxHashMap<&'a str, &'a str> {
        let definition = |line: &'a str| {
            let line = line.trim_start_matches(|c: char| !c.is_alphabetic());
            let (name, rest) = line.split_at(line.find(|c| !is_in_word(c))?);
            let rest = rest.trim_start_matches(['"', '\'', '`', '*', ' ']);
            let defines = rest.starts_with([':', '：', '(', '（', '-', '–', '—', '=', 'は'])
                || Cue::Article.starts(rest);
            defines.then(|| (name, rest.trim_start_matches([':', '：', 'は', ' '])))
        };
        self.definitions.get_or_init(|| self.wording.lines().filter_map(definition).collect())
    }

    /// Whether a value such as `"reason": "OFF_TOPIC"` is a code that the instructions define.
    fn is_code_word(&self, value: &str) -> bool {
        self.vocabulary.read(value).hint == Hint::None
            && !Cue::Text.is_in(value)
            && self.wording.contains(value)
    }

    /// Whether all that a reason explains is one word: for a quality, or where the model chooses.
    fn is_pick(&self, value: &str, choice: Choice) -> bool {
        let word = value.trim_matches(['<', '>']);
        !word.is_empty()
            && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
            && (choice == Choice::Quality || Cue::Choosing.is_in(self.wording))
    }

    /// Whether the instructions quote this value, or give it a line of its own.
    fn is_option(&self, name: &str, value: &str) -> bool {
        let is_word = |word: &&str| {
            (1..MAX_OPTION_BYTES).contains(&word.len()) && word.chars().all(is_in_word)
        };
        // A value that is quoted alone is a constant.
        let quoted = || {
            let lines = self.wording.lines();
            let words = lines.map(|line| line.split(['"', '\'', '`', '*']).filter(is_word));
            words.filter(|words| words.clone().nth(1).is_some()).flatten().collect()
        };
        let is_stand_in =
            matches!(value, "string" | "str" | "text") || value.eq_ignore_ascii_case(name);
        is_word(&value)
            && !is_stand_in
            && (self.quoted.get_or_init(quoted).contains(value)
                || self.definitions().contains_key(value))
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphabetic() || letter == '_'
}

/// Whether a name that could hold a choice holds the model's own words: `"action": "Call the bank today"`.
fn is_composed(name: &str, value: &str) -> bool {
    let is_phrase = value.split(' ').count() > 2 || !value.is_ascii() && value.chars().count() > 8;
    match words(name).last().map(String::as_str) {
        Some("answer") => true,
        Some(name) if ["结论", "結論", "결론"].iter().any(|it| name.ends_with(it)) => {
            is_phrase
        }
        Some("result" | "results") => value.contains([' ', '<']),
        Some(
            "action" | "decision" | "decisions" | "outcome" | "prediction" | "relevance" | "next",
        ) => {
            let names_choices =
                value.contains(" or ") || value.to_ascii_lowercase().contains("your ");
            is_phrase && (!names_choices || value.len() > MAX_DESCRIPTION_BYTES / 2)
        }
        _ => false,
    }
}
