//! The words of a pairwise judgment.

use judge_derive::JudgeField;
use serde::{Deserialize, Serialize};

/// The order in which a pair's answers are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Order {
    AB,
    BA,
}

impl Order {
    pub const BOTH: [Order; 2] = [Order::AB, Order::BA];

    pub fn parse(text: &str) -> Option<Self> {
        [("AB", Order::AB), ("BA", Order::BA)]
            .into_iter()
            .find_map(|(name, order)| text.eq_ignore_ascii_case(name).then_some(order))
    }

    /// What belongs to `answer_a` and `answer_b`, as first and second shown.
    pub fn show<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        match self {
            Order::AB => [a, b],
            Order::BA => [b, a],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JudgeField)]
pub enum Choice {
    A,
    B,
    #[serde(rename = "tie")]
    Tie,
}

impl Choice {
    pub const ALL: [Choice; 3] = [Choice::A, Choice::B, Choice::Tie];

    pub fn name(self) -> &'static str {
        match self {
            Choice::A => "A",
            Choice::B => "B",
            Choice::Tie => "tie",
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        Choice::ALL.into_iter().find(|choice| text.eq_ignore_ascii_case(choice.name()))
    }

    /// The item's own answer that a choice of position means.
    pub fn mapped_back(self, order: Order) -> Self {
        match (self, order) {
            (Choice::A, Order::BA) => Choice::B,
            (Choice::B, Order::BA) => Choice::A,
            _ => self,
        }
    }
}
