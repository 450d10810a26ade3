//! Replies that have a judge's fields, but in which the model writes something and judges nothing.
//!
//! The order still counts in them, so the derive and `audit` keep to it. A linter that searches a
//! whole project for judges passes them over.

use crate::roles::is_free_answer;
use crate::{Hint, Kind, Pair, Shape, words};

/// What the model writes for the user, and may then say how sure it is of.
const WRITTEN: &[&str] = &["answer", "response", "reply", "sql", "code", "query", "translation"];
/// First words of the key to a question: `correct_option`, `model_answer`.
const KEYS: &[&str] = &["correct", "model", "expected", "ideal", "sample"];
/// Words that show someone to have attempted a question.
const ATTEMPTS: &[&str] = &["student", "user", "candidate", "feedback", "awarded", "earned"];

impl<T> Shape<'_, T> {
    /// Whether some verdict is a judgment, and no mere part of an answer, a query or a quiz.
    pub fn judges(&self) -> bool {
        self.pairs().any(|pair| !self.is_composed(pair))
    }

    pub fn is_composed(&self, pair: Pair) -> bool {
        let verdict = &self.nodes()[pair.verdict];
        let beside = |is_it: fn(&[String]) -> bool| {
            let mut siblings = self.children(verdict.parent);
            siblings
                .any(|it| !self.field(it).kind.is_choice() && is_it(&words(&self.field(it).name)))
        };
        match verdict.name.hint {
            Hint::Marked(_) => false,
            _ if is_free_answer(verdict) || self.sets_a_question(verdict.parent) => true,
            Hint::Confidence => {
                beside(|name| name.last().is_some_and(|it| WRITTEN.contains(&&**it)))
            }
            // In `sql, chart_type, explanation` it is the query that is explained.
            Hint::None => {
                self.field(pair.basis).name.eq_ignore_ascii_case("explanation")
                    && beside(|name| name.iter().any(|word| word == "sql"))
            }
            _ => false,
        }
    }

    /// `question, correct_answer, marks, explanation`, with no attempt to be marked.
    fn sets_a_question(&self, object: usize) -> bool {
        let (mut has_question, mut has_key) = (false, false);
        for child in self.children(object) {
            let (node, name) = (&self.nodes()[child], words(&self.field(child).name));
            let is_graded = node.kind == Kind::Boolean && node.name.hint == Hint::Verdict;
            if is_graded || name.iter().any(|word| ATTEMPTS.contains(&&**word)) {
                return false;
            }
            match name.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                ["question"] | ["question", "text"] => has_question = true,
                [first, "answer" | "option" | "index" | "choice"] => {
                    has_key |= KEYS.contains(&first)
                }
                _ => {}
            }
        }
        has_question && has_key
    }
}
