//! Finds the places that use a symbol from outside its own scope.

use rayon::prelude::*;

use super::Symbol;
use crate::check::languages::Language;
use crate::check::project::{Doc, Expr, File};
use crate::check::syntax::DOCUMENT;
use crate::check::syntax::{ExprKind, ScopeId};

impl<'p> Symbol<'p> {
    /// Its imports and qualified uses, in this file and in others.
    /// `only_passed_on` leaves out the files that only construct it, or annotate with it.
    pub fn outside_uses(self, is_import: bool, only_passed_on: bool) -> Vec<Expr<'p>> {
        let module = self.doc.module();
        let var = module.var(self.var);
        if self.doc.file.language.is_data() {
            return if &*var.name == DOCUMENT { self.doc.readers() } else { Vec::new() };
        }
        if is_import && !self.may_reexport() {
            return Vec::new();
        }
        let imported = match &module.scope(var.scope).class {
            Some(class) if !matches!(self.doc.file.language, Language::Go | Language::Rust) => {
                class
            }
            None if var.scope != ScopeId::MODULE => return Vec::new(),
            _ => &var.name,
        };
        let project = self.doc.project;
        let is_class = only_passed_on
            && var.name.starts_with(char::is_uppercase)
            && var.name.contains(char::is_lowercase);
        let docs = self.doc.importers(imported, |file| match &*var.name {
            DOCUMENT => true,
            name if is_class && file.language == Language::Python => {
                project.may_pass_on(file, name)
            }
            name => project.may_use(file, name),
        });
        let mut uses = self.uses_in(docs);
        if &*var.name == DOCUMENT {
            uses.extend(self.doc.requirers());
        }
        uses
    }

    /// Its imports and qualified uses in these files.
    pub fn uses_in(self, docs: impl IntoIterator<Item = Doc<'p>>) -> Vec<Expr<'p>> {
        let name = &self.doc.module().var(self.var).name;
        let references = docs
            .into_iter()
            .flat_map(|doc| doc.module().references(name).iter().map(move |&id| doc.at(id)));
        // Python seldom shows what `judge.reply_schema` is an attribute of, but few share such a name.
        let is_distinct = self.doc.file.language == Language::Python
            && self.doc.module().scope(self.doc.module().var(self.var).scope).class.is_some()
            && ["_schema", "_model", "_format", "_cls"].iter().any(|ending| name.ends_with(ending));
        let means_it = |reference: &Expr| match reference.definition() {
            Some(symbol) => symbol == self,
            None => is_distinct && reference.receiver().is_some(),
        };
        references.filter(means_it).collect()
    }

    /// Any Python module can pass an import on, but only these are written to.
    fn may_reexport(self) -> bool {
        let (module, file) = (self.doc.module(), self.doc.file);
        let is_unused = module.var(self.var).uses.is_empty();
        file.language.imports_by_path() && (is_unused || file.is_package_root())
            || file.language == Language::JavaScript
    }
}

impl<'p> Doc<'p> {
    /// This file, and those that import `imported` or this module and have `used` in their text.
    pub fn users(self, imported: &str, used: &str) -> Vec<Doc<'p>> {
        self.importers(imported, |file| self.project.may_use(file, used))
    }

    fn importers(self, imported: &str, is_user: impl Fn(&File) -> bool + Sync) -> Vec<Doc<'p>> {
        let project = self.project;
        let mut files = project.importing(imported, self.file);
        self.keep_in_sight(imported, &mut files);
        let users = files.into_par_iter().filter(|file| is_user(file));
        users.map(|file| project.doc(file)).chain([self]).collect()
    }

    /// Each `require` of this file, whose value is what the file assigns to `module.exports`.
    fn requirers(self) -> impl Iterator<Item = Expr<'p>> {
        let stem = self.file.stem();
        let imports_it = move |expr: &Expr| match expr.kind() {
            ExprKind::Import { module, .. } if module.contains(stem) => {
                expr.doc.imported_file(module).is_some_and(|file| std::ptr::eq(file, self.file))
            }
            _ => false,
        };
        let files = self.project.scripts_importing(self.file);
        files.flat_map(move |file| self.project.doc(file).exprs()).filter(imports_it)
    }

    /// The imports of this data file, and the strings that name it.
    fn readers(self) -> Vec<Expr<'p>> {
        let name =
            self.file.absolute.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let files = crate::check::project::CODE
            .iter()
            .flat_map(|&language| self.project.mentioning(self.file.stem(), language));
        let docs = files
            .filter(|file| self.project.may_use(file, name))
            .map(|file| self.project.doc(file));
        let names_it = |expr: &Expr| {
            let folder = expr.text().and_then(|path| path.strip_suffix(name));
            folder.is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\', ':']))
        };
        docs.flat_map(Doc::exprs).filter(names_it).chain(self.requirers()).collect()
    }
}
