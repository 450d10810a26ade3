//! TOML, as maps, lists and strings.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::check::syntax::{Builder, Entry, ExprId, ExprKind, Key, MapOrder, Span};

pub fn lower(builder: &mut Builder, source: &str) {
    let (document, errors) = DeTable::parse_recoverable(source);
    if let Some(error) = errors.first() {
        builder.fail(error.span().map_or(0, |span| span.start), error.message());
    }
    let whole = table(builder, source, document.get_ref(), 0..source.len());
    builder.bind_document(whole);
}

fn table(builder: &mut Builder, source: &str, table: &DeTable, at: Span) -> ExprId {
    let mut members: Vec<_> = table.iter().collect();
    members.sort_by_key(|(key, _)| key.span().start);
    let entries = members.into_iter().map(|(key, member)| Entry {
        key: Key::Named(key.get_ref().as_ref().into(), key.span()),
        value: value(builder, source, member),
        span: key.span().start..member.span().end.max(key.span().end),
    });
    let entries = entries.collect();
    builder.push(ExprKind::Map(entries, MapOrder::Kept), at)
}

fn value(builder: &mut Builder, source: &str, member: &Spanned<DeValue>) -> ExprId {
    let at = member.span();
    let kind = match member.get_ref() {
        DeValue::Table(members) => return table(builder, source, members, at),
        DeValue::String(text) => {
            let written = &source[at.clone()];
            let quotes =
                if written.starts_with("\"\"\"") || written.starts_with("'''") { 3 } else { 1 };
            return builder.string(
                text,
                at.start + quotes..at.end.saturating_sub(quotes).max(at.start + quotes),
            );
        }
        DeValue::Array(items) => {
            ExprKind::List(items.iter().map(|item| value(builder, source, item)).collect())
        }
        DeValue::Boolean(flag) => ExprKind::Bool(*flag),
        _ => ExprKind::number(&source[at.clone()]),
    };
    builder.push(kind, at)
}
