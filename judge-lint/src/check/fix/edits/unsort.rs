//! Stops a sorter: by its option, or by a Cargo feature.

use super::manifest;
use crate::check::fix::change::{Change, Edit};
use crate::check::flow::sorters::{Sorting, Undo};
use crate::check::project::Expr;
use crate::check::syntax::{Entry, Span};

pub fn change(sorting: &Sorting) -> Result<Change, String> {
    let (holder, edit) = match &sorting.undo {
        Undo::No | Undo::JsonPropertyOrder | Undo::PropertyOrdering => {
            return Err(format!("{} has no option that keeps the order", sorting.what));
        }
        Undo::Shared => {
            return Err("other code uses the sorted text too, perhaps as a key or a hash".into());
        }
        Undo::EnableFeature(path, dependency) => {
            return manifest::enable_feature(sorting.at.doc, path, dependency);
        }
        Undo::DropOption(holder, entry) => {
            (holder, Edit::Replace(with_separator(*holder, entry), String::new()))
        }
        Undo::AddOption(call, option) => {
            let written = call.doc.written(&call.span());
            let before = written.strip_suffix(')').ok_or("the call is not closed")?;
            let close = call.span().end - 1;
            let end = call.entries().iter().map(|entry| entry.span.end).max();
            let is_plain = |end: &usize| {
                // After a syntax error, an argument may run over the closing bracket.
                let rest = before.get(end - call.span().start..);
                rest.is_some_and(|rest| rest.trim_matches([',', ' ', '\n', '\r', '\t']).is_empty())
            };
            match end {
                None => (call, Edit::Replace(close..close, format!("{option}=False"))),
                Some(end) if is_plain(&end) => {
                    (call, Edit::Replace(end..end, format!(", {option}=False")))
                }
                Some(_) => {
                    return Err("a comment or a bracket stands where the option would go".into());
                }
            }
        }
    };
    Change::in_module(holder.doc, edit)
}

/// An option with its comma, or with its whole line if it has that to itself.
fn with_separator(holder: Expr, entry: &Entry) -> Span {
    let text = holder.doc.parsed.text();
    let (before, after) = (&text[..entry.span.start], &text[entry.span.end..]);
    let (lead, rest) = (before.trim_end_matches([' ', '\t']), after.trim_start_matches(' '));
    match (rest.strip_prefix(','), before.trim_end().strip_suffix(',')) {
        (Some(rest), _)
            if lead.ends_with('\n')
                && let Some(next) = rest.trim_start_matches([' ', '\r']).strip_prefix('\n') =>
        {
            lead.len()..text.len() - next.len()
        }
        (Some(_), Some(earlier)) if !lead.ends_with('\n') => earlier.len()..entry.span.end,
        (Some(rest), _) => entry.span.start..text.len() - rest.trim_start_matches(' ').len(),
        (None, Some(earlier)) if !lead.ends_with('\n') => earlier.len()..entry.span.end,
        (None, _) => entry.span.clone(),
    }
}
