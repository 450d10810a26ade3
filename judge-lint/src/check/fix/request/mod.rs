//! Reads what else goes into a judge's requests: texts, sample replies, a prefill and options.

mod options;

use rustc_hash::FxHashSet;

use super::uses::Frame;
use super::{Objections, place, search};
use crate::check::flow::sinks::is_request;
use crate::check::project::{Expr, same_name};
use crate::check::syntax::{ExprKind, Op, VarId};

/// A request is put together from far fewer expressions than this.
const MAX_PARTS: usize = 20_000;
const MAX_DEPTH: usize = 200;
/// The keys under which a request holds what the model reads, and no options.
const CONTENT: &[&str] = &["messages", "content", "contents", "input", "prompt", "system", "text"];

const PRINTERS: &[&str] = &["dumps", "dump", "stringify"];

#[derive(Default)]
pub struct Requests<'p> {
    /// Each string that is sent, from its start.
    pub texts: Vec<Expr<'p>>,
    /// Each map that is printed into what the model reads.
    pub samples: Vec<Expr<'p>>,
    /// The text of each last turn that opens the model's reply for it.
    pub prefills: Vec<Expr<'p>>,
    pub objections: Objections,
    seen: FxHashSet<(Expr<'p>, bool, Option<Frame<'p>>)>,
}

/// Where in a request the reader stands.
#[derive(Clone, Copy)]
struct Within<'a, 'p> {
    frames: &'a [Frame<'p>],
    /// In what the model reads, where no key is an option.
    is_content: bool,
    /// In a value that is turned into JSON text.
    is_printed: bool,
    depth: usize,
}

impl<'p> Requests<'p> {
    /// Reads a call or a map that a judge goes into, through `frames`.
    pub fn add(&mut self, request: Expr<'p>, frames: &[Frame<'p>]) {
        self.read(request, Within { frames, is_content: false, is_printed: false, depth: 0 });
    }

    fn read(&mut self, at: Expr<'p>, within: Within<'_, 'p>) {
        // What another request gave back is this one's input, and no part of it.
        let is_other_request =
            within.depth > 0 && at.is_call() && within.is_content && is_request(at);
        let key = (at, within.is_content, within.frames.last().copied());
        if is_other_request || !self.seen.insert(key) {
            return;
        } else if self.seen.len() > MAX_PARTS || within.depth > MAX_DEPTH {
            return self.objections.risk("its request has too many parts to read".into());
        }
        let within = Within { depth: within.depth + 1, ..within };
        match at.kind() {
            ExprKind::Text(_) | ExprKind::Concat(_) => {
                self.texts.extend([at].into_iter().chain(search::text_file(at)));
                self.read_holes(at, within);
            }
            ExprKind::List(_)
                if at.parent().is_some_and(|call| same_name(call.last_name(), "join")) =>
            {
                self.texts.push(at);
                self.read_holes(at, within);
            }
            ExprKind::List(items) | ExprKind::Either(items) => {
                items.iter().for_each(|&item| self.read(at.at(item), within));
                if let (ExprKind::List(_), Some(&last)) = (at.kind(), items.last()) {
                    self.last_turn(at.at(last));
                }
            }
            ExprKind::Map(..) | ExprKind::Call(..) => self.read_entries(at, within),
            ExprKind::Generic(whole, _) => self.read(at.at(*whole), within),
            ExprKind::Name { var: Some(var), .. } => self.read_variable(at, *var, within),
            // `example["reply"]`, in a loop over the examples.
            ExprKind::Member(whole, _) if within.is_content && search::value(at) == at => {
                self.read(at.at(*whole), within);
            }
            ExprKind::Name { .. } | ExprKind::Member(..) | ExprKind::Import { .. } => {
                self.read(search::value(at), within);
            }
            _ => {}
        }
    }

    /// The values that are printed into a string.
    fn read_holes(&mut self, string: Expr<'p>, within: Within<'_, 'p>) {
        let (ExprKind::Concat(parts) | ExprKind::List(parts)) = string.kind() else { return };
        let within = Within { is_content: true, ..within };
        for part in parts.iter().map(|&part| string.at(part)) {
            match part.kind() {
                ExprKind::Text(_) | ExprKind::Concat(_) => self.read_holes(part, within),
                _ => self.read(part, within),
            }
        }
    }

    fn read_entries(&mut self, at: Expr<'p>, within: Within<'_, 'p>) {
        if !within.is_content {
            options::check(at, within.frames, &mut self.objections);
        }
        let is_shown = !at.is_call() && (within.is_content || within.is_printed);
        if is_shown && !at.ancestors().any(Expr::is_declaration) && at.key() != Some("properties") {
            self.samples.push(at);
        }
        let is_printed = within.is_printed || PRINTERS.contains(&at.last_name());
        for entry in at.entries() {
            let value = at.at(entry.value);
            let is_content = match entry.name() {
                Some(name) => CONTENT.iter().any(|key| same_name(key, name)),
                // What is given by position is input, unless it is named or built as options.
                None => {
                    at.is_call()
                        && search::value(value).is_call()
                        && is_request(search::value(value))
                }
            };
            self.read(
                value,
                Within { is_content: within.is_content || is_content, is_printed, ..within },
            );
        }
        if let Some(callee) = at.callee().filter(|_| within.depth > 1 || at.receiver().is_none()) {
            // A helper of the project gives a model, options or messages.
            if within.depth > 1 && !is_request(at) {
                self.read(search::value(at), Within { frames: &[], ..within });
            } else if matches!(search::value(callee).kind(), ExprKind::Call(..)) {
                self.read(callee, within);
            }
        }
        at.receiver().into_iter().for_each(|receiver| self.read(receiver, within));
    }

    fn read_variable(&mut self, name: Expr<'p>, var: VarId, within: Within<'_, 'p>) {
        let module = name.module();
        if let Some((given, frames)) = options::argument_for(name, within.frames) {
            return self.read(given, Within { frames, ..within });
        }
        let assigned: Vec<_> = module.assignments(var, Some(name.id)).collect();
        assigned.iter().for_each(|write| self.read(name.at(write.value), within));
        let since = assigned.iter().map(|write| write.span.start).min().unwrap_or(0);
        let changes = module.writes_of(var).filter(|it| !it.replaces() && it.span.start >= since);
        let mut last = None;
        for write in changes {
            let value = name.at(write.value);
            match write.path.last() {
                Some(key) if !within.is_content => {
                    options::check_one(key, value, within.frames, &mut self.objections)
                }
                _ => {}
            }
            match (write.op, value.kind()) {
                // It is spelled out with the string that it is added to.
                (Op::Append, ExprKind::Text(_) | ExprKind::Concat(_)) => {
                    self.read_holes(value, within)
                }
                _ => self.read(value, within),
            }
            last = Some(value)
                .filter(|_| write.op == Op::Append && write.span.start < name.span().start)
                .or(last);
        }
        last.into_iter().for_each(|turn| self.last_turn(turn));
        // `options.setMaxTokens(5);`
        let uses =
            module.var(var).uses.iter().filter(|_| !within.is_content && !assigned.is_empty());
        for call in uses.filter_map(|&user| name.at(user).parent()?.parent()) {
            if let (Some(value), true) =
                (call.argument(0), call.last_name().to_lowercase().starts_with("set"))
            {
                options::check_one(call.last_name(), value, within.frames, &mut self.objections);
            }
        }
    }

    /// A last turn that is the model's own, and no whole example, is a prefill.
    fn last_turn(&mut self, turn: Expr<'p>) {
        let turn = search::value(turn);
        let parts: Vec<_> = match turn.kind() {
            ExprKind::List(pair) if pair.len() == 2 => pair.iter().map(|&it| turn.at(it)).collect(),
            _ => turn.entries().iter().map(|entry| turn.at(entry.value)).collect(),
        };
        let role = turn.entry("role").map(|role| turn.at(role.value));
        let role = role.or(parts.first().copied().filter(|_| parts.len() == 2));
        let named = role.map_or(turn.last_name(), |role| role.text().unwrap_or(role.last_name()));
        let is_own = ["ai", "model", "aimessage"].iter().any(|it| same_name(it, named))
            || named.to_lowercase().contains("assistant");
        let content = parts.into_iter().find(|part| Some(*part) != role).map(search::value);
        let content = content
            .map(|it| search::inside(it).find(|part| part.key() == Some("text")).unwrap_or(it));
        if let Some(content) =
            content.filter(|it| is_own && it.text().is_some_and(|text| !text.contains('}')))
        {
            self.objections.risk(format!("{} opens the reply for the model", place(content)));
            self.prefills.push(content);
        }
    }
}
