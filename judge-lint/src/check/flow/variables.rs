//! Follows a value into a variable or out of a function, and on to their uses.

use super::{CALL, Carried, Follower, Sink, Trail, sinks, sorters};
use crate::check::languages::Language;
use crate::check::project::Expr;
use crate::check::resolve::Symbol;
use crate::check::syntax::{ExprKind, Op};

const MAX_EXPORTS: usize = 4;

/// The last words in the names of classes that a program runs on, which every other file imports.
const MACHINERY: &[&str] = &[
    "Event", "Request", "Config", "Params", "Context", "Metric", "Agent", "Span", "Trace", "Body",
    "Block",
];

fn is_machinery(value: Expr) -> bool {
    value.class().is_some_and(|class| MACHINERY.iter().any(|word| class.name.ends_with(word)))
}

impl<'p> Follower<'p> {
    pub(super) fn written(&mut self, mut trail: Trail<'p>, write: usize) {
        let (here, module) = (trail.at, trail.at.module());
        let write = &module.writes[write];
        let (Some(var), Some(name), Op::Assign | Op::Append) =
            (write.var, module.written_name(write), write.op)
        else {
            return;
        };
        let is_attribute =
            !write.path.is_empty() || module.scope(module.var(var).scope).class.is_some();
        let is_own_name = here.class().is_some() || matches!(here.kind(), ExprKind::Import { .. });
        let span = write.span.start..here.span().end.clamp(write.span.start, write.span.end);
        // In `body["response_format"]["schema"] = ...`, the sink is not the last key.
        let outer =
            write.path.iter().map(|key| &**key).find(|key| sinks::assigned(key, here).is_some());
        let name = outer.unwrap_or(name);
        if let Some(sink) = sinks::assigned(name, here).filter(|_| is_attribute && !is_own_name) {
            self.reach(&trail, sink, name, here, span);
            trail.is_request = true;
        } else if trail.is_text() && sinks::names_prompt(name) && !is_own_name {
            self.reach(&trail, Sink::Prompt, name, here, span);
        }
        trail.keys.extend(write.path.iter().rev().map(|key| &**key));
        for user in module.users(write) {
            self.go(trail.clone(), here.at(user));
        }
        self.export(trail, Symbol { doc: here.doc, var });
    }

    /// Goes on wherever a variable is used from outside its scope.
    fn export(&mut self, mut trail: Trail<'p>, symbol: Symbol<'p>) {
        let is_import = matches!(trail.at.kind(), ExprKind::Import { .. });
        let is_spent = match trail.carried {
            // Whether a prompt is sent only tips a close call, which is not worth a search.
            Carried::Prose => return,
            // A Python class keeps its order in any SDK, so a sink is the end of its way.
            Carried::Type => {
                trail.at.doc.file.language == Language::Python
                    && (trail.is_request || is_machinery(trail.at))
            }
            _ => false,
        };
        // Inside a callee, only the instance that was given the value holds it.
        let stays =
            is_spent || trail.exports >= MAX_EXPORTS && !is_import || !trail.callers.is_empty();
        if !self.exported.insert((symbol, trail.carried, trail.sorting.is_some())) {
            return;
        }
        trail.exports += usize::from(!is_import);
        trail.callers.clear();
        let users = match stays {
            true => symbol.uses_in([symbol.doc]),
            false => symbol.outside_uses(is_import, trail.carried == Carried::Type),
        };
        users.into_iter().for_each(|user| self.go(trail.clone(), user));
    }

    pub(super) fn returned(&mut self, mut trail: Trail<'p>, function: Expr<'p>) {
        let heading = function.doc.written(&function.span()).lines().next().unwrap_or_default();
        if self.returns_data(&trail, heading) {
            return;
        }
        if let Some(call) = trail.callers.pop() {
            return self.go(trail, call);
        }
        let is_route = heading.starts_with('@')
            && [".route(", ".get(", ".post("].iter().any(|verb| heading.contains(verb));
        if is_route
            && trail.is_request
            && !trail.is_text()
            && function.doc.parsed.text().contains("flask")
        {
            let trail = trail.clone().sorted_by(sorters::flask(trail.at));
            self.reach(&trail, Sink::Format, "a route's reply", trail.at, trail.at.span());
        }
        if !(heading.starts_with('@') && heading.ends_with("property")) {
            trail.keys.push(CALL);
        }
        self.go(trail, function);
    }
}
