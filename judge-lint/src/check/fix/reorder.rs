//! Moves reasoning ahead of its verdict, where the order means nothing else to the program.

use judge_order::Move;

use super::change::{Change, Edit};
use super::slots;
use crate::check::flow::{self, Form};
use crate::check::judges::{Evidence, Judge};
use crate::check::languages::Language;
use crate::check::project::{Loc, Standing};
use crate::check::prompt;
use crate::check::rules::{Case, whole_declaration};
use crate::check::syntax::{Class, ExprKind, Span};

/// The changes that repair one declaration or prompt of a judge, or why there are none.
pub fn changes(judge: &Judge, declaration: Loc, thorough: bool) -> Result<Vec<Change>, String> {
    let sent_from = match &judge.evidence {
        Evidence::Reaches(reach) => reach.at.doc,
        Evidence::Itself(_) => declaration.doc,
    };
    if ["logprobs", "logProbs", "LogProbs", "Logprobs"]
        .iter()
        .any(|word| sent_from.parsed.text().contains(word))
    {
        return Err("the code that sends it asks for log-probabilities, which may be read at the first tokens".into());
    }
    let mut changes = Vec::new();
    for template in &judge.templates {
        let case = Case::new(judge, template, &declaration.doc.project.config.vocabulary);
        for change in case.shape.repair() {
            let moved = moved(&change);
            let meeting = case.meeting(moved[0], moved[moved.len() - 1]);
            if !judge.is_prompt() && whole_declaration(meeting) != declaration {
                continue;
            }
            match template.form {
                None | Some(prompt::Form::Json) => {
                    changes.extend(move_fields(&case, &change, thorough)?)
                }
                Some(prompt::Form::Tags | prompt::Form::Labels) => {
                    return Err("a parser may split this text format by position".into());
                }
                Some(_) => return Err("it is a sentence or a list, which needs rewording".into()),
            }
        }
    }
    if changes.is_empty() {
        Err("its fields are not written side by side".into())
    } else {
        Ok(changes)
    }
}

/// The run of fields that change places, in their new order.
fn moved(change: &Move) -> &[usize] {
    let mut before = change.order.clone();
    before.sort_unstable();
    let differs = |at: &usize| before[*at] != change.order[*at];
    let (first, last) = ((0..before.len()).find(differs), (0..before.len()).rfind(differs));
    &change.order[first.unwrap_or(0)..=last.unwrap_or(0)]
}

fn move_fields(case: &Case, change: &Move, thorough: bool) -> Result<Vec<Change>, String> {
    let origins: Vec<_> = moved(change).iter().map(|&index| case.origin(index)).collect();
    let holder = origins[0].holder();
    let doc = holder.doc;
    if origins.iter().any(|origin| origin.holder() != holder) {
        return Err(
            "the verdict or its reasoning is inherited, and other declarations may share it".into(),
        );
    }
    if doc.file.standing == Standing::Context || doc.parsed.is_lossy || doc.module().error.is_some()
    {
        return Err(format!(
            "{} is not among the files that were checked in full",
            doc.file.path.display()
        ));
    }
    let members: Vec<_> = origins.iter().map(|origin| origin.member.clone()).collect();
    if let Some(class) = holder.class() {
        check_class(holder, class, &members, thorough)?;
    }
    let is_in_string = case.judge.at.text().is_some()
        || matches!(case.judge.at.kind(), ExprKind::Concat(_) | ExprKind::List(_));
    let mut changes = Vec::new();
    let edits = slots::permutations(doc, &members, is_in_string).map_err(str::to_owned)?;
    changes.extend(edits.into_iter().map(|edit| Change::in_module(doc, edit)));

    let names: Vec<_> =
        change.order.iter().map(|&index| case.shape.field(index).name.as_str()).collect();
    let schema = origins[0].via.iter().find(|schema| schema.is_schema_literal());
    for list in ["required", "propertyOrdering"]
        .iter()
        .filter_map(|key| Some(schema?.at(schema?.entry(key)?.value).value()))
    {
        changes.extend(follow_order(list, &names).map(|edit| Change::in_module(list.doc, edit)));
    }
    Ok(changes)
}

fn check_class(at: Loc, class: &Class, members: &[Span], thorough: bool) -> Result<(), String> {
    if let Some(why) = class.pinned {
        return Err(why.into());
    }
    let has_default =
        |member: &Span| class.fields.iter().any(|field| field.span == *member && field.has_default);
    if class.defaults_last && !members.iter().map(has_default).is_sorted() {
        return Err(
            "a field with a default cannot come before one without; drop the default first".into(),
        );
    }
    let mut classes = vec![at];
    // A subclass takes its base's fields first, so its positional uses count too.
    for _ in 0..if thorough { 32 } else { 0 } {
        let Some(next) = classes.pop() else { break };
        let flow = flow::follow(next, Form::Instance);
        if let Some(call) = flow.positional {
            let place = call.doc.place(&call.span());
            return Err(format!(
                "{}:{} gives its fields by position",
                place.path.display(),
                place.line
            ));
        }
        let inherits = |holder: &Loc| {
            holder.class().is_some_and(|class| {
                class.bases.iter().any(|&base| holder.at(base).value() == next)
            })
        };
        let heirs: Vec<_> = flow.holders.into_iter().filter(inherits).collect();
        if let Some(why) = heirs.iter().find_map(|heir| heir.class()?.pinned) {
            return Err(format!("in a subclass, {why}"));
        }
        classes.extend(heirs);
    }
    Ok(())
}

/// Puts a list of field names in the order of `names`.
fn follow_order(list: Loc, names: &[&str]) -> Option<Edit> {
    let ExprKind::List(items) = list.kind() else { return None };
    let is_quoted = |span: &Span| {
        list.doc.file.language != Language::Yaml
            || list.doc.written(&(span.end..span.end + 1)).starts_with(['"', '\''])
    };
    let ranked = items.iter().map(|&item| list.at(item)).filter_map(|item| {
        Some((names.iter().position(|name| Some(*name) == item.text())?, item.span()))
    });
    let mut ranked: Vec<_> = ranked.collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    // Only the text inside the quotes moves, which is safe only if all are quoted alike.
    let are_alike = ranked.iter().all(|(_, span)| is_quoted(span))
        || !ranked.iter().any(|(_, span)| is_quoted(span));
    let spans: Vec<_> = ranked.into_iter().map(|(_, span)| span).collect();
    slots::permutation(&spans).filter(|_| {
        are_alike || names.iter().all(|name| name.chars().all(|c| c.is_alphanumeric() || c == '_'))
    })
}
