//! The ways in which the order of a judge's fields can mean something to the program.

use super::reorder::Order;
use super::survey::Survey;
use super::{positional, validators};
use crate::check::judges::Judge;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{ExprKind, Key, Span};

/// Far more than one judge has, and an end to a cycle.
const MAX_RELATIVES: usize = 256;

/// `path:line`, for a reason to point at.
pub fn place(doc: Doc, offset: usize) -> String {
    let place = doc.place(&(offset..offset));
    format!("{}:{}", place.path.display(), place.line)
}

/// The files that declare, use or send a judge.
fn files<'p>(judge: &Judge<'p>, survey: &Survey<'p>) -> Vec<Doc<'p>> {
    let whole = judge.at.ancestors().last().unwrap_or(judge.at);
    let users = survey.mentions(whole, true).into_iter().chain([judge.at]).chain(judge.sent_at());
    let mut docs: Vec<_> = users.map(|user| user.doc).collect();
    docs.sort_by_key(|doc| &doc.file.path);
    docs.dedup();
    docs
}

/// Declines if the code that reads the reply may go by the position of a token or a value.
pub fn check_readers<'p>(
    judge: &Judge<'p>,
    orders: &[Order],
    survey: &Survey<'p>,
) -> Result<(), String> {
    let own_request =
        judge.sent_at().and_then(|at| at.ancestors().find(|at| is_whole_request(*at)));
    let is_for_another = |asking: Expr| {
        own_request.is_some_and(|own| own != asking)
            && is_whole_request(asking)
            && !asking.doc.written(&asking.span()).contains(&judge.name)
    };
    let is_moved = |target: &str| orders.iter().any(|order| order.moves(target));
    for doc in files(judge, survey) {
        let traces = survey.traces(doc);
        if let Some(asking) = traces.log_probabilities.iter().find(|at| !is_for_another(**at)) {
            return Err(format!(
                "{} asks for log-probabilities, which may be read at the first tokens",
                place(doc, asking.span().start)
            ));
        }
        let is_tied = |pattern: &str| orders.iter().any(|order| order.breaks_pattern(pattern));
        if let Some((offset, _)) = traces.patterns.iter().find(|(_, pattern)| is_tied(pattern)) {
            return Err(format!("{} matches the reply in its present order", place(doc, *offset)));
        }
        for (offset, targets) in &traces.unpackings {
            if targets.split(|c: char| !c.is_alphanumeric() && c != '_').any(is_moved) {
                return Err(format!("{} unpacks its fields by position", place(doc, *offset)));
            }
        }
    }
    Ok(())
}

/// A request whose options are all in sight.
fn is_whole_request(at: Expr) -> bool {
    ["messages", "contents", "input"].iter().any(|key| at.entry(key).is_some())
        && !at.entries().iter().any(|entry| matches!(entry.key, Key::Spread))
}

/// Declines if `at` is a class whose `members`, given in their new order, must stay as they are.
pub fn check_class<'p>(
    at: Expr<'p>,
    members: &[Span],
    order: &Order,
    survey: &Survey<'p>,
) -> Result<(), String> {
    let Some(class) = at.class() else { return Ok(()) };
    if let Some(why) = class.pinned {
        return Err(why.into());
    }
    let has_default =
        |member: &Span| class.fields.iter().any(|field| field.span == *member && field.has_default);
    if class.defaults_last && !members.iter().map(has_default).is_sorted() {
        return Err("a field with a default cannot come before one without".into());
    }
    check_definitions(at, members, survey)?;
    if at.doc.file.language != Language::Python {
        return positional::check_by_text(at, class, members, survey);
    }

    // A subclass takes over its base's fields and validators alike.
    let heirs = relatives(at, |class| {
        let users = survey.mentions(class, false).into_iter();
        let holders = users.filter_map(|user| Some((user.id, user.parent()?)));
        let inherits =
            |(base, heir): &(_, Expr)| heir.class().is_some_and(|it| it.bases.contains(base));
        holders.filter(inherits).map(|(_, heir)| heir).collect()
    });
    let bases = relatives(at, |class| {
        let bases = class.class().into_iter().flat_map(|class| &class.bases);
        bases.map(|&base| class.at(base).value()).filter(|base| base.class().is_some()).collect()
    });
    let first_moved = at.fields().iter().position(|field| order.moves(&field.name)).unwrap_or(0);
    for &heir in &heirs {
        if let Some(why) = heir.class().and_then(|class| class.pinned) {
            return Err(format!("in a subclass, {why}"));
        }
        positional::check_python(heir, first_moved, survey)?;
    }
    let fields = class.fields.iter().filter(|field| members.contains(&field.span));
    let names: Vec<_> = fields.map(|field| at.doc.written(&field.key)).collect();
    heirs.iter().chain(&bases[1..]).try_for_each(|&class| validators::check(class, &names, survey))
}

/// A class, and those that `next` leads to from it.
fn relatives<'p>(class: Expr<'p>, next: impl Fn(Expr<'p>) -> Vec<Expr<'p>>) -> Vec<Expr<'p>> {
    let mut all = vec![class];
    for index in 0..MAX_RELATIVES {
        let Some(&class) = all.get(index) else { break };
        all.extend(next(class));
    }
    all
}

/// A class body runs from the top, so a field cannot rise above a name that it uses.
fn check_definitions<'p>(
    at: Expr<'p>,
    members: &[Span],
    survey: &Survey<'p>,
) -> Result<(), String> {
    let (Some(scope), module) = (at.class().and_then(|class| class.scope), at.module()) else {
        return Ok(());
    };
    let top = members.iter().map(|member| member.start).min().unwrap_or(0);
    for user in survey.inside(at) {
        let (ExprKind::Name { name, .. }, used) = (user.kind(), user.span().start) else {
            continue;
        };
        let Some(member) = members.iter().find(|member| member.contains(&used)) else { continue };
        let mut writes =
            module.var_in(scope, name).into_iter().flat_map(|var| module.writes_of(var));
        if writes.any(|write| (top..member.start).contains(&write.span.start)) {
            return Err(format!("a field uses `{name}`, and would move above its definition"));
        }
    }
    Ok(())
}
