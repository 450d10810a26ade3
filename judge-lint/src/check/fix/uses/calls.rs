//! What a call does with the value, as its callee, its receiver or an argument.

use super::names::{self, Does, does, lists};
use super::needles::Needle;
use super::{CUTS, Holds, TAKES_IN_ORDER, Trail, Uses, Wrap, search};
use crate::check::flow::foreign;
use crate::check::flow::sinks::{is_given_prompt, is_request};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::syntax::{Entry, ExprKind, Key};

impl<'p> Uses<'_, 'p> {
    pub(super) fn called(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        if trail.wraps.pop_if(|wrap| *wrap == Wrap::Call).is_some() {
            // `rate(answer, max_tokens=5)` may hand its options on.
            if trail.holds == Holds::Reply {
                self.requests.push((call, trail.frames.clone()));
            }
            self.go(trail, call);
        } else if let (Holds::Class(class), []) = (trail.holds, &trail.wraps[..]) {
            self.built(trail, class, call);
        } else {
            self.out_of_sight(trail, call);
        }
    }

    pub(super) fn method(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        let name = call.last_name();
        if trail.is_answer() && self.call_back(&trail, call) && lists(names::MAPPERS, name) {
            return;
        }
        if lists(names::GETTERS, name) {
            trail.wraps.pop();
            return self.go(trail, call);
        }
        // What came back may be an agent, whose `run` is the real request.
        if trail.holds == Holds::Reply && !call.entries().is_empty() && does(call) == Does::Unknown
        {
            self.requests.push((call, trail.frames.clone()));
        }
        self.out_of_sight(trail, call);
    }

    pub(super) fn argument(&mut self, trail: Trail<'p>, call: Expr<'p>) {
        // Looking up `string.Join` or `log.Info` would read much of a large project.
        let is_library = call.doc.file.language.is_compiled()
            && call.receiver().is_some()
            && !matches!(does(call), Does::Unknown | Does::Decodes | Does::Prepares);
        if is_library || !self.looks_afar() && !is_constructor(call) {
            self.out_of_sight(trail, call);
        } else if self.enter(&trail, call, search::bodies(call)) {
            self.note_request(&trail, call);
            // The front ends of these languages do not show every way out of a function.
            let may_be_lost = call.doc.file.language.is_compiled() || is_request(call);
            if may_be_lost && !trail.is_answer() {
                self.is_sent = true;
                self.go(trail.holding(Holds::Reply), call);
            }
        } else if !self.given_to_class(&trail, call) {
            if matches!(does(call), Does::Unknown | Does::Decodes) {
                self.enter(&trail, call, search::namesakes(call));
            }
            self.out_of_sight(trail, call);
        }
    }

    /// The body of the call is not in the project.
    fn out_of_sight(&mut self, mut trail: Trail<'p>, call: Expr<'p>) {
        if trail.wraps.pop_if(|wrap| *wrap == Wrap::Call).is_some() {
            // A graph calls its nodes, and hands what one returns to the others under the same key.
            if let Some((Wrap::Key(key), inner)) = trail.wraps.split_last() {
                let inner = Trail { wraps: inner.to_vec(), frames: Vec::new(), ..trail.clone() };
                self.go_to_members(&inner, call.doc, key, |_| true);
            }
            // `pool.map(rate, answers)`.
            trail = trail.wrapped(Wrap::List);
        }
        match does(call) {
            Does::Ends => {}
            does if trail.is_answer() => self.take_answer(trail, call, does),
            does => self.take_question(trail, call, does),
        }
    }

    fn take_question(&mut self, mut trail: Trail<'p>, call: Expr<'p>, does: Does) {
        if let Holds::Class(class) = trail.holds {
            if trail.wraps.is_empty() {
                self.handed_over(class, trail.at, call);
            }
            trail.holds = Holds::Question;
        }
        let is_request = is_request(call) || self.is_sink(call) && is_given_prompt(call);
        match does {
            _ if is_request => {}
            Does::Tests => return self.tested(&trail, call, others(&trail, call)),
            Does::Lists if trail.wraps.is_empty() && call.last_name() == "keyof" => {
                return self.listed(trail, call);
            }
            Does::LaysOut if trail.holds == Holds::SortedText => {
                return self.relies_on_text(&trail, call);
            }
            Does::LaysOut | Does::ReadsNumber => return,
            Does::Unknown | Does::Decodes => {}
            _ => return self.go(trail.printed(), call),
        }
        if trail.holds == Holds::SortedText {
            let is_sent = is_request || self.is_sink(call);
            if is_sent {
                return;
            } else if !is_constructor(call) && trail.wraps.is_empty() {
                return self.relies_on_text(&trail, call);
            }
        }
        self.note_request(&trail, call);
        if does == Does::Decodes && !is_request {
            // Zod's `parse` gives a reply, while `json.loads` of a schema's file gives the schema.
            let is_method = call.receiver() == Some(trail.at) && trail.wraps.is_empty();
            match is_method && !call.last_name().to_lowercase().contains("schema") {
                true => self.go(trail.holding(Holds::Record), call),
                false if trail.holds == Holds::Carrier => {}
                false => self.go(trail.printed(), call),
            }
            return;
        }
        let is_link = call.receiver() == Some(trail.at) || foreign::configures(call);
        self.is_sent = true;
        self.go(trail.clone().holding(Holds::Reply), call);
        if !is_request {
            let holds = if trail.holds == Holds::SortedText { trail.holds } else { Holds::Carrier };
            // What any other function gives back is far more often the reply than a request.
            self.is_late |= holds == Holds::Carrier && !is_constructor(call) && !is_link;
            self.go(trail.holding(holds), call);
        }
    }

    fn take_answer(&mut self, mut trail: Trail<'p>, call: Expr<'p>, does: Does) {
        let (name, is_piece) = (call.last_name(), trail.holds == Holds::Piece);
        let is_argument = call.receiver() != Some(trail.at);
        // `map(astuple, grades)`, `f(*grade)` and `fieldnames=grade`.
        let lays_out = |it: Expr| {
            !it.is_call()
                && it.value().entries().is_empty()
                && matches!(names::does(it), Does::LaysOut | Does::Lists)
        };
        let is_applied = lists("map sorted", name) && others(&trail, call).any(lays_out);
        let entry = call.module().entry_of(trail.at.id).filter(|_| trail.wraps.is_empty());
        let is_listed = entry.is_some_and(|it| {
            is_list_spread(call, it) || lists(names::COLUMNS, it.name().unwrap_or_default())
        });
        if is_applied && trail.may_be_bare() || is_listed && trail.holds == Holds::Record {
            return self.risk(call, TAKES_IN_ORDER);
        }
        match does {
            Does::Lists if !trail.may_be_bare() => {
                trail.wraps.pop();
                if name != "keys" {
                    self.go(trail.wrapped(Wrap::List), call);
                }
            }
            Does::Lists => self.listed(trail, call),
            Does::LaysOut if trail.may_be_bare() => self.risk(call, TAKES_IN_ORDER),
            Does::Iterates => {
                let is_looped = call.parent().is_some_and(
                    |it| matches!(it.kind(), ExprKind::Generic(_, keys) if keys.is_empty()),
                );
                let is_python = call.doc.file.language == Language::Python;
                let may_be_fields = trail.holds == Holds::Record || !is_piece && name != "join";
                if is_python && is_argument && trail.wraps.is_empty() && may_be_fields && !is_looped
                {
                    return self.listed(trail, call);
                }
                if !(is_argument && name == "map" && self.call_back(&trail, call)) {
                    self.go(if lists("join next", name) { trail.unlisted() } else { trail }, call);
                }
            }
            Does::Decodes if call.entry("object_pairs_hook").is_some() => {
                self.risk(call, TAKES_IN_ORDER)
            }
            Does::Prints if call.entry("sort_keys").is_some() => {}
            Does::Prints => self.go(trail.printed(), call),
            Does::Decodes if is_piece && name == "parse" && !is_argument => {
                self.relies_on_text(&trail, call)
            }
            Does::Decodes if trail.may_be_bare() && name != "decode" => {
                self.decoded_cuts.extend(trail.cut);
                let holds = if name == "json" { Holds::Reply } else { Holds::Record };
                self.go(trail.holding(holds), call);
            }
            Does::Decodes => self.go(trail, call),
            _ if trail.may_be_bare() && trail.holds != Holds::Record && does != Does::Unknown => {
                self.take_text(trail, call, does);
            }
            _ if trail.is_excerpt() => {}
            _ if is_piece && is_argument => self.relies_on_text(&trail, call),
            _ if name == "type" && is_argument => self.class_of(trail, call),
            _ if name == "getattr"
                && let Some(key) = call.argument(1).and_then(Expr::text) =>
            {
                self.read(trail, call, key)
            }
            // Anything else knows the fields by their names, and may give them back.
            _ if trail.at.key().is_none() || !is_argument => self.go(trail, call),
            _ => self.go(trail.under_key(), call),
        }
    }

    /// A function of strings is applied to the reply's text, or to a piece of it.
    fn take_text(&mut self, trail: Trail<'p>, call: Expr<'p>, does: Does) {
        let needle = others(&trail, call).map(|other| self.needle(other)).max();
        match (does, needle) {
            (Does::Tests, _) => {
                self.tested(&trail, call, others(&trail, call).take(1));
                // Of a list, `find` gives an item.
                if !trail.wraps.is_empty() {
                    self.go(trail, call);
                }
            }
            // `len(text.split())` counts words.
            (Does::Cuts, _)
                if call.parent().is_some_and(|it| lists("len length", it.last_name())) => {}
            (_, Some(Needle::Tied)) => {
                self.risk(call, "may look for the fields in their present order")
            }
            (Does::Matches, Some(Needle::Keyed)) => {}
            (Does::Cuts, _) if !trail.wraps.is_empty() && call.last_name() == "slice" => {
                self.go(trail, call)
            }
            (Does::Cuts | Does::Matches, Some(Needle::Keyed | Needle::Inner)) => {
                self.risk(call, CUTS);
            }
            (Does::Cuts | Does::Matches, _) => {
                let piece = trail.cut_at(call);
                self.open_cuts.extend(
                    piece.cut.filter(|_| !lists("slice substring substr", call.last_name())),
                );
                self.go(piece, call);
            }
            (Does::ReadsNumber, _) if trail.holds == Holds::Piece => {
                self.relies_on_text(&trail, call)
            }
            (Does::ReadsNumber, _) => {}
            _ => self.go(trail, call),
        }
    }
}

/// `*row`, and not `**keywords`.
pub fn is_list_spread(call: Expr, entry: &Entry) -> bool {
    matches!(entry.key, Key::Spread) && !call.doc.written(&entry.span).starts_with("**")
}

/// A call's other arguments, then its receiver unless that is a module such as `re`.
fn others<'p>(trail: &Trail<'p>, call: Expr<'p>) -> impl Iterator<Item = Expr<'p>> + use<'p> {
    let (own, given) = (trail.at, call.entries().iter().map(move |entry| call.at(entry.value)));
    let receiver = call
        .receiver()
        .filter(|it| matches!(it.kind(), ExprKind::Opaque) || call.entries().len() == 1);
    given.chain(receiver).filter(move |other| *other != own)
}

pub fn is_constructor(call: Expr) -> bool {
    call.last_name().starts_with(char::is_uppercase)
}
