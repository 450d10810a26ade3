//! JavaScript expressions.

use oxc_ast::ast::{self, Expression, ObjectPropertyKind};
use oxc_ast_visit::walk;

use super::{DOCUMENT, Lowering, span};
use crate::check::syntax::{Entry, ExprId, ExprKind, Key, MapOrder, Op, Span};

fn is_exports(object: &Expression) -> bool {
    object.is_specific_id("exports") || object.is_specific_member_access("module", "exports")
}

impl Lowering<'_> {
    pub(super) fn expr(&mut self, expr: &Expression) -> ExprId {
        let expr = expr.get_inner_expression();
        let at = span(expr);
        let kind = match expr {
            Expression::Identifier(name) => return self.out.name(&name.name, at),
            Expression::Super(_) => return self.out.name("super", at),
            Expression::ThisExpression(_) => return self.out.name("this", at),
            Expression::StringLiteral(text) => {
                return self.out.string(&text.value, at.start + 1..at.end - 1);
            }
            Expression::TemplateLiteral(template) => return self.template(template),
            Expression::AwaitExpression(awaited) => return self.expr(&awaited.argument),
            Expression::FunctionExpression(function) => return self.function(function),
            Expression::ArrowFunctionExpression(arrow) => return self.arrow(arrow),
            Expression::CallExpression(call) => {
                return self.call(&call.callee, &call.arguments, at);
            }
            Expression::NewExpression(call) => return self.call(&call.callee, &call.arguments, at),
            Expression::AssignmentExpression(assignment) => self.assignment(assignment),
            Expression::BinaryExpression(sum) if sum.operator == ast::BinaryOperator::Addition => {
                let parts = vec![self.expr(&sum.left), self.expr(&sum.right)];
                return self.out.concat(parts, at);
            }
            Expression::BinaryExpression(test) if test.operator.is_equality() => {
                ExprKind::Compare(vec![self.expr(&test.left), self.expr(&test.right)])
            }
            Expression::YieldExpression(each) if let Some(value) = &each.argument => {
                let value = self.expr(value);
                self.out.yields(value, at.clone());
                ExprKind::Opaque
            }
            Expression::SequenceExpression(sequence) => {
                let last = sequence
                    .expressions
                    .iter()
                    .map(|each| self.expr(each))
                    .fold(None, |_, id| Some(id));
                return last.unwrap_or_else(|| self.out.opaque(at));
            }
            Expression::TaggedTemplateExpression(tagged) => {
                let (tag, text) = (self.expr(&tagged.tag), self.template(&tagged.quasi));
                ExprKind::Call(tag, vec![self.out.positional(text)])
            }
            Expression::BooleanLiteral(literal) => ExprKind::Bool(literal.value),
            Expression::NumericLiteral(number) => ExprKind::Number(number.value),
            Expression::ImportExpression(import)
                if let Expression::StringLiteral(module) = &import.source =>
            {
                ExprKind::Import { module: module.value.as_str().into(), name: None }
            }
            Expression::NullLiteral(_) => ExprKind::Null,
            Expression::LogicalExpression(fallback) => {
                ExprKind::Either(vec![self.expr(&fallback.left), self.expr(&fallback.right)])
            }
            Expression::ConditionalExpression(choice) => {
                self.expr(&choice.test);
                ExprKind::Either(vec![self.expr(&choice.consequent), self.expr(&choice.alternate)])
            }
            Expression::ArrayExpression(array) => {
                let items = array.elements.iter().filter_map(|item| match item {
                    ast::ArrayExpressionElement::SpreadElement(spread) => Some(&spread.argument),
                    _ => item.as_expression(),
                });
                ExprKind::List(items.map(|item| self.expr(item)).collect())
            }
            Expression::ObjectExpression(object) => {
                let entries = object.properties.iter().map(|property| self.property(property));
                ExprKind::Map(entries.collect(), MapOrder::Kept)
            }
            Expression::ChainExpression(chain)
                if let ast::ChainElement::CallExpression(call) = &chain.expression =>
            {
                return self.call(&call.callee, &call.arguments, at);
            }
            _ if let Some(member) = expr.get_member_expr() => return self.member(member),
            _ => {
                walk::walk_expression(self, expr);
                ExprKind::Opaque
            }
        };
        self.out.push(kind, at)
    }

    fn member(&mut self, member: &ast::MemberExpression) -> ExprId {
        match member.static_property_name() {
            // CommonJS exports are the module's own names.
            Some(name) if is_exports(member.object()) => self.out.name(name, span(member)),
            name => {
                let object = self.expr(member.object());
                let kind = match (name, member) {
                    (Some(name), _) => ExprKind::Member(object, name.into()),
                    (None, ast::MemberExpression::ComputedMemberExpression(computed)) => {
                        ExprKind::Generic(object, vec![self.expr(&computed.expression)])
                    }
                    (None, ast::MemberExpression::PrivateFieldExpression(private)) => {
                        ExprKind::Member(object, private.field.name.as_str().into())
                    }
                    (None, _) => ExprKind::Opaque,
                };
                self.out.push(kind, span(member))
            }
        }
    }

    fn assignment(&mut self, assignment: &ast::AssignmentExpression) -> ExprKind {
        let (value, at) = (self.expr(&assignment.right), span(assignment));
        let op = if assignment.operator == ast::AssignmentOperator::Addition {
            Op::Append
        } else {
            Op::Assign
        };
        let target = match assignment.left.as_member_expression() {
            Some(member) if member.is_specific_member_access("module", "exports") => {
                self.export(DOCUMENT, value, at);
                return ExprKind::Opaque;
            }
            Some(member) if is_exports(member.object()) => {
                self.export(member.static_property_name().unwrap_or_default(), value, at);
                return ExprKind::Opaque;
            }
            Some(member) => self.member(member),
            None => self.out.name(
                assignment.left.get_identifier_name().unwrap_or_default(),
                span(&assignment.left),
            ),
        };
        self.out.assign(target, op, value, at);
        ExprKind::Opaque
    }

    fn property(&mut self, property: &ObjectPropertyKind) -> Entry {
        let (key, value) = match property {
            ObjectPropertyKind::SpreadProperty(spread) => (Key::Spread, &spread.argument),
            ObjectPropertyKind::ObjectProperty(member)
                if let Some(key) = member.key.as_expression().filter(|_| member.computed) =>
            {
                let (key, value) = (self.expr(key), self.expr(&member.value));
                return self.out.keyed(key, value, span(property));
            }
            ObjectPropertyKind::ObjectProperty(member) => {
                let name = member.key.static_name();
                (
                    name.map_or(Key::None, |name| Key::Named(name.into(), span(&member.key))),
                    &member.value,
                )
            }
        };
        Entry { key, value: self.expr(value), span: span(property) }
    }

    fn template(&mut self, template: &ast::TemplateLiteral) -> ExprId {
        let mut parts = Vec::new();
        for (index, piece) in template.quasis.iter().enumerate() {
            parts
                .push(self.out.string(&piece.value.cooked.unwrap_or(piece.value.raw), span(piece)));
            parts.extend(template.expressions.get(index).map(|hole| self.expr(hole)));
        }
        match parts[..] {
            [only] => only,
            _ => self.out.push(ExprKind::Concat(parts), span(template)),
        }
    }

    fn call(&mut self, callee: &Expression, arguments: &[ast::Argument], at: Span) -> ExprId {
        if let [ast::Argument::StringLiteral(module)] = arguments
            && callee.is_specific_id("require")
        {
            return self
                .out
                .push(ExprKind::Import { module: module.value.as_str().into(), name: None }, at);
        }
        let callee = self.expr(callee);
        let args = arguments.iter().map(|argument| {
            let (key, value) = match argument {
                ast::Argument::SpreadElement(spread) => (Key::Spread, &spread.argument),
                _ => (Key::None, argument.to_expression()),
            };
            Entry { key, value: self.expr(value), span: span(argument) }
        });
        let args = args.collect();
        self.out.call(callee, args, at)
    }
}
