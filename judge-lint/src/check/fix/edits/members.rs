//! Reorders fields that are written as code or data, and the lists and samples that repeat them.

use super::{APART, Order};
use crate::check::fix::search;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::rules::whole_declaration;
use crate::check::syntax::{ExprKind, Key, Permutation, Span};

pub fn reorder<'p>(order: &Order<'_, 'p>) -> Result<Vec<(Doc<'p>, Permutation)>, String> {
    let (holder, doc) = (order.holder(), order.holder().doc);
    if order.moved[order.moved.len() - 1].1.holder() != holder {
        return Err(
            "the verdict or its reasoning is inherited, and other declarations may share it".into(),
        );
    }
    let own = order.moved.iter().filter(|(_, origin)| origin.holder() == holder);
    let members: Vec<_> = own.map(|(_, origin)| origin.member.clone()).collect();
    // A TOML table may be spread over any number of headers and dotted keys.
    let is_table = |member: &Span| !doc.written(member).contains(['=', ':']);
    if doc.file.language == Language::Toml && members.iter().any(is_table) {
        return Err(APART.into());
    }
    let pinned = holder.class().and_then(|class| class.pinned);
    let permutation = with_comments(doc, &members).map_err(|why| pinned.unwrap_or(why))?;
    let extent = permutation.extent();
    let mut spreads = holder.entries().iter().filter(|entry| matches!(entry.key, Key::Spread));
    let is_unknown =
        |value: Expr| value.value().entries().is_empty() && value.last_name() != "shape";
    if spreads.any(|entry| extent.contains(&entry.span.start) && is_unknown(holder.at(entry.value)))
    {
        return Err("a spread between its fields may override one of them".into());
    }

    let mut all = vec![(doc, permutation)];
    all.extend(name_lists(&order.moved[0].1.via).filter_map(|names| reorder_names(&names, order)));
    for sample in own_samples(holder) {
        all.extend(reorder_sample(sample, order)?.map(|moved| (sample.doc, moved)));
    }
    Ok(all)
}

/// Puts a map that shows a reply in the new order, if it has the verdict first.
pub fn reorder_sample(sample: Expr, order: &Order) -> Result<Option<Permutation>, &'static str> {
    let members =
        sample.entries().iter().filter_map(|entry| Some((entry.name()?, entry.span.clone())));
    let members = order.arrange(members.filter(|(name, _)| order.moves(name)));
    let members = members.filter(|members| !members.is_sorted_by_key(|member| member.start));
    members.map(|members| with_comments(sample.doc, &members)).transpose()
}

fn with_comments(doc: Doc, members: &[Span]) -> Result<Permutation, &'static str> {
    if members.iter().any(Span::is_empty) {
        return Err(APART);
    }
    let parts = doc.file.language.profile().comments.parts(doc.parsed.text(), members);
    Permutation::of(&parts.ok_or("a comment would have no line of its own to go to")?).ok_or(APART)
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
fn own_samples(holder: Expr<'_>) -> impl Iterator<Item = Expr<'_>> {
    let whole = whole_declaration(holder);
    let chain = whole.ancestors().take_while(|outer| outer.span().start == whole.span().start);
    let is_listed = |outer: Expr| matches!(outer.key(), Some("example" | "examples"));
    search::inside(chain.last().unwrap_or(whole)).filter(move |map| {
        matches!(map.kind(), ExprKind::Map(..)) && map.ancestors().any(is_listed)
    })
}
