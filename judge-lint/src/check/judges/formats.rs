//! Finds the model calls whose format cannot be read, as it is loaded or built at run time.

use super::Unchecked;
use crate::check::flow::{foreign, sinks};
use crate::check::project::{Doc, Expr};
use crate::check::syntax::ExprKind;

/// The keywords and calls that take nothing but a reply's format.
pub const NAMES: &[&str] = &[
    "response_format", "responseFormat", "text_format", "response_schema", "responseSchema",
    "with_structured_output", "withStructuredOutput", "generateObject", "streamObject",
];
/// The keys under which a format holds its schema.
const WRAPPERS: &[&str] = &["json_schema", "schema"];
/// More than any format is wrapped in.
const MAX_DEPTH: usize = 8;

/// The format that each model call in a file is given.
fn given(doc: Doc<'_>) -> impl Iterator<Item = Expr<'_>> {
    let is_format = |value: &Expr| {
        let Some(holder) = value.parent() else { return false };
        let mut calls = holder.ancestors().take(3).filter(|outer| outer.is_call());
        match value.key() {
            Some("schema") => calls.any(|call| NAMES.contains(&call.last_name())),
            Some(key) => NAMES.contains(&key) && calls.any(sinks::is_request),
            None => {
                NAMES.contains(&holder.last_name())
                    && holder.argument(0) == Some(*value)
                    && value.entry("schema").is_none()
            }
        }
    };
    doc.exprs().filter(is_format).filter(move |format| !doc.is_test(format.span().start))
}

/// The names that are given as formats, whose values an excerpt may have left out.
pub fn variables(doc: Doc<'_>) -> impl Iterator<Item = &str> {
    given(doc)
        .filter(|it| matches!(it.kind(), ExprKind::Name { var: None, .. }))
        .map(Expr::last_name)
}

/// Whether a file gives a model a format that is more than its own caller's, passed on.
pub fn may_be_unread(doc: Doc) -> bool {
    given(doc).map(Expr::value).any(|format| match format.kind() {
        ExprKind::Import { .. } | ExprKind::Class(_) => true,
        ExprKind::Call(..) => !foreign::reads_key(format),
        ExprKind::Map(..) => {
            format.is_declaration() || WRAPPERS.iter().any(|key| format.entry(key).is_some())
        }
        _ => false,
    })
}

pub fn unread(doc: Doc) -> Vec<Unchecked> {
    let unread = |format| Unchecked::unread_format(format, why_unread(format, MAX_DEPTH)?);
    given(doc).filter_map(unread).collect()
}

fn why_unread(format: Expr, depth: usize) -> Option<&'static str> {
    const MADE: &str = "has fields that are named at run time";
    let (value, depth) = (format.value(), depth.checked_sub(1)?);
    let inner = |id| why_unread(value.at(id), depth);
    match value.kind() {
        ExprKind::Class(class) => {
            let is_open = class.fields.iter().any(|field| field.flatten && field.name.is_empty());
            (is_open && has_no_named_field(value)).then_some(MADE)
        }
        ExprKind::Import { module, name: Some(_) } if value.doc.imported_file(module).is_none() => {
            let is_own = !module.contains("openai") && value.doc.file.language.imports_by_path();
            is_own.then_some("comes from outside the project")
        }
        ExprKind::Either(options) => options.iter().copied().find_map(inner),
        _ if value.is_declaration() => has_no_named_field(value).then_some(MADE),
        ExprKind::Map(..) => WRAPPERS.iter().find_map(|key| inner(value.entry(key)?.value)),
        ExprKind::Call(callee, arguments) => match value.last_name() {
            "getattr" => Some("is looked up at run time"),
            "load" | "loads" | "safe_load" | "parse" if !names_own_file(value, depth) => {
                Some("is loaded at run time")
            }
            _ if foreign::reads_key(value) => None,
            _ if arguments.iter().any(|it| value.at(it.value).value().is_declaration()) => None,
            _ => {
                let maker = value.receiver().unwrap_or(value.at(*callee));
                arguments.iter().find_map(|it| inner(it.value)).or_else(|| why_unread(maker, depth))
            }
        },
        _ => None,
    }
}

fn has_no_named_field(declaration: Expr) -> bool {
    declaration.fields().iter().all(|field| field.name.starts_with('<'))
}

/// Whether what is loaded is a schema in the code, or a data file of the project, which are both read.
fn names_own_file(source: Expr, depth: usize) -> bool {
    let (value, files) = (source.value(), source.doc.project.files());
    let parts = match value.kind() {
        ExprKind::Text(path) => {
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            return !name.is_empty() && files.iter().any(|file| file.absolute.ends_with(name));
        }
        ExprKind::Concat(parts) => parts.iter().map(|&part| value.at(part)).collect(),
        _ if value.is_declaration() => return true,
        _ => value
            .entries()
            .iter()
            .map(|it| value.at(it.value))
            .chain(value.receiver())
            .collect::<Vec<_>>(),
    };
    depth > 0 && parts.into_iter().any(|part| names_own_file(part, depth - 1))
}
