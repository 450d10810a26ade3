//! What reorders keys on the way to a model. A new sorter is one row in [`SORTERS`].

mod containers;
pub mod gateway;
mod libraries;
mod web;

use std::path::PathBuf;

pub use containers::serde_value;
use judge_order::{Shape, SortOrder};
pub use web::{flask, of_template};

use super::Flow;
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::shapes::Origin;
use crate::check::syntax::{Entry, ExprKind, Inheritance, Span};

/// When a call sorts.
#[derive(Clone, Copy)]
enum When {
    /// Always; with what to use instead.
    Always(&'static str),
    /// If this option is given, and not false.
    With(&'static str),
    /// Unless this option is false.
    Unless(&'static str),
    /// If an argument holds this constant.
    Flag(&'static str),
    /// If it makes a `serde_json::Value`, and the crate's build sorts those.
    Value,
    /// Unless the app, or the call itself, turns that off.
    Flask,
    /// It makes a Go map of a type's fields.
    IntoGoMap,
}

/// Each sorter by its full name, through whatever alias a file imports it.
const SORTERS: &[(&str, When)] = &[
    ("json.dumps", When::With("sort_keys")),
    ("json.JSONEncoder", When::With("sort_keys")),
    ("simplejson.dumps", When::With("sort_keys")),
    ("ujson.dumps", When::With("sort_keys")),
    ("orjson.dumps", When::Flag("OPT_SORT_KEYS")),
    ("msgspec.json.encode", When::With("order")),
    ("msgspec.json.Encoder", When::With("order")),
    ("msgspec.to_builtins", When::With("order")),
    ("yaml.dump", When::Unless("sort_keys")),
    ("yaml.safe_dump", When::Unless("sort_keys")),
    ("yaml.dump_all", When::Unless("sort_keys")),
    ("yaml.safe_dump_all", When::Unless("sort_keys")),
    ("pprint.pformat", When::Unless("sort_dicts")),
    ("pprint.PrettyPrinter", When::Unless("sort_dicts")),
    ("flask.json.dumps", When::Flask),
    ("flask.jsonify", When::Flask),
    ("json-stable-stringify", When::Always("use `JSON.stringify`")),
    ("fast-json-stable-stringify", When::Always("use `JSON.stringify`")),
    ("safe-stable-stringify", When::Always("use `JSON.stringify`")),
    ("safe-stable-stringify.stringify", When::Always("use `JSON.stringify`")),
    ("js-yaml.dump", When::With("sortKeys")),
    ("yaml.stringify", When::With("sortMapEntries")),
    ("serde_json.to_value", When::Value),
    ("serde_json.from_str", When::Value),
    ("serde_json.from_slice", When::Value),
    ("github.com/sashabaranov/go-openai/jsonschema.GenerateSchemaForType", When::IntoGoMap),
];

const GO_HELP: &str =
    "pass the schema as a `json.RawMessage`, or declare its properties as a struct";

/// One thing that reorders a schema, where it stands.
#[derive(Clone)]
pub struct Sorting<'p> {
    pub at: Expr<'p>,
    pub span: Span,
    /// The subject of "... sorts the keys".
    pub what: String,
    pub effect: Effect,
    pub help: String,
    pub undo: Undo<'p>,
    /// The library or container has no way to keep the written order, so only the sent order counts.
    pub is_inherent: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Effect {
    Sorts(SortOrder),
    /// It sorts by name, but not the fields of a class with `@JsonPropertyOrder`.
    SortsUnranked,
    /// It sorts by name, and puts optional fields last.
    SortsRequiredFirst,
    Shuffles,
    /// It would sort by name, were a Cargo feature not on by accident.
    Spared,
    /// The keys of one object end up in this order.
    Leaves(Vec<String>),
}

/// How `--fix` can stop it.
#[derive(Clone)]
pub enum Undo<'p> {
    No,
    /// The sorted text has another use, which may rest on the sorting.
    Shared,
    DropOption(Expr<'p>, &'p Entry),
    AddOption(Expr<'p>, &'static str),
    /// An option of a library's own judge, which puts its reasoning first.
    TurnOn(Expr<'p>, &'static str),
    EnableFeature(PathBuf, &'static str),
    JsonPropertyOrder,
    PropertyOrdering,
}

impl<'p> Sorting<'p> {
    pub fn new(
        at: Expr<'p>,
        what: impl Into<String>,
        effect: Effect,
        help: impl Into<String>,
    ) -> Self {
        Sorting {
            at,
            span: at.span(),
            what: what.into(),
            effect,
            help: help.into(),
            undo: Undo::No,
            is_inherent: false,
        }
    }

    pub fn inherent(self) -> Self {
        Sorting { is_inherent: true, ..self }
    }

    fn by_name(at: Expr<'p>, what: impl Into<String>, help: impl Into<String>) -> Self {
        Sorting::new(at, what, Effect::Sorts(SortOrder::Name), help)
    }
}

/// What a judge's library does to it, then its own maps or derive, then the code on the way.
pub fn of_judge<'p>(shape: &Shape<Origin<'p>>, flow: &Flow<'p>) -> Vec<Sorting<'p>> {
    let mut holders: Vec<_> = shape
        .pairs()
        .filter_map(|pair| shape.siblings(pair))
        .flat_map(|pair| [pair.basis, pair.verdict].map(|field| shape.field(field).data.holder()))
        .collect();
    holders.dedup();
    let are_ranked = holders.iter().all(|holder| holder.is_ranked());
    let by_library = flow.reaches.iter().filter_map(|it| {
        Some(Sorting { span: it.span.clone(), ..libraries::of_library(it.library?, it.at)? })
    });
    let by_library = by_library.filter(|it| it.effect != Effect::SortsUnranked || !are_ranked);
    let own = holders
        .into_iter()
        .filter_map(|holder| containers::of_map(holder).or_else(|| containers::of_class(holder)));
    let on_the_way = flow.reaches.iter().filter_map(|reach| reach.sorting.clone());
    let mut all: Vec<_> = by_library.chain(own).chain(on_the_way).collect();
    let is_an_option = |it: &&mut Sorting| {
        matches!(it.undo, Undo::No | Undo::DropOption(..) | Undo::AddOption(..))
    };
    for sorting in all.iter_mut().filter(|it| flow.needs_sorting && is_an_option(it)) {
        sorting.undo = Undo::Shared;
    }
    all
}

/// The sorting that a call does to its arguments.
pub fn of_call(call: Expr) -> Option<Sorting> {
    let ExprKind::Call(callee, _) = call.kind() else { return None };
    let callee = call.at(*callee);
    // An encoder object or a `partial` got its options where it was made.
    let made = [callee.receiver(), Some(callee)].into_iter().flatten().filter(|made| {
        call.doc.file.language == Language::Python
            && (*made != callee && ["encode", "pformat"].contains(&call.last_name())
                || *made == callee && made.receiver().is_none())
    });
    let mut configured =
        made.map(Expr::value).filter(|made| made.is_call()).map(|made| match made.kind() {
            ExprKind::Call(maker, _) if made.last_name() != "partial" => (made.at(*maker), made),
            _ => (made.argument(0).unwrap_or(made), made),
        });
    let row = |(function, call): (Expr, _)| {
        let path = function.import_path();
        SORTERS.iter().find(|(name, _)| *name == path).map(|row| (row, call))
    };
    let (&(name, when), call) = row((callee, call)).or_else(|| configured.find_map(row))?;
    let name = format!("`{}`", name.rsplit('/').next().unwrap_or(name));
    let is_false = |holder: Expr, entry: &Entry| {
        matches!(holder.at(entry.value).value().kind(), ExprKind::Bool(false) | ExprKind::Null)
    };
    match when {
        When::Flask => match find_option(call, "sort_keys") {
            Some((holder, entry)) if is_false(holder, entry) => None,
            Some((holder, entry)) => Some(dropping(holder, entry, &name, Undo::No)),
            None => flask(call),
        },
        When::IntoGoMap => Some(Sorting::by_name(call, name, GO_HELP).inherent()),
        When::Always(help) => Some(Sorting::by_name(call, name, help)),
        When::Value if name.contains("from_") && keeps_raw(call) => None,
        When::Value => serde_value(call, &name),
        When::Unless(option) => match find_option(call, option) {
            Some((holder, entry)) if is_false(holder, entry) => None,
            given => {
                let undo = if given.is_none() { Undo::AddOption(call, option) } else { Undo::No };
                Some(Sorting {
                    undo,
                    ..Sorting::by_name(call, name, format!("pass `{option}=False`"))
                })
            }
        },
        When::With(option) => {
            let (holder, entry) = find_option(call, option)?;
            let is_on = matches!(
                holder.at(entry.value).value().kind(),
                ExprKind::Bool(true) | ExprKind::Text(_)
            );
            is_on.then(|| dropping(holder, entry, &name, Undo::DropOption(holder, entry)))
        }
        When::Flag(flag) => {
            let entry =
                call.entries().iter().find(|entry| holds_flag(call.at(entry.value), flag, 8))?;
            let is_alone = call.at(entry.value).import_path().ends_with(flag);
            let sorting = dropping(
                call,
                entry,
                &name,
                if is_alone { Undo::DropOption(call, entry) } else { Undo::No },
            );
            Some(Sorting { help: format!("drop `{flag}`"), ..sorting })
        }
    }
}

/// Whether the statement around a call to `from_str`, or its function's heading, names `RawValue`.
fn keeps_raw(call: Expr) -> bool {
    let lines = call.doc.written(&(0..call.span().end)).rsplit(';').next();
    lines.is_some_and(|statement| statement.contains("RawValue"))
}

fn dropping<'p>(holder: Expr<'p>, entry: &Entry, name: &str, undo: Undo<'p>) -> Sorting<'p> {
    let help = format!("drop `{}`", holder.doc.written(&entry.span));
    Sorting { span: entry.span.clone(), undo, ..Sorting::by_name(holder, name, help) }
}

/// A keyword argument, or a member of an options object.
fn find_option<'p>(call: Expr<'p>, name: &str) -> Option<(Expr<'p>, &'p Entry)> {
    let options = call.entries().iter().skip(1).map(|entry| call.at(entry.value).value());
    [call].into_iter().chain(options).find_map(|holder| Some((holder, holder.entry(name)?)))
}

fn holds_flag(value: Expr, flag: &str, depth: usize) -> bool {
    value.import_path().ends_with(flag)
        || matches!(value.value().kind(), ExprKind::Either(flags) if depth > 0
            && flags.iter().any(|&id| holds_flag(value.value().at(id), flag, depth - 1)))
}

/// msgspec lists a Struct's fields in order, but a TypedDict's by name.
pub fn of_schema_maker<'p>(call: Expr<'p>, declaration: Expr) -> Option<Sorting<'p>> {
    let is_typed_dict = declaration.class()?.inheritance == Inheritance::BasesInOrder;
    let ExprKind::Call(callee, _) = call.kind() else { return None };
    (is_typed_dict && call.at(*callee).import_path() == "msgspec.json.schema").then(|| {
        Sorting::by_name(call, "`msgspec.json.schema`", "declare it as a `msgspec.Struct`")
    })
}

/// A column of an ORM class that PostgreSQL stores as `jsonb`.
pub fn of_column<'p>(class: Expr<'p>, name: &str) -> Option<Sorting<'p>> {
    let symbol = class.class_member(name)?;
    let write = symbol.doc.module().writes_of(symbol.var).next()?;
    let (column, written) = (symbol.doc.at(write.value), symbol.doc.written(&write.span));
    let help = "store the schema in a `json` or `text` column";
    written
        .contains("JSONB")
        .then(|| Sorting::new(column, "a `jsonb` column", Effect::Sorts(SortOrder::Length), help))
}
