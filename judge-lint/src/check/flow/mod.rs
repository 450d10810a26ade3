//! Follows a declaration forward through the program, to see whether it reaches a model and what
//! reorders it on the way.

mod call_names;
mod calls;
mod references;
mod sdks;
mod sinks;
pub mod sorters;
mod typed;
mod variables;

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

pub use sinks::{Sink, is_request};
use sorters::{Effect, Sorting};

use super::project::Expr;
use super::resolve::Symbol;
use super::syntax::{ExprKind, Key, MapOrder, Parent, Span};

/// A value that has not reached a model in this many steps is plumbing.
const MAX_STEPS: usize = 4000;
const MAX_KEYS: usize = 12;
/// In [`Trail::keys`], a function that must be called to get the value.
const CALL: &str = "()";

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

/// One way in which a value gets to a model.
#[derive(Clone)]
pub struct Reach<'p> {
    pub at: Expr<'p>,
    pub span: Span,
    pub sink: Sink,
    /// The keyword, key or function, for messages.
    pub through: &'p str,
    pub sorting: Option<Sorting<'p>>,
    /// Where it is handed to Gemini in a carried that needs `propertyOrdering`.
    pub for_gemini: bool,
}

#[derive(Default)]
pub struct Flow<'p> {
    pub reaches: Vec<Reach<'p>>,
    /// The declarations that nest, extend or inherit it.
    pub holders: Vec<Expr<'p>>,
    /// It checks data that exists already.
    pub validates: bool,
    /// DSPy's `ChainOfThought` puts a reasoning field in front of it.
    pub gets_reasoning: bool,
    /// Its sorted text is also hashed, signed or used as a key.
    pub needs_sorting: bool,
}

#[derive(Clone)]
struct Trail<'p> {
    at: Expr<'p>,
    carried: Carried,
    /// The keys that lead from the value at `at` down to ours, innermost first.
    keys: Vec<&'p str>,
    sorting: Option<Sorting<'p>>,
    /// It has passed a key that makes the value around it a request.
    is_request: bool,
    /// The calls that it came in through, to return to.
    callers: Vec<Expr<'p>>,
    /// How many names it has had that other files can use.
    exports: usize,
}

struct Follower<'p> {
    start: Expr<'p>,
    flow: Flow<'p>,
    queue: VecDeque<Trail<'p>>,
    seen: FxHashSet<(Expr<'p>, Carried, usize, bool)>,
    exported: FxHashSet<(Symbol<'p>, Carried, bool)>,
}

pub fn follow(start: Expr<'_>, carried: Carried) -> Flow<'_> {
    let (flow, queue, seen, exported) = Default::default();
    let mut follower = Follower { start, flow, queue, seen, exported };
    let trail = Trail {
        at: start,
        carried,
        keys: Vec::new(),
        sorting: None,
        is_request: false,
        callers: Vec::new(),
        exports: 0,
    };
    follower.go(trail, start);
    for _ in 0..MAX_STEPS {
        let Some(trail) = follower.queue.pop_front() else { break };
        follower.step(trail);
    }
    follower.flow
}

impl Trail<'_> {
    fn is_text(&self) -> bool {
        matches!(self.carried, Carried::Printed | Carried::PrintedExample | Carried::Prose)
    }

    /// The same value, turned into text.
    fn printed(mut self) -> Self {
        self.keys.clear();
        self.carried = match self.carried {
            Carried::Schema => Carried::Printed,
            Carried::Example => Carried::PrintedExample,
            other => other,
        };
        self
    }
}

impl<'p> Trail<'p> {
    /// The first sorter decides the order, unless it spared the keys.
    fn sorted_by(mut self, sorting: Option<Sorting<'p>>) -> Self {
        if self.sorting.as_ref().is_none_or(|first| first.effect == Effect::Spared) {
            self.sorting = sorting.or(self.sorting);
        }
        self
    }
}

impl<'p> Follower<'p> {
    fn go(&mut self, trail: Trail<'p>, at: Expr<'p>) {
        if trail.keys.len() <= MAX_KEYS
            && self.seen.insert((at, trail.carried, trail.keys.len(), trail.sorting.is_some()))
        {
            self.queue.push_back(Trail { at, ..trail });
        }
    }

    fn reach(&mut self, trail: &Trail<'p>, sink: Sink, through: &'p str, at: Expr<'p>, span: Span) {
        let is_possible = match trail.carried {
            Carried::Type => sink != Sink::Prompt,
            Carried::Schema | Carried::Printed => true,
            Carried::Prose => sink == Sink::Prompt,
            Carried::Example | Carried::PrintedExample => false,
        };
        if is_possible {
            let for_gemini = trail.carried == Carried::Schema && sinks::is_for_gemini(through, at);
            self.flow.reaches.push(Reach {
                at,
                span,
                sink,
                through,
                sorting: trail.sorting.clone(),
                for_gemini,
            });
        }
    }

    fn step(&mut self, mut trail: Trail<'p>) {
        let here = trail.at;
        let parent = match here.module()[here.id].parent {
            Parent::None => return,
            Parent::Write(write) => return self.written(trail, write),
            Parent::Return(function) => return self.returned(trail, here.at(function)),
            Parent::Expr(parent) => here.at(parent),
        };
        if matches!(trail.carried, Carried::Type | Carried::Schema)
            && parent != self.start
            && parent.is_declaration()
        {
            return self.flow.holders.push(parent);
        }
        match parent.kind() {
            ExprKind::List(_) | ExprKind::Either(_) => self.go(trail, parent),
            ExprKind::Call(callee, _) if *callee == here.id => self.called(trail, parent),
            ExprKind::Generic(base, _) if *base == here.id => {
                trail.keys.pop_if(|key| *key != CALL);
                self.go(trail, parent);
            }
            ExprKind::Generic(..) if trail.is_text() => {
                self.flow.needs_sorting |= trail.sorting.is_some();
            }
            ExprKind::Concat(_) if trail.carried == Carried::Type => {}
            // A file's name, joined to its folder, still stands for the file.
            ExprKind::Concat(_) if here.text().is_some() && trail.carried == Carried::Schema => {
                self.go(trail, parent)
            }
            ExprKind::Concat(_) => self.spliced(trail, parent),
            ExprKind::Member(_, name) => self.member(trail, parent, name),
            ExprKind::Generic(..) if trail.carried == Carried::Type => {
                if let Some(sink) = sinks::called(parent) {
                    self.reach(&trail, sink, parent.last_name(), parent, here.span());
                }
                if parent.doc.file.language.is_compiled() {
                    self.enter_generic(&trail, parent);
                }
                if parent.parent().is_some_and(
                    |call| matches!(call.kind(), ExprKind::Call(callee, _) if *callee == parent.id),
                ) {
                    trail.keys.push(CALL);
                }
                if !call_names::is_dead_end(parent) && !call_names::reads_data(parent) {
                    self.go(trail, parent);
                }
            }
            ExprKind::Call(..) => self.argument(trail, parent),
            ExprKind::Map(_, order) => {
                let is_value = *order == MapOrder::SerdeValue && trail.carried != Carried::Printed;
                let trail = trail
                    .sorted_by(is_value.then(|| sorters::serde_value(parent, "`json!`")).flatten());
                let trail = self.under_key(trail, parent);
                self.go(trail, parent);
            }
            _ => {}
        }
    }

    /// Puts the value under its key in a map or a call, which may be a sink.
    fn under_key(&mut self, mut trail: Trail<'p>, holder: Expr<'p>) -> Trail<'p> {
        let Some(entry) = holder.module().entry_of(trail.at.id) else { return trail };
        let (name, span) = match &entry.key {
            Key::Named(name, span) => (&**name, span.clone()),
            Key::None if !holder.is_call() => ("*", entry.span.clone()),
            _ => return trail,
        };
        // A field of a schema may be called `format` or `tools` too.
        let lists_fields = holder.parent().is_some_and(Expr::is_declaration);
        if let Some(sink) = sinks::keyed(name, holder).filter(|_| !lists_fields) {
            self.reach(&trail, sink, name, holder, span);
            trail.is_request = true;
        } else if trail.is_text() && sinks::takes_prompt(Some(name), holder) {
            self.reach(&trail, Sink::Prompt, name, holder, span);
        } else if trail.is_request
            && trail.keys.len() <= usize::from(!trail.is_text()) * MAX_KEYS
            && sinks::takes_body(Some(name), holder)
        {
            self.reach(&trail, Sink::Format, name, holder, span);
        }
        self.referenced(&trail, holder, name);
        trail.keys.push(name);
        trail
    }

    /// The value is printed into a longer string.
    fn spliced(&mut self, trail: Trail<'p>, string: Expr<'p>) {
        let mut trail = trail.printed();
        let ExprKind::Concat(parts) = string.kind() else { return };
        let words: String = parts.iter().filter_map(|&part| string.at(part).text()).collect();
        if trail.carried == Carried::PrintedExample && words.len() > 20 {
            trail.carried = Carried::Prose;
        }
        let is_message = string.parent().is_some_and(call_names::is_dead_end);
        if trail.carried == Carried::Printed
            && !is_message
            && crate::prompt::asks_for_reply(&words)
            && string.doc.parsed.talks_to_models()
        {
            self.reach(&trail, Sink::Prompt, "a prompt", string, trail.at.span());
        }
        self.go(trail, string);
    }

    fn member(&mut self, mut trail: Trail<'p>, member: Expr<'p>, name: &'p str) {
        let call = member.parent().filter(|call| matches!(call.kind(), ExprKind::Call(callee, _) | ExprKind::Generic(callee, _) if *callee == member.id && call.is_call()));
        if trail.keys.pop_if(|key| super::project::same_name(key, name)).is_some()
            || name == "shape"
        {
            self.go(trail, member);
        } else if let Some(call) = call {
            self.method(trail, call);
        }
    }
}
