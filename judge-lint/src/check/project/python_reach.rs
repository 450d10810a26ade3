//! Follows a Python class through the text of the files that import it, and of the classes that
//! hold it. Most lead nowhere, and then none of those files is parsed.

use std::sync::Mutex;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::python_uses::{self, Uses};
use super::{File, Project};
use crate::check::languages::Language;

/// Classes that hold each other are left to the parser.
const MAX_NESTING: usize = 8;

/// Whether a file, by its address, passes on the class of this name.
#[derive(Default)]
pub struct Answers(Mutex<FxHashMap<(usize, String), bool>>);

impl Project<'_> {
    /// Makes a suspect of each file with a class that another file passes on.
    pub(super) fn suspect_passed_on(&mut self) {
        let open = (0..self.files.len()).filter(|&at| !self.files[at].classes.is_empty());
        let open: Vec<_> = open.collect();
        self.index_mentions(|language| language == Language::Python && !open.is_empty());
        let is_passed_on = |&index: &usize| {
            let file = &self.files[index];
            file.classes.iter().any(|class| self.is_passed_on_elsewhere(file, class, 0))
        };
        let passed_on: Vec<_> = open.into_par_iter().with_max_len(1).filter(is_passed_on).collect();
        passed_on.into_iter().for_each(|index| self.files[index].is_suspect = true);
    }

    /// Whether a file may hand on a class, or one of its own that holds it.
    pub fn may_pass_on(&self, file: &File, class: &str) -> bool {
        self.parses_all || self.passes_on(file, class, 0)
    }

    fn is_passed_on_elsewhere(&self, home: &File, class: &str, nesting: usize) -> bool {
        self.importing(class, home).into_iter().any(|user| self.passes_on(user, class, nesting))
    }

    fn passes_on(&self, file: &File, class: &str, nesting: usize) -> bool {
        let answers = || self.passed_on.0.lock().expect("no holder panics");
        let question = (std::ptr::from_ref(file).addr(), class.to_owned());
        if let Some(&known) = answers().get(&question) {
            return known;
        }
        let uses = |text: &str| python_uses::of(text, class, file.is_package_root(), self.config);
        let answer = file.is_notebook()
            || nesting > MAX_NESTING
            || match self.peek(file, uses) {
                Uses::PassesOn => true,
                Uses::Holds(holders) => {
                    holders.iter().any(|it| self.is_passed_on_elsewhere(file, it, nesting + 1))
                }
            };
        answers().insert(question, answer);
        answer
    }
}
