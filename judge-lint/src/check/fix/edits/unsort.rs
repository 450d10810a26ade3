//! Stops a sorter: by its option, or by a Cargo feature.

use super::{gap_before, manifest};
use crate::check::fix::change::{Change, Edit};
use crate::check::flow::sorters::{Sorting, Undo};
use crate::check::project::Expr;
use crate::check::syntax::{Entry, Span};

pub fn change(sorting: &Sorting) -> Result<Change, String> {
    let (holder, edit) = match &sorting.undo {
        Undo::No | Undo::JsonPropertyOrder | Undo::PropertyOrdering => {
            return Err(format!("the order that {} sets has to be changed by hand", sorting.what));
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
        Undo::AddOption(call, option) => (call, with_option(*call, &format!("{option}=False"))?),
        Undo::TurnOn(call, option) => (call, with_option(*call, &format!("{option}=True"))?),
    };
    Change::in_module(holder.doc, edit)
}

fn with_option(call: Expr, option: &str) -> Result<Edit, &'static str> {
    let (text, close) = (call.doc.parsed.text(), call.span().end - 1);
    call.doc.written(&call.span()).strip_suffix(')').ok_or("the call is not closed")?;
    let Some(last) = call.entries().iter().map(|entry| &entry.span).max_by_key(|it| it.end) else {
        return Ok(Edit::Replace(close..close, option.into()));
    };
    // After a syntax error, an argument may run over the closing bracket.
    let rest = text.get(last.end..close).filter(|rest| rest.trim().trim_matches(',').is_empty());
    rest.ok_or("a comment or a bracket stands where the option would go")?;
    Ok(Edit::Replace(last.end..last.end, format!(",{}{option}", gap_before(text, last.start))))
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
