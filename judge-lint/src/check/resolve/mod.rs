//! Joins names to what they mean, across files.

mod methods;
mod modules;
mod packages;
mod users;

use super::project::{Doc, Expr};
use super::syntax::{ExprKind, ScopeId, VarId};

/// Longer than any honest chain of aliases; an import cycle ends here.
const MAX_HOPS: usize = 12;

/// A variable, function or class, in the file that defines it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Symbol<'p> {
    pub doc: Doc<'p>,
    pub var: VarId,
}

impl<'p> Expr<'p> {
    /// The symbol that a name, import or member stands for, one step away.
    pub fn definition(self) -> Option<Symbol<'p>> {
        self.definition_within(MAX_HOPS)
    }

    /// The literal, class or function that this comes down to; itself if nothing more is known.
    pub fn value(self) -> Expr<'p> {
        self.value_within(MAX_HOPS)
    }

    /// Its full name through the imports of its own file, such as `orjson.dumps`.
    pub fn import_path(self) -> String {
        self.path_within(MAX_HOPS).unwrap_or_default()
    }

    fn definition_within(self, hops: usize) -> Option<Symbol<'p>> {
        let (doc, hops) = (self.doc, hops.checked_sub(1)?);
        let by_path = doc.file.language.imports_by_path();
        match self.kind() {
            ExprKind::Name { var: Some(var), .. } => Some(Symbol { doc, var: *var }),
            ExprKind::Name { name, .. } if by_path => doc.exported(name, hops),
            ExprKind::Name { name, .. } => doc.nearest_definition(name, None),
            ExprKind::Import { module, name: Some(name) } if by_path => {
                // In a package, `from . import part` finds its own binding.
                doc.imported(module).filter(|from| *from != doc)?.exported(name, hops)
            }
            ExprKind::Import { module, name: Some(name) } => {
                doc.nearest_definition(name, Some(module))
            }
            ExprKind::Member(object, name) => self.at(*object).member(name, hops),
            _ => None,
        }
    }

    fn member(self, name: &str, hops: usize) -> Option<Symbol<'p>> {
        let object = self.value_within(hops);
        let class = match object.kind() {
            ExprKind::Call(callee, _) | ExprKind::Generic(callee, _) => {
                object.at(*callee).value_within(hops / 2)
            }
            _ => object,
        };
        if class.class().is_some() {
            return class.class_member(name, hops);
        }
        let (module, doc) = (object.module_path(hops)?, object.doc);
        if doc.file.language.imports_by_path() {
            doc.imported(&module)?.exported(name, hops)
        } else {
            doc.nearest_definition(name, Some(&module))
        }
    }

    /// A member of this class or of one that it inherits from.
    pub fn class_member(self, name: &str, hops: usize) -> Option<Symbol<'p>> {
        let class = self.class()?;
        let own = class.scope.and_then(|scope| self.module().var_in(scope, name));
        own.map(|var| Symbol { doc: self.doc, var }).or_else(|| {
            let mut bases = class.bases.iter().filter(|_| hops > 1);
            bases.find_map(|&base| {
                self.at(base)
                    .without_type_arguments()
                    .value_within(hops / 2)
                    .class_member(name, hops / 2)
            })
        })
    }

    pub fn without_type_arguments(self) -> Expr<'p> {
        match self.kind() {
            ExprKind::Generic(base, _) => self.at(*base),
            _ => self,
        }
    }

    fn value_within(mut self, mut hops: usize) -> Expr<'p> {
        while hops > 0 {
            hops -= 1;
            match self.step(hops) {
                Some(next) => self = next,
                None => break,
            }
        }
        self
    }

    fn step(self, hops: usize) -> Option<Expr<'p>> {
        match self.kind() {
            ExprKind::Either(options) if options.len() == 1 => Some(self.at(options[0])),
            // Halving keeps a lookup inside a lookup from costing more than the whole.
            ExprKind::Call(callee, _) => {
                let function = self.at(*callee).without_type_arguments().value_within(hops / 2);
                let ExprKind::Function(body) = function.kind() else { return None };
                body.returns
                    .iter()
                    .map(|&value| function.at(value))
                    .rfind(|value| !matches!(value.kind(), ExprKind::Opaque | ExprKind::Null))
            }
            ExprKind::Member(object, name) => match self.definition_within(hops / 2 + 1) {
                Some(symbol) => symbol.assigned(None),
                None => {
                    let map = self.at(*object).value_within(hops / 2);
                    Some(map.at(map.entry(name)?.value))
                }
            },
            ExprKind::Name { var: Some(_), .. } => self.definition_within(1)?.assigned(Some(self)),
            _ => self.definition_within(hops + 1)?.assigned(None),
        }
    }

    /// The module that an import, or a member of one, would name.
    fn module_path(self, hops: usize) -> Option<String> {
        let joined = |outer: &str, name: &str| {
            format!("{outer}{}{name}", if outer.ends_with('.') { "" } else { "." })
        };
        match self.kind() {
            ExprKind::Import { module, name } => {
                Some(name.as_ref().map_or(module.to_string(), |name| joined(module, name)))
            }
            ExprKind::Name { name, var: None, .. } if !self.doc.file.language.imports_by_path() => {
                Some(name.to_string())
            }
            ExprKind::Member(object, name) if hops > 0 => {
                Some(joined(&self.at(*object).value_within(hops / 2).module_path(hops - 1)?, name))
            }
            _ => None,
        }
    }

    fn path_within(self, hops: usize) -> Option<String> {
        let hops = hops.checked_sub(1)?;
        let joined = |outer: String, name: &str| {
            if name == "default" { outer } else { format!("{outer}.{name}") }
        };
        match self.kind() {
            ExprKind::Import { module, name } => {
                let module = module.trim_start_matches("::").replace("::", ".");
                Some(joined(module, name.as_deref().unwrap_or("default")))
            }
            ExprKind::Name { name, var: None, .. } => Some(name.to_string()),
            ExprKind::Name { .. } => {
                self.definition_within(1)?.assigned(Some(self))?.path_within(hops)
            }
            ExprKind::Member(object, name) => {
                Some(joined(self.at(*object).path_within(hops)?, name))
            }
            ExprKind::Generic(base, _) => self.at(*base).path_within(hops),
            _ => None,
        }
    }
}

impl<'p> Symbol<'p> {
    /// The last real value that `user` may see in it.
    fn assigned(self, user: Option<Expr>) -> Option<Expr<'p>> {
        let writes = self.doc.module().assignments(self.var, user.map(|user| user.id));
        let mut values = writes.into_iter().map(|write| self.doc.at(write.value));
        values.find(|value| !matches!(value.kind(), ExprKind::Null | ExprKind::Opaque))
    }
}

impl<'p> Doc<'p> {
    /// A name at the top of this file, its own or one that a star import brings.
    fn exported(self, name: &str, hops: usize) -> Option<Symbol<'p>> {
        let own = self.module().var_in(ScopeId::MODULE, name).map(|var| Symbol { doc: self, var });
        own.or_else(|| {
            let mut stars = self.module().star_imports.iter().filter(|_| hops > 1);
            stars.find_map(|module| self.imported(module)?.exported(name, hops / 2))
        })
    }
}
