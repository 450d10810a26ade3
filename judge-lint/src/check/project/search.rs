//! Finds the files whose parsed code answers a question about a word.
//!
//! A file that lacks the word is not read. Of the others, the definitions that have the word are
//! parsed first, and the whole file only if those say yes or do not parse.

use rayon::prelude::*;

use super::scan::Lead;
use super::{Doc, Project, locked};
use crate::check::files::{Attention, Contents, File, code_of, read};
use crate::check::{panics, prefilter};

/// It must say yes of an excerpt whenever it would of the whole file, so it may rest only on the
/// code around the word.
pub type Question = fn(Doc, word: &str) -> bool;

impl Project {
    /// Reads the words of every file, on all cores.
    pub fn read_words(&self) {
        self.scan();
    }

    /// The files that may hold a judge, by `may_hold_judge`, which is asked as a [`Question`] is.
    pub fn suspects(&self, may_hold_judge: fn(Doc) -> bool) -> Vec<Doc<'_>> {
        self.scan();
        let files = self.files().par_iter().with_max_len(4);
        let suspects = files.filter(|file| self.is_suspect(file, may_hold_judge));
        suspects.map(|file| self.doc(file)).collect()
    }

    pub fn is_suspect(&self, file: &File, may_hold_judge: fn(Doc) -> bool) -> bool {
        let is_suspect = || match self.lead(file) {
            _ if file.attention == Attention::Excluded => false,
            Lead::Skipped(_) => false,
            _ if self.parses_all => self.says_yes(file, |_| None, may_hold_judge),
            Lead::None => false,
            Lead::At(places) => self.says_yes(file, |_| Some(places), may_hold_judge),
            Lead::Anywhere => self.says_yes(file, |_| None, may_hold_judge),
        };
        *self.known(file).is_suspect.get_or_init(is_suspect)
    }

    /// The code files in the project of `from` that have the last word of `name`.
    pub fn files_with(&self, from: &File, name: &str) -> Vec<&File> {
        let mut positions = self.scan().index.files_with(name);
        if !self.changed.is_empty() {
            let has_it = |&at: &usize| {
                let text = self.text(&self.files()[at].absolute).unwrap_or_default();
                !self.files()[at].language.is_data() && !prefilter::places(&text, name).is_empty()
            };
            positions.retain(|position| !self.changed.contains(position));
            positions.extend(self.changed.iter().copied().filter(has_it));
            positions.sort_unstable();
        }
        let files = positions.into_iter().map(|position| &self.files()[position]);
        files.filter(|file| file.root == from.root).collect()
    }

    /// Those of `files` for which the answer is yes, and perhaps others that are parsed anyway.
    pub fn docs_among<'p>(
        &'p self,
        files: Vec<&'p File>,
        word: &str,
        question: Question,
    ) -> Vec<Doc<'p>> {
        let wanted = files.into_par_iter().filter(|file| self.answer(file, word, question));
        wanted.map(|file| self.doc(file)).collect()
    }

    pub fn answer(&self, file: &File, word: &str, question: Question) -> bool {
        let (known, key) = (self.known(file), (question as usize, word.into()));
        if self.parses_all || known.parsed.get().is_some() {
            return true;
        }
        if let Some(&answer) = locked(&known.answers).get(&key) {
            return answer;
        }
        let places = |code: &str| Some(prefilter::places(code, word));
        let answer = self.says_yes(file, places, |doc| question(doc, word));
        locked(&known.answers).insert(key, answer);
        answer
    }

    /// Keeps the parsed file only if the answer is yes. A file that does not parse may hold anything.
    fn says_yes(
        &self,
        file: &File,
        places: impl FnOnce(&str) -> Option<Vec<usize>>,
        question: impl Fn(Doc) -> bool,
    ) -> bool {
        let ask = |parsed: &_| {
            panics::contain(|| question(Doc { project: self, file, parsed })).unwrap_or(true)
        };
        let starts = file.language.profile().definition_starts;
        let excerpt = |contents: &Contents| {
            let code = code_of(file, &contents.text);
            Some(file.parse_excerpt(prefilter::excerpt(&code, starts, &places(&code)?)?))
        };
        read(&file.absolute, &self.overlay, |contents| {
            let part = contents.as_ref().ok().filter(|it| it.is_parsable()).and_then(excerpt);
            if let Some(part) = part.filter(|part| part.module.error.is_none()) {
                return ask(&part);
            }
            let whole = Box::new(file.parse(contents));
            let answer = whole.module.error.is_some() || ask(&whole);
            if answer {
                _ = self.known(file).parsed.set(whole);
            }
            answer
        })
    }
}
