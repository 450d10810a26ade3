//! Follows a judge to the model, and its replies to their uses, to see if any goes by position.
//!
//! Each use either reads a field by name, hands the value on, or is a risk. Where a whole reply
//! goes out of sight, its type decides: a map or a model is read by key wherever it ends up, while
//! a cut of its text, or a class that can be built by position, is a risk.

mod calls;
mod instances;
mod members;
mod names;
mod needles;
mod variables;

use std::collections::VecDeque;

use judge_order::Field;
use rustc_hash::FxHashSet;

use self::needles::takes_excerpt;
use super::search;
use super::{Objections, place};
use crate::check::judges::Judge;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::syntax::{COMPUTED, ExprKind, Key, Parent};

/// Past either of these the fix is called unsafe, which is cheaper than searching on.
const MAX_STEPS: usize = 5000;
const MAX_FILES: usize = 48;
/// Only a cycle wraps a value deeper than this.
const MAX_WRAPS: usize = 10;

const TAKES_IN_ORDER: &str = "takes the fields in their order";
const CUTS: &str = "cuts the reply's text by position";
const TOO_MANY: &str = "it is used in too many places to follow";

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
enum Wrap<'p> {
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
struct Trail<'p> {
    at: Expr<'p>,
    holds: Holds<'p>,
    /// Innermost first.
    wraps: Vec<Wrap<'p>>,
    frames: Vec<Frame<'p>>,
    /// For a piece, where the text was first cut. An excerpt, such as `text[:200]`, has none.
    cut: Option<Expr<'p>>,
}

pub struct Uses<'a, 'p> {
    judge: &'a Judge<'p>,
    /// The names of the fields that change places.
    moved: &'a [&'a str],
    /// Every field's name, and whether it holds further fields.
    fields: Vec<(&'a str, bool)>,
    queue: VecDeque<Trail<'p>>,
    seen: FxHashSet<Trail<'p>>,
    steps: usize,
    docs: FxHashSet<Doc<'p>>,
    /// Some code takes the judge from a variable.
    is_used: bool,
    /// It gets to a call that may be a model's.
    is_sent: bool,
    /// The cuts that are harmless only if their piece is decoded, and those whose piece is.
    open_cuts: Vec<Expr<'p>>,
    decoded_cuts: FxHashSet<Expr<'p>>,
    pub objections: Objections,
    /// The calls and maps that carry the judge to a model, each with the calls that led there.
    pub requests: Vec<(Expr<'p>, Vec<Frame<'p>>)>,
    /// The classes that list or inherit the fields.
    pub classes: Vec<Expr<'p>>,
}

impl<'a, 'p> Uses<'a, 'p> {
    pub fn new(judge: &'a Judge<'p>, moved: &'a [&'a str]) -> Self {
        let mut open: Vec<&Field<_>> = judge.templates.iter().flat_map(|it| &it.fields).collect();
        let mut fields = Vec::new();
        while let Some(field) = open.pop() {
            fields.push((field.name.as_str(), !field.children.is_empty()));
            open.extend(&field.children);
        }
        let (queue, seen, steps, docs, is_used, is_sent, objections, requests, classes) =
            Default::default();
        let (open_cuts, decoded_cuts) = Default::default();
        Uses {
            open_cuts,
            decoded_cuts,
            judge,
            moved,
            fields,
            queue,
            seen,
            steps,
            docs,
            is_used,
            is_sent,
            objections,
            requests,
            classes,
        }
    }

    /// Follows a declaration or a prompt.
    pub fn follow_question(&mut self, at: Expr<'p>) {
        self.follow(at, if at.class().is_some() { Holds::Class(at) } else { Holds::Question });
    }

    pub fn follow(&mut self, at: Expr<'p>, holds: Holds<'p>) {
        self.go(Trail { at, holds, wraps: Vec::new(), frames: Vec::new(), cut: None }, at);
        while let Some(trail) = self.queue.pop_front() {
            self.steps += 1;
            self.docs.insert(trail.at.doc);
            if self.steps > MAX_STEPS || self.docs.len() > MAX_FILES {
                self.objections.risk(TOO_MANY.into());
                return self.queue.clear();
            }
            self.step(trail);
        }
    }

    /// What can only be said once every use has been seen.
    pub fn finish(&mut self) {
        self.check_unnamed_records();
        if let Some(&cut) = self.open_cuts.iter().find(|cut| !self.decoded_cuts.contains(cut)) {
            self.risk(cut, CUTS);
        }
        if let Some(doc) = self
            .docs
            .iter()
            .filter(|doc| doc.module().error.is_some())
            .min_by_key(|doc| &doc.file.path)
        {
            self.objections
                .risk(format!("{} uses it, and has a syntax error", doc.file.path.display()));
        }
        let doc = self.judge.at.doc;
        let may_be_loaded = doc.file.language.is_data()
            && doc.project.files().iter().any(|it| !it.language.is_data());
        if self.judge.at.class().is_none() && !self.is_sent && (self.is_used || may_be_loaded) {
            self.objections.risk("the code that sends it and reads the reply was not found".into());
        }
    }

    fn go(&mut self, trail: Trail<'p>, at: Expr<'p>) {
        let trail = Trail { at, ..trail };
        if trail.wraps.len() <= MAX_WRAPS && self.seen.insert(trail.clone()) {
            self.queue.push_back(trail);
        }
    }

    /// `does` follows the place: "judge.py:7 cuts the reply's text by position".
    fn risk(&mut self, at: Expr, does: &str) {
        self.objections.risk(format!("{} {does}", place(at)));
    }

    /// Whether the reply has a field of this name, and if so whether that holds further fields.
    fn field(&self, name: &str) -> Option<bool> {
        let named = self.fields.iter().filter(|(own, _)| same_name(own, name));
        named.map(|&(_, is_nested)| is_nested).max()
    }

    fn step(&mut self, trail: Trail<'p>) {
        let here = trail.at;
        if trail.holds == Holds::Class(here) {
            self.met_class(&trail);
        }
        let parent = match here.module()[here.id].parent {
            Parent::None => return self.annotated(trail),
            Parent::Write(write) => return self.written(trail, write),
            Parent::Return(function) => return self.returned(trail, here.at(function)),
            Parent::Expr(parent) => here.at(parent),
        };
        match parent.kind() {
            ExprKind::Either(_) => self.go(trail, parent),
            // `[*reply]`.
            ExprKind::List(_)
                if trail.is_fields()
                    && here.doc.written(&(0..here.span().start)).ends_with('*') =>
            {
                self.risk(here, TAKES_IN_ORDER);
            }
            ExprKind::List(items) => {
                let is_returned = matches!(parent.module()[parent.id].parent, Parent::Return(_));
                let is_tuple =
                    is_returned && !parent.doc.written(&parent.span()).starts_with(['[', '(']);
                let place = items.iter().position(|&item| item == here.id).filter(|_| is_tuple);
                self.go(trail.wrapped(place.map_or(Wrap::List, Wrap::Place)), parent);
            }
            ExprKind::Map(..) | ExprKind::Concat(_) if trail.is_excerpt() => {}
            ExprKind::Map(..) => {
                self.note_request(&trail, parent);
                self.go(trail.under_key(), parent);
            }
            ExprKind::Member(_, name) => self.member(trail, parent, name),
            ExprKind::Generic(base, _) if *base == here.id => self.indexed(trail, parent),
            ExprKind::Generic(..) => match trail.holds {
                Holds::Class(_) | Holds::Question => self.go(trail.wrapped(Wrap::List), parent),
                Holds::Piece | Holds::SortedText => self.relies_on_text(&trail, parent),
                Holds::Carrier | Holds::Reply | Holds::Record => {}
            },
            ExprKind::Concat(parts) => {
                let mut words = parts.iter().filter_map(|&part| parent.at(part).text());
                let is_message = words.any(|words| words.contains(char::is_alphabetic));
                match trail.holds {
                    Holds::Reply | Holds::Record if is_message => {}
                    Holds::Class(_) => {}
                    _ => self.go(trail.printed(), parent),
                }
            }
            ExprKind::Compare(sides) => {
                let others = sides.iter().filter(|&&side| side != here.id);
                self.tested(&trail, parent, others.map(|&side| parent.at(side)));
            }
            ExprKind::Unpack(_, size) if trail.is_fields() || self.may_be_model(&trail, *size) => {
                self.risk(parent, TAKES_IN_ORDER);
            }
            ExprKind::Unpack(..) => self.go(trail, parent),
            ExprKind::Call(callee, _) if *callee == here.id => self.called(trail, parent),
            ExprKind::Call(..) => self.argument(trail, parent),
            ExprKind::Class(_) => self.in_class(trail, parent),
            _ => {}
        }
    }

    /// Python unpacks a model into its fields, so a reply of as many parts may be one.
    fn may_be_model(&self, trail: &Trail, size: usize) -> bool {
        let is_class = self.judge.at.class().is_some_and(|class| class.fields.len() == size);
        let is_pair = trail.at.last_name().ends_with("with_completion");
        is_class && trail.holds == Holds::Reply && trail.wraps.is_empty() && !is_pair
    }

    /// The text itself matters at `at`, and not just what it decodes to.
    fn relies_on_text(&mut self, trail: &Trail<'p>, at: Expr) {
        match trail.holds {
            Holds::SortedText => {
                self.risk(at, "uses the sorted text too, perhaps as a key or a hash")
            }
            _ => self.risk(trail.cut.unwrap_or(at), CUTS),
        }
    }

    fn is_sink(&self, call: Expr<'p>) -> bool {
        self.judge.reaches.iter().any(|reach| reach.at == call)
    }

    fn note_request(&mut self, trail: &Trail<'p>, at: Expr<'p>) {
        if !trail.is_answer() {
            self.requests.push((at, trail.frames.clone()));
        }
    }
}

impl<'p> Trail<'p> {
    fn wrapped(mut self, wrap: Wrap<'p>) -> Self {
        if wrap != Wrap::List || self.wraps.last() != Some(&Wrap::List) {
            self.wraps.push(wrap);
        }
        self
    }

    fn named(self, key: &'p str) -> Self {
        self.wrapped(if key.contains(COMPUTED) { Wrap::AnyKey } else { Wrap::Key(key) })
    }

    /// Under the key that the map around it gives it.
    fn under_key(self) -> Self {
        match self.at.module().entry_of(self.at.id).map(|entry| &entry.key) {
            Some(Key::Named(name, _)) => self.named(name),
            Some(Key::Spread) => self,
            _ => self.wrapped(Wrap::AnyKey),
        }
    }

    /// Without the list that it may be in.
    fn unlisted(mut self) -> Self {
        self.wraps.pop_if(|wrap| *wrap == Wrap::List);
        self
    }

    /// Whether it may be the value itself, and not something that holds it.
    fn may_be_bare(&self) -> bool {
        matches!(self.wraps[..], [] | [Wrap::List])
    }

    fn holding(self, holds: Holds<'p>) -> Self {
        Trail { holds, wraps: Vec::new(), cut: self.cut.filter(|_| holds == Holds::Piece), ..self }
    }

    fn cut_at(self, at: Expr<'p>) -> Self {
        let cut = self.cut.or(Some(at).filter(|at| !takes_excerpt(*at)));
        Trail { cut, ..self.holding(Holds::Piece) }
    }

    /// An excerpt is for a person to read, wherever it is put.
    fn is_excerpt(&self) -> bool {
        self.holds == Holds::Piece && self.cut.is_none()
    }

    /// Turned into text.
    fn printed(self) -> Self {
        let holds = if self.holds == Holds::Record { Holds::Reply } else { self.holds };
        self.holding(holds)
    }

    /// Whether it is the decoded reply itself.
    fn is_fields(&self) -> bool {
        self.holds == Holds::Record && self.wraps.is_empty()
    }

    fn is_answer(&self) -> bool {
        matches!(self.holds, Holds::Reply | Holds::Record | Holds::Piece)
    }
}
