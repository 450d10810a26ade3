//! JavaScript and TypeScript, and JSON, which is an expression of theirs.

mod expressions;
mod functions;

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{self, BindingPattern, Expression};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::{ParseOptions, Parser};
use oxc_span::{GetSpan, SourceType};

use crate::check::syntax::DOCUMENT;
use crate::check::syntax::{Builder, Class, ExprId, ExprKind, Span};

pub fn lower(builder: &mut Builder, path: &Path, source: &str) {
    let allocator = Allocator::default();
    let dialect = SourceType::from_path(path.as_os_str().to_ascii_lowercase());
    // A component, or a script without an extension, may be either.
    let dialect = dialect.unwrap_or(SourceType::ts());
    let dialect = if dialect.is_javascript() { dialect.with_jsx(true) } else { dialect };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, source, dialect).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.first() {
        builder.fail(error.labels.first().map_or(0, |label| label.offset() as usize), error);
    }
    Lowering { out: builder }.visit_program(&parsed.program);
}

/// The value, or the place and cause of a syntax error. Comments and trailing commas are allowed.
pub fn lower_json(builder: &mut Builder, source: &str) -> Result<ExprId, (usize, String)> {
    let allocator = Allocator::default();
    match Parser::new(&allocator, source, SourceType::mjs()).parse_expression() {
        Ok(value) => Ok(Lowering { out: builder }.expr(&value)),
        Err(errors) => Err(errors.first().map_or_else(Default::default, |error| {
            (error.labels.first().map_or(0, |label| label.offset() as usize), error.to_string())
        })),
    }
}

struct Lowering<'a> {
    out: &'a mut Builder,
}

fn span(node: &impl GetSpan) -> Span {
    node.span().start as usize..node.span().end as usize
}

/// Whatever has no lowering of its own is walked, as calls and strings may stand inside it.
impl<'ast> Visit<'ast> for Lowering<'_> {
    fn visit_expression(&mut self, expr: &Expression<'ast>) {
        self.expr(expr);
    }

    fn visit_ts_type(&mut self, _: &ast::TSType<'ast>) {}

    fn visit_statement(&mut self, statement: &ast::Statement<'ast>) {
        use ast::Statement::{BlockStatement, FunctionDeclaration, IfStatement, SwitchStatement};
        match statement {
            FunctionDeclaration(function) => drop(self.function(function)),
            BlockStatement(_) | IfStatement(_) | SwitchStatement(_) => {
                let outer = self.out.enter_block(span(statement).end);
                walk::walk_statement(self, statement);
                self.out.leave(outer);
            }
            _ => walk::walk_statement(self, statement),
        }
    }

    fn visit_declaration(&mut self, declaration: &ast::Declaration<'ast>) {
        match declaration {
            ast::Declaration::FunctionDeclaration(function) => drop(self.function(function)),
            _ => walk::walk_declaration(self, declaration),
        }
    }

    fn visit_variable_declarator(&mut self, declarator: &ast::VariableDeclarator<'ast>) {
        let value = declarator.init.as_ref().map(|value| self.expr(value));
        if let Some(name) = declarator.id.get_identifier_name()
            && let Some(ty) = self.named_type(declarator.type_annotation.as_deref())
        {
            self.out.note_type(&name, ty);
        }
        self.pattern(&declarator.id, value, span(declarator));
    }

    fn visit_for_of_statement(&mut self, each: &ast::ForOfStatement<'ast>) {
        let (list, at) = (self.expr(&each.right), span(&each.right));
        if let ast::ForStatementLeft::VariableDeclaration(declaration) = &each.left {
            let item = self.out.push(ExprKind::Generic(list, Vec::new()), at.clone());
            declaration
                .declarations
                .iter()
                .take(1)
                .for_each(|name| self.pattern(&name.id, Some(item), at.clone()));
        }
        self.visit_statement(&each.body);
    }

    /// Its names are keys, and so hold nothing of the object.
    fn visit_for_in_statement(&mut self, each: &ast::ForInStatement<'ast>) {
        let object = self.expr(&each.right);
        self.out.push(ExprKind::Generic(object, Vec::new()), span(&each.right));
        self.visit_statement(&each.body);
    }

    fn visit_return_statement(&mut self, statement: &ast::ReturnStatement<'ast>) {
        if let Some(value) = statement.argument.as_ref().map(|value| self.expr(value)) {
            self.out.returns(value);
        }
    }

    fn visit_class(&mut self, class: &ast::Class<'ast>) {
        self.class(class);
    }

    /// `type Rating = z.infer<typeof schema>` gives the schema another name, unless it is the same.
    fn visit_ts_type_alias_declaration(&mut self, alias: &ast::TSTypeAliasDeclaration<'ast>) {
        if let ast::TSType::TSTypeReference(ty) = &alias.type_annotation
            && let Some(schema) = functions::inferred_from(ty)
        {
            let value = self.out.name(&schema.name, span(schema));
            self.export(&alias.id.name, value, span(alias));
        }
    }

    fn visit_ts_enum_declaration(&mut self, declaration: &ast::TSEnumDeclaration<'ast>) {
        let name = declaration.id.name.as_str();
        let (outer, class) = (
            self.out.enter_class(name, true),
            Class { name: name.into(), is_enum: true, ..Class::default() },
        );
        self.out.leave_class(outer, class, span(declaration));
    }

    fn visit_import_declaration(&mut self, import: &ast::ImportDeclaration<'ast>) {
        for specifier in import.specifiers.iter().flatten() {
            let name = match specifier {
                ast::ImportDeclarationSpecifier::ImportSpecifier(named) => {
                    Some(named.imported.name().as_str())
                }
                ast::ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some(DOCUMENT),
                ast::ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            self.out.import(&specifier.local().name, &import.source.value, name, span(specifier));
        }
    }

    fn visit_export_from_declaration(&mut self, export: &ast::ExportFromDeclaration<'ast>) {
        for item in &export.specifiers {
            self.out.import(
                &item.exported.name(),
                &export.source.value,
                Some(&item.local.name()),
                span(item),
            );
        }
    }

    fn visit_export_all_declaration(&mut self, export: &ast::ExportAllDeclaration<'ast>) {
        match &export.exported {
            Some(name) => self.out.import(&name.name(), &export.source.value, None, span(export)),
            None => self.out.import_all(&export.source.value),
        }
    }

    fn visit_export_specifier(&mut self, item: &ast::ExportSpecifier<'ast>) {
        let local = self.out.name(&item.local.name(), span(item));
        self.export(&item.exported.name(), local, span(item));
    }

    fn visit_export_default_declaration(&mut self, export: &ast::ExportDefaultDeclaration<'ast>) {
        let value = match &export.declaration {
            ast::ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                self.function(function)
            }
            other => match other.as_expression() {
                Some(value) => self.expr(value),
                None => return walk::walk_export_default_declaration(self, export),
            },
        };
        self.export(DOCUMENT, value, span(export));
    }
}

impl Lowering<'_> {
    fn export(&mut self, name: &str, value: ExprId, at: Span) {
        if !matches!(&self.out[value].kind, ExprKind::Name { name: own, .. } if &**own == name) {
            self.out.bind(name, value, at);
        }
    }

    fn pattern(&mut self, pattern: &BindingPattern, value: Option<ExprId>, at: Span) {
        match (pattern, value) {
            (BindingPattern::BindingIdentifier(id), Some(value)) => {
                self.out.bind(&id.name, value, at);
            }
            (BindingPattern::AssignmentPattern(defaulted), _) => {
                self.pattern(&defaulted.left, value, at)
            }
            (BindingPattern::ObjectPattern(_), Some(value)) => {
                let whole = format!("{{{}}}", at.start);
                self.out.bind_item(&whole, value, at.clone());
                self.destructure(pattern, &whole, at);
            }
            (BindingPattern::ArrayPattern(array), Some(value)) => {
                let rest = array.rest.iter().map(|rest| Some(&rest.argument));
                let targets: Vec<_> =
                    array.elements.iter().map(Option::as_ref).chain(rest).collect();
                let parts = self.out.unpack(value, targets.len(), span(pattern));
                for (target, part) in targets.into_iter().zip(parts) {
                    target.inspect(|target| self.pattern(target, Some(part), at.clone()));
                }
            }
            _ => pattern.get_binding_identifiers().iter().for_each(|id| {
                self.out.declare(&id.name);
            }),
        }
    }

    /// Binds each name of an object pattern to its member of the variable `whole`.
    fn destructure(&mut self, pattern: &BindingPattern, whole: &str, at: Span) {
        let BindingPattern::ObjectPattern(object) = pattern else { return };
        for property in &object.properties {
            let object = self.out.name(whole, at.clone());
            let part =
                self.out.member(object, &property.key.name().unwrap_or_default(), span(property));
            self.pattern(&property.value, Some(part), span(property).start..at.end);
        }
        if let Some(rest) = &object.rest {
            let others = self.out.name(whole, at.clone());
            self.pattern(&rest.argument, Some(others), span(&**rest).start..at.end);
        }
    }
}
