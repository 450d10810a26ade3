//! Finds the bodies that a call may run.

use super::Symbol;
use crate::check::files::File;
use crate::check::languages::Imports;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{CONSTRUCTOR, Dispatch, ExprKind};

impl<'p> Expr<'p> {
    /// The functions of the project that this callee is seen to be, with their overloads.
    pub fn bodies(self) -> Vec<Expr<'p>> {
        self.remembered("bodies", || self.find_bodies())
    }

    fn find_bodies(self) -> Vec<Expr<'p>> {
        let callee = self.without_type_arguments();
        let name = callee.last_name();
        let has_implicit_this =
            matches!(self.doc.file.language.imports(), Imports::Packages | Imports::Namespaces);
        let owner = match callee.kind() {
            ExprKind::Member(object, _) => callee.at(*object).type_of(),
            ExprKind::Name { scope, var: None, .. } if has_implicit_this => {
                self.doc.class_around(*scope)
            }
            _ => None,
        };
        let symbol = owner.and_then(|owner| owner.method(name)).or_else(|| callee.definition());
        let found: Vec<_> = symbol.into_iter().flat_map(Symbol::functions).collect();
        if !found.is_empty() {
            return found;
        }
        let value =
            if name == "super" { callee.type_of().unwrap_or(callee) } else { callee.value() };
        let constructor = [CONSTRUCTOR, "__init__"].iter().find_map(|it| value.class_member(it));
        let called = constructor.or_else(|| callee.type_of()?.class_member("__call__"));
        let itself = Some(value).filter(|value| value.function().is_some());
        itself.into_iter().chain(called.into_iter().flat_map(Symbol::functions)).collect()
    }

    /// The methods that a call may run where the class of its receiver does not show which: any of
    /// that name in a script, and else those that implement an interface or extend a type.
    pub fn namesakes(self) -> Vec<Expr<'p>> {
        self.remembered("namesakes", || self.find_namesakes())
    }

    fn find_namesakes(self) -> Vec<Expr<'p>> {
        let (callee, language) = (self.without_type_arguments(), self.doc.file.language);
        let name = callee.last_name();
        let has = |body: &Expr, dispatch| body.function().is_some_and(|it| it.dispatch == dispatch);
        let declared = self.bodies().into_iter().find(|body| has(body, Dispatch::Abstract));
        let interface = declared.and_then(|body| body.symbol()?.class_name());
        let (words, dispatch) = match (language.imports(), interface) {
            _ if !language.is_compiled() && callee.is_own_member() => {
                (vec![name], Dispatch::Direct)
            }
            // A Go type implements an interface without naming it.
            (Imports::Folders, Some(_)) => (vec![name], Dispatch::Direct),
            (_, Some(interface)) => (vec![name, interface], Dispatch::Direct),
            (Imports::Namespaces, None) => (vec![name, "this", "static"], Dispatch::Extension),
            _ => return Vec::new(),
        };
        let mut files = self.doc.files_with(&words);
        files.retain(|file| !self.doc.project.tree.is_test(file));
        let arity = |body: &Expr| body.function().map(|function| function.params.len());
        let fits = |body: &Expr| {
            has(body, dispatch)
                && declared.is_none_or(|declared| arity(body) == arity(&declared))
                && !body.doc.is_test(body.span().start)
        };
        self.doc
            .members_among(files, name)
            .into_iter()
            .flat_map(Symbol::functions)
            .filter(fits)
            .collect()
    }

    /// Whether it is `object.name`, for an object that no library is seen to have made.
    fn is_own_member(self) -> bool {
        let ExprKind::Member(object, _) = self.kind() else { return false };
        let mut origin = self.at(*object).value();
        while let Some(inner) = origin.callee().or(origin.receiver()) {
            origin = if inner.callee().or(inner.receiver()).is_some() {
                inner
            } else {
                return !inner.value().is_foreign();
            };
        }
        !origin.is_foreign()
    }

    fn is_foreign(self) -> bool {
        match self.kind() {
            ExprKind::Import { module, .. } => self.doc.imported_file(module).is_none(),
            ExprKind::Text(_) | ExprKind::Map(..) | ExprKind::List(_) => true,
            _ => false,
        }
    }

    /// The variable that this value is written to.
    pub fn symbol(self) -> Option<Symbol<'p>> {
        Some(Symbol { doc: self.doc, var: self.write()?.var? })
    }
}

impl<'p> Symbol<'p> {
    fn functions(self) -> impl Iterator<Item = Expr<'p>> {
        let values = self.doc.module().writes_of(self.var).map(move |it| self.doc.at(it.value));
        values.map(Expr::value).filter(|value| value.function().is_some())
    }
}

impl<'p> Doc<'p> {
    /// The members called `name` of any class in these files.
    pub(super) fn members_among(self, files: Vec<&'p File>, name: &str) -> Vec<Symbol<'p>> {
        let has_member = |doc: Doc, name: &str| doc.module().members_named(name).next().is_some();
        let docs = self.project.docs_among(files, name, has_member).into_iter();
        docs.flat_map(|doc| doc.module().members_named(name).map(move |var| Symbol { doc, var }))
            .collect()
    }
}
