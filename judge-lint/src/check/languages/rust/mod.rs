//! Rust: items and expressions. Structs are in `structs`, and `json!` and `format!` in `macros`.

mod macros;
mod structs;

use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt, Type};

use crate::check::syntax::{Builder, Entry, ExprId, ExprKind, Key, MapOrder, Op, Span};

/// Methods and constructors that hand on what they are given.
const PASSES_ON: &[&str] = &[
    "Some",
    "Ok",
    "clone",
    "cloned",
    "into",
    "to_owned",
    "to_string",
    "unwrap",
    "expect",
    "as_str",
    "as_ref",
    "as_object",
    "as_object_mut",
    "Object",
    "String",
    "Array",
    "trim",
];

const MAPS: &[(&str, MapOrder)] = &[
    ("Map", MapOrder::SerdeValue),
    ("BTreeMap", MapOrder::Sorted),
    ("HashMap", MapOrder::Hashed),
    ("IndexMap", MapOrder::Kept),
];

pub fn lower(builder: &mut Builder, source: &str) {
    match syn::parse_file(source) {
        Ok(file) => Lowering { out: builder, source, inline_modules: 0 }.visit_file(&file),
        Err(error) => builder.fail(error.span().byte_range().start, error),
    }
    // The spans of every file parsed on this thread would otherwise pile up.
    proc_macro2::extra::invalidate_current_thread_spans();
}

struct Lowering<'a> {
    out: &'a mut Builder,
    source: &'a str,
    inline_modules: usize,
}

fn is_test(attrs: &[syn::Attribute]) -> bool {
    attrs.iter().any(|attr| match &attr.meta {
        syn::Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        other => other.path().segments.last().is_some_and(|last| last.ident == "test"),
    })
}

fn name_of(ident: &syn::Ident) -> String {
    syn::ext::IdentExt::unraw(ident).to_string()
}

/// Whatever has no lowering of its own is walked, as calls and strings may stand inside it.
impl<'ast> Visit<'ast> for Lowering<'_> {
    fn visit_attribute(&mut self, _: &'ast syn::Attribute) {}

    fn visit_expr(&mut self, expr: &'ast Expr) {
        self.expr(expr);
    }

    fn visit_type(&mut self, ty: &'ast Type) {
        self.ty(ty);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.macro_call(call);
    }

    fn visit_block(&mut self, block: &'ast syn::Block) {
        self.block(block);
    }

    fn visit_item(&mut self, item: &'ast syn::Item) {
        match item {
            syn::Item::Struct(declared) => self.structure(declared),
            syn::Item::Enum(declared) => self.enumeration(declared),
            syn::Item::Fn(function) => {
                self.function(&function.attrs, &function.sig, &function.block)
            }
            syn::Item::Use(import) => self.import(&import.tree, String::new()),
            syn::Item::Const(syn::ItemConst { ident, expr, .. })
            | syn::Item::Static(syn::ItemStatic { ident, expr, .. }) => self.constant(ident, expr),
            syn::Item::Type(alias) => {
                let ty = self.ty(&alias.ty);
                self.out.bind_item(&name_of(&alias.ident), ty, alias.ident.span().byte_range());
            }
            syn::Item::Impl(block) => {
                let ty = self.ty(&block.self_ty);
                let name = self.out.last_name(ty).unwrap_or_default().to_owned();
                let outer = self.out.enter_class(&name, true);
                block.items.iter().for_each(|item| self.visit_impl_item(item));
                self.out.leave(outer);
            }
            syn::Item::Mod(syn::ItemMod { attrs, content: Some((braces, items)), .. }) => {
                if is_test(attrs) {
                    self.out.mark_test_code(braces.span.join().byte_range());
                }
                self.inline_modules += 1;
                items.iter().for_each(|item| self.visit_item(item));
                self.inline_modules -= 1;
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &'ast syn::ImplItem) {
        match item {
            syn::ImplItem::Fn(method) => self.function(&method.attrs, &method.sig, &method.block),
            syn::ImplItem::Const(constant) => self.constant(&constant.ident, &constant.expr),
            _ => visit::visit_impl_item(self, item),
        }
    }
}

impl Lowering<'_> {
    fn import(&mut self, tree: &syn::UseTree, module: String) {
        let (name, local) = match tree {
            // An inline module's items are read as the file's own, so these are in sight already.
            syn::UseTree::Path(step) if step.ident == "super" && self.inline_modules > 0 => return,
            syn::UseTree::Path(step) => {
                return self.import(&step.tree, format!("{module}::{}", step.ident));
            }
            syn::UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, module.clone()));
            }
            syn::UseTree::Glob(_) => return self.out.import_all(&module),
            syn::UseTree::Name(name) => (&name.ident, &name.ident),
            syn::UseTree::Rename(renamed) => (&renamed.ident, &renamed.rename),
        };
        if local != "self" {
            self.out.import(
                &name_of(local),
                &module,
                Some(&name_of(name)),
                name.span().byte_range(),
            );
        }
    }

    fn constant(&mut self, name: &syn::Ident, value: &Expr) {
        let value = self.expr(value);
        self.out.bind_item(&name_of(name), value, name.span().byte_range().start..self.end(value));
    }

    fn function(
        &mut self,
        attrs: &[syn::Attribute],
        signature: &syn::Signature,
        body: &syn::Block,
    ) {
        let at = signature.ident.span().byte_range().start
            ..body.brace_token.span.close().byte_range().end;
        if is_test(attrs) {
            self.out.mark_test_code(at.clone());
        }
        let (id, outer) = self.out.enter_function(at.clone());
        ["self", "Self"].iter().for_each(|name| self.out.bind_self(name, at.start));
        for input in &signature.inputs {
            if let syn::FnArg::Typed(param) = input {
                self.ty(&param.ty);
                self.out.param(&bound_name(&param.pat).unwrap_or_default());
            }
        }
        self.visit_return_type(&signature.output);
        let result = self.block(body);
        self.out.returns(result);
        self.out.leave(outer);
        self.out.bind_item(&name_of(&signature.ident), id, at);
    }

    fn block(&mut self, block: &syn::Block) -> ExprId {
        let at = block.brace_token.span.join().byte_range();
        let outer = self.out.enter_block(at.end);
        let mut result = None;
        for stmt in &block.stmts {
            result = match stmt {
                Stmt::Expr(expr, semicolon) => {
                    Some(self.expr(expr)).filter(|_| semicolon.is_none())
                }
                Stmt::Macro(call) => {
                    Some(self.macro_call(&call.mac)).filter(|_| call.semi_token.is_none())
                }
                Stmt::Local(syn::Local {
                    pat, init: Some(init), let_token, semi_token, ..
                }) => {
                    let at = let_token.span.byte_range().start..semi_token.span.byte_range().end;
                    self.bind(pat, &init.expr, at);
                    None
                }
                _ => {
                    self.visit_stmt(stmt);
                    None
                }
            };
        }
        self.out.leave(outer);
        result.unwrap_or_else(|| self.out.opaque(at))
    }

    fn bind(&mut self, pattern: &Pat, value: &Expr, at: Span) {
        let mut value = self.expr(value);
        if let Pat::Type(typed) = pattern {
            let ty = self.ty(&typed.ty);
            // `let x: T = extractor.extract(..)` names its type as `extract::<T>` would.
            if matches!(
                self.out.last_name(value),
                Some("extract" | "prompt_typed" | "from_str" | "from_slice")
            ) {
                value = self.out.push(ExprKind::Generic(value, vec![ty]), at.clone());
            }
        }
        if let Some(name) = bound_name(pattern) {
            self.out.bind(&name, value, at.start..at.end.max(self.end(value)));
        }
    }

    fn end(&self, id: ExprId) -> usize {
        self.out[id].span.end
    }

    /// syn finds a node's span by printing it, which is slow, so spans come from the parts.
    fn reaching(&self, first: ExprId, last: proc_macro2::Span) -> Span {
        let end = last.byte_range().end;
        self.out[first].span.start.min(end)..end
    }

    fn covering(&self, parts: &[ExprId]) -> Span {
        let spans = parts.iter().map(|&part| &self.out[part].span).filter(|span| !span.is_empty());
        spans.cloned().reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default()
    }

    fn expr(&mut self, expr: &Expr) -> ExprId {
        let parts = match expr {
            Expr::Path(path) => return self.path(&path.path),
            Expr::Lit(literal) => return self.literal(&literal.lit),
            Expr::Macro(call) => return self.macro_call(&call.mac),
            Expr::Block(block) => return self.block(&block.block),
            Expr::Call(call) => return self.call(call),
            Expr::MethodCall(call) => return self.method_call(call),
            Expr::Struct(literal) => return self.struct_literal(literal),
            Expr::Reference(syn::ExprReference { expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Try(syn::ExprTry { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. })
            | Expr::Await(syn::ExprAwait { base: expr, .. }) => return self.expr(expr),
            Expr::Field(syn::ExprField { base, member: syn::Member::Named(name), .. }) => {
                let base = self.expr(base);
                return self.out.member(base, &name_of(name), self.reaching(base, name.span()));
            }
            Expr::Index(index) => {
                let (object, key) = (self.expr(&index.expr), self.expr(&index.index));
                return self.out.index(
                    object,
                    key,
                    self.reaching(object, index.bracket_token.span.close()),
                );
            }
            Expr::Binary(sum) if matches!(sum.op, syn::BinOp::Add(_)) => {
                let parts = vec![self.expr(&sum.left), self.expr(&sum.right)];
                let at = self.covering(&parts);
                return self.out.concat(parts, at);
            }
            Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Tuple(syn::ExprTuple { elems, .. }) => {
                let items: Vec<_> = elems.iter().map(|item| self.expr(item)).collect();
                let at = self.covering(&items);
                return self.out.push(ExprKind::List(items), at);
            }
            Expr::Closure(closure) => vec![self.expr(&closure.body)],
            Expr::If(choice) => {
                self.expr(&choice.cond);
                let then = self.block(&choice.then_branch);
                [then]
                    .into_iter()
                    .chain(choice.else_branch.iter().map(|(_, other)| self.expr(other)))
                    .collect()
            }
            Expr::Match(choice) => {
                self.expr(&choice.expr);
                choice.arms.iter().map(|arm| self.expr(&arm.body)).collect()
            }
            _ => {
                self.effect(expr);
                return self.out.opaque(0..0);
            }
        };
        let at = self.covering(&parts);
        self.out.push(ExprKind::Either(parts), at)
    }

    /// An expression whose own value holds no schema.
    fn effect(&mut self, expr: &Expr) {
        let (left, op, right) = match expr {
            Expr::Assign(assign) => (&assign.left, Op::Assign, &assign.right),
            Expr::Binary(sum) if matches!(sum.op, syn::BinOp::AddAssign(_)) => {
                (&sum.left, Op::Append, &sum.right)
            }
            Expr::Let(test) => {
                return self.bind(&test.pat, &test.expr, test.let_token.span.byte_range());
            }
            Expr::Return(syn::ExprReturn { expr: Some(value), .. }) => {
                let value = self.expr(value);
                return self.out.returns(value);
            }
            _ => return visit::visit_expr(self, expr),
        };
        let (target, value) = (self.expr(left), self.expr(right));
        self.out.assign(target, op, value, self.covering(&[target, value]));
    }

    fn literal(&mut self, literal: &syn::Lit) -> ExprId {
        let at = literal.span().byte_range();
        let kind = match literal {
            syn::Lit::Str(text) => return self.out.string(&text.value(), self.inside_quotes(at)),
            syn::Lit::Bool(flag) => ExprKind::Bool(flag.value),
            _ => ExprKind::Number,
        };
        self.out.push(kind, at)
    }

    fn inside_quotes(&self, at: Span) -> Span {
        let written = self.source.get(at.clone()).unwrap_or("");
        match (written.find('"'), written.rfind('"')) {
            (Some(open), Some(close)) if open < close => at.start + open + 1..at.start + close,
            _ => at,
        }
    }

    fn path(&mut self, path: &syn::Path) -> ExprId {
        let mut whole = None;
        for segment in &path.segments {
            let (name, at) = (name_of(&segment.ident), segment.ident.span());
            let mut id = match whole {
                Some(outer) => self.out.member(outer, &name, self.reaching(outer, at)),
                None => self.out.name(&name, at.byte_range()),
            };
            if let syn::PathArguments::AngleBracketed(arguments) = &segment.arguments {
                id = self.generic(id, arguments);
            }
            whole = Some(id);
        }
        whole.unwrap_or_else(|| self.out.opaque(0..0))
    }

    fn generic(&mut self, base: ExprId, arguments: &syn::AngleBracketedGenericArguments) -> ExprId {
        let types = arguments.args.iter().filter_map(|argument| match argument {
            syn::GenericArgument::Type(ty) => Some(self.ty(ty)),
            _ => None,
        });
        let kind = ExprKind::Generic(base, types.collect());
        self.out.push(kind, self.reaching(base, arguments.gt_token.span))
    }

    fn ty(&mut self, ty: &Type) -> ExprId {
        match ty {
            Type::Path(path) => self.path(&path.path),
            Type::Reference(syn::TypeReference { elem, .. })
            | Type::Slice(syn::TypeSlice { elem, .. })
            | Type::Array(syn::TypeArray { elem, .. }) => self.ty(elem),
            _ => self.out.opaque(0..0),
        }
    }

    fn arguments<'e>(&mut self, args: impl IntoIterator<Item = &'e Expr>) -> Vec<Entry> {
        let entry = |arg| {
            let value = self.expr(arg);
            self.out.positional(value)
        };
        args.into_iter().map(entry).collect()
    }

    fn call(&mut self, call: &syn::ExprCall) -> ExprId {
        let (callee, args) = (self.expr(&call.func), self.arguments(&call.args));
        let at = self.reaching(callee, call.paren_token.span.close());
        let (name, ty) = (
            self.out.last_name(callee),
            self.out.receiver(callee).and_then(|ty| self.out.last_name(ty)),
        );
        let map = MAPS.iter().find(|(name, _)| Some(*name) == ty).map(|row| row.1);
        match (map, &args[..]) {
            (Some(order), _) => {
                let pairs = args.first().map_or(Vec::new(), |pairs| self.pairs(pairs.value));
                self.out.push(ExprKind::Map(pairs, order), at)
            }
            (None, [only])
                if name.is_some_and(|name| PASSES_ON.contains(&name)) || ty == Some("String") =>
            {
                only.value
            }
            _ => self.out.call(callee, args, at),
        }
    }

    /// The members in `BTreeMap::from([("key", value)])`.
    fn pairs(&self, list: ExprId) -> Vec<Entry> {
        let ExprKind::List(pairs) = &self.out[list].kind else { return Vec::new() };
        let entry = |&pair: &ExprId| match &self.out[pair].kind {
            ExprKind::List(pair) if pair.len() == 2 => {
                Some(self.out.keyed(pair[0], pair[1], Span::default()))
            }
            _ => None,
        };
        pairs.iter().filter_map(entry).collect()
    }

    fn method_call(&mut self, call: &syn::ExprMethodCall) -> ExprId {
        let (receiver, name) = (self.expr(&call.receiver), name_of(&call.method));
        let args = self.arguments(&call.args);
        let at = self.reaching(receiver, call.paren_token.span.close());
        match (name.as_str(), &args[..]) {
            (name, _) if PASSES_ON.contains(&name) => receiver,
            ("get" | "get_mut", [key]) => self.out.index(receiver, key.value, at),
            _ => {
                let method = self.out.member(receiver, &name, call.method.span().byte_range());
                let method =
                    call.turbofish.as_ref().map_or(method, |types| self.generic(method, types));
                self.out.call(method, args, at)
            }
        }
    }

    fn struct_literal(&mut self, literal: &syn::ExprStruct) -> ExprId {
        let (ty, mut fields) = (self.path(&literal.path), Vec::new());
        for field in &literal.fields {
            let syn::Member::Named(name) = &field.member else { continue };
            let (key, value) = (name.span().byte_range(), self.expr(&field.expr));
            let span = key.start..self.end(value).max(key.end);
            fields.push(Entry { key: Key::Named(name_of(name).into(), key), value, span });
        }
        self.out.call(ty, fields, self.reaching(ty, literal.brace_token.span.close()))
    }
}

fn bound_name(pattern: &Pat) -> Option<String> {
    match pattern {
        Pat::Ident(name) => Some(name_of(&name.ident)),
        Pat::Type(typed) => bound_name(&typed.pat),
        Pat::TupleStruct(wrapper) if wrapper.elems.len() == 1 => bound_name(&wrapper.elems[0]),
        _ => None,
    }
}
