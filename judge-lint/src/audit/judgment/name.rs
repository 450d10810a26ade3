//! What a judge is called, in the table, in the config and after `run --judge`.

use std::fmt;

use judge_order::{Hint, Shape, Vocabulary, words};
use sha2::{Digest, Sha256};

use crate::audit::search::Request;

/// Libraries send every schema under a name made of these, such as `final_result`.
const GENERIC: &[&str] = &[
    "response", "respond", "reply", "output", "result", "final", "answer", "json", "schema",
    "structured", "format", "object", "data", "tool", "function", "call", "extract", "model",
    "default", "return",
];
const MAX_OPENING_BYTES: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JudgeName {
    /// Its declaration's name, else its request's, else its fields', as in `score+reason`.
    pub base: String,
    /// Where many judges could have that name: a digest of how this one's system prompt opens.
    pub prompt: Option<u16>,
}

impl JudgeName {
    pub fn new(base: String, opening: Option<&str>) -> Self {
        // This goes into configs, so it must be the same in every release and on every machine.
        let digest = opening.map(Sha256::digest);
        JudgeName { base, prompt: digest.map(|digest| u16::from_be_bytes([digest[0], digest[1]])) }
    }

    /// The base alone stands for every judge that has it.
    pub fn is(&self, name: &str) -> bool {
        self.base == name || self.prompt.is_some() && self.to_string() == name
    }

    /// The shortest name that fits none of the `others`.
    pub fn among<'n>(&self, mut others: impl Iterator<Item = &'n JudgeName>) -> String {
        let is_shared = others.any(|other| other.base == self.base && other.prompt != self.prompt);
        if is_shared { self.to_string() } else { self.base.clone() }
    }
}

impl fmt::Display for JudgeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.base)?;
        self.prompt.map_or(Ok(()), |digest| write!(f, "@{digest:04x}"))
    }
}

/// A judge that no request names goes by its first verdict and reasoning, as `score+reason`.
pub fn by_fields<T>(shape: &Shape<T>) -> String {
    let names =
        shape.pairs().map(|pair| (&shape.field(pair.verdict).name, &shape.field(pair.basis).name));
    names.min().map(|(verdict, basis)| format!("{verdict}+{basis}")).unwrap_or_default()
}

/// A text judge words its labels anew in each reply, so only the word for its last verdict counts:
/// `Final score` and `Score of assistant 2` both give `score+reasoning`.
pub fn by_labels<T>(shape: &Shape<T>, vocabulary: &Vocabulary) -> String {
    let labels = shape.pairs().flat_map(|pair| words(&shape.field(pair.verdict).name));
    let word = labels.filter(|word| vocabulary.read(word).hint == Hint::Verdict).last();
    format!("{}+reasoning", word.as_deref().unwrap_or("verdict"))
}

/// The start of the system prompt, which is the part least likely to hold an item's own text.
pub fn prompt_opening<'a>(request: &Request<'a>) -> Option<&'a str> {
    let line = request.system_texts().next()?.trim_start().lines().next()?;
    Some(line[..line.floor_char_boundary(MAX_OPENING_BYTES)].trim_end())
}

/// The words that say which judge a name means: `guard` for `GUARD_SCHEMA`, none for `response`.
pub fn telling_words(name: &str) -> Vec<String> {
    let mut words = words(name);
    words.retain(|word| !GENERIC.contains(&word.as_str()));
    words
}
