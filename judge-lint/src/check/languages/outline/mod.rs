//! One reader for Kotlin, Ruby, PHP, Swift, Dart and shell, driven by a table for each.
//!
//! It reads strings exactly and code in outline: declarations, assignments, calls and collections.
//! Any other token is passed over. A grammar for each would take longer to build than all the rest
//! of the program, and to run than the check itself.

mod calls;
mod classes;
mod declarations;
mod dialects;
mod expressions;
mod kotlin;
mod php;
mod ruby;
mod strings;
mod tokens;

pub use dialects::{DART, KOTLIN, PHP, RUBY, SHELL, SWIFT};
use dialects::{Dialect, Family, Keyword};
use tokens::{Kind, Lexer, Token};

use crate::check::syntax::{Builder, ClassField, Entry, ExprId, ExprKind, Op, ScopeId, Span};

pub fn lower(builder: &mut Builder, source: &str, dialect: &'static Dialect) {
    // A PHP file is a page until its first `<?`.
    let page = dialect.comments.iter().find(|(open, _)| *open == "?>");
    let start = page.map_or(0, |(_, close)| source.find(close).unwrap_or(source.len()));
    let mut lexer = Lexer::new(source, dialect, start);
    let tokens = lexer.group("");
    if let Some((offset, why)) = lexer.error {
        builder.fail(offset, why);
    }
    Outline { out: builder, dialect, depth: 0, is_in_function: false }.statements(&tokens);
}

struct Outline<'a> {
    out: &'a mut Builder,
    dialect: &'static Dialect,
    /// How many statements and expressions are open.
    depth: usize,
    is_in_function: bool,
}

/// Lowers the calls that a language uses in the place of literals, and gives `None` for the rest.
type Idioms = fn(&mut Builder, &mut Call) -> Option<ExprId>;

struct Call<'t> {
    name: &'t str,
    callee: ExprId,
    args: Vec<Entry>,
    /// The values of the statements in the block after it.
    block: Vec<ExprId>,
    at: Span,
}

/// What a statement gives to the block or class around it.
enum Statement {
    Value(ExprId),
    Field(ClassField),
    /// A method without a body that is no mere getter: the type that it returns, and its annotations.
    Signature(ExprId, Vec<ExprId>),
}

impl Statement {
    fn value(&self) -> Option<ExprId> {
        match self {
            Statement::Value(value) => Some(*value),
            Statement::Field(_) | Statement::Signature(..) => None,
        }
    }
}

/// The tokens of one group that are yet to be read.
struct Cursor<'t> {
    rest: &'t [Token<'t>],
    /// Where the last one that was read ends.
    end: usize,
}

impl<'t> Cursor<'t> {
    fn new(rest: &'t [Token<'t>]) -> Self {
        Cursor { rest, end: rest.first().map_or(0, |first| first.at.start) }
    }

    fn peek(&self) -> Option<&'t Token<'t>> {
        self.rest.first()
    }

    /// The text of the token this far ahead.
    fn text(&self, ahead: usize) -> &'t str {
        self.rest.get(ahead).map_or("", |token| token.text)
    }

    fn next_if(&mut self, fits: impl FnOnce(&Token) -> bool) -> Option<&'t Token<'t>> {
        let token = self.peek().filter(|token| fits(token))?;
        (self.rest, self.end) = (&self.rest[1..], token.at.end);
        Some(token)
    }

    fn next(&mut self) -> Option<&'t Token<'t>> {
        self.next_if(|_| true)
    }

    fn take(&mut self, texts: &[&str]) -> Option<&'t Token<'t>> {
        self.next_if(|token| texts.contains(&token.text))
    }

    fn word(&mut self) -> Option<&'t Token<'t>> {
        self.next_if(|token| token.is_word())
    }

    fn is_at_line_end(&self) -> bool {
        self.peek().is_none_or(|next| next.starts_line || next.text == ";")
    }
}

/// `a b c d` and `if .. else if` nest without brackets. Past this, they read as separate statements.
const MAX_DEPTH: usize = 250;

impl Outline<'_> {
    fn statements(&mut self, tokens: &[Token]) -> Vec<Statement> {
        let (mut cursor, mut all) = (Cursor::new(tokens), Vec::new());
        while cursor.peek().is_some() {
            let left = cursor.rest.len();
            all.extend(self.statement(&mut cursor));
            if cursor.rest.len() == left {
                cursor.next();
            }
        }
        all
    }

    /// The values of the statements in code that may not run.
    fn block(&mut self, tokens: &[Token]) -> Vec<ExprId> {
        let outer = self.out.enter_block(tokens.last().map_or(0, |last| last.at.end));
        let values = self.statements(tokens).iter().filter_map(Statement::value).collect();
        self.out.leave(outer);
        values
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.depth += 1;
        let read = if self.depth < MAX_DEPTH { read(self) } else { None };
        self.depth -= 1;
        read
    }

    fn statement(&mut self, cursor: &mut Cursor) -> Option<Statement> {
        let heading = self.heading(cursor)?;
        let first = cursor.peek()?;
        match (self.keyword_at(cursor), first.text) {
            (Some(Keyword::Import | Keyword::Package), _) => kotlin::header(self.out, cursor),
            (Some(Keyword::Class), _) => self.class(cursor, &heading),
            (Some(Keyword::Variable), _) => return self.variable(cursor, &heading),
            (Some(Keyword::Function), _) => {
                cursor.next();
                return self.function(cursor, heading);
            }
            _ if self.starts_bare_function(cursor) => return self.function(cursor, heading),
            (_, "def" | "class" | "module") if matches!(first.kind, Kind::Group(_)) => {
                self.ruby_declaration(cursor.next()?);
            }
            (_, "return") => {
                cursor.next();
                let value = self.expr(cursor)?;
                self.returns(value);
            }
            _ => return self.assignment(cursor).map(Statement::Value),
        }
        None
    }

    /// The keyword that comes next, unless it is used as a name, as in `data = 1`.
    fn keyword_at(&self, cursor: &Cursor) -> Option<Keyword> {
        let [first, second, ..] = cursor.rest else { return None };
        let declares = second.is_word() && !second.starts_line
            || matches!(
                (first.text, second.text),
                ("fun", "<" | "") | ("object", "{") | ("val" | "var" | "let", "(") | (_, "def")
            );
        self.dialect.keyword(first.text).filter(|_| declares)
    }

    /// An expression, and what is assigned to it if anything is.
    fn assignment(&mut self, cursor: &mut Cursor) -> Option<ExprId> {
        let start = cursor.peek()?.at.start;
        let target = self.expr(cursor)?;
        let Some(mark) = cursor.take(&["=", "||=", "+=", ".=", "<<"]) else { return Some(target) };
        let op = if matches!(mark.text, "=" | "||=") { Op::Assign } else { Op::Append };
        let (value, at) = (self.expr(cursor)?, start..cursor.end);
        match &self.out[target].kind {
            ExprKind::Name { name, scope, .. } if op == Op::Assign && self.is_new(name, *scope) => {
                self.declare(&name.clone(), value, at);
            }
            _ => self.out.assign(target, op, value, at),
        }
        None
    }

    /// Whether an assignment makes a variable. In Ruby and PHP, a function sees none from outside.
    fn is_new(&self, name: &str, scope: ScopeId) -> bool {
        match self.dialect.family {
            Family::Ruby | Family::TypeBeforeName => self.out.var_in(scope, name).is_none(),
            Family::TypeAfterName | Family::Shell => self.out.look_up(scope, name).is_none(),
        }
    }

    fn declare(&mut self, name: &str, value: ExprId, at: Span) {
        let is_script = self.out.is_at_top() && name.contains(char::is_lowercase);
        if self.is_in_function || is_script || self.dialect.family == Family::Shell {
            self.out.bind(name, value, at);
        } else {
            self.out.bind_item(name, value, at);
        }
    }
}

#[cfg(test)]
mod tests;
