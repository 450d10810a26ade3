//! Calls: with brackets, with a block after them, or bare as in Ruby and shell.

use super::tokens::{Kind, Token};
use super::{Call, Cursor, Family, Outline};
use crate::check::syntax::{Entry, ExprId, ExprKind, Span, Word};

const LOOPS: &[&str] = &["each", "map", "flat_map", "forEach", "flatMap"];
/// Words of Ruby that end the arguments of a call without brackets.
const CLAUSES: &[&str] = &["if", "unless", "while", "until", "and", "or", "then", "do", "rescue"];

impl Outline<'_> {
    /// The call of `callee`, if arguments or a block come next.
    pub(super) fn call(
        &mut self,
        callee: ExprId,
        start: usize,
        cursor: &mut Cursor,
    ) -> Option<ExprId> {
        let is_named = matches!(
            self.out[callee].kind,
            ExprKind::Name { .. } | ExprKind::Member(..) | ExprKind::Generic(..)
        );
        let args = match cursor.next_if(|next| next.text == "(" && !next.starts_line) {
            Some(group) => Some(self.entries(group.inside())),
            None if is_named && self.dialect.family == Family::Shell => {
                self.command_arguments(cursor)
            }
            None if is_named && self.starts_bare_arguments(cursor) => {
                Some(self.bare_arguments(cursor))
            }
            None => None,
        };
        let is_block = |next: &Token| matches!(next.text, "{" | "do") && !next.starts_line;
        let block = cursor.next_if(|next| (is_named || args.is_some()) && is_block(next));
        if args.is_none() && block.is_none() {
            return None;
        }
        let block = block.map_or_else(Vec::new, |block| {
            self.bind_item_of(callee, block.inside());
            self.block(block.inside())
        });
        Some(self.finish_call(callee, args.unwrap_or_default(), block, start..cursor.end))
    }

    /// In `list.each { |item| .. }` and `list.map { item -> .. }`, the name stands for any item.
    fn bind_item_of(&mut self, callee: ExprId, block: &[Token]) {
        let name = match block {
            [open, name, close, ..] if (open.text, close.text) == ("|", "|") => name,
            [name, arrow, ..] if name.is_word() && arrow.text == "->" => name,
            _ => return,
        };
        let Some(list) = self.out.receiver(callee) else { return };
        if self.out.last_name(callee).is_some_and(|method| LOOPS.contains(&method)) {
            let item = self.out.push(ExprKind::Generic(list, Vec::new()), name.at.clone());
            self.out.bind(name.text, item, name.at.clone());
        }
    }

    /// The words and strings after a shell command's name. `None` for `name=value`.
    fn command_arguments(&mut self, cursor: &mut Cursor) -> Option<Vec<Entry>> {
        let goes_on = |cursor: &Cursor| {
            !cursor.is_at_line_end() && !matches!(cursor.text(0), "|" | "||" | "&&")
        };
        if !goes_on(cursor) || cursor.peek()?.touches {
            return None;
        }
        let mut args = Vec::new();
        while goes_on(cursor) {
            match self.primary(cursor) {
                Some(value) => args.push(self.out.positional(value)),
                None => drop(cursor.next()),
            }
        }
        Some(args)
    }

    fn finish_call(
        &mut self,
        callee: ExprId,
        args: Vec<Entry>,
        block: Vec<ExprId>,
        at: Span,
    ) -> ExprId {
        let name = Word::from(self.out.last_name(callee).unwrap_or_default());
        let mut call = Call { name: &name, callee, args, block, at };
        (self.dialect.idioms)(self.out, &mut call)
            .unwrap_or_else(|| self.out.call(callee, call.args, call.at))
    }

    fn starts_bare_arguments(&self, cursor: &Cursor) -> bool {
        let is_argument = |next: &Token| {
            let is_value = !matches!(next.kind, Kind::Mark) && next.text != "{";
            is_value && !next.starts_line && !CLAUSES.contains(&next.text)
        };
        self.dialect.family == Family::Ruby && cursor.peek().is_some_and(is_argument)
    }

    /// The arguments in `string :name, description: "..."`.
    fn bare_arguments(&mut self, cursor: &mut Cursor) -> Vec<Entry> {
        let mut args = Vec::from_iter(self.entry(cursor));
        while cursor.take(&[","]).is_some() {
            args.extend(self.entry(cursor));
        }
        args
    }
}
