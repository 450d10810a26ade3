//! Tells a label such as `**Final score:**` from other words before a colon.

use judge_order::{Hint, Role, Vocabulary, words};

use super::prose::word_count;
use crate::memo::{Memo, hash};
use crate::reply::Arena;

const MAX_BYTES: usize = 60;
const MAX_WORDS: usize = 5;
/// Without these, `My final verdict is` names the same field as `Final verdict`.
const FILLERS: &[&str] = &["here", "my", "our", "the", "so", "therefore", "thus"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Names {
    Verdict,
    Reasoning,
    /// Evidence, or a remark that may be all the reasoning there is.
    OtherGrounds,
    /// `Answer`, `Category`.
    Outcome,
    /// A criterion such as `Fluency`, or anything else.
    Unknown,
}

#[derive(Clone, Copy)]
pub struct Label<'a> {
    /// In snake case.
    pub key: &'a str,
    pub names: Names,
}

/// The labels that were read before.
#[derive(Default)]
pub struct Labels(Memo<Option<(String, Names)>, 4096>);

impl Labels {
    /// None for what is too long for a label, or names an id, a count or an input.
    pub(super) fn read<'a>(
        &mut self,
        text: &str,
        arena: &'a Arena,
        words: &Vocabulary,
    ) -> Option<Label<'a>> {
        let (key, names) = self.0.get(hash(text), || read(text, words)).as_ref()?;
        Some(Label { key: arena.alloc_str(key), names: *names })
    }
}

fn read(text: &str, vocabulary: &Vocabulary) -> Option<(String, Names)> {
    let text = undecorated(text);
    let is_in_label = |c: char| c.is_alphanumeric() || " \u{a0}_-'".contains(c);
    if text.len() > MAX_BYTES
        || !text.starts_with(char::is_alphabetic)
        || !text.chars().all(is_in_label)
        || word_count(text) > MAX_WORDS
    {
        return None;
    }
    let mut words = words(text);
    // A first `is` asks a question, as in `Is correct`.
    let asks = words.first().is_some_and(|first| first == "is");
    words.retain(|word| !FILLERS.contains(&word.as_str()) && (asks || word != "is"));
    let key = words.join("_");
    let names = match vocabulary.read(&key).hint {
        _ if key.is_empty() => return None,
        Hint::Verdict | Hint::Marked(Role::Verdict) => Names::Verdict,
        Hint::Reasoning | Hint::Marked(Role::Reasoning) => Names::Reasoning,
        Hint::Evidence | Hint::Remark | Hint::Marked(Role::Evidence) => Names::OtherGrounds,
        Hint::Outcome => Names::Outcome,
        Hint::Counter | Hint::Given | Hint::Marked(_) => return None,
        _ => Names::Unknown,
    };
    Some((key, names))
}

/// `1. **Score** (1-5)` gives `Score`.
fn undecorated(text: &str) -> &str {
    let is_markup = |c: char| c.is_whitespace() || "*_#`[]•-".contains(c);
    let text = text.trim_start_matches(is_markup);
    let after_number = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let text = after_number.strip_prefix(['.', ')']).unwrap_or(text).trim_matches(is_markup);
    let note = text.rfind('(').filter(|_| text.ends_with(')'));
    text[..note.unwrap_or(text.len())].trim_end_matches(is_markup)
}

/// Where the clause that ends `line` starts. In `It is right. Score` that is at `Score`.
pub fn clause_start(line: &str) -> Option<usize> {
    let from = line.floor_char_boundary(line.len().saturating_sub(MAX_BYTES));
    let mut marks = line[from..].rmatch_indices(['.', ',', ';', '!', '|', '。', '，', '；']);
    let ends_clause = |&(at, mark): &(usize, &str)| {
        let is_list_number = line[..from + at].trim_start().parse::<u8>().is_ok();
        !mark.is_ascii() || line[from + at + 1..].starts_with(' ') && !is_list_number
    };
    let after_mark = marks.find(ends_clause).map(|(at, mark)| from + at + mark.len());
    after_mark.or((from == 0).then_some(0))
}

/// A line that is a label and nothing else: `## Score`, `**Score**`, `[[ ## score ## ]]`.
pub fn is_heading(line: &str) -> bool {
    let line = line.trim();
    !line.contains([':', '：'])
        && (line.starts_with('#')
            || line.starts_with("[[ ##")
            || line.starts_with("**") && line.ends_with("**"))
}
