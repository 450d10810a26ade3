//! Reorders fields that are written as code or data, and the lists and samples that repeat them.

use std::sync::LazyLock;

use regex::Regex;

use super::reorder::{APART, Order, STRANDED_COMMENT};
use super::survey::Survey;
use super::{meaning, pattern};
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::rules::whole_declaration;
use crate::check::syntax::{Comments, ExprKind, Key, Permutation, Span};

static PROPERTY_ORDER: LazyLock<Regex> = pattern!(r"@JsonPropertyOrder\([^)]*");
static QUOTED: LazyLock<Regex> = pattern!(r#""[^"]*""#);

const INHERITED: &str =
    "the verdict or its reasoning is inherited, and other declarations may share it";

pub fn reorder<'p>(
    order: &Order<'_, 'p>,
    request: Option<Expr<'p>>,
    survey: &Survey<'p>,
) -> Result<Vec<(Doc<'p>, Permutation)>, String> {
    let (first, last) = (order.moved[0].1, order.moved[order.moved.len() - 1].1);
    let (holder, doc) = (first.holder(), first.holder().doc);
    if last.holder() != holder {
        return Err(INHERITED.into());
    }
    if let Some(permutation) = reorder_annotation(holder, order) {
        return Ok(vec![(doc, permutation)]);
    }
    let own = order.moved.iter().filter(|(_, origin)| origin.holder() == holder);
    let members: Vec<_> = own.map(|(_, origin)| origin.member.clone()).collect();
    // A TOML table may be spread over any number of headers and dotted keys.
    let is_table = |member: &Span| !doc.written(member).contains(['=', ':']);
    if doc.file.language == Language::Toml && members.iter().any(is_table) {
        return Err(APART.into());
    }
    let permutation = with_comments(doc, &members)?;
    let extent = permutation.extent();
    let mut spreads = holder.entries().iter().filter(|entry| matches!(entry.key, Key::Spread));
    let is_unknown =
        |value: Expr| value.value().entries().is_empty() && value.last_name() != "shape";
    if spreads.any(|entry| extent.contains(&entry.span.start) && is_unknown(holder.at(entry.value)))
    {
        return Err("a spread between its fields may override one of them".into());
    }
    meaning::check_class(holder, &members, order, survey)?;

    let mut all = vec![(doc, permutation)];
    all.extend(name_lists(&first.via).filter_map(|names| reorder_names(&names, order)));
    all.extend(samples(holder, survey).chain(turns(request, survey)).filter_map(|sample| {
        let members = sample.entries().iter().filter_map(|at| Some((at.name()?, at.span.clone())));
        Some((sample.doc, with_comments(sample.doc, &order.arrange(members)?).ok()?))
    }));
    Ok(all)
}

fn with_comments(doc: Doc, members: &[Span]) -> Result<Permutation, &'static str> {
    let comments = match doc.file.language {
        Language::Python | Language::Yaml | Language::Toml => Comments::HASH,
        _ => Comments::SLASHES,
    };
    if members.iter().any(Span::is_empty) {
        return Err(APART);
    }
    let parts = comments.parts(doc.parsed.text(), members);
    Permutation::of(&parts.ok_or(STRANDED_COMMENT)?).ok_or(APART)
}

/// Java's `@JsonPropertyOrder` overrules the fields, which can then stay where they are.
fn reorder_annotation(at: Expr, order: &Order) -> Option<Permutation> {
    let heading = at.span().start..at.class()?.name_span.start;
    let list = PROPERTY_ORDER.find(at.doc.written(&heading))?;
    let start = heading.start + list.start();
    let names = QUOTED.find_iter(list.as_str());
    let names =
        names.map(|it| (it.as_str().trim_matches('"'), start + it.start()..start + it.end()));
    with_comments(at.doc, &order.arrange(names)?).ok()
}

/// The items of a schema's `required` and `propertyOrdering`.
fn name_lists<'p>(via: &[Expr<'p>]) -> impl Iterator<Item = Vec<Expr<'p>>> {
    let schema = via.iter().copied().find(|schema| schema.is_schema_literal());
    let members = schema.into_iter().flat_map(|schema| {
        let keys = ["required", "propertyOrdering"].into_iter();
        keys.filter_map(move |key| Some(schema.at(schema.entry(key)?.value)))
    });
    let built = std::iter::successors(Some(via[0]), |link| link.receiver())
        .filter(|link| link.is_call() && link.last_name() == "required");
    // A list that other code uses too may be the columns of a table.
    let is_shared = |list: &Expr| {
        list.definition().is_some_and(|symbol| {
            symbol.doc.module().var(symbol.var).uses.len() > 1 || symbol.doc != list.doc
        })
    };
    members.filter(move |list| !is_shared(list)).map(Expr::value).chain(built).map(
        |list| match list.kind() {
            ExprKind::List(items) => items.iter().map(|&item| list.at(item)).collect(),
            _ => list.entries().iter().map(|entry| list.at(entry.value)).collect(),
        },
    )
}

fn reorder_names<'p>(names: &[Expr<'p>], order: &Order) -> Option<(Doc<'p>, Permutation)> {
    let doc = names.first()?.doc;
    let with_quotes = |name: Expr| {
        let (span, text) = (name.span(), doc.parsed.text());
        let quotes = ["\\\"", "\"", "'", "`"].into_iter();
        let mut around = quotes.filter(|quote| text[..span.start].ends_with(quote));
        let width = around.next().map_or(0, str::len);
        span.start - width..span.end + width
    };
    let spans = names.iter().filter_map(|&name| Some((name.text()?, with_quotes(name))));
    Some((doc, with_comments(doc, &order.arrange(spans)?).ok()?))
}

/// The sample replies that a declaration carries, which are sent as a part of it.
fn samples<'p>(holder: Expr<'p>, survey: &Survey<'p>) -> impl Iterator<Item = Expr<'p>> {
    let whole = whole_declaration(holder);
    let chain = whole.ancestors().take_while(|outer| outer.span().start == whole.span().start);
    let is_listed = |outer: Expr| matches!(outer.key(), Some("example" | "examples"));
    survey.inside(chain.last().unwrap_or(whole)).into_iter().filter(move |map| {
        matches!(map.kind(), ExprKind::Map(..)) && map.ancestors().any(is_listed)
    })
}

/// The sample replies that a request prints into its messages: `json.dumps({...})`.
fn turns<'p>(request: Option<Expr<'p>>, survey: &Survey<'p>) -> impl Iterator<Item = Expr<'p>> {
    let messages = request.and_then(|at| Some(at.at(at.entry("messages")?.value).value()));
    let is_assistant = |turn: Expr| {
        turn.entry("role").is_some_and(|role| turn.at(role.value).text() == Some("assistant"))
    };
    let all = messages.map_or_else(Vec::new, |messages| survey.inside(messages));
    all.into_iter().filter(move |map| {
        matches!(map.kind(), ExprKind::Map(..)) && map.ancestors().any(is_assistant)
    })
}
