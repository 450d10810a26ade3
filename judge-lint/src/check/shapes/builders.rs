//! Schemas made by chains of calls: Zod, Valibot, TypeBox, Effect Schema, and LangChain4j's builder.

use judge_order::Kind;

use super::{Origin, Reader, Type, arktype, merge, types};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

const OBJECTS: &[&str] = &[
    "object", "Object", "strictObject", "looseObject", "Struct", "Class",
    "fromNamesAndDescriptions",
];
const DERIVED: &[&str] = &["extend", "safeExtend", "merge", "and", "pick", "omit", "partial"];

pub fn makes_object(call: Expr) -> bool {
    let name = call.last_name();
    match call.doc.file.language {
        _ if !call.is_call() => false,
        // The AI SDK's `Output.object({ schema })` only wraps one.
        Language::JavaScript => {
            let is_wrapper =
                call.receiver().is_some_and(|receiver| receiver.last_name() == "Output");
            // In Effect's `Schema.Class<T>("name")({ .. })`, only the outer call has the fields.
            let is_named = call.argument(0).is_some_and(|first| first.text().is_some());
            OBJECTS.contains(&name) && !is_wrapper && !is_named
                || arktype::makes_object(call)
                || DERIVED.contains(&name) && call.receiver().is_some()
        }
        Language::Java | Language::Kotlin => {
            name == "build" && chain(call).any(|link| added_property(link).is_some())
        }
        _ => false,
    }
}

fn chain(call: Expr) -> impl Iterator<Item = Expr> {
    std::iter::successors(Some(call), |link| link.receiver())
}

/// The `String` and `"reason"` of `.addStringProperty("reason")`.
fn added_property(call: Expr<'_>) -> Option<(&str, Expr<'_>)> {
    let kind = call.last_name().strip_prefix("add")?.strip_suffix("Property")?;
    Some((kind, call.argument(0).filter(|name| name.text().is_some())?))
}

/// What one call adds as the description: `.describe(text)`, `.meta({ description })`, or Valibot's
/// `pipe(schema, description(text))`.
pub fn description(call: Expr<'_>) -> Option<&str> {
    let mut arguments = call.entries().iter().map(|entry| call.at(entry.value));
    let text = match call.last_name() {
        "describe" | "description" => arguments.next(),
        "pipe" => return arguments.skip(1).find_map(description),
        name if OBJECTS.contains(&name) || !call.is_call() => None,
        _ => arguments.find_map(|options| Some(call.at(options.entry("description")?.value))),
    };
    text?.value().text()
}

fn scalar(name: &str) -> Option<Kind> {
    Some(match name.to_ascii_lowercase().as_str() {
        "string" | "literal" => Kind::Text,
        "boolean" => Kind::Boolean,
        "number" | "int" | "integer" => Kind::Number,
        "enum" | "nativeenum" | "picklist" | "literals" => Kind::Enum,
        _ => return None,
    })
}

impl<'p> Reader<'p> {
    pub(super) fn built(&self, call: Expr<'p>) -> Option<Type<'p>> {
        if matches!(call.doc.file.language, Language::Java | Language::Kotlin) {
            return Some(self.java_builder(call));
        }
        // Effect and ArkType have constants for plain types: `Schema.String`, `type.string`.
        let is_type = |receiver: &Expr| {
            let is_constant = receiver.receiver().is_some() && types::built_in(*receiver).is_some();
            is_constant
                || receiver.value().is_call()
                    && receiver.last_name() != "z"
                    && !receiver.value().last_name().starts_with("__")
        };
        let read = match call.receiver().filter(is_type) {
            Some(receiver) => self.modified(self.read(receiver), call),
            None => self.constructed(call)?,
        };
        Some(Type { description: description(call).unwrap_or(read.description), ..read })
    }

    fn constructed(&self, call: Expr<'p>) -> Option<Type<'p>> {
        let name = call.last_name();
        if name == "Literal" && call.entries().len() > 1 {
            return Some(Type::of(Kind::Enum));
        } else if let Some(kind) = scalar(name) {
            return Some(Type::of(kind));
        }
        let first = call.argument(0)?;
        Some(match (name, first.kind()) {
            ("union" | "Union", ExprKind::List(options)) => self.union(call, options),
            ("type", ExprKind::Text(definition)) => arktype::spelled(definition),
            ("optional" | "Optional" | "optionalKey" | "nullable" | "nullish" | "NullOr", _) => {
                Type { optional: true, ..self.read(first) }
            }
            ("record" | "Record" | "preprocess", _) => self.read(call.argument(1).unwrap_or(first)),
            ("lazy", ExprKind::Function(function)) => {
                self.read(call.at(*function.returns.first()?))
            }
            _ if OBJECTS.contains(&name) || arktype::makes_object(call) => {
                let shape =
                    first.receiver().filter(|_| first.last_name() == "shape").unwrap_or(first);
                let mut read = if name == "type" { self.ark_type(shape) } else { self.read(shape) };
                read.fields.iter_mut().for_each(|field| field.data.via.push(call));
                read
            }
            // `z.array(x)`, and any wrapper that takes a schema and gives it back.
            _ if first.text().is_none() => Type { optional: false, ..self.read(first) },
            _ => return None,
        })
    }

    fn modified(&self, mut base: Type<'p>, call: Expr<'p>) -> Type<'p> {
        let (name, argument) = (call.last_name(), call.argument(0));
        let mask = || argument.map_or_else(Vec::new, |mask| mask.value().members());
        if DERIVED.contains(&name) {
            base.fields.iter_mut().for_each(|field| field.data.via.push(call));
        }
        match (name, argument) {
            ("optional" | "nullable" | "nullish" | "default" | "catch", _) => base.optional = true,
            ("array", _) => base.optional = false,
            ("partial", None) => base.fields.iter_mut().for_each(|field| field.optional = true),
            ("required", None) => base.fields.iter_mut().for_each(|field| field.optional = false),
            ("extend" | "safeExtend" | "merge" | "and", Some(more)) => {
                let more = more.receiver().filter(|_| more.last_name() == "shape").unwrap_or(more);
                merge(&mut base.fields, self.read(more).fields, Some(call));
            }
            ("omit", _) => {
                let omitted = mask();
                base.fields
                    .retain(|field| !omitted.iter().any(|member| member.name == Some(&field.name)));
            }
            // The mask sets the order, so it is what a fix must change.
            ("pick", _) => {
                let picked = mask().into_iter().filter_map(|mut member| {
                    let field =
                        base.fields.iter().find(|field| member.name == Some(&field.name))?;
                    member.origin.via.push(call);
                    Some(judge_order::Field { data: member.origin, ..field.clone() })
                });
                base.fields = picked.collect();
            }
            _ => {}
        }
        base
    }

    fn java_builder(&self, call: Expr<'p>) -> Type<'p> {
        let mut fields = Vec::new();
        for link in chain(call) {
            if let ("items", Some(items)) = (link.last_name(), link.argument(0)) {
                return self.read(items);
            }
            let Some((kind, name)) = added_property(link) else { continue };
            let read = scalar(kind).map(Type::of).or_else(|| Some(self.read(link.argument(1)?)));
            let member = link.receiver().map_or(0, |before| before.span().end)..link.span().end;
            let start = member.end - link.doc.written(&member).trim_start().len();
            let origin = Origin { key: name.span(), member: start..member.end, via: vec![call] };
            let description = link.argument(1).and_then(Expr::text).unwrap_or_default();
            let read = read.map(|read| Type { description, ..read });
            fields.extend(read.map(|read| read.field(name.text().unwrap_or_default(), origin)));
        }
        fields.reverse();
        let required = chain(call).find(|link| link.last_name() == "required");
        let names =
            |list: Expr<'p>| list.entries().iter().map(|name| list.at(name.value).text()).collect();
        let required: Option<Vec<_>> = required.map_or(Some(Vec::new()), names);
        for field in &mut fields {
            field.optional = required
                .as_ref()
                .is_some_and(|names| !names.is_empty() && !names.contains(&field.name.as_str()));
        }
        let made = chain(call)
            .last()
            .map_or("", Expr::last_name)
            .trim_start_matches("Json")
            .trim_end_matches("Schema");
        scalar(made).map_or(Type::object(fields), Type::of)
    }
}
