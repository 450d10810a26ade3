//! The words of a pairwise judgment.

use judge_derive::JudgeField;
use serde::{Deserialize, Serialize};

/// The order in which a pair's answers are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum AnswerOrder {
    AB,
    BA,
}

impl AnswerOrder {
    pub const BOTH: [AnswerOrder; 2] = [AnswerOrder::AB, AnswerOrder::BA];

    pub fn parse(text: &str) -> Option<Self> {
        [("AB", AnswerOrder::AB), ("BA", AnswerOrder::BA)]
            .into_iter()
            .find_map(|(name, order)| text.eq_ignore_ascii_case(name).then_some(order))
    }

    /// What belongs to `answer_a` and `answer_b`, as first and second shown.
    pub fn show<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        match self {
            AnswerOrder::AB => [a, b],
            AnswerOrder::BA => [b, a],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JudgeField)]
pub enum Winner {
    A,
    B,
    #[serde(rename = "tie")]
    Tie,
}

impl Winner {
    pub const ALL: [Winner; 3] = [Winner::A, Winner::B, Winner::Tie];

    pub fn name(self) -> &'static str {
        match self {
            Winner::A => "A",
            Winner::B => "B",
            Winner::Tie => "tie",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Winner::ALL.into_iter().find(|choice| text.eq_ignore_ascii_case(choice.name()))
    }

    /// The item's own answer that a choice of position means.
    pub fn mapped_back(self, order: AnswerOrder) -> Self {
        match (self, order) {
            (Winner::A, AnswerOrder::BA) => Winner::B,
            (Winner::B, AnswerOrder::BA) => Winner::A,
            _ => self,
        }
    }
}
