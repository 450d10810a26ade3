//! What a name suggests, until the code after it shows more.
//!
//! `fetch(url, response_format=Reply)` looks like a sink. If that function is the project's own
//! and only parses a reply with the type, it is none.

use super::trail::Trail;
use super::{Reach, Sink};
use crate::check::project::Expr;

pub enum Claim<'p> {
    Reach(Box<Reach<'p>>),
    Escape(Expr<'p>),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sequel {
    Unknown,
    /// The value was then used to read data.
    Parses,
    /// It was then handed to a library, or made into a schema.
    Sends,
}

#[derive(Default)]
pub struct Claims<'p>(Vec<(Claim<'p>, Sequel)>);

impl<'p> Claims<'p> {
    pub fn add(&mut self, trail: &mut Trail<'p>, claim: Claim<'p>) {
        trail.claims.push(self.0.len());
        self.0.push((claim, Sequel::Unknown));
    }

    pub fn note(&mut self, trail: &Trail, sequel: Sequel) {
        trail.claims.iter().for_each(|&claim| self.0[claim].1 = sequel.max(self.0[claim].1));
    }

    pub fn is_borne_out(&self, trail: &Trail) -> bool {
        trail.claims.iter().any(|&claim| matches!(self.0[claim], (Claim::Reach(_), Sequel::Sends)))
    }

    pub fn is_sent_as_written(&self) -> bool {
        self.0.iter().any(|entry| match entry {
            (Claim::Reach(reach), Sequel::Sends) => {
                reach.sink == Sink::Format && reach.sorting.is_none()
            }
            _ => false,
        })
    }

    /// Whether a call or a map has taken the value, which says more than a variable's name does.
    pub fn has_reach(&self) -> bool {
        self.0.iter().any(|(claim, sequel)| match claim {
            Claim::Reach(reach) => {
                *sequel != Sequel::Parses
                    && (reach.sink != Sink::Prompt || !reach.at.entries().is_empty())
            }
            Claim::Escape(_) => false,
        })
    }

    /// The reaches and the first escape that nothing has refuted.
    pub fn settle(self) -> (Vec<Reach<'p>>, Option<Expr<'p>>) {
        let (mut reaches, mut escape) = (Vec::new(), None);
        for (claim, _) in self.0.into_iter().filter(|(_, sequel)| *sequel != Sequel::Parses) {
            match claim {
                Claim::Reach(reach) => reaches.push(*reach),
                Claim::Escape(call) => escape = escape.or(Some(call)),
            }
        }
        (reaches, escape)
    }
}
