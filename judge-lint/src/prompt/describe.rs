//! What the rest of a prompt adds to a field's name and example value.

use std::cell::OnceCell;

use judge_order::{Field, Hint, Kind, Role, Vocabulary, words};
use rustc_hash::FxHashSet;

use super::{Spans, value};

const MAX_OPTION_BYTES: usize = 30;
/// A larger number is a quantity or a code, and lies on no scale.
const MAX_SCORE: f64 = 100.0;

/// What is written after a field's key.
pub fn written<'a>(text: &'a str, field: &Field<Spans>) -> &'a str {
    let written = &text[field.data.key.end..field.data.member.end];
    written.trim_start_matches([':', '*', ' '])
}

pub struct Describer<'a> {
    text: &'a str,
    /// The single words that the instructions put in quotes, as they do the values to pick from.
    options: OnceCell<FxHashSet<&'a str>>,
    wording: &'a str,
    vocabulary: &'a Vocabulary,
}

impl<'a> Describer<'a> {
    pub fn new(text: &'a str, wording: &'a str, vocabulary: &'a Vocabulary) -> Self {
        Describer { text, options: OnceCell::new(), wording, vocabulary }
    }

    fn is_option(&self, written: &str) -> bool {
        let is_word = |quoted: &&str| {
            (1..MAX_OPTION_BYTES).contains(&quoted.len())
                && quoted.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_')
        };
        let quoted = || self.wording.split(['"', '\'', '`', '*']).filter(is_word).collect();
        let value = written.trim_matches(['"', '\'']);
        is_word(&value) && self.options.get_or_init(quoted).contains(value)
    }

    pub fn describe(&self, fields: &mut [Field<Spans>]) {
        self.describe_after(fields, &mut false);
    }

    fn describe_after(&self, fields: &mut [Field<Spans>], has_reasoned: &mut bool) {
        for field in fields {
            let hint = self.vocabulary.read(&field.name).hint;
            *has_reasoned |= hint == Hint::Reasoning;
            self.describe_after(&mut field.children, has_reasoned);
            let written = written(self.text, field);
            if written.trim_matches(['"', '\'']).parse().is_ok_and(|number: f64| number > MAX_SCORE)
            {
                field.kind = Kind::Unknown;
            }
            if field.kind != Kind::Text || field.mark.is_some() {
                continue;
            }
            match hint {
                Hint::None | Hint::Outcome if self.is_option(written) => field.kind = Kind::Enum,
                Hint::None | Hint::Remark
                    if !*has_reasoned && value::asks_for_reasoning(written) =>
                {
                    field.mark = Some(Role::Reasoning);
                }
                Hint::Outcome if is_free_answer(&field.name, written) => {
                    field.mark = Some(Role::Other)
                }
                _ => {}
            }
        }
    }
}

/// An `answer` in free text is the reply to a question, and decides nothing.
fn is_free_answer(name: &str, written: &str) -> bool {
    match words(name).last().map(String::as_str) {
        Some("answer") => true,
        Some("result" | "results") => written.contains([' ', '<']),
        _ => false,
    }
}
