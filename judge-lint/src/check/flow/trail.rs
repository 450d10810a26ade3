//! One way that a value has taken, as far as it has been followed.

use std::rc::Rc;

use super::sorters::{Effect, Sorting};
use crate::check::project::{Expr, same_name};
use crate::check::syntax::COMPUTED;

/// What the followed value is at this point.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Carried {
    /// A class or a Zod object. Printed, it would not show its fields.
    Type,
    Schema,
    /// A schema as text.
    Printed,
    /// A plain map of sample values.
    Example,
    /// A sample as text. It counts only within a prompt's own text, as a mock's reply is one too.
    PrintedExample,
    /// A prompt, or a part of one.
    Prose,
}

/// Something around the value, which the code must take off to get at it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Wrapping<'p> {
    /// A map or an object has it under this key.
    Key(&'p str),
    /// A function gives it back.
    Result,
    /// A class and each of its instances have it as this member.
    Member(&'p str),
}

#[derive(Clone)]
pub struct Trail<'p> {
    pub at: Expr<'p>,
    pub carried: Carried,
    /// What stands between the value at `at` and ours, innermost first.
    pub wrappings: Vec<Wrapping<'p>>,
    /// It has been put in a list, which counts as no wrapping.
    pub is_listed: bool,
    pub sorting: Option<Rc<Sorting<'p>>>,
    /// It has passed a key that makes the value around it a request.
    pub is_request: bool,
    /// The claims made on its way, which what follows may bear out or refute.
    pub claims: Vec<usize>,
    /// Each call that it came in through, with the function that this ran.
    pub callers: Vec<(Expr<'p>, Expr<'p>)>,
}

impl<'p> Trail<'p> {
    pub fn new(at: Expr<'p>, carried: Carried) -> Self {
        let (wrappings, is_listed, sorting, is_request, claims, callers) = Default::default();
        Trail { at, carried, wrappings, is_listed, sorting, is_request, claims, callers }
    }

    pub fn is_text(&self) -> bool {
        matches!(self.carried, Carried::Printed | Carried::PrintedExample | Carried::Prose)
    }

    /// Whether the value at `at` is ours, and not something that holds it.
    pub fn is_bare(&self) -> bool {
        self.wrappings.is_empty()
    }

    /// Whether the value at `at` is a class, or an instance, that has ours as a member.
    pub fn is_owner(&self) -> bool {
        matches!(self.wrappings.last(), Some(Wrapping::Member(_)))
    }

    pub fn outer_key(&self) -> Option<&'p str> {
        match self.wrappings.last()? {
            Wrapping::Key(key) => Some(key),
            _ => None,
        }
    }

    pub fn wrapped(mut self, wrapping: Wrapping<'p>) -> Self {
        self.wrappings.push(wrapping);
        self
    }

    /// Takes the outer key or member off, if reading `name` gets at it. `None` reads any.
    pub fn unwrap(&mut self, name: Option<&str>) -> bool {
        let is_read = |outer: &mut Wrapping| match *outer {
            Wrapping::Key(key) => key == COMPUTED || name.is_none_or(|name| same_name(key, name)),
            Wrapping::Member(member) => name == Some(member),
            Wrapping::Result => false,
        };
        self.wrappings.pop_if(is_read).is_some()
    }

    pub fn carrying(self, carried: Carried) -> Self {
        Trail { carried, ..self }
    }

    /// The same value, turned into text.
    pub fn printed(mut self) -> Self {
        self.wrappings.clear();
        match self.carried {
            Carried::Schema => self.carrying(Carried::Printed),
            Carried::Example => self.carrying(Carried::PrintedExample),
            _ => self,
        }
    }

    /// The first sorter decides the order, unless it spared the keys.
    pub fn sorted_by(mut self, sorting: Option<Sorting<'p>>) -> Self {
        if self.sorting.as_ref().is_none_or(|first| first.effect == Effect::Spared) {
            self.sorting = sorting.map(Rc::new).or(self.sorting);
        }
        self
    }
}
