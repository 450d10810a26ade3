//! Where the followed value is, what it is there, and what is wrapped around it.

use super::needles::takes_excerpt;
use crate::check::project::Expr;
use crate::check::syntax::{COMPUTED, Key};

/// What the followed value is at this point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Holds<'p> {
    /// This class, which lists the fields or inherits them.
    Class(Expr<'p>),
    /// The prompt or the schema, or what is made of it on the way to the model.
    Question,
    /// What unknown code made of that: an agent, a chain or a request, unless it is the reply.
    Carrier,
    /// The output of a sorter that the fix would stop.
    SortedText,
    /// What came back: a response, the reply's text, or its decoded fields.
    Reply,
    /// The decoded fields for certain: a map or an instance.
    Record,
    /// A part of the reply's text. It may be logged or decoded, as in cutting off a code fence.
    Piece,
}

/// One layer around the value.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrap<'p> {
    Key(&'p str),
    /// A key that is computed.
    AnyKey,
    /// A place in a returned tuple.
    Place(usize),
    /// A list, perhaps: `update` and `+=` look the same as `append` here.
    List,
    /// A function that returns it.
    Call,
}

/// A call that the value came in through, and the function that it ran.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Frame<'p> {
    pub call: Expr<'p>,
    pub function: Expr<'p>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Trail<'p> {
    pub at: Expr<'p>,
    pub holds: Holds<'p>,
    /// Innermost first.
    pub wraps: Vec<Wrap<'p>>,
    pub frames: Vec<Frame<'p>>,
    /// For a piece, where the text was first cut. An excerpt, such as `text[:200]`, has none.
    pub cut: Option<Expr<'p>>,
}

impl<'p> Trail<'p> {
    pub fn wrapped(mut self, wrap: Wrap<'p>) -> Self {
        if wrap != Wrap::List || self.wraps.last() != Some(&Wrap::List) {
            self.wraps.push(wrap);
        }
        self
    }

    pub fn named(self, key: &'p str) -> Self {
        self.wrapped(if key.contains(COMPUTED) { Wrap::AnyKey } else { Wrap::Key(key) })
    }

    /// Under the key that the map around it gives it.
    pub fn under_key(self) -> Self {
        match self.at.module().entry_of(self.at.id).map(|entry| &entry.key) {
            Some(Key::Named(name, _)) => self.named(name),
            Some(Key::Spread) => self,
            _ => self.wrapped(Wrap::AnyKey),
        }
    }

    /// Without the list that it may be in.
    pub fn unlisted(mut self) -> Self {
        self.wraps.pop_if(|wrap| *wrap == Wrap::List);
        self
    }

    /// Whether it may be the value itself, and not something that holds it.
    pub fn may_be_bare(&self) -> bool {
        matches!(self.wraps[..], [] | [Wrap::List])
    }

    pub fn holding(self, holds: Holds<'p>) -> Self {
        Trail { holds, wraps: Vec::new(), cut: self.cut.filter(|_| holds == Holds::Piece), ..self }
    }

    pub fn cut_at(self, at: Expr<'p>) -> Self {
        let cut = self.cut.or(Some(at).filter(|at| !takes_excerpt(*at)));
        Trail { cut, ..self.holding(Holds::Piece) }
    }

    /// An excerpt is for a person to read, wherever it is put.
    pub fn is_excerpt(&self) -> bool {
        self.holds == Holds::Piece && self.cut.is_none()
    }

    /// Turned into text.
    pub fn printed(self) -> Self {
        let holds = if self.holds == Holds::Record { Holds::Reply } else { self.holds };
        self.holding(holds)
    }

    /// Whether it is the decoded reply itself.
    pub fn is_fields(&self) -> bool {
        self.holds == Holds::Record && self.wraps.is_empty()
    }

    pub fn is_answer(&self) -> bool {
        matches!(self.holds, Holds::Reply | Holds::Record | Holds::Piece)
    }
}
