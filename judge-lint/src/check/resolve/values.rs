//! Looks backward from an expression to the value that it stands for.

use super::Symbol;
use crate::check::project::Expr;
use crate::check::syntax::ExprKind;

/// Ends a cycle of aliases. A name that is further from its value counts as out of sight.
const MAX_HOPS: usize = 24;

impl<'p> Expr<'p> {
    /// The symbol that a name, import or member stands for, one step away.
    pub fn definition(self) -> Option<Symbol<'p>> {
        self.definition_within(MAX_HOPS)
    }

    /// The literal, class or function that this comes down to; itself if nothing more is known.
    pub fn value(self) -> Expr<'p> {
        self.value_within(MAX_HOPS)
    }

    /// As [`Expr::value`], but through names and imports alone, so that no class is looked into.
    pub(super) fn named_value(mut self) -> Expr<'p> {
        for _ in 0..MAX_HOPS {
            let in_module = |object: &_| {
                let module = self.at(*object).named_value().module_path(0)?;
                self.doc.in_module(&module, self.last_name())
            };
            let symbol = match self.kind() {
                ExprKind::Member(object, _) => in_module(object),
                _ => self.definition(),
            };
            match symbol
                .and_then(|symbol| symbol.assigned(None))
                .filter(|it| it.receiver().is_none())
            {
                Some(value) => self = value,
                None => break,
            }
        }
        self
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
            ExprKind::Name { name, .. } if by_path => doc.exported(name),
            ExprKind::Name { name, .. } => doc.nearest_definition(name, None),
            ExprKind::Import { module, name: Some(name) } if by_path => {
                // In a package, `from . import part` finds its own binding.
                doc.imported(module).filter(|from| *from != doc)?.exported(name)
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
            return class.class_member(name);
        }
        object.doc.in_module(&object.module_path(hops)?, name)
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
