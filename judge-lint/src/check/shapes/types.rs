//! Classes, structs and records, and the type expressions of their fields.

use judge_order::{Field, Kind};

use super::{Fields, Origin, Reader, Type, merge};
use crate::check::project::Expr;
use crate::check::syntax::{Class, ExprId, ExprKind, Inheritance};

const BUILT_IN: &[(Kind, &[&str])] = &[
    (Kind::Text, &["str", "string", "String", "StrictStr", "constr", "Cow"]),
    (Kind::Boolean, &["bool", "boolean", "Boolean", "Bool", "StrictBool"]),
    (
        Kind::Number,
        &[
            "int", "float", "double", "long", "short", "byte", "decimal", "Integer", "Long",
            "Double", "Float", "Int", "Number", "number", "Decimal", "BigDecimal", "conint",
            "confloat", "StrictInt", "StrictFloat", "PositiveInt", "PositiveFloat",
            "NonNegativeInt", "NonNegativeFloat", "u8", "u16", "u32", "u64", "usize", "i8", "i16",
            "i32", "i64", "isize", "f32", "f64", "int8", "int16", "int32", "int64", "uint",
            "uint8", "uint16", "uint32", "uint64", "float32", "float64",
        ],
    ),
    (
        Kind::Unknown,
        &["Any", "any", "object", "Object", "dict", "list", "Value", "BaseModel", "TypedDict"],
    ),
];
const OPTIONS: &[&str] = &["Optional", "Option", "NotRequired", "Nullable"];
const MAPS: &[&str] =
    &["dict", "Dict", "Mapping", "Map", "HashMap", "BTreeMap", "IndexMap", "Dictionary"];
const LISTS: &[&str] =
    &["list", "List", "Sequence", "Annotated", "Required", "Vec", "Box", "Set", "set", "IList"];

pub fn built_in(ty: Expr) -> Option<Kind> {
    let is_name = matches!(ty.kind(), ExprKind::Name { .. } | ExprKind::Member(..))
        || ty.last_name().starts_with("con");
    let name = ty.last_name();
    BUILT_IN.iter().find(|(_, names)| is_name && names.contains(&name)).map(|row| row.0)
}

impl<'p> Reader<'p> {
    pub(super) fn class(&self, expr: Expr<'p>, class: &'p Class) -> Type<'p> {
        if class.is_enum {
            return Type::of(Kind::Enum);
        }
        let mut bases: Vec<_> = class.bases.iter().map(|&base| self.read(expr.at(base))).collect();
        if bases.iter().any(|base| base.kind == Kind::Enum) {
            return Type::of(Kind::Enum);
        }
        let mut own = Vec::new();
        for field in &class.fields {
            let mut read = field.ty.map_or(Type::of(Kind::Text), |ty| self.read(expr.at(ty)));
            read.optional |= field.has_default;
            read.kind = if field.is_choice { Kind::Enum } else { read.kind };
            let origin =
                Origin { key: field.key.clone(), member: field.span.clone(), via: vec![expr] };
            match (field.flatten, &*field.name) {
                (true, _) => merge(&mut own, read.fields, Some(expr)),
                (false, "root") if class.fields.len() == 1 => return read,
                (false, name) => {
                    let described = Type { description: &field.description, ..read };
                    own.push(Field { mark: field.mark, ..described.field(name, origin) })
                }
            }
        }
        let inheritance = inheritance(expr, class, 8);
        if inheritance == Inheritance::BasesReversed {
            bases.reverse();
        }
        let mut fields = Vec::new();
        if inheritance == Inheritance::OwnFirst {
            fields.append(&mut own);
        }
        bases.into_iter().for_each(|base| merge(&mut fields, base.fields, Some(expr)));
        merge(&mut fields, own, None);
        fields.sort_by_key(|field| field.data.holder().class().is_some_and(|it| it.goes_last));
        Type::object(fields)
    }

    pub(super) fn generic(&self, base: Expr<'p>, arguments: &[ExprId]) -> Type<'p> {
        let name = base.last_name();
        let read = |argument: Option<&ExprId>| {
            argument.map_or(Type::of(Kind::Unknown), |&id| self.read(base.at(id)))
        };
        match name {
            "Union" => self.union(base, arguments),
            "Literal" if arguments.len() > 1 => Type::of(Kind::Enum),
            _ if OPTIONS.contains(&name) => Type { optional: true, ..read(arguments.first()) },
            _ if MAPS.contains(&name) => match read(arguments.last()) {
                values if values.kind == Kind::Unknown => Type::object(Vec::new()),
                values => values,
            },
            _ if !LISTS.contains(&name) && base.value().class().is_some() => self.read(base),
            "Annotated" | "Required" | "Box" => read(arguments.first()),
            _ => Type { optional: false, ..read(arguments.first()) },
        }
    }

    /// A union reads as its first real option; a union of constants is an enum.
    pub(super) fn union(&self, expr: Expr<'p>, options: &[ExprId]) -> Type<'p> {
        let real: Vec<_> = options
            .iter()
            .map(|&id| expr.at(id))
            .filter(|option| !matches!(option.kind(), ExprKind::Null))
            .collect();
        let is_constant = |option: &Expr| {
            option.text().is_some() || matches!(option.last_name(), "Literal" | "literal")
        };
        let mut read = match real[..] {
            [] => Type::of(Kind::Unknown),
            [_, _, ..] if real.iter().all(is_constant) => Type::of(Kind::Enum),
            [first, ..] => self.read(first),
        };
        read.optional |= real.len() < options.len();
        read
    }
}

/// A subclass of a TypedDict is one too, though it does not say so.
fn inheritance(expr: Expr, class: &Class, depth: usize) -> Inheritance {
    let first =
        class.bases.first().filter(|_| depth > 0 && class.inheritance == Inheritance::default());
    let base = first.map(|&base| expr.at(base).value());
    base.and_then(|base| Some(inheritance(base, base.class()?, depth - 1)))
        .unwrap_or(class.inheritance)
}

/// Leaves the fields that Java's reflection gives: a class's own, as they are written and named.
pub fn as_reflected(fields: &mut Fields) {
    if fields.iter().all(|field| field.data.holder().class().is_some()) {
        fields.retain(|field| field.data.via.len() == 1);
        fields.sort_by_key(|field| field.data.key.start);
        for field in fields.iter_mut() {
            field.name = field.data.holder().doc.written(&field.data.key).to_owned();
        }
    }
    fields.iter_mut().for_each(|field| as_reflected(&mut field.children));
}
