//! Follows a declaration or a prompt forward through the program, to see whether it reaches a
//! model and what reorders it on the way.
//!
//! Where the project has a function's body, that decides. Names count only for the calls of
//! libraries: `libraries` lists those that ask a model, and `foreign` what the others do.

mod bodies;
mod calls;
mod claims;
mod follower;
pub mod foreign;
mod keys;
pub mod libraries;
mod lookalikes;
mod passing;
pub mod sinks;
pub mod sorters;
pub mod thinking;
mod trail;
mod variables;

pub use follower::{Goal, follow};
pub use libraries::Sink;
pub use passing::is_passed_on;
use sorters::Sorting;
pub use trail::Carried;

use super::project::Expr;
use super::syntax::Span;

/// One way in which a value gets to a model.
#[derive(Clone)]
pub struct Reach<'p> {
    pub at: Expr<'p>,
    pub span: Span,
    pub sink: Sink,
    /// The keyword, key or function, for messages.
    pub through: &'p str,
    pub sorting: Option<Sorting<'p>>,
    /// Where it is handed to Gemini in a form that needs `propertyOrdering`.
    pub for_gemini: bool,
    /// The library that takes it, if that has an order of its own.
    pub library: Option<&'static libraries::Library>,
}

#[derive(Default)]
pub struct Flow<'p> {
    /// The nearest first.
    pub reaches: Vec<Reach<'p>>,
    /// The declarations that nest, extend or inherit it.
    pub holders: Vec<Expr<'p>>,
    /// The first place where it is handed to code that is out of sight, and that is no known sink.
    pub escape: Option<Expr<'p>>,
    /// Some of its ways were too long to follow to their end.
    pub is_cut_short: bool,
    /// It checks data that exists already.
    pub validates: bool,
    /// DSPy's `ChainOfThought` puts a reasoning field in front of it.
    pub gets_reasoning: bool,
    /// Its sorted text is also hashed, signed or used as a key.
    pub needs_sorting: bool,
}
