//! What the files say, before any of it is compared.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::trials::input::Fields;
use crate::trials::pair::AnswerOrder;
use crate::trials::run_file::{Failure, Labels, Quotes};

/// Gives each distinct text a number, in the order first seen.
#[derive(Default)]
pub struct Names {
    numbers: FxHashMap<String, usize>,
    pub texts: Vec<String>,
}

impl Names {
    pub fn number(&mut self, text: &str) -> usize {
        self.find(text).unwrap_or_else(|| {
            self.numbers.insert(text.to_owned(), self.texts.len());
            self.texts.push(text.to_owned());
            self.texts.len() - 1
        })
    }

    pub fn find(&self, text: &str) -> Option<usize> {
        self.numbers.get(text).copied()
    }
}

#[derive(Default)]
pub struct Entries {
    pub arms: Vec<Arm>,
    pub ids: Names,
    /// Verdicts and labels, as spelled.
    pub words: Names,
    /// The values of the `--by` field.
    pub groups: Names,
    /// Each labelled item's word.
    pub labels: FxHashMap<usize, usize>,
    /// The items that came with a run file.
    pub items: FxHashMap<usize, Fields>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Arm {
    /// Led by its file's name where two files use the same one.
    pub name: String,
    /// As its file gives it.
    pub own_name: String,
    pub file: PathBuf,
    pub is_run: bool,
    pub judge: Option<String>,
    pub model: Option<String>,
    /// The model that labelled its rationales.
    pub reviewer: Option<String>,
    pub entries: Vec<Entry>,
    /// Each call's group and tokens, whether or not it led to a judgment.
    pub spent: Vec<(usize, Tokens)>,
}

/// `None` where no reply gave a count.
#[derive(Clone, Copy, Default)]
pub struct Tokens {
    pub input: Option<u64>,
    pub output: Option<u64>,
}

impl std::iter::Sum for Tokens {
    fn sum<All: Iterator<Item = Self>>(all: All) -> Self {
        let add =
            |one: Option<u64>, other| one.into_iter().chain(other).reduce(u64::saturating_add);
        all.fold(Tokens::default(), |sum, next| Tokens {
            input: add(sum.input, next.input),
            output: add(sum.output, next.output),
        })
    }
}

/// A judgment, or a failure to get one.
pub struct Entry {
    pub item: usize,
    pub order: Option<AnswerOrder>,
    pub repeat: usize,
    pub group: usize,
    /// The verdict's word, about positions as shown.
    pub said: Result<usize, Failure>,
    /// Its line in a table.
    pub line: usize,
    pub details: Option<Box<Details>>,
}

impl Entry {
    pub fn key(&self) -> (usize, Option<AnswerOrder>, usize) {
        (self.item, self.order, self.repeat)
    }
}

/// What a run file knows and a table does not, over all of a judgment's calls.
pub struct Details {
    pub rationale: String,
    /// What the earlier stages wrote for the last to decide from.
    pub records: Vec<String>,
    pub calls: usize,
    pub input_tokens: Option<f64>,
    pub output_tokens: Option<f64>,
    pub latency_ms: f64,
    pub quotes: Quotes,
    pub review: Option<Labels>,
}
