//! Whether the code asks a model to think before it answers.

use super::{Reach, sinks};
use crate::check::project::{Expr, same_name};
use crate::check::syntax::ExprKind;

/// Each option that turns thinking on, and the one inside it that says so if it is a map.
const SWITCHES: &[(&str, &str)] = &[
    ("thinking", "type"),
    ("reasoning", "effort"),
    ("reasoning_effort", ""),
    ("think", ""),
    ("enable_thinking", ""),
    ("thinking_budget", ""),
    ("thinking_level", ""),
];
const OFF: &[&str] = &["none", "disabled", "off", ""];
/// As deep as the AI SDK's `providerOptions.google.thinkingConfig.thinkingBudget`, and a little more.
const MAX_DEPTH: usize = 6;

/// Whether a call that is reached turns thinking on, and no request that is reached leaves it off.
pub fn is_on(reaches: &[Reach]) -> bool {
    let thinks = |reach: &Reach| reach.at.ancestors().any(|outer| has_switch(outer, MAX_DEPTH));
    let is_request =
        |reach: &Reach| reach.at.ancestors().any(|it| it.is_call() && sinks::is_request(it));
    reaches.iter().any(thinks) && reaches.iter().all(|reach| thinks(reach) || !is_request(reach))
}

/// Looks through a call's options, and those of the client that it is called on.
fn has_switch(holder: Expr, depth: usize) -> bool {
    let holder = holder.value();
    if depth == 0 || holder.is_declaration() {
        return false;
    }
    let setter =
        holder.argument(0).filter(|_| holder.is_call()).map(|it| (Some(holder.last_name()), it));
    let members = holder.members().into_iter().map(|member| (member.name, member.value));
    let is_switch = |(name, value): (Option<&str>, Expr)| {
        name.is_some_and(|name| turns_on(name, value.value())) || has_switch(value, depth - 1)
    };
    members.chain(setter).any(is_switch)
        || holder.receiver().is_some_and(|client| has_switch(client, depth - 1))
}

fn turns_on(name: &str, value: Expr) -> bool {
    let Some(&(switch, inner)) = SWITCHES.iter().find(|row| same_name(row.0, name)) else {
        return false;
    };
    let inside = value.entry(inner).map(|entry| value.at(entry.value).value());
    let is_on = |word: &str| !OFF.iter().any(|off| word.eq_ignore_ascii_case(off));
    match inside.unwrap_or(value).kind() {
        ExprKind::Bool(on) => *on,
        // A field of a reply may be called `reasoning` or `thinking` too.
        _ if inside.is_none() && matches!(switch, "reasoning" | "thinking") => false,
        ExprKind::Number(budget) => *budget != 0.0,
        ExprKind::Text(level) => is_on(level),
        ExprKind::Member(_, constant) => {
            constant.starts_with(char::is_uppercase) && is_on(constant)
        }
        _ => false,
    }
}
