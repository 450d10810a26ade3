//! Pydantic shows a field's validator, or its default factory, only the fields declared earlier.

use std::sync::LazyLock;

use regex::Regex;

use super::meaning::place;
use super::pattern;
use super::survey::Survey;
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

static FIELD_VALIDATOR: LazyLock<Regex> =
    pattern!(r"\b(?:field_validator|validator|(?:After|Before|Plain|Wrap)Validator)\b");
/// A use of the earlier fields, with the one that it takes if it names one.
static READ: LazyLock<Regex> = pattern!(
    r#"(?:["'](\w+)["'] (?:not )?in )?(?:\w+\.data|(?:^|[^.\w])values)\b(?:(?:\[|\.get\()\s*["'](\w+)["'])?"#
);

/// Declines if a validator of the class may read one of the fields that would move.
pub fn check<'p>(class: Expr<'p>, moved: &[&str], survey: &Survey<'p>) -> Result<(), String> {
    let inside = survey.inside(class);
    // A validator may also come with the alias of an `Annotated` type.
    let aliases = inside.iter().filter(|at| matches!(at.kind(), ExprKind::Name { .. }));
    let aliases = aliases.map(|at| at.value()).filter(|at| at.last_name() == "Annotated");
    let aliased: Vec<_> = aliases.flat_map(|alias| survey.inside(alias)).collect();
    for at in inside.into_iter().chain(aliased) {
        let function = at.value();
        let ExprKind::Function(body) = function.kind() else { continue };
        let code = function.doc.written(&function.span());
        let (heading, rest) = code.split_once("def ").unwrap_or(("", code));
        let statements = rest.split_once(":\n").or(rest.split_once(":\r")).map_or(rest, |it| it.1);
        let is_given = at.parent().is_some_and(|call| FIELD_VALIDATOR.is_match(call.last_name()));
        let signature = &rest[..rest.len() - statements.len()];
        let reads_moved = |read: regex::Captures| {
            let is_read = read[0].contains(".data") || signature.contains("values");
            is_read && read.get(1).or(read.get(2)).is_none_or(|name| moved.contains(&name.as_str()))
        };
        let is_affected = match at.key() {
            Some("default_factory") => {
                !body.params.is_empty() && moved.iter().any(|name| statements.contains(name))
            }
            _ if is_given || FIELD_VALIDATOR.is_match(heading) => {
                READ.captures_iter(statements).any(reads_moved)
            }
            _ => false,
        };
        if is_affected {
            return Err(format!(
                "the validator at {} reads the fields declared before its own",
                place(function.doc, function.span().start)
            ));
        }
    }
    Ok(())
}
