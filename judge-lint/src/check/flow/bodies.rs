//! Follows a value into the project's own functions, type parameters and fields.

use super::follower::Follower;
use super::sinks;
use super::trail::{Carried, Trail, Wrapping};
use crate::check::project::{Expr, lists};
use crate::check::syntax::{Dispatch, Entry, ExprKind, Key, VarId};

/// The keys under which `*args` holds its items.
const PLACES: &[&str] = &["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];

impl<'p> Follower<'p> {
    /// The bodies of the project that a call runs, as far as they are worth finding now.
    ///
    /// Those behind an interface are found at once only if they might sort, or the call's name
    /// suggests a sink. Else they are a detour.
    pub(super) fn bodies(
        &mut self,
        trail: &Trail<'p>,
        call: Expr<'p>,
        callee: Expr<'p>,
    ) -> Vec<Expr<'p>> {
        let bodies = callee.bodies();
        let is_pressing = || {
            trail.carried == Carried::Schema && trail.is_bare()
                || sinks::called(call, false).is_some()
        };
        if bodies.iter().any(is_abstract) && is_pressing() { callee.namesakes() } else { bodies }
    }

    /// Goes on at the parameter of each of `bodies`.
    pub(super) fn enter(&mut self, trail: &Trail<'p>, call: Expr<'p>, bodies: &[Expr<'p>]) {
        self.enter_with(trail, call, bodies, call.entries());
    }

    pub(super) fn enter_namesakes(&mut self, trail: &Trail<'p>, call: Expr<'p>) {
        self.enter(trail, call, &call.callee().map_or_else(Vec::new, Expr::namesakes));
    }

    /// `partial(ask, shape)` and `to_thread(ask, text, shape)` pass the rest on to their function.
    pub(super) fn enter_deferred(&mut self, trail: &Trail<'p>, call: Expr<'p>) -> bool {
        let before = call.entries().iter().take_while(|entry| entry.value != trail.at.id);
        before.take(2).enumerate().any(|(position, entry)| {
            let function = call.at(entry.value);
            let is_named = matches!(function.kind(), ExprKind::Name { .. } | ExprKind::Member(..));
            let bodies = if is_named { function.bodies() } else { Vec::new() };
            self.enter_with(trail, call, &bodies, &call.entries()[position + 1..])
        })
    }

    /// `shapes.map(shape => ...)` hands each item to its function.
    pub(super) fn enter_callback(&mut self, trail: &Trail<'p>, call: Expr<'p>) {
        let Some(callback) = call.argument(0) else { return };
        if let Some(&param) = callback.function().and_then(|function| function.params.first()) {
            self.enter_at(trail.clone(), Some(call), callback, param);
        }
    }

    fn enter_with(
        &mut self,
        trail: &Trail<'p>,
        call: Expr<'p>,
        bodies: &[Expr<'p>],
        given: &[Entry],
    ) -> bool {
        let taking = parameters(trail, bodies, given);
        let is_used = !taking.is_empty();
        for (body, param, inside) in taking {
            self.enter_at(inside, Some(call), body, param);
        }
        is_used
    }

    fn enter_at(
        &mut self,
        mut trail: Trail<'p>,
        call: Option<Expr<'p>>,
        body: Expr<'p>,
        param: VarId,
    ) -> bool {
        trail.callers.extend(call.map(|call| (call, body)));
        let uses = &body.module().var(param).uses;
        uses.iter().for_each(|&user| self.go(trail.clone(), body.at(user)));
        !uses.is_empty()
    }

    /// Goes on at the type parameter that `Ask<T>` or `Judge<T>` gives the type to.
    pub(super) fn enter_generic(&mut self, trail: &Trail<'p>, generic: Expr<'p>) -> bool {
        let ExprKind::Generic(base, arguments) = generic.kind() else { return false };
        let Some(position) = arguments.iter().position(|&id| id == trail.at.id) else {
            return false;
        };
        let class = Some(generic.at(*base).value()).filter(|base| base.class().is_some());
        let mut owners = class.map_or_else(|| generic.bodies(), |class| vec![class]);
        let may_extend =
            owners.is_empty() && generic.call().is_some() && generic.receiver().is_some();
        if may_extend || owners.iter().any(is_abstract) {
            owners = generic.namesakes();
        }
        let mut is_used = false;
        for owner in owners {
            let own = owner.function().map(|function| &function.type_params);
            let params = own.or(owner.class().map(|class| &class.type_params));
            if let Some(&param) = params.and_then(|params| params.get(position)) {
                is_used |= self.enter_at(trail.clone(), generic.call(), owner, param);
            }
        }
        is_used
    }

    /// `Judge(schema=s)` or `new Request(s)`: the field is sent under its wire name, or read back.
    /// Says whether the instance may still stand for the value.
    pub(super) fn kept_in_field(
        &mut self,
        trail: &mut Trail<'p>,
        call: Expr<'p>,
        owner: Expr<'p>,
    ) -> bool {
        let Some(class) = owner.class() else { return true };
        let position = call.entries().iter().position(|entry| entry.value == trail.at.id);
        let by_position = || Some(owner.doc.written(&class.fields.get(position?)?.key));
        let Some(field) = trail.at.key().or_else(by_position) else { return true };
        let sent = class.fields.iter().find(|sent| owner.doc.written(&sent.key) == field);
        if let Some(name) =
            sent.map(|sent| &*sent.name).filter(|&name| Some(name) != trail.at.key())
            && let Some(sink) = sinks::keyed(name, call)
        {
            let span = trail.at.span();
            self.reach(trail, sink, name, call, span);
        }
        // In a compiled language, a field of a definite type holds data, which no longer stands for its type.
        let is_typed = trail.carried == Carried::Type && call.doc.file.language.is_compiled();
        let declared = class.scope.and_then(|scope| owner.module().member_type(scope, field));
        let declared = declared.or(sent.and_then(|it| it.ty)).map(|ty| owner.at(ty));
        if is_typed && !declared.is_some_and(may_hold_type) {
            return declared.is_none() || !trail.is_bare();
        } else if !trail.is_bare() || trail.is_text() && self.claims.has_reach() {
            return true;
        }
        for read in owner.member_uses(field, self.search(owner.doc, false)) {
            // Java reads a record's field by calling it.
            let accessor = read.call().filter(|call| call.entries().is_empty());
            self.go(Trail { callers: Vec::new(), ..trail.clone() }, accessor.unwrap_or(read));
        }
        true
    }
}

/// Whether a field of this type can hold another type, or a value that stands for one.
fn may_hold_type(ty: Expr) -> bool {
    let names =
        "any object type class k_class type_reference parameterized_type_reference java_type";
    lists(names, ty.last_name()) || ty.doc.written(&ty.span()) == "interface{}"
}

fn is_abstract(body: &Expr) -> bool {
    body.function().is_some_and(|function| function.dispatch == Dispatch::Abstract)
}

/// Each of `bodies` that uses the argument at the trail, with its [`parameter`].
pub(super) fn parameters<'p>(
    trail: &Trail<'p>,
    bodies: &[Expr<'p>],
    given: &[Entry],
) -> Vec<(Expr<'p>, VarId, Trail<'p>)> {
    let takes_all = |body: &Expr| body.function().is_some_and(|it| it.params.len() == given.len());
    let has_overload = trail.at.doc.file.language.is_compiled() && bodies.iter().any(takes_all);
    let fitting = bodies.iter().filter(|body| !has_overload || takes_all(body));
    let taking = fitting.filter_map(|&body| {
        parameter(trail, body, given).map(|(param, inside)| (body, param, inside))
    });
    taking.filter(|(body, param, _)| !body.module().var(*param).uses.is_empty()).collect()
}

/// The parameter of `body` that takes the argument at the trail, and the trail as that holds it.
fn parameter<'p>(trail: &Trail<'p>, body: Expr<'p>, given: &[Entry]) -> Option<(VarId, Trail<'p>)> {
    let (function, module) = (body.function()?, body.module());
    let position = given.iter().position(|entry| entry.value == trail.at.id)?;
    let mut inside = trail.clone();
    // `*args` spells each of its items out in its place.
    let is_starred = trail.at.doc.written(&(0..trail.at.span().start)).ends_with(['*', '.']);
    let place = PLACES.iter().position(|&place| is_starred && inside.outer_key() == Some(place));
    let keyword = match given[position].key {
        _ if place.is_some() && inside.unwrap(None) => None,
        // `**options` spells each of its keys out as a keyword.
        Key::Spread => inside.outer_key().filter(|_| inside.unwrap(None)),
        _ => trail.at.key(),
    };
    let Some(keyword) = keyword else {
        let position = position + place.unwrap_or(0);
        return match position.checked_sub(function.params.len()) {
            None => Some((function.params[position], inside)),
            Some(_) if body.doc.file.language.is_compiled() => Some((function.rest?, inside)),
            Some(past) => Some((function.rest?, inside.wrapped(Wrapping::Key(PLACES.get(past)?)))),
        };
    };
    match function.params.iter().find(|&&param| module.var(param).name == keyword) {
        Some(&param) => Some((param, inside)),
        None => Some((function.keywords?, inside.wrapped(Wrapping::Key(keyword)))),
    }
}
