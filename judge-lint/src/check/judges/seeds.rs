//! Picks the declarations that are worth following, each by its own text alone.

use judge_order::{Hint, Role};

use super::records::is_recorded;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::shapes;
use crate::check::syntax::{Class, ExprKind, Write};

/// What providers call a model's own thinking in their API types, which every client declares.
/// Like a remark, such a field is reasoning only beside a verdict.
const THINKING: &[&str] = &[
    "reasoning_content", "reasoning_items", "reasoning_details", "thinking_blocks",
    "thought_signatures", "include_thoughts", "include_reasoning",
];

/// A larger map of plain values is a table, such as the captions of an app.
const MAX_SAMPLE_FIELDS: usize = 32;

pub fn is_thinking(name: &str) -> bool {
    THINKING.iter().any(|known| same_name(known, name))
}

/// Evidence is for some decision, where `citations` and `quotes` are also a part of any answer.
pub fn is_called_evidence(name: &str) -> bool {
    name.to_ascii_lowercase().contains("evidence")
}

/// The classes and maps that name a reasoning field, or a verdict and something for it to rest on.
pub fn of(doc: Doc<'_>) -> impl Iterator<Item = Expr<'_>> {
    let exprs = (!describes_a_service(doc)).then(|| doc.exprs()).into_iter().flatten();
    exprs.filter(move |&expr| match expr.kind() {
        ExprKind::Class(class) => {
            (!class.has_no_schema || is_configured(doc)) && is_telling_class(expr, class)
        }
        ExprKind::Map(..) => lists_fields(expr) && !is_recorded(expr) || is_sample(expr),
        // A builder, or a struct that stands for the properties.
        ExprKind::Call(..) if expr.doc.file.language.is_compiled() && expr.is_declaration() => {
            Roles::of(doc, expr.fields().iter().map(|it| (&*it.name, &*it.description))).tell(doc)
        }
        _ => false,
    })
}

/// The schemas of an OpenAPI document are what a program returns, whatever they are called.
fn describes_a_service(doc: Doc) -> bool {
    let is_version = |it: &Expr| it.text().is_some_and(|text| text.starts_with(['2', '3']));
    let mut versions = doc.exprs().take_while(|_| doc.file.language.is_data()).filter(is_version);
    versions
        .any(|it| matches!(it.key(), Some("openapi" | "swagger")) && it.ancestors().count() <= 3)
}

#[derive(Default)]
struct Roles {
    reasoning: bool,
    evidence: bool,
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
                Hint::Reasoning if is_thinking(name) => roles.other_basis = true,
                Hint::Reasoning | Hint::Marked(Role::Reasoning) => roles.reasoning = true,
                Hint::Evidence if is_called_evidence(name) => roles.evidence = true,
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
        self.reasoning
            || self.evidence
            || self.verdict && (self.other_basis || doc.config().wants_advice())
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
            names_json_type(value)
                || ["$ref", "enum"].iter().any(|key| value.entry(key).is_some())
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
        && map.entries().len() <= MAX_SAMPLE_FIELDS
        && map.entries().iter().all(|entry| is_literal(map.at(entry.value)))
        && !map.parent().is_some_and(Expr::is_declaration)
        && matches!(Roles::of(map.doc, names()), Roles { reasoning: true, verdict: true, .. })
        && !lists_fields(map)
        && !map.doc.is_test(map.span().start)
}

/// Whether a library could make a schema of it. In Python that takes a base or a decorator of one.
pub fn may_have_schema(declaration: Expr) -> bool {
    let Some(class) = declaration.class() else { return true };
    let is_plain =
        |it: &Expr| it.class().is_some_and(|it| !it.is_positional && it.reaches_model.is_none());
    let is_bare = || {
        let bases = declaration.foreign_bases();
        declaration.lineage().iter().all(is_plain)
            && bases.iter().all(|base| {
                ["object", "ABC", "Generic", "Protocol"].contains(base)
                    || base.ends_with("Error")
                    || base.ends_with("Exception")
            })
            && declaration.has_methods()
    };
    let is_python = declaration.doc.file.language == Language::Python;
    is_configured(declaration.doc) || !(class.has_no_schema || is_python && is_bare())
}

/// The config may name any type as a judge, or a sink that makes its own schemas.
fn is_configured(doc: Doc) -> bool {
    !doc.config().judges.is_empty() || !doc.config().sinks.is_empty()
}

/// Not so the setting `"thinking": {"type": "enabled"}`.
fn names_json_type(schema: Expr) -> bool {
    let types = ["string", "array", "object", "integer", "number", "boolean"];
    let named = schema.entry("type").map(|entry| schema.at(entry.value));
    named.is_some_and(|ty| {
        ty.text().is_none_or(|name| types.iter().any(|it| it.eq_ignore_ascii_case(name)))
    })
}

/// The variables that are given a reasoning field, whose maps an excerpt may have left out.
pub fn variables_with_fields(doc: Doc<'_>) -> impl Iterator<Item = &str> {
    let adds_field = move |write: &&Write| {
        let (key, value) = (write.path.last().map_or("", |key| key), doc.at(write.value));
        let roles = Roles::of(doc, [(key, description(value))].into_iter());
        (roles.reasoning || roles.evidence || roles.other_basis) && may_be_schema(value)
    };
    doc.module().writes.iter().filter(adds_field).map(move |write| doc.target_name(write))
}
