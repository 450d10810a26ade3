//! Which class a value is of, and what a class inherits.

use super::Symbol;
use crate::check::languages::Imports;
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{ExprKind, ScopeId};

/// Ends a cycle of factories. A value that is further from its class counts as out of sight.
const MAX_STEPS: usize = 48;

impl<'p> Expr<'p> {
    /// The class of the project that this is, or is a value of.
    pub fn type_of(self) -> Option<Expr<'p>> {
        self.remembered("type", || Vec::from_iter(self.class_within(&mut { MAX_STEPS }))).pop()
    }

    pub(super) fn class_within(self, steps: &mut usize) -> Option<Expr<'p>> {
        *steps = steps.checked_sub(1)?;
        match self.kind() {
            ExprKind::Class(_) => Some(self),
            ExprKind::Name { name, scope, .. }
                if matches!(&**name, "super" | "base") && self.definition().is_none() =>
            {
                self.doc.class_around(*scope)?.lineage().get(1).copied()
            }
            ExprKind::Name { name, scope, var } => {
                let declared = self.module().declared_type(*scope, name);
                declared
                    .and_then(|ty| self.at(ty).class_within(steps))
                    .or_else(|| self.definition()?.assigned(var.map(|_| self))?.class_within(steps))
            }
            ExprKind::Member(object, name) => match self.at(*object).class_within(steps) {
                Some(owner) => owner.class_of_member(name, steps),
                None => self.definition()?.assigned(None)?.class_within(steps),
            },
            ExprKind::Import { .. } => self.definition()?.assigned(None)?.class_within(steps),
            // What is called stands for what it makes: a class, or a function's result.
            ExprKind::Call(callee, _) => self.at(*callee).class_within(steps),
            ExprKind::Function(function) => {
                let mut made = function.returned_type.iter().chain(&function.returns);
                made.find_map(|&it| self.at(it).class_within(steps))
            }
            // `Client<T>` and `Arc<Client>` are both a `Client`.
            ExprKind::Generic(base, inside) => {
                let mut named = [base].into_iter().chain(inside.first());
                named.find_map(|&it| self.at(it).class_within(steps))
            }
            ExprKind::Either(options) => {
                options.iter().find_map(|&option| self.at(option).class_within(steps))
            }
            _ => None,
        }
    }

    fn class_of_member(self, name: &str, steps: &mut usize) -> Option<Expr<'p>> {
        let declared = self.lineage().into_iter().find_map(|class| {
            Some(class.at(class.module().member_type(class.class()?.scope?, name)?))
        });
        declared
            .and_then(|ty| ty.class_within(steps))
            .or_else(|| self.method(name)?.assigned(None)?.class_within(steps))
    }

    /// This class, then each of the project's that it inherits from, the nearest first.
    pub fn lineage(self) -> Vec<Expr<'p>> {
        self.remembered("lineage", || self.find_lineage())
    }

    fn find_lineage(self) -> Vec<Expr<'p>> {
        let (mut classes, mut read) = (vec![self], 0);
        while let Some(&heir) = classes.get(read) {
            for &base in heir.class().map_or(&[][..], |class| &class.bases) {
                let base = heir.at(base).without_type_arguments().named_value();
                if base.class().is_some() && !classes.contains(&base) {
                    classes.push(base);
                }
            }
            read += 1;
        }
        classes
    }

    /// The names of the classes that it inherits from outside the project.
    pub fn foreign_bases(self) -> Vec<&'p str> {
        let bases = self.lineage().into_iter().flat_map(|class| {
            class
                .class()
                .into_iter()
                .flat_map(move |it| it.bases.iter().map(move |&id| class.at(id)))
        });
        let foreign =
            bases.filter(|base| base.without_type_arguments().named_value().class().is_none());
        foreign.map(Expr::last_name).collect()
    }

    pub fn has_methods(self) -> bool {
        let scope = self.class().and_then(|class| class.scope);
        let mut members = self.module().writes.iter().filter(|write| Some(write.scope) == scope);
        members.any(|write| self.at(write.value).function().is_some())
    }

    /// A member of this class or of one that it inherits from.
    pub fn class_member(self, name: &str) -> Option<Symbol<'p>> {
        let own = |class: Expr<'p>| {
            let var = class.module().var_in(class.class()?.scope?, name)?;
            Some(Symbol { doc: class.doc, var })
        };
        own(self).or_else(|| self.lineage().into_iter().find_map(own))
    }

    /// A member of this class, which Go, Rust and a partial C# class may declare in another file.
    pub(super) fn method(self, name: &str) -> Option<Symbol<'p>> {
        let (class, file, project) = (&*self.class()?.name, self.doc.file, self.doc.project);
        self.class_member(name).or_else(|| {
            let mut files = match file.language.imports() {
                Imports::Crates | Imports::Folders | Imports::Namespaces => {
                    self.doc.files_with(&[name, class])
                }
                _ => return None,
            };
            files.retain(|other| match file.language.imports() {
                Imports::Crates => project.crate_of(other) == project.crate_of(file),
                _ => other.is_beside(file),
            });
            let mut members = self.doc.members_among(files, name).into_iter();
            members.find(|member| member.class_name() == Some(class))
        })
    }
}

impl<'p> Symbol<'p> {
    /// The name of the class that it is a member of.
    pub fn class_name(self) -> Option<&'p str> {
        self.doc.module().scope(self.variable().scope).class.as_deref()
    }

    /// The class that it is a member of.
    pub fn owner(self) -> Option<Expr<'p>> {
        self.class_name().and_then(|_| self.doc.class_around(self.variable().scope))
    }
}

impl<'p> Doc<'p> {
    /// The innermost class around a scope.
    pub(super) fn class_around(self, scope: ScopeId) -> Option<Expr<'p>> {
        let (name, outside) = self.module().class_around(scope)?;
        let own = self.module().look_up(outside, name).map(|var| Symbol { doc: self, var });
        let elsewhere =
            || self.file.language.is_compiled().then(|| self.nearest_definition(name, None))?;
        Some(own.or_else(elsewhere)?.assigned(None)?.value()).filter(|it| it.class().is_some())
    }
}
