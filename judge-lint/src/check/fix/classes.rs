//! What a class's own declaration makes of the order of its fields.

use super::edits::Order;
use super::{Objections, place, search};
use crate::check::project::Expr;
use crate::check::syntax::{ExprKind, Function};

/// Pydantic shows each of these only the fields that are declared before its own.
const VALIDATORS: &[&str] = &[
    "field_validator", "validator", "AfterValidator", "BeforeValidator", "PlainValidator",
    "WrapValidator",
];

/// Checks a class that lists or inherits the fields that `order` moves.
pub fn check<'p>(class: Expr<'p>, order: &Order<'_, 'p>, objections: &mut Objections) {
    let lineage = class.lineage();
    if !lineage.contains(&order.holder()) {
        return;
    }
    if let Some(why) = class.class().and_then(|class| class.pinned) {
        objections.risk(why.into());
    }
    if class.class().is_some_and(|class| class.defaults_last)
        && !keeps_defaults_last(&lineage, order)
    {
        objections.refuse(format!(
            "at {}, a field with a default would come before one without",
            place(class)
        ));
    }
    if let Some(name) = used_before_definition(class, order) {
        objections.refuse(format!("a field uses `{name}`, and would move above its definition"));
    }
    let moved = order.moved.iter().map(|(_, origin)| origin.holder().doc.written(&origin.key));
    let moved: Vec<_> = moved.collect();
    if let Some(read) = lineage.iter().find_map(|&class| read_by_validator(class, &moved)) {
        objections.risk(format!(
            "a validator at {} reads the fields declared before its own",
            place(read)
        ));
    }
}

/// The nearest class that declares a field says whether it has a default.
fn keeps_defaults_last(lineage: &[Expr], order: &Order) -> bool {
    let fields = || lineage.iter().filter_map(|at| at.class()).flat_map(|class| &class.fields);
    let declared =
        order.moved.iter().filter_map(|(name, _)| fields().find(|field| field.name == *name));
    declared.map(|field| field.has_default).is_sorted()
}

/// A class body runs from the top, so a field cannot rise above a name that it uses.
fn used_before_definition<'p>(class: Expr<'p>, order: &Order<'_, 'p>) -> Option<&'p str> {
    let (scope, module) =
        (class.class()?.scope.filter(|_| class == order.holder())?, class.module());
    let members = || order.moved.iter().map(|(_, origin)| &origin.member);
    let top = members().map(|member| member.start).min()?;
    search::inside(class).find_map(|user| {
        let ExprKind::Name { name, .. } = user.kind() else { return None };
        let member = members().find(|member| member.contains(&user.span().start))?;
        let mut writes = module.writes_of(module.var_in(scope, name)?);
        writes.any(|write| (top..member.start).contains(&write.span.start)).then_some(&**name)
    })
}

/// Where a validator or a default factory of the class may read a field that moves.
fn read_by_validator<'p>(class: Expr<'p>, moved: &[&str]) -> Option<Expr<'p>> {
    // A validator may also come with the alias of an `Annotated` type.
    let types = class.class()?.fields.iter().filter_map(|field| Some(class.at(field.ty?)));
    let named = types.flat_map(|ty| search::inside(ty).chain([ty]));
    let aliases = named.map(Expr::value).filter(|value| value.last_name() == "Annotated");
    search::inside(class).chain(aliases.flat_map(search::inside)).find_map(|at| {
        let is_given =
            at.parent().is_some_and(|call| call.argument(0) == Some(at) && is_validator(call));
        let (function, own_values) = match at.function() {
            _ if at.key() == Some("default_factory") => (at.value(), 0),
            _ if is_given => (at.value(), 1),
            Some(body) if validates_moved(at, body, moved) => (at, 1),
            _ => return None,
        };
        let (body, module) = (function.function()?, function.module());
        let params = body.params.iter().filter(|&&param| &*module.var(param).name != "cls");
        let others = params.skip(own_values).chain(&body.keywords);
        let mut uses =
            others.flat_map(|&param| &module.var(param).uses).map(|&user| function.at(user));
        uses.find(|&user| may_read(user, moved))
    })
}

fn is_validator(call: Expr) -> bool {
    VALIDATORS.contains(&call.last_name())
}

/// A field that stays where it is sees the same fields as before.
fn validates_moved(method: Expr, body: &Function, moved: &[&str]) -> bool {
    let decorators = body.decorators.iter().map(|&it| method.at(it)).filter(|it| is_validator(*it));
    let mut fields = decorators.flat_map(Expr::entries).filter(|entry| entry.name().is_none());
    fields.any(|field| {
        method.at(field.value).text().is_none_or(|name| name == "*" || moved.contains(&name))
    })
}

/// Whether a use of `info`, `info.data` or `values` may get at a field that moves.
fn may_read(earlier: Expr, moved: &[&str]) -> bool {
    let Some(outer) = earlier.parent() else { return true };
    match outer.kind() {
        ExprKind::Member(_, name) if name == "data" => may_read(outer, moved),
        ExprKind::Member(_, name) if name == "get" => {
            let key = outer.parent().and_then(|call| call.argument(0)?.text());
            key.is_none_or(|key| moved.contains(&key))
        }
        ExprKind::Member(_, name) => outer.call().is_some() || moved.contains(&&**name),
        // A wrap validator's handler.
        ExprKind::Call(callee, _) => *callee != earlier.id,
        _ => true,
    }
}
