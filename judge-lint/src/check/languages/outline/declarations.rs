//! Functions, variables and the types that they are given.

use super::tokens::Token;
use super::{Cursor, Family, Keyword, Outline, Statement};
use crate::check::syntax::{CONSTRUCTOR, Dispatch, ExprId, ExprKind, Span};

const CONSTRUCTORS: &[&str] = &["initialize", "__construct"];
const CONTROL: &[&str] =
    &["if", "elseif", "for", "foreach", "while", "switch", "catch", "match", "function"];
/// More tokens than any list of type arguments has.
const LONGEST_TYPE: usize = 64;

/// What stands before a declaration.
#[derive(Default)]
pub(super) struct Heading<'t> {
    pub start: usize,
    pub annotations: Vec<ExprId>,
    pub modifiers: Vec<&'t str>,
}

/// A variable or parameter.
pub(super) struct Declared<'t> {
    pub name: &'t Token<'t>,
    pub ty: Option<ExprId>,
    pub value: Option<ExprId>,
    pub at: Span,
}

impl Outline<'_> {
    pub(super) fn heading<'t>(&mut self, cursor: &mut Cursor<'t>) -> Option<Heading<'t>> {
        let mut heading = Heading { start: cursor.peek()?.at.start, ..Heading::default() };
        let has_annotations = !matches!(self.dialect.family, Family::Ruby | Family::Shell);
        loop {
            if self.keyword_at(cursor) == Some(Keyword::Modifier) {
                heading.modifiers.push(cursor.next()?.text);
            } else if let Some(mut name) =
                cursor.next_if(|it| has_annotations && it.is_word() && it.text.starts_with('@'))
            {
                // `@field:a.b.Name`
                while cursor.next_if(|it| it.touches && matches!(it.text, ":" | ".")).is_some() {
                    name = cursor.word()?;
                }
                let given = cursor.next_if(|it| it.touches && it.text == "(");
                let args = given.map_or_else(Vec::new, |group| self.entries(group.inside()));
                let callee = self.out.name(name.name(), name.at.clone());
                heading.annotations.push(self.out.call(callee, args, name.at.start..cursor.end));
            } else {
                return Some(heading);
            }
        }
    }

    /// `a.b.Name<T>?`, or Swift's `[T]`.
    pub(super) fn ty(&mut self, cursor: &mut Cursor) -> Option<ExprId> {
        let first = cursor.next_if(|first| first.is_word() || first.text == "[")?;
        let mut ty = match first.inside().rsplit(|mark| mark.text == ":").next() {
            Some(item) if !first.is_word() => {
                let item = self.ty(&mut Cursor::new(item))?;
                self.out.wrapped("List", item, first.at.clone())
            }
            _ => self.out.name(first.name(), first.at.clone()),
        };
        while let Some(name) = cursor.take(&[".", "::"]).and_then(|_| cursor.word()) {
            ty = self.out.member(ty, name.name(), name.at.clone());
        }
        if let Some(arguments) = self.type_arguments(cursor) {
            ty = self.out.push(ExprKind::Generic(ty, arguments), first.at.start..cursor.end);
        }
        Some(match cursor.next_if(|mark| mark.touches && mark.text == "?") {
            Some(mark) => self.out.wrapped("Nullable", ty, mark.at.clone()),
            None => ty,
        })
    }

    pub(super) fn type_arguments(&mut self, cursor: &mut Cursor) -> Option<Vec<ExprId>> {
        let mut inside = Cursor::new(angled(cursor)?);
        let mut types = Vec::new();
        while inside.peek().is_some() {
            inside.take(&["out", "in"]);
            types.extend(self.ty(&mut inside));
            inside.next();
        }
        Some(types)
    }

    /// The names in `<T : Bound, reified U>`.
    pub(super) fn type_params<'t>(cursor: &mut Cursor<'t>) -> Vec<&'t str> {
        let name = |param: &'t [Token]| Some(param.split(|it| it.text == ":").next()?.last()?.text);
        separated(angled(cursor).unwrap_or_default()).filter_map(name).collect()
    }

    /// `name: Type = value`, from its name on.
    fn declared<'t>(&mut self, cursor: &mut Cursor<'t>, start: usize) -> Option<Declared<'t>> {
        let name = cursor.word()?;
        let is_typed = self.dialect.family == Family::TypeAfterName;
        let ty = (is_typed && cursor.take(&[":"]).is_some()).then(|| self.ty(cursor)).flatten();
        let value = cursor.take(&["=", ":", "by"]).and_then(|_| self.expr(cursor));
        Some(Declared { name, ty, value, at: start..cursor.end })
    }

    pub(super) fn variable(&mut self, cursor: &mut Cursor, heading: &Heading) -> Option<Statement> {
        cursor.next();
        if let Some(names) = cursor.take(&["("]) {
            let whole = cursor.take(&["="]).and_then(|_| self.expr(cursor))?;
            let count = separated(names.inside()).count();
            self.out.push(ExprKind::Unpack(whole, count), heading.start..cursor.end);
            return None;
        }
        let declared = self.declared(cursor, heading.start)?;
        // A property with a getter is computed, and stored in no field.
        let is_computed = cursor.text(0) == "get" || cursor.text(0) == "{";
        let field = self.field(&declared, heading).filter(|_| !is_computed && !self.is_in_function);
        self.note(&declared);
        match declared.value {
            Some(value) => self.declare(declared.name.name(), value, declared.at),
            None => drop(self.out.declare(declared.name.name())),
        }
        field.map(Statement::Field)
    }

    /// Notes a variable's type, which in `val r: Reply = ask()` is also the call's type argument.
    pub(super) fn note(&mut self, declared: &Declared) {
        let Some(ty) = declared.ty else { return };
        self.out.note_type(declared.name.name(), ty);
        if let Some(value) = declared.value.filter(|_| self.is_in_function) {
            self.out.infer(value, ty);
        }
    }

    /// Each parameter in a list, with what stands before it and whether that has `val` or `var`.
    pub(super) fn params<'t>(
        &mut self,
        list: &'t [Token<'t>],
    ) -> Vec<(Declared<'t>, Heading<'t>, bool)> {
        let param = |tokens: &'t [Token<'t>]| {
            let mut cursor = Cursor::new(tokens);
            let heading = self.heading(&mut cursor)?;
            let is_property = self.keyword_at(&cursor) == Some(Keyword::Variable);
            // A label, a type or a star may come before the name.
            let named = cursor.rest.split(|mark| matches!(mark.text, ":" | "=")).next()?;
            cursor.rest = &cursor.rest[named.iter().rposition(Token::is_word)?..];
            let declared = self.declared(&mut cursor, heading.start)?;
            let at = heading.start..tokens.last()?.at.end;
            Some((Declared { at, ..declared }, heading, is_property))
        };
        separated(list).filter_map(param).collect()
    }

    /// Dart and shell declare a function with no keyword: `name(..) {`.
    pub(super) fn starts_bare_function(&self, cursor: &Cursor) -> bool {
        matches!(self.dialect.family, Family::TypeBeforeName | Family::Shell)
            && cursor.text(1) == "("
            && matches!(cursor.text(2), "{" | "async" | "=>")
            && cursor.peek().is_some_and(|name| name.is_word() && !CONTROL.contains(&name.text))
    }

    /// `<T> Receiver.name<U>(params): Type { body }`, or with `= value` for its body.
    pub(super) fn function(&mut self, cursor: &mut Cursor, heading: Heading) -> Option<Statement> {
        let mut type_params = Self::type_params(cursor);
        let mut name = cursor.next_if(|name| name.is_word() || name.text.is_empty())?;
        type_params.extend(Self::type_params(cursor));
        while cursor.take(&[".", "?."]).is_some() {
            name = cursor.word()?;
        }
        let params = cursor.take(&["("])?.inside();
        let is_body = |token: &Token| matches!(token.text, "{" | "=" | "=>");
        let is_heading =
            |token: &&Token| !is_body(token) && !token.starts_line && token.text != ";";
        let (result, rest) =
            cursor.rest.split_at(cursor.rest.iter().take_while(is_heading).count());
        let result = result
            .rsplit(|mark| matches!(mark.text, ":" | "->"))
            .next()
            .filter(|ty| ty.len() < result.len());
        cursor.rest = rest;
        let body = cursor.next_if(is_body);
        // Where a body is one expression, its end is not known until it is read.
        let ends_statement = |token: &Token| {
            token.starts_line && self.dialect.keyword(token.text).is_some() || token.text == ";"
        };
        let one_value = cursor
            .rest
            .split(ends_statement)
            .next()
            .filter(|_| body.is_some_and(|it| it.text != "{"));
        let end = one_value.and_then(<[Token]>::last).map_or(cursor.end, |last| last.at.end);
        let (mut returned, is_given_nothing) = (None, params.is_empty());
        self.define(name.name(), params, heading.start..end, |this| {
            type_params.iter().for_each(|name| this.out.type_param(name));
            returned = result.and_then(|ty| this.ty(&mut Cursor::new(ty)));
            if let Some(function) = this.out.current_function() {
                function.returned_type = returned;
            }
            match body.map(|body| (body.text, body.inside())) {
                None => this.out.set_dispatch(Dispatch::Abstract),
                // Swift returns the value of a body's only statement.
                Some(("{", inside)) => match this.statements(inside)[..] {
                    [Statement::Value(only)] if returned.is_some() => this.returns(only),
                    _ => {}
                },
                Some(_) => this.expr(cursor).into_iter().for_each(|value| this.returns(value)),
            }
        });
        let is_getter = is_given_nothing && heading.annotations.is_empty();
        Some(Statement::Signature(
            returned.filter(|_| body.is_none() && !is_getter)?,
            heading.annotations,
        ))
    }

    /// Declares a function. `read` lowers its body from inside its scope.
    pub(super) fn define(
        &mut self,
        name: &str,
        params: &[Token],
        at: Span,
        read: impl FnOnce(&mut Self),
    ) {
        let (function, outer) = self.out.enter_function(at.clone());
        let was_in_function = std::mem::replace(&mut self.is_in_function, true);
        ["this", "self"].iter().for_each(|own| self.out.bind_self(own, at.start));
        for (param, ..) in self.params(params) {
            self.out.param(param.name.name());
            self.note(&Declared { value: None, at: 0..0, ..param });
            if let Some(default) = param.value {
                self.out.bind(param.name.name(), default, param.at);
            }
        }
        read(self);
        self.is_in_function = was_in_function;
        self.out.leave(outer);
        self.out.bind_item(
            if CONSTRUCTORS.contains(&name) { CONSTRUCTOR } else { name },
            function,
            at,
        );
    }

    pub(super) fn returns(&mut self, value: ExprId) {
        if let Some(ty) = self.out.current_function().and_then(|function| function.returned_type) {
            self.out.infer(value, ty);
        }
        self.out.returns(value);
    }
}

/// The tokens between `<` and its `>`, if they can only be types.
fn angled<'t>(cursor: &mut Cursor<'t>) -> Option<&'t [Token<'t>]> {
    let is_type = |it: &&Token| {
        it.is_word() || matches!(it.text, "<" | ">" | "," | "." | "?" | "*" | ":" | "[")
    };
    let mut open = 0;
    let mut tokens = cursor.rest.iter().take(LONGEST_TYPE).take_while(is_type);
    let close = tokens.position(|token| {
        open += i32::from(token.text == "<") - i32::from(token.text == ">");
        open <= 0
    });
    let close = close.filter(|&close| close > 1 && cursor.rest[1].touches)?;
    let (inside, rest) = (&cursor.rest[1..close], &cursor.rest[close + 1..]);
    (cursor.end, cursor.rest) = (cursor.rest[close].at.end, rest);
    Some(inside)
}

/// The parts between commas, but for those in `Map<K, V>`.
fn separated<'t>(list: &'t [Token<'t>]) -> impl Iterator<Item = &'t [Token<'t>]> {
    let mut open = 0;
    let parts = list.split(move |token| {
        open = (open + i32::from(token.text == "<" && token.touches)
            - i32::from(token.text == ">"))
        .max(0);
        token.text == "," && open == 0
    });
    parts.filter(|part| !part.is_empty())
}
