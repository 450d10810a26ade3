//! A server that holds its callers' schemas in a sorting map, and so sorts every one of them.

use super::{Effect, Sorting, serde_value};
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, same_name};
use crate::check::resolve;
use crate::check::syntax::{ClassField, ExprKind};

/// The keys that lead from a request's `response_format` to its schema.
const WRAPPERS: &[&str] = &["json_schema", "schema"];
/// Go's calls that fill a struct in from JSON.
const DECODERS: &[&str] =
    &["Unmarshal", "Decode", "Bind", "BindJSON", "ShouldBindJSON", "BodyParser"];

/// Each type of a chat request in a file, with its `response_format`.
pub fn requests(doc: Doc<'_>) -> impl Iterator<Item = (Expr<'_>, &ClassField)> {
    let sorts_maps = matches!(doc.file.language, Language::Go | Language::Rust);
    doc.exprs().take_while(move |_| sorts_maps).filter_map(|at| {
        let field = |name| at.class()?.fields.iter().find(|field| same_name(&field.name, name));
        field("messages").and(field("response_format")).map(|format| (at, format))
    })
}

/// The sorting of each request that the program takes from its callers and passes on.
pub fn of_gateways<'p>(doc: Doc<'p>) -> Vec<Sorting<'p>> {
    let sorting = |(request, format): (_, &'p ClassField)| {
        let (holder, field) = untyped_field(request, format, WRAPPERS.len())?;
        let sorting = match doc.file.language {
            Language::Rust => serde_value(holder, "`serde_json::Value`")?,
            _ => Sorting::by_name(holder, "a Go map", "hold the schema as a `json.RawMessage`"),
        };
        let is_sorted = sorting.effect != Effect::Spared && !doc.is_test(request.span().start);
        (is_sorted && is_relayed(request, format))
            .then(|| Sorting { span: field.key.clone(), ..sorting })
    };
    requests(doc).filter_map(sorting).collect()
}

/// The field, this one or one inside it, that takes the schema as any JSON.
fn untyped_field<'p>(
    owner: Expr<'p>,
    field: &'p ClassField,
    depth: usize,
) -> Option<(Expr<'p>, &'p ClassField)> {
    let mut ty = owner.at(field.ty?);
    while let ExprKind::Generic(_, inside) = ty.kind() {
        ty = ty.at(*inside.last()?);
    }
    let inner = ty.value();
    match inner.class() {
        Some(class) => {
            let leads_on =
                |field: &&ClassField| WRAPPERS.iter().any(|key| same_name(&field.name, key));
            untyped_field(inner, class.fields.iter().find(leads_on)?, depth.checked_sub(1)?)
        }
        None => {
            let is_any = matches!(ty.last_name(), "Value" | "any")
                || ty.doc.written(&ty.span()) == "interface{}";
            is_any.then_some((owner, field))
        }
    }
}

/// A client has such a type too, but never reads one in. A stand-in server never passes one on.
fn is_relayed(request: Expr, format: &ClassField) -> bool {
    let (Some(class), Some(symbol)) = (request.class(), request.symbol()) else { return false };
    let mut uses = symbol
        .uses()
        .chain(symbol.references(resolve::EVERY_USE))
        .filter(|it| !it.doc.is_test(it.span().start));
    let is_read =
        || !request.member_uses(request.doc.written(&format.key), resolve::EVERY_USE).is_empty();
    uses.any(|ty| match ty.parent() {
        // axum's and actix's `Json<T>`.
        Some(extractor) => extractor.last_name() == "Json" && (class.is_serialised || is_read()),
        None => is_given_to(ty, DECODERS) && (is_given_to(ty, &["Marshal", "Encode"]) || is_read()),
    })
}

/// Whether the variable that is declared with this type is an argument of one of these calls.
fn is_given_to(ty: Expr, calls: &[&str]) -> bool {
    let variable = ty.write().and_then(|write| write.var).map(|var| ty.module().var(var));
    let mut users =
        variable.into_iter().flat_map(|it| &it.uses).filter_map(|&user| ty.at(user).parent());
    users.any(|call| call.is_call() && calls.contains(&call.last_name()))
}
