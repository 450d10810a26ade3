//! The steps that a value takes only in Go, Java, C# and Rust: into methods, type parameters and
//! the fields of structs.

use super::call_names::reads_data;
use super::calls::MAX_CALL_DEPTH;
use super::{Carried, Follower, Sink, Trail, sdks, sinks};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::syntax::{Class, ExprKind, VarId};

impl<'p> Expr<'p> {
    pub(super) fn callee(self) -> Option<Expr<'p>> {
        match self.kind() {
            ExprKind::Call(callee, _) => Some(self.at(*callee)),
            _ => None,
        }
    }
}

impl<'p> Follower<'p> {
    /// Goes on at the parameter of each body that the call may run, and says whether there was one.
    pub(super) fn enter_bodies(&mut self, trail: &Trail<'p>, call: Expr<'p>) -> bool {
        let is_whole = trail.keys.is_empty();
        let sink = match trail.at.key().and_then(|_| sdks::listed(call)) {
            None if is_whole && trail.carried == Carried::Schema && !reads_data(call) => {
                sdks::is_given_prompt(call).then_some(Sink::Format)
            }
            listed => listed,
        };
        if let Some(sink) = sink {
            self.reach(trail, sink, call.last_name(), call, trail.at.span());
        }
        let made = call.callee().map(|ty| ty.without_type_arguments().value());
        let made = made.filter(|ty| ty.class().is_some());
        if let Some(owner) = made {
            self.kept_in_field(trail, call, owner);
        }
        let arguments = call.entries();
        let position = arguments.iter().position(|entry| entry.value == trail.at.id);
        let mut bodies = call.callee().map_or_else(Vec::new, Expr::bodies);
        let takes_all =
            |body: &Expr| body.function().is_some_and(|f| f.params.len() == arguments.len());
        if bodies.iter().any(takes_all) {
            bodies.retain(takes_all);
        }
        let params = bodies.into_iter().filter_map(|body| {
            let params = &body.function()?.params;
            let param = match trail.at.key() {
                Some(key) => params.iter().find(|&&param| &*body.module().var(param).name == key),
                None => params.get(position?),
            };
            Some((body, *param?))
        });
        // What a constructor makes holds the value, whatever else it does with it.
        self.enter_at(trail, Some(call), params.collect()) && made.is_none()
    }

    /// Goes on at the type parameter that `Ask<T>` or `Judge<T>` gives the type to.
    pub(super) fn enter_generic(&mut self, trail: &Trail<'p>, generic: Expr<'p>) {
        let ExprKind::Generic(base, arguments) = generic.kind() else { return };
        let Some(position) = arguments.iter().position(|&id| id == trail.at.id) else { return };
        let class = Some(generic.at(*base).value()).filter(|base| base.class().is_some());
        // Most generic classes are collections, whose users are the whole program.
        if class.is_some_and(|class| !class.doc.parsed.talks_to_models()) {
            return;
        }
        let owners = class.map_or_else(|| generic.bodies(), |class| vec![class]);
        let params = owners.into_iter().filter_map(|owner| {
            let own = owner.function().map(|function| &function.type_params);
            Some((owner, *own.or(owner.class().map(|class| &class.type_params))?.get(position)?))
        });
        let call =
            generic.parent().filter(|call| call.callee() == Some(generic) && class.is_none());
        self.enter_at(trail, call, params.collect());
    }

    fn enter_at(
        &mut self,
        trail: &Trail<'p>,
        call: Option<Expr<'p>>,
        params: Vec<(Expr<'p>, VarId)>,
    ) -> bool {
        if trail.callers.len() >= MAX_CALL_DEPTH {
            return false;
        }
        let mut trail = trail.clone();
        trail.callers.extend(call);
        for &(body, param) in &params {
            let uses = &body.module().var(param).uses;
            uses.iter().for_each(|&user| self.go(trail.clone(), body.at(user)));
        }
        !params.is_empty()
    }

    /// `Judge{schema: s}` or `new Request(s)`: the field is sent under its wire name, or read back.
    fn kept_in_field(&mut self, trail: &Trail<'p>, call: Expr<'p>, owner: Expr<'p>) {
        let Some(class) = owner.class() else { return };
        let position = call.entries().iter().position(|entry| entry.value == trail.at.id);
        let by_position = || Some(owner.doc.written(&class.fields.get(position?)?.key));
        let Some(field) = trail.at.key().or_else(by_position) else { return };
        let sent = class.fields.iter().find(|sent| owner.doc.written(&sent.key) == field);
        if let Some(name) =
            sent.map(|sent| &*sent.name).filter(|&name| Some(name) != trail.at.key())
            && let Some(sink) = sinks::keyed(name, call)
        {
            self.reach(trail, sink, name, call, trail.at.span());
        }
        if !matches!(trail.carried, Carried::Schema | Carried::Printed) || !trail.keys.is_empty() {
            return;
        }
        for doc in owner.doc.users(&class.name, field) {
            for read in doc.module().references(field).iter().map(|&read| doc.at(read)) {
                if read.receiver().and_then(Expr::type_of) == Some(owner) {
                    // Java reads a record's field by calling it.
                    let call = read.parent().filter(|call| call.callee() == Some(read));
                    self.go(Trail { callers: Vec::new(), ..trail.clone() }, call.unwrap_or(read));
                }
            }
        }
    }
}

impl Follower<'_> {
    /// Whether a Go function returns a value of the followed type, which from there on is only data.
    pub(super) fn returns_data(&self, trail: &Trail, heading: &str) -> bool {
        let names_type = |class: &Class| {
            heading.split(|c: char| !c.is_alphanumeric()).any(|word| word == &*class.name)
        };
        trail.at.doc.file.language == Language::Go
            && trail.carried == Carried::Type
            && self.start.class().is_some_and(names_type)
    }
}
