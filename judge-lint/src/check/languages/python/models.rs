//! Python's ways to declare fields: Pydantic, dataclasses, TypedDict, msgspec and DSPy.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{self as ast, Expr, Operator, Stmt};

use super::{Lowering, span};
use crate::check::syntax::{Class, ClassField, ExprId, ExprKind, Inheritance, Text};

const FIELD_CALLS: &[&str] = &["Field", "field", "ib", "attrib", "OutputField", "InputField"];
const SIGNATURE_CALLS: &[&str] = &["Predict", "TypedPredictor", "ChainOfThought", "Signature"];
const IS_SIGNATURE: &str = "it is a DSPy signature";

fn last_name(expr: &Expr) -> &str {
    match expr {
        Expr::Name(name) => &name.id,
        Expr::Attribute(member) => &member.attr,
        Expr::Call(call) => last_name(&call.func),
        Expr::Subscript(generic) => last_name(&generic.value),
        _ => "",
    }
}

fn keyword<'a>(arguments: &'a ast::Arguments, name: &str) -> Option<&'a Expr> {
    arguments.find_keyword(name).map(|keyword| &keyword.value)
}

fn is_set(arguments: &ast::Arguments, name: &str, to: bool) -> bool {
    matches!(keyword(arguments, name), Some(Expr::BooleanLiteral(flag)) if flag.value == to)
}

fn string(expr: &Expr) -> Option<&str> {
    Some(expr.as_string_literal_expr()?.value.to_str())
}

/// A string, or the written parts of an f-string.
fn written_text(expr: &Expr) -> String {
    match expr {
        Expr::FString(text) => {
            text.value.elements().filter_map(|part| Some(&*part.as_literal()?.value)).collect()
        }
        _ => string(expr).unwrap_or_default().to_owned(),
    }
}

/// Pydantic's `create_model` takes `name=(type, default)`, unlike the many others of that name.
fn declares_fields(keyword: &ast::Keyword) -> bool {
    keyword.value.is_tuple_expr() || keyword.arg.as_ref().is_none_or(|name| name == "__base__")
}

fn is_docstring(stmt: &Stmt) -> bool {
    matches!(stmt, Stmt::Expr(statement) if statement.value.is_string_literal_expr())
}

/// Reads `= default` or `= Field(...)`, or the same inside `Annotated`.
fn read_options(field: &mut ClassField, value: &Expr) {
    let call = value.as_call_expr().filter(|_| FIELD_CALLS.contains(&last_name(value)));
    let Some(ast::ExprCall { arguments, .. }) = call else {
        field.has_default = !value.is_ellipsis_literal_expr();
        return;
    };
    let default = arguments.args.first().or_else(|| keyword(arguments, "default"));
    field.has_default |= default.is_some_and(|default| !default.is_ellipsis_literal_expr())
        || keyword(arguments, "default_factory").or(keyword(arguments, "factory")).is_some();
    field.is_choice |= keyword(arguments, "enum").is_some();
    if let Some(text) = ["description", "desc"].iter().find_map(|name| keyword(arguments, name)) {
        field.description = written_text(text);
    }
    let aliases = ["validation_alias", "alias", "name"];
    if let Some(alias) = aliases.iter().find_map(|name| string(keyword(arguments, name)?)) {
        field.name = alias.into();
    }
}

impl Lowering<'_> {
    pub(super) fn class(&mut self, def: &ast::StmtClassDef) {
        let docstring = def.body.first().and_then(|first| string(&first.as_expr_stmt()?.value));
        let mut class = Class {
            name: def.name.as_str().into(),
            name_span: span(&def.name),
            bases: self.all(def.bases()),
            description: docstring.unwrap_or_default().into(),
            goes_last: def.arguments.as_ref().is_some_and(|it| is_set(it, "kw_only", true)),
            ..Class::default()
        };
        let decorators = def.decorator_list.iter().map(|decorator| &decorator.expression);
        let calls = decorators.clone().filter_map(Expr::as_call_expr).map(|call| &call.arguments);
        let options: Vec<_> = calls.chain(def.arguments.as_deref()).collect();
        let has_option = |name, to| options.iter().any(|arguments| is_set(arguments, name, to));
        for name in def.bases().iter().chain(decorators).map(last_name) {
            match name {
                "TypedDict" => class.inheritance = Inheritance::BasesInOrder,
                "NamedTuple" => {
                    (class.is_positional, class.defaults_last) = (true, true);
                    class.pinned = Some("a named tuple is unpacked and compared by position");
                }
                "dataclass" | "define" | "frozen" | "s" | "Struct" => {
                    class.defaults_last = !has_option("kw_only", true);
                    class.is_positional = class.defaults_last;
                }
                "OpenAISchema" => class.reaches_model = Some("it is an Instructor schema"),
                _ => class.is_enum |= name.ends_with("Enum"),
            }
        }
        if has_option("order", true) || has_option("array_like", true) {
            class.pinned = Some("its fields are compared or encoded in order");
        }

        let outer = self.out.enter_class(&def.name, true);
        let was_in_class = std::mem::replace(&mut self.is_in_class, true);
        for (index, stmt) in def.body.iter().enumerate() {
            if let Some(mut field) = self.class_field(stmt, &mut class) {
                field.has_default |= has_option("total", false)
                    && field.ty.and_then(|ty| self.out.last_name(ty)) != Some("Required");
                if let Some(doc) = def.body.get(index + 1).filter(|next| is_docstring(next)) {
                    field.span.end = span(doc).end;
                }
                if let Some(ty) = field.ty {
                    self.out.note_type(&self.source[field.key.clone()], ty);
                }
                class.fields.push(field);
            }
            self.visit_stmt(stmt);
        }
        self.is_in_class = was_in_class;
        self.out.leave_class(outer, class, span(def));
    }

    fn class_field(&mut self, stmt: &Stmt, class: &mut Class) -> Option<ClassField> {
        let (target, annotation, value) = match stmt {
            Stmt::AnnAssign(field) => {
                (&*field.target, Some(&*field.annotation), field.value.as_deref())
            }
            Stmt::Assign(field) => (&field.targets[0], None, Some(&*field.value)),
            _ => return None,
        };
        let name = target.as_name_expr()?.id.as_str();
        match (value.map(last_name), annotation.map(last_name)) {
            (Some("OutputField"), _) => class.reaches_model = Some(IS_SIGNATURE),
            (Some("InputField"), _) | (_, None | Some("ClassVar" | "SkipJsonSchema")) => {
                return None;
            }
            _ if name.starts_with('_') => return None,
            _ => {}
        }
        let field = ClassField {
            name: name.into(),
            key: span(target),
            span: span(stmt),
            ..ClassField::default()
        };
        Some(self.typed(field, annotation, value))
    }

    fn typed(
        &mut self,
        mut field: ClassField,
        annotation: Option<&Expr>,
        value: Option<&Expr>,
    ) -> ClassField {
        let extras = annotation.and_then(|ty| ty.as_subscript_expr()?.slice.as_tuple_expr());
        let is_annotated = annotation.is_some_and(|ty| last_name(ty) == "Annotated");
        let extras = extras.filter(|_| is_annotated).into_iter().flatten().skip(1);
        // LangChain takes the description of a TypedDict's field from here.
        field.description = extras.clone().map(written_text).collect();
        let extras = extras.filter(|extra| last_name(extra) == "Field");
        extras.chain(value).for_each(|options| read_options(&mut field, options));
        ClassField { ty: annotation.map(|annotation| self.annotation(annotation)), ..field }
    }

    /// As [`Lowering::expr`], but a string is the name of a type, except in `Literal`.
    pub(super) fn annotation(&mut self, expr: &Expr) -> ExprId {
        match expr {
            Expr::StringLiteral(quoted) => {
                let parsed = quoted
                    .value
                    .iter()
                    .next()
                    .map(|part| ruff_python_parser::parse_string_annotation(self.source, part));
                match parsed {
                    Some(Ok(parsed)) if !parsed.expr().is_string_literal_expr() => {
                        self.annotation(parsed.expr())
                    }
                    _ => self.out.opaque(span(expr)),
                }
            }
            Expr::Subscript(generic) if last_name(expr) != "Literal" => {
                self.subscript(generic, Self::annotation)
            }
            Expr::BinOp(union) if union.op == Operator::BitOr => {
                let options = vec![self.annotation(&union.left), self.annotation(&union.right)];
                self.out.push(ExprKind::Either(options), span(expr))
            }
            _ => self.expr(expr),
        }
    }

    /// A class that a call makes: `create_model`, `TypedDict`, or a DSPy signature in a string.
    pub(super) fn model_call(&mut self, call: &ast::ExprCall) -> Option<ExprId> {
        let (function, first) = (last_name(&call.func), call.arguments.args.first());
        let mut class = Class::default();
        match function {
            "create_model"
                if call.arguments.args.len() <= 1
                    && call.arguments.keywords.iter().any(declares_fields) =>
            {
                call.arguments
                    .keywords
                    .iter()
                    .for_each(|keyword| self.model_keyword(keyword, &mut class));
            }
            "TypedDict" => {
                for item in call.arguments.args.get(1)?.as_dict_expr()? {
                    let key = item.key.as_ref()?;
                    let field = ClassField {
                        name: string(key)?.into(),
                        key: span(key),
                        span: span(item),
                        ..ClassField::default()
                    };
                    class.fields.push(self.typed(field, Some(&item.value), None));
                }
            }
            _ if SIGNATURE_CALLS.contains(&function) => {
                return self.signature(call, first?.as_string_literal_expr()?);
            }
            _ => return None,
        }
        class.name = first.and_then(string).unwrap_or(function).into();
        class.name_span = span(&*call.func);
        Some(self.out.push(ExprKind::Class(Box::new(class)), span(call)))
    }

    fn model_keyword(&mut self, keyword: &ast::Keyword, class: &mut Class) {
        let field = ClassField { key: span(keyword), span: span(keyword), ..ClassField::default() };
        match &keyword.arg {
            None => class.fields.push(ClassField {
                flatten: true,
                ty: Some(self.expr(&keyword.value)),
                ..field
            }),
            Some(name) if name == "__base__" => class.bases.push(self.expr(&keyword.value)),
            Some(name) if name.starts_with("__") => {}
            Some(name) => {
                let field = ClassField { name: name.as_str().into(), key: span(name), ..field };
                let pair = keyword
                    .value
                    .as_tuple_expr()
                    .map_or(std::slice::from_ref(&keyword.value), |pair| &pair.elts);
                class.fields.push(self.typed(field, pair.first(), pair.get(1)));
            }
        }
    }

    /// `dspy.Predict("question -> score: int, reason")`.
    fn signature(
        &mut self,
        call: &ast::ExprCall,
        literal: &ast::ExprStringLiteral,
    ) -> Option<ExprId> {
        let mut text = Text::default();
        literal.value.iter().for_each(|part| text.push(&part.value, part.content_range().into()));
        let mut start = text.value.find("->")? + 2;
        let mut depth = 0i32;
        let mut fields = Vec::new();
        for output in text.value[start..].split(|letter| {
            depth += i32::from(letter == '[') - i32::from(letter == ']');
            letter == ',' && depth == 0
        }) {
            let from = start + output.len() - output.trim_start().len();
            start += output.len() + 1;
            let (name, ty) = output.trim().split_once(':').unwrap_or((output.trim(), "str"));
            let key = text.locate(&(from..from + name.len()), self.source);
            fields.push(ClassField {
                name: name.trim().into(),
                span: text.locate(&(from..from + output.trim().len()), self.source),
                ty: Some(self.out.name(ty.trim(), key.clone())),
                is_choice: ty.contains("Literal"),
                key,
                ..ClassField::default()
            });
        }
        let class = Class {
            name: "signature".into(),
            name_span: span(literal),
            fields,
            reaches_model: Some(IS_SIGNATURE),
            ..Class::default()
        };
        let (callee, class) =
            (self.expr(&call.func), self.out.push(ExprKind::Class(Box::new(class)), span(literal)));
        let args = vec![self.out.positional(class)];
        Some(self.out.call(callee, args, span(call)))
    }
}
