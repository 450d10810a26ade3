//! Rust: items, functions and blocks.

mod calls;
mod expressions;
mod macros;
mod structs;

use syn::visit::{self, Visit};
use syn::{Expr, Pat, Stmt, Type};

use crate::check::syntax::{Builder, Class, Dispatch, ExprId, Span};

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
                self.function(&function.attrs, &function.sig, Some(&function.block))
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
            syn::Item::Trait(declared) => {
                let outer = self.out.enter_class(&name_of(&declared.ident), true);
                for item in &declared.items {
                    if let syn::TraitItem::Fn(method) = item {
                        self.function(&method.attrs, &method.sig, method.default.as_ref());
                    }
                }
                self.out.leave(outer);
                self.declare(&declared.ident, Class::default(), declared.ident.span().byte_range());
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
            syn::ImplItem::Fn(method) => {
                self.function(&method.attrs, &method.sig, Some(&method.block))
            }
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
        let (at, name, local) = (name.span().byte_range(), name_of(name), name_of(local));
        match module.rsplit_once("::").filter(|_| name == "self") {
            Some((outer, name)) => {
                self.out.import(if local == "self" { name } else { &local }, outer, Some(name), at)
            }
            None => self.out.import(&local, &module, Some(&name), at),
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
        body: Option<&syn::Block>,
    ) {
        let end = body.map_or(signature.paren_token.span, |body| body.brace_token.span).close();
        let at = signature.ident.span().byte_range().start..end.byte_range().end;
        if is_test(attrs) {
            self.out.mark_test_code(at.clone());
        }
        let (id, outer) = self.out.enter_function(at.clone());
        ["self", "Self"].iter().for_each(|name| self.out.bind_self(name, at.start));
        signature
            .generics
            .type_params()
            .for_each(|param| self.out.type_param(&name_of(&param.ident)));
        for input in &signature.inputs {
            if let syn::FnArg::Typed(param) = input {
                let (name, ty) = (bound_name(&param.pat).unwrap_or_default(), self.ty(&param.ty));
                self.out.param(&name);
                self.out.note_type(&name, ty);
            }
        }
        match body.map(|body| self.block(body)) {
            Some(result) => {
                self.out.returns(result);
                if let syn::ReturnType::Type(_, ty) = &signature.output {
                    let ty = self.ty(ty);
                    self.out.infer(result, ty);
                }
            }
            None => self.out.set_dispatch(Dispatch::Abstract),
        }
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
            self.out.note_type(&bound_name(pattern).unwrap_or_default(), ty);
            value = self.typed_call(value, ty).unwrap_or(value);
            self.out.infer(value, ty);
        }
        if let Some(name) = bound_name(pattern) {
            self.out.bind(&name, value, at.start..at.end.max(self.end(value)));
        }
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
