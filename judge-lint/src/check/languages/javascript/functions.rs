//! JavaScript's functions and classes, and the TypeScript types that name a class.

use oxc_ast::ast::{self, ClassElement};
use oxc_ast_visit::Visit;

use super::{Lowering, span};
use crate::check::syntax::{Class, DOCUMENT, ExprId, Op};

/// The `Grade` in `z.infer<typeof Grade>`.
pub(super) fn inferred_from<'a>(
    ty: &'a ast::TSTypeReference,
) -> Option<&'a ast::IdentifierReference<'a>> {
    let ast::TSType::TSTypeQuery(query) = ty.type_arguments.as_ref()?.params.first()? else {
        return None;
    };
    let ast::TSTypeQueryExprName::IdentifierReference(name) = &query.expr_name else { return None };
    Some(name)
}

impl Lowering<'_> {
    pub(super) fn class(&mut self, class: &ast::Class) {
        let name = class.id.as_ref().map_or(DOCUMENT, |id| id.name.as_str());
        let bases: Vec<_> = class.heritage.iter().map(|base| self.expr(&base.expression)).collect();
        let outer = self.out.enter_class(name, true);
        class.body.body.iter().for_each(|element| self.class_member(element));
        // A class has fields to make a schema from only if it extends Effect's `Schema.Class`.
        let has_no_schema = bases.iter().all(|&base| self.out.last_name(base) != Some("Class"));
        let declared = Class { name: name.into(), bases, has_no_schema, ..Class::default() };
        self.out.leave_class(outer, declared, span(class));
    }

    fn class_member(&mut self, element: &ClassElement) {
        let name = element.property_key().and_then(ast::PropertyKey::name).unwrap_or_default();
        let value = match element {
            ClassElement::MethodDefinition(method) => {
                Some(self.method(&method.value, method.kind == ast::MethodDefinitionKind::Get))
            }
            ClassElement::PropertyDefinition(property) => {
                if let Some(ty) = self.named_type(property.type_annotation.as_deref()) {
                    self.out.note_type(&name, ty);
                }
                property.value.as_ref().map(|value| self.expr(value))
            }
            _ => None,
        };
        if let Some(value) = value {
            self.out.bind_item(&name, value, span(element));
        }
    }

    /// The `Judge` in `judge: Judge` or `judge: Judge<T>`.
    pub(super) fn named_type(&mut self, written: Option<&ast::TSTypeAnnotation>) -> Option<ExprId> {
        self.type_name(&written?.type_annotation)
    }

    /// The same; or the value in `z.infer<typeof Grade>`, or the item in `Grade[]`.
    fn type_name(&mut self, ty: &ast::TSType) -> Option<ExprId> {
        let ty = match ty {
            ast::TSType::TSTypeReference(ty) => ty,
            ast::TSType::TSArrayType(list) => {
                let item = self.type_name(&list.element_type)?;
                return Some(self.out.wrapped("Array", item, span(&**list)));
            }
            _ => return None,
        };
        if let Some(name) = inferred_from(ty) {
            return Some(self.out.name(&name.name, span(name)));
        }
        let ast::TSTypeName::IdentifierReference(name) = &ty.type_name else { return None };
        Some(self.out.name(&name.name, span(&**name)))
    }

    fn params(&mut self, params: &ast::FormalParameters) {
        for param in &params.items {
            let (at, unnamed) = (span(param), format!("({})", span(param).start));
            let name = param.pattern.get_identifier_name();
            let name = name.as_ref().map_or(&*unnamed, |name| name.as_str());
            self.out.param(name);
            if let Some(ty) = self.named_type(param.type_annotation.as_deref()) {
                self.out.note_type(name, ty);
            }
            if let Some(default) = param.initializer.as_ref().map(|value| self.expr(value)) {
                self.out.bind_item(name, default, at.clone());
            }
            // `constructor(private llm: Llm)` also sets `this.llm`.
            if param.has_modifier() {
                let (this, value) =
                    (self.out.name("this", at.clone()), self.out.name(name, at.clone()));
                let member = self.out.member(this, name, at.clone());
                self.out.assign(member, Op::Assign, value, at.clone());
            }
            self.destructure(&param.pattern, &unnamed, at);
        }
        let rest = params.rest.as_ref().and_then(|it| it.rest.argument.get_identifier_name());
        let rest = rest.map(|name| self.out.declare(&name));
        if let Some(function) = self.out.current_function() {
            function.rest = rest;
        }
    }

    pub(super) fn function(&mut self, function: &ast::Function) -> ExprId {
        let id = self.method(function, false);
        let Some(name) = function.id.as_ref().filter(|_| function.is_declaration()) else {
            return id;
        };
        self.out.bind_item(&name.name, id, span(function));
        self.out.name(&name.name, span(name))
    }

    fn method(&mut self, method: &ast::Function, is_getter: bool) -> ExprId {
        let returned_type = self.named_type(method.return_type.as_deref());
        let (id, outer) = self.out.enter_function(span(method));
        self.out.bind_self("this", span(method).start);
        self.params(&method.params);
        if let Some(function) = self.out.current_function() {
            (function.is_getter, function.returned_type) = (is_getter, returned_type);
        }
        method.body.iter().for_each(|body| self.visit_function_body(body));
        self.out.leave(outer);
        id
    }

    pub(super) fn arrow(&mut self, arrow: &ast::ArrowFunctionExpression) -> ExprId {
        let (id, outer) = self.out.enter_function(span(arrow));
        self.params(&arrow.params);
        match &arrow.body {
            ast::ArrowFunctionBody::FunctionBody(body) => self.visit_function_body(body),
            body => {
                let value = self.expr(body.to_expression());
                self.out.returns(value);
            }
        }
        self.out.leave(outer);
        id
    }
}
