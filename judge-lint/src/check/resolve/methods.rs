//! Finds the body behind a call in Go, Java, C# and Rust, from the declared type of its receiver.

use super::Symbol;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, File};
use crate::check::syntax::{CONSTRUCTOR, Dispatch, ExprKind, Function};

/// Longer than `self.service.client.inner`.
const MAX_HOPS: usize = 6;
/// A name that more files use is as common as `Get`, and says nothing about which body runs.
const MAX_FILES: usize = 48;
/// No more files are read to see which of them extend a type.
const MAX_READ: usize = 4 * MAX_FILES;

impl<'p> Expr<'p> {
    pub fn function(self) -> Option<&'p Function> {
        match self.kind() {
            ExprKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The functions of the project that this callee may be: its overloads or its implementations.
    pub fn bodies(self) -> Vec<Expr<'p>> {
        let callee = self.without_type_arguments();
        let name = callee.last_name();
        let owner = match callee.kind() {
            ExprKind::Member(object, _) => callee.at(*object).type_within(MAX_HOPS),
            ExprKind::Name { scope, var: None, .. }
                if matches!(self.doc.file.language, Language::Java | Language::CSharp) =>
            {
                let module = self.module();
                let around = module.class_around(*scope);
                let class = around.and_then(|class| module.look_up(*scope, class));
                class.and_then(|var| Symbol { doc: self.doc, var }.assigned(None))
            }
            _ => None,
        };
        let symbol = owner.and_then(|owner| owner.method(name));
        let constructor = || callee.value().class_member(CONSTRUCTOR, 1);
        let symbol = symbol.or_else(constructor).or_else(|| callee.definition());
        let mut found: Vec<_> = symbol.into_iter().flat_map(Symbol::functions).collect();
        let is =
            |dispatch| move |body: &Expr| body.function().is_some_and(|f| f.dispatch == dispatch);
        if let Some(declared) = found.iter().copied().find(is(Dispatch::Abstract)) {
            found.extend(declared.implementations(name));
            found.retain(is(Dispatch::Direct));
        } else if found.is_empty() && self.doc.file.language == Language::CSharp {
            let methods = self.doc.extension_methods(name).map(|(_, method)| method);
            found.extend(methods.flat_map(Symbol::functions));
            found.retain(is(Dispatch::Extension));
        }
        found
    }

    /// The class of the project that this is a value of.
    pub fn type_of(self) -> Option<Expr<'p>> {
        self.type_within(MAX_HOPS)
    }

    fn type_within(self, hops: usize) -> Option<Expr<'p>> {
        let hops = hops.checked_sub(1)?;
        let declared = match self.kind() {
            ExprKind::Name { name, scope, .. } => {
                self.module().declared_type(*scope, name).map(|ty| self.at(ty))
            }
            ExprKind::Member(object, name) => {
                self.at(*object).type_within(hops).and_then(|owner| {
                    Some(owner.at(owner.module().declared_type(owner.class()?.scope?, name)?))
                })
            }
            _ => None,
        };
        declared.and_then(|ty| ty.named_class(hops)).or_else(|| self.named_class(hops))
    }

    /// The class in `Client`, `Client<T>`, `Arc<Client>` or `new Client()`.
    fn named_class(self, hops: usize) -> Option<Expr<'p>> {
        let (value, hops) = (self.value(), hops.checked_sub(1)?);
        match value.kind() {
            ExprKind::Class(_) => Some(value),
            ExprKind::Call(callee, _) => value.at(*callee).named_class(hops),
            ExprKind::Generic(base, inside) => value
                .at(*base)
                .named_class(hops)
                .or_else(|| value.at(*inside.first()?).named_class(hops)),
            _ => None,
        }
    }

    /// A method of this class, which Go, Rust and a partial C# class may declare in another file.
    fn method(self, name: &str) -> Option<Symbol<'p>> {
        let (class, file, project) = (&*self.class()?.name, self.doc.file, self.doc.project);
        let may_add = || match file.language {
            Language::Rust => project
                .mentioning(class, file.language)
                .filter(|other| project.crate_of(other) == project.crate_of(file))
                .collect(),
            Language::Java => Vec::new(),
            _ => project
                .in_folders_named(file.folder_name(), file.language)
                .filter(|other| other.is_beside(file))
                .collect(),
        };
        self.class_member(name, MAX_HOPS).or_else(|| {
            self.doc
                .methods(name, may_add())
                .find(|(owner, _)| *owner == class)
                .map(|found| found.1)
        })
    }

    /// A Go type implements an interface without naming it, so there the signature must do.
    fn implementations(self, name: &str) -> Vec<Expr<'p>> {
        let mut owners = self.module().members_named(name);
        let owner = owners
            .find(|&(_, var)| self.module().writes_of(var).any(|write| write.value == self.id));
        let language = self.doc.file.language;
        let named = if language == Language::Go { Some(name) } else { owner.map(|owner| owner.0) };
        let may_implement =
            named.into_iter().flat_map(|it| self.doc.project.mentioning(it, language));
        let arity = |body: Expr| body.function().map(|function| function.params.len());
        let methods =
            self.doc.methods(name, may_implement).flat_map(|(_, found)| found.functions());
        methods
            .filter(|&body| arity(body) == arity(self) && !body.doc.is_test(body.span().start))
            .collect()
    }
}

impl<'p> Symbol<'p> {
    fn functions(self) -> impl Iterator<Item = Expr<'p>> {
        let values =
            self.doc.module().writes_of(self.var).map(move |write| self.doc.at(write.value));
        values.map(Expr::value).filter(|value| value.function().is_some())
    }
}

impl<'p> Doc<'p> {
    /// The members called `name` in the C# files that extend any type.
    fn extension_methods(self, name: &str) -> impl Iterator<Item = (&'p str, Symbol<'p>)> {
        let files = self.project.mentioning(name, self.file.language);
        let mut files: Vec<_> = files.take(MAX_READ + 1).collect();
        if files.len() <= MAX_READ {
            files.retain(|file| self.project.may_use(file, "(this "));
        }
        self.methods(name, files)
    }

    /// The members called `name` in these files, each with its class.
    fn methods(
        self,
        name: &str,
        files: impl IntoIterator<Item = &'p File>,
    ) -> impl Iterator<Item = (&'p str, Symbol<'p>)> {
        let files = files.into_iter().filter(|file| self.project.has_mention(file, name));
        let mut files: Vec<_> = files.take(MAX_FILES + 1).collect();
        if files.len() > MAX_FILES {
            files.clear();
        }
        files.into_iter().map(move |file| self.project.doc(file)).flat_map(move |doc| {
            doc.module().members_named(name).map(move |(class, var)| (class, Symbol { doc, var }))
        })
    }
}
