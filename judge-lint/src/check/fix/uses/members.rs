//! What is read from the value: by name, by index, or one part after another.

use super::calls::is_constructor;
use super::names::{self, Does, does, lists};
use super::{Holds, TAKES_IN_ORDER, Trail, Uses, Wrap};
use crate::check::project::{Expr, same_name};
use crate::check::syntax::ExprKind;

impl<'p> Uses<'_, 'p> {
    pub(super) fn member(&mut self, trail: Trail<'p>, member: Expr<'p>, name: &'p str) {
        // Ruby's `reply.values` and C#'s `reply.Keys` need no brackets.
        let is_bare_call = || {
            let is_part = self.field(name).is_some()
                || names::leads_to_reply(name)
                || matches!(trail.wraps.last(), Some(Wrap::Key(_)));
            !member.doc.file.language.imports_by_path() && !is_part && does(member) != Does::Unknown
        };
        let Some(call) = member.call().or_else(|| is_bare_call().then_some(member)) else {
            return self.read(trail, member, name);
        };
        let key = call.argument(0).and_then(Expr::text).filter(|_| lists(names::GETTERS, name));
        // Java reads a field through `score()` or `getScore()`.
        let is_accessor = |name: &str| {
            let is_key = matches!(trail.wraps.last(), Some(Wrap::Key(key)) if same_name(key, name));
            call.entries().is_empty() && (is_key || self.field(name).is_some())
        };
        let names = [name, name.trim_start_matches("get")];
        let accessor =
            names.into_iter().find(|name| is_accessor(name) && does(call) == Does::Unknown);
        match key.or(accessor) {
            Some(key) => self.read(trail, call, key),
            None if trail.wraps.last() == Some(&Wrap::Key(name)) => self.read(trail, member, name),
            None => self.method(trail, call),
        }
    }

    /// `at` is the part called `name` of the value, or of what holds it.
    pub(super) fn read(&mut self, trail: Trail<'p>, at: Expr<'p>, name: &'p str) {
        let mut trail = trail.unlisted();
        match trail.wraps.pop() {
            Some(Wrap::Key(key)) if !same_name(key, name) => return,
            Some(Wrap::Key(_) | Wrap::AnyKey) => return self.go(trail, at),
            Some(_) => return,
            None => {}
        }
        let is_class = matches!(trail.holds, Holds::Class(_));
        // A helper that is handed a schema goes through it to convert it.
        let is_own_schema = !self.judge.is_prompt() && trail.frames.is_empty();
        match (self.field(name), trail.is_answer()) {
            (Some(false), _) if !names::leads_to_reply(name) || trail.holds == Holds::Record => {}
            (None, true) if name == "__dict__" => self.go(trail, at),
            (Some(true), true) => self.go(trail.holding(Holds::Record).wrapped(Wrap::List), at),
            _ if name == "__class__" => self.class_of(trail, at),
            _ if lists(names::FIELD_MAPS, name) && !self.judge.is_prompt() => {
                self.go(trail.holding(Holds::Record), at);
            }
            (_, true) if lists(names::RESPONSE_LISTS, name) => {
                self.go(trail.holding(Holds::Reply).wrapped(Wrap::List), at);
            }
            (_, true) if trail.holds == Holds::Piece && lists("value groups", name) => {
                self.go(trail, at)
            }
            (_, true) if names::leads_to_reply(name) => self.go(trail.holding(Holds::Reply), at),
            (_, true) => {}
            _ if trail.holds == Holds::Carrier => {}
            _ if is_class && lists(names::FIELD_LISTS, name) => self.risk(at, TAKES_IN_ORDER),
            _ if is_class => {}
            _ if is_own_schema && name == "properties" => self.go(trail.holding(Holds::Record), at),
            _ if is_own_schema && name == "required" => self.listed(trail, at),
            _ => self.go(trail, at),
        }
    }

    /// `at` lists the fields, or their values, in order.
    pub(super) fn listed(&mut self, trail: Trail<'p>, at: Expr<'p>) {
        let is_loop =
            |outer: &Expr| matches!(outer.kind(), ExprKind::Generic(_, keys) if keys.is_empty());
        let made = at.parent().filter(is_loop).and_then(comprehension).unwrap_or(at);
        if matches!(made.kind(), ExprKind::Map(..)) {
            return self.go(trail.holding(Holds::Record), made);
        }
        let is_harmless = made.parent().is_some_and(|outer| match outer.kind() {
            ExprKind::Compare(_) => true,
            ExprKind::Call(..) => lists(names::IGNORE_ORDER, outer.last_name()),
            ExprKind::Member(_, name) => lists("length includes contains", name),
            _ => false,
        });
        if !is_harmless {
            self.risk(at, TAKES_IN_ORDER);
        }
    }

    /// `value[key]`, a slice of it, or an item that a loop takes from it.
    pub(super) fn indexed(&mut self, mut trail: Trail<'p>, at: Expr<'p>) {
        let ExprKind::Generic(_, keys) = at.kind() else { return };
        let key = keys.first().map(|&key| at.at(key).kind());
        let is_slice = matches!(key, Some(ExprKind::Opaque));
        match (trail.wraps.last(), key) {
            (Some(&Wrap::Place(place)), Some(&ExprKind::Number(index)))
                if place as f64 != index =>
            {
                return;
            }
            (Some(Wrap::Call), _) => {}
            (Some(_), _) if is_slice => {}
            (Some(_), _) => drop(trail.wraps.pop()),
            (None, None)
                if trail.holds != Holds::Piece
                    && trail.is_answer()
                    && !is_item_read_by_name(at) =>
            {
                let list = trail.at;
                return self.listed(trail, list);
            }
            // Past the first few, a number counts characters and not choices.
            (None, Some(&ExprKind::Number(index))) if index < 4.0 => {}
            (None, Some(ExprKind::Opaque | ExprKind::Number(_) | ExprKind::Concat(_)))
                if trail.holds == Holds::Reply =>
            {
                trail = trail.cut_at(at);
            }
            (None, _) => {}
        }
        self.go(trail, at);
    }
}

/// The list or map that a comprehension makes of the items that it takes here.
fn comprehension(item: Expr) -> Option<Expr> {
    let uses = item.module().uses_near(item.write()?).iter().map(|&user| item.at(user));
    let is_around = |outer: &Expr| {
        matches!(outer.kind(), ExprKind::List(_) | ExprKind::Map(..))
            && outer.span().contains(&item.span().start)
    };
    uses.flat_map(Expr::ancestors).find(is_around)
}

/// Whether a loop's variable is an object, so that the loop runs over a list and not over keys.
fn is_item_read_by_name(item: Expr) -> bool {
    let Some(write) = item.write() else { return false };
    let is_object = |user: Expr| match user.parent().map(|outer| (outer, outer.kind())) {
        Some((member, ExprKind::Member(..))) => member.call().is_none_or(|call| {
            matches!(does(call), Does::Unknown | Does::Decodes | Does::Lists | Does::Prints)
        }),
        Some((call, ExprKind::Call(..))) => {
            is_constructor(call)
                || does(call) == Does::Decodes
                || lists("isinstance getattr", call.last_name())
        }
        _ => false,
    };
    // The other languages keep no order in a map, or do not loop over one.
    !item.doc.file.language.imports_by_path()
        || item.module().uses_near(write).iter().any(|&user| is_object(item.at(user)))
}
