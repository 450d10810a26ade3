//! Picks the declarations that are worth following, each by its own text alone.

use judge_order::{Hint, Role};

use crate::check::project::{Doc, Expr, same_name};
use crate::check::shapes;
use crate::check::syntax::{Class, ExprKind};

/// What providers call a model's own thinking in their API types, which every client declares.
/// Like a remark, such a field is reasoning only beside a verdict.
const THINKING: &[&str] = &[
    "reasoning_content", "reasoning_items", "reasoning_details", "thinking_blocks",
    "thought_signatures", "include_thoughts", "include_reasoning",
];

/// The classes and maps that name a reasoning field, or a verdict and something for it to rest on.
pub fn of(doc: Doc<'_>) -> impl Iterator<Item = Expr<'_>> {
    doc.exprs().filter(move |&expr| match expr.kind() {
        ExprKind::Class(class) => is_telling_class(expr, class),
        ExprKind::Map(..) => lists_fields(expr) || is_sample(expr),
        // A builder, or a struct that stands for the properties.
        ExprKind::Call(..) if expr.doc.file.language.is_compiled() && expr.is_declaration() => {
            Roles::of(doc, expr.fields().iter().map(|it| (&*it.name, &*it.description))).tell(doc)
        }
        _ => false,
    })
}

#[derive(Default)]
struct Roles {
    reasoning: bool,
    other_basis: bool,
    verdict: bool,
}

impl Roles {
    /// Of fields, by their names and descriptions.
    fn of<'a>(doc: Doc, fields: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Self {
        let (mut roles, telling) = (Roles::default(), &doc.project.telling);
        if !fields.clone().any(|(name, text)| telling.is_in(name) || telling.is_in(text)) {
            return roles;
        }
        for (name, description) in fields {
            match doc.config().vocabulary.read_described(name, description).hint {
                Hint::Reasoning if THINKING.iter().any(|it| same_name(it, name)) => {
                    roles.other_basis = true
                }
                Hint::Reasoning | Hint::Marked(Role::Reasoning) => roles.reasoning = true,
                Hint::Evidence | Hint::Remark | Hint::Marked(Role::Evidence) => {
                    roles.other_basis = true
                }
                Hint::Verdict | Hint::Marked(Role::Verdict) => roles.verdict = true,
                _ => {}
            }
        }
        roles
    }

    fn tell(&self, doc: Doc) -> bool {
        self.reasoning || self.verdict && (self.other_basis || doc.config().wants_advice())
    }
}

fn is_telling_class(at: Expr, class: &Class) -> bool {
    let is_choice = |ty| shapes::built_in(at.at(ty)).is_some_and(|kind| kind.is_choice());
    // A boolean or a number is never reasoning, though it may be the verdict.
    let may_count = |name: &str, ty: Option<_>| {
        !ty.is_some_and(is_choice) || at.doc.config().vocabulary.read(name).hint != Hint::Reasoning
    };
    let fields = class.fields.iter().filter(|field| may_count(&field.name, field.ty));
    class.reaches_model.is_some()
        || at.doc.config().judges.iter().any(|name| *name == class.name)
        || Roles::of(at.doc, fields.map(|field| (&*field.name, &*field.description))).tell(at.doc)
}

/// The `properties` of a schema or the shape of a Zod object, in its place or set apart.
fn lists_fields(map: Expr) -> bool {
    let named = map.entries().iter().filter_map(|entry| Some((entry.name()?, entry.value)));
    let added = map.later_writes().filter_map(|(key, write)| Some((key?, write.value)));
    let members: Vec<_> = named.chain(added).map(|(name, id)| (name, map.at(id))).collect();
    let described = members.iter().map(|&(name, value)| (name, description(value)));
    Roles::of(map.doc, described).tell(map.doc)
        && (map.parent().is_some_and(Expr::is_declaration)
            || map
                .write()
                .is_some_and(|write| write.path.last().is_some_and(|key| key == "properties"))
            || members.iter().all(|&(_, value)| may_be_schema(value)))
}

/// From `{"description": …}` or `.describe(…)`.
fn description(schema: Expr<'_>) -> &str {
    let mut chain = std::iter::successors(Some(schema), |link| link.receiver());
    let keyed = || schema.at(schema.entry("description")?.value).text();
    keyed().or_else(|| chain.find_map(shapes::description)).unwrap_or_default()
}

/// `{"type": "string"}`, `z.string()`, `(str, ...)` for `create_model`, or a constant for one.
fn may_be_schema(value: Expr) -> bool {
    let origin = std::iter::successors(Some(value), |link| link.receiver()).last().unwrap_or(value);
    match value.kind() {
        ExprKind::Name { name, .. } => {
            name.starts_with(char::is_uppercase) || name.ends_with("chema")
        }
        ExprKind::List(items) => {
            items.first().is_some_and(|&ty| shapes::built_in(value.at(ty)).is_some())
        }
        _ => {
            ["type", "$ref", "enum"].iter().any(|key| value.entry(key).is_some())
                || origin.last_name() == "z"
        }
    }
}

/// A map of plain values that could show a model what to write.
pub fn is_sample(map: Expr) -> bool {
    let is_literal = |value: Expr| {
        use ExprKind::{Bool, List, Number, Text};
        matches!(value.kind(), Text(_) | Number(_) | Bool(_) | List(_))
    };
    let names = || map.entries().iter().filter_map(|entry| Some((entry.name()?, "")));
    !map.doc.file.language.is_data()
        && map.entries().iter().all(|entry| is_literal(map.at(entry.value)))
        && !map.parent().is_some_and(Expr::is_declaration)
        && matches!(Roles::of(map.doc, names()), Roles { reasoning: true, verdict: true, .. })
        && !lists_fields(map)
        && !map.doc.is_test(map.span().start)
}
