//! Python: statements and expressions. Classes are in `models`, and functions in `functions`.

mod functions;
mod models;
mod response_schemas;

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Expr, Operator, PySourceType, Stmt};
use ruff_text_size::{Ranged, TextRange};

use crate::check::syntax::{Builder, Entry, ExprId, ExprKind, Key, MapOrder, Op, Span};

pub fn lower(builder: &mut Builder, source: &str) {
    let parsed = ruff_python_parser::parse_unchecked_source(source, PySourceType::Python);
    if let Some(error) = parsed.errors().first() {
        builder.fail(error.location.start().into(), &error.error);
    }
    Lowering { out: builder, source, is_in_class: false, has_response_schemas: false }
        .statements(parsed.suite());
}

struct Lowering<'a> {
    out: &'a mut Builder,
    source: &'a str,
    is_in_class: bool,
    has_response_schemas: bool,
}

fn span(node: &impl Ranged) -> Span {
    node.range().into()
}

/// Whatever has no lowering of its own is walked, as calls and strings may stand inside it.
impl<'ast> Visitor<'ast> for Lowering<'_> {
    fn visit_stmt(&mut self, stmt: &'ast Stmt) {
        match stmt {
            Stmt::FunctionDef(function) => self.function(function),
            Stmt::ClassDef(class) => self.class(class),
            Stmt::Import(import) => import.names.iter().for_each(|alias| self.import(alias)),
            Stmt::ImportFrom(import) => self.import_from(import),
            Stmt::Assign(assign) => self.assign(&assign.targets[0], &assign.value, span(stmt)),
            Stmt::TypeAlias(alias) => self.assign(&alias.name, &alias.value, span(stmt)),
            Stmt::AnnAssign(assign) => {
                self.note_type(&assign.target, &assign.annotation);
                if let Some(value) = &assign.value {
                    self.assign(&assign.target, value, span(stmt));
                }
            }
            Stmt::AugAssign(assign) => {
                let (target, value) = (self.expr(&assign.target), self.expr(&assign.value));
                self.out.assign(target, Op::Append, value, span(stmt));
            }
            Stmt::Return(ast::StmtReturn { value: Some(value), .. }) => {
                let value = self.expr(value);
                self.out.returns(value);
            }
            Stmt::For(each) => {
                self.loop_over(&each.target, &each.iter);
                self.visit_body(&each.body);
                self.visit_body(&each.orelse);
            }
            // A docstring is no prompt.
            Stmt::Expr(statement) if statement.value.is_string_literal_expr() => {}
            _ => visitor::walk_stmt(self, stmt),
        }
    }

    fn visit_body(&mut self, body: &'ast [Stmt]) {
        let outer = self.out.enter_block(body.last().map_or(0, |last| last.end().into()));
        self.statements(body);
        self.out.leave(outer);
    }

    /// The value goes nowhere from here, so only what may be done inside it is kept.
    fn visit_expr(&mut self, expr: &'ast Expr) {
        match expr {
            Expr::Attribute(_)
            | Expr::BoolOp(_)
            | Expr::UnaryOp(_)
            | Expr::NoneLiteral(_)
            | Expr::BooleanLiteral(_)
            | Expr::NumberLiteral(_) => visitor::walk_expr(self, expr),
            _ => drop(self.expr(expr)),
        }
    }

    fn visit_with_item(&mut self, item: &'ast ast::WithItem) {
        match &item.optional_vars {
            Some(target) => self.assign(target, &item.context_expr, span(item)),
            None => self.visit_expr(&item.context_expr),
        }
    }

    /// `case Rating(score, reason)` depends on the order as a positional call does.
    fn visit_pattern(&mut self, pattern: &'ast ast::Pattern) {
        match pattern {
            ast::Pattern::MatchClass(class) if !class.arguments.patterns.is_empty() => {
                let (callee, part) = (self.expr(&class.cls), self.out.opaque(span(pattern)));
                let args = vec![Entry { key: Key::Spread, ..self.out.positional(part) }];
                self.out.call(callee, args, span(pattern));
            }
            _ => visitor::walk_pattern(self, pattern),
        }
    }
}

impl Lowering<'_> {
    fn statements(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.visit_stmt(stmt));
    }

    fn import(&mut self, alias: &ast::Alias) {
        let package = alias.name.split('.').next().unwrap_or_default();
        match &alias.asname {
            Some(local) => self.out.import(local, &alias.name, None, span(alias)),
            None => self.out.import(package, package, None, span(alias)),
        }
    }

    fn import_from(&mut self, import: &ast::StmtImportFrom) {
        let module =
            ".".repeat(import.level as usize) + import.module.as_ref().map_or("", |name| name);
        for alias in &import.names {
            let local = alias.asname.as_ref().unwrap_or(&alias.name);
            match local.as_str() {
                "*" => self.out.import_all(&module),
                _ => self.out.import(local, &module, Some(&alias.name), span(alias)),
            }
        }
    }

    fn assign(&mut self, target: &Expr, value: &Expr, statement: Span) {
        let value = self.expr(value);
        self.store(target, value, statement);
    }

    fn store(&mut self, target: &Expr, value: ExprId, statement: Span) {
        match target {
            Expr::Name(name) => drop(self.out.bind(&name.id, value, statement)),
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                for (target, part) in
                    elts.iter().zip(self.out.unpack(value, elts.len(), span(target)))
                {
                    self.store(target, part, statement.clone());
                }
            }
            Expr::Starred(rest) => self.store(&rest.value, value, statement),
            _ => {
                let target = self.expr(target);
                self.out.assign(target, Op::Assign, value, statement);
            }
        }
    }

    fn loop_over(&mut self, target: &Expr, items: &Expr) {
        let list = self.expr(items);
        let item = self.out.push(ExprKind::Generic(list, Vec::new()), span(items));
        let names = target.as_tuple_expr().map_or(std::slice::from_ref(target), |all| &all.elts);
        // In `for key, value in parts.items()`, the value is the last name.
        let Some((Expr::Name(last), others)) = names.split_last() else { return };
        self.out.bind_item(&last.id, item, span(items));
        for (index, name) in others.iter().filter_map(Expr::as_name_expr).enumerate() {
            let part = self.out.item_of(&last.id, index, span(name));
            self.out.bind_item(&name.id, part, span(items));
        }
    }

    fn loops(&mut self, generators: &[ast::Comprehension]) {
        for each in generators {
            self.loop_over(&each.target, &each.iter);
            each.ifs.iter().for_each(|test| self.visit_expr(test));
        }
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) -> Vec<ExprId> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn expr(&mut self, expr: &Expr) -> ExprId {
        let at = span(expr);
        let kind = match expr {
            Expr::Name(name) => return self.out.name(&name.id, at),
            Expr::StringLiteral(string) => {
                if let Some(only) = string.as_single_part_string() {
                    return self.literal(only);
                }
                let parts = string.value.iter().map(|part| self.literal(part)).collect();
                return self.out.concat(parts, at);
            }
            Expr::FString(string) => return self.f_string(string),
            Expr::Call(call) => {
                return self.response_schema(call).unwrap_or_else(|| self.call(call));
            }
            Expr::Await(ast::ExprAwait { value, .. })
            | Expr::Starred(ast::ExprStarred { value, .. }) => {
                return self.expr(value);
            }
            Expr::BinOp(binary) if binary.op != Operator::BitOr => {
                let parts = self.all([&*binary.left, &*binary.right]);
                return self.out.concat(parts, at);
            }
            Expr::Subscript(subscript) => return self.subscript(subscript, Self::expr),
            Expr::Lambda(lambda) => {
                let (id, outer) = self.out.enter_function(at);
                for param in lambda.parameters.iter().flat_map(|all| all.iter_non_variadic_params())
                {
                    self.out.param(param.name());
                }
                let body = self.expr(&lambda.body);
                self.out.returns(body);
                self.out.leave(outer);
                return id;
            }
            Expr::Named(named) => {
                self.assign(&named.target, &named.value, at.clone());
                let name = named.target.as_name_expr().map_or("", |name| &name.id);
                return self.out.name(name, at.end..at.end);
            }
            Expr::Yield(ast::ExprYield { value: Some(value), .. }) => {
                let value = self.expr(value);
                self.out.yields(value, at.clone());
                ExprKind::Opaque
            }
            Expr::Compare(test) => {
                ExprKind::Compare(self.all([&*test.left].into_iter().chain(&test.comparators)))
            }
            Expr::BooleanLiteral(literal) => ExprKind::Bool(literal.value),
            Expr::NumberLiteral(_) => ExprKind::number(&self.source[at.clone()]),
            Expr::NoneLiteral(_) => ExprKind::Null,
            Expr::Attribute(member) => {
                ExprKind::Member(self.expr(&member.value), member.attr.as_str().into())
            }
            Expr::BinOp(union) => ExprKind::Either(self.all([&*union.left, &*union.right])),
            Expr::BoolOp(fallback) => ExprKind::Either(self.all(&fallback.values)),
            Expr::If(choice) => {
                self.visit_expr(&choice.test);
                ExprKind::Either(self.all([&*choice.body, &*choice.orelse]))
            }
            Expr::List(list) => {
                let items = self.all(list);
                self.response_schemas(&items, &at).unwrap_or(ExprKind::List(items))
            }
            Expr::Tuple(tuple) => ExprKind::List(self.all(tuple)),
            Expr::ListComp(ast::ExprListComp { elt, generators, .. })
            | Expr::SetComp(ast::ExprSetComp { elt, generators, .. })
            | Expr::Generator(ast::ExprGenerator { elt, generators, .. }) => {
                self.loops(generators);
                let rest = self.out.opaque(at.clone());
                ExprKind::List(vec![self.expr(elt), rest])
            }
            Expr::DictComp(comprehension) => {
                self.loops(&comprehension.generators);
                let value = self.expr(&comprehension.value);
                ExprKind::Map(vec![self.out.positional(value)], MapOrder::Kept)
            }
            Expr::Dict(dict) => ExprKind::Map(
                dict.iter().map(|item| self.dict_item(item)).collect(),
                MapOrder::Kept,
            ),
            _ => {
                visitor::walk_expr(self, expr);
                ExprKind::Opaque
            }
        };
        self.out.push(kind, at)
    }

    fn subscript(
        &mut self,
        expr: &ast::ExprSubscript,
        lower: fn(&mut Self, &Expr) -> ExprId,
    ) -> ExprId {
        let base = self.expr(&expr.value);
        match &*expr.slice {
            Expr::Tuple(items) => {
                let items = items.iter().map(|item| lower(self, item)).collect();
                self.out.push(ExprKind::Generic(base, items), span(expr))
            }
            single => {
                let key = lower(self, single);
                self.out.index(base, key, span(expr))
            }
        }
    }

    fn dict_item(&mut self, item: &ast::DictItem) -> Entry {
        let key = item.key.as_ref().map(|key| self.expr(key));
        let value = self.expr(&item.value);
        match key {
            Some(key) => {
                self.out.keyed(key, value, self.with_parentheses(item.range(), &item.value))
            }
            None => Entry { key: Key::Spread, value, span: span(item) },
        }
    }

    /// The range of `key: (value)` ends before the bracket, which a move must take along.
    fn with_parentheses(&self, member: TextRange, value: &Expr) -> Span {
        let before = self.source[member.start().into()..value.start().into()].trim_end();
        let after = &self.source[member.end().into()..];
        let closer = after.trim_start().strip_prefix(')').filter(|_| before.ends_with('('));
        member.start().into()..self.source.len() - closer.unwrap_or(after).len()
    }

    fn literal(&mut self, literal: &ast::StringLiteral) -> ExprId {
        self.out.string(&literal.value, literal.content_range().into())
    }

    fn f_string(&mut self, string: &ast::ExprFString) -> ExprId {
        let mut parts = Vec::new();
        for part in &string.value {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(self.literal(literal)),
                ast::FStringPart::FString(formatted) => {
                    parts.extend(formatted.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(text) => {
                            self.out.string(&text.value, span(text))
                        }
                        ast::InterpolatedStringElement::Interpolation(hole) => {
                            self.expr(&hole.expression)
                        }
                    }));
                }
            }
        }
        self.out.push(ExprKind::Concat(parts), span(string))
    }

    /// Whether a function is called bare, or through `typing` under one of its names.
    fn is_typing(&self, function: &Expr) -> bool {
        function.as_attribute_expr().is_none_or(|member| {
            ["typing", "typing_extensions", "t"].contains(&&self.source[span(&*member.value)])
        })
    }

    fn call(&mut self, call: &ast::ExprCall) -> ExprId {
        if let Some(model) = self.model_call(call) {
            return model;
        }
        let callee = self.expr(&call.func);
        let mut args = Vec::with_capacity(call.arguments.len());
        for arg in &call.arguments.args {
            let value = self.expr(arg);
            let key = if arg.is_starred_expr() { Key::Spread } else { Key::None };
            args.push(Entry { key, ..self.out.positional(value) });
        }
        for keyword in &call.arguments.keywords {
            let key = keyword
                .arg
                .as_ref()
                .map_or(Key::Spread, |name| Key::Named(name.as_str().into(), span(name)));
            args.push(Entry { key, value: self.expr(&keyword.value), span: span(keyword) });
        }
        let text = |at: usize| self.out.text(args.get(at)?.value).map(Box::<str>::from);
        match (self.out.last_name(callee), text(0), text(1)) {
            (Some("getattr"), _, Some(name)) => {
                let member = self.out.member(args[0].value, &name, span(call));
                let options = [member].into_iter().chain(args.get(2).map(|arg| arg.value));
                return self.out.push(ExprKind::Either(options.collect()), span(call));
            }
            (Some("import_module"), Some(module), _) => {
                return self.out.push(ExprKind::Import { module, name: None }, span(call));
            }
            (Some("cast"), ..) if args.len() == 2 && self.is_typing(&call.func) => {
                return args[1].value;
            }
            _ => {}
        }
        let is_dict = matches!(self.out.last_name(callee), Some("dict" | "OrderedDict"));
        if is_dict && call.func.is_name_expr() && call.arguments.args.is_empty() {
            return self.out.push(ExprKind::Map(args, MapOrder::Kept), span(call));
        }
        self.out.call(callee, args, span(call))
    }
}
