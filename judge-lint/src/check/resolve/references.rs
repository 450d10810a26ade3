//! Looks forward from a symbol to the places that use it from outside its own scope.

use super::Symbol;
use super::packages::holds;
use crate::check::files::File;
use crate::check::languages::Imports;
use crate::check::project::{Doc, Expr, Search};
use crate::check::syntax::{DOCUMENT, ExprKind, ScopeId};

/// Each place in a file that may use a `name`, its own or another file's.
pub fn mentions<'p>(doc: Doc<'p>, name: &str) -> impl Iterator<Item = Expr<'p>> {
    let is_plain_import = |it: &Expr| it.symbol().is_some_and(Symbol::is_plain_import);
    let own = doc.module().vars_named(name).flat_map(|var| &var.uses).map(move |&id| doc.at(id));
    doc.referring_to(name).filter(move |it| !is_plain_import(it)).chain(own)
}

pub const EVERY_USE: Search =
    Search { question: |doc, name| mentions(doc, name).next().is_some(), skips_tests: false };

impl<'p> Symbol<'p> {
    /// Its imports and qualified uses, in its own file and in those that `search` picks.
    pub fn references(self, search: Search) -> Vec<Expr<'p>> {
        let question = ("references", self.var, search.key());
        self.doc.remembered(question, || Some(self.find_references(search))).unwrap_or_default()
    }

    fn find_references(self, search: Search) -> Vec<Expr<'p>> {
        let (name, doc) = (&*self.variable().name, self.doc);
        if let Some(owner) = self.owner() {
            return owner.member_uses(name, search);
        } else if self.variable().scope != ScopeId::MODULE {
            return Vec::new();
        } else if name == DOCUMENT {
            return doc.readers();
        } else if doc.file.language.is_data() {
            return Vec::new();
        }
        let mut files = doc.files_with(&[name]);
        doc.keep_in_sight(name, &mut files);
        let docs = search.among(doc.project, files, name);
        docs.into_iter()
            .flat_map(|doc| doc.referring_to(name))
            .filter(|it| it.leads_to(self))
            .collect()
    }

    /// Whether it only takes another file's symbol over, under the same name.
    pub fn is_plain_import(self) -> bool {
        self.assigned(None).is_some_and(|value| {
            matches!(value.kind(), ExprKind::Import { name: Some(name), .. } if **name == *self.variable().name)
        })
    }
}

impl<'p> Expr<'p> {
    /// Whether it means `symbol`, through any number of files that pass that on.
    fn leads_to(self, symbol: Symbol<'p>) -> bool {
        let (mut passed, mut next) = (Vec::new(), self.definition());
        while let Some(found) = next.filter(|it| *it != symbol && !passed.contains(it)) {
            passed.push(found);
            next = found.is_plain_import().then(|| found.assigned(None)?.definition()).flatten();
        }
        next == Some(symbol)
    }

    /// The places that read the member `name` of this class, of its bases or of its heirs.
    pub fn member_uses(self, name: &str, search: Search) -> Vec<Expr<'p>> {
        self.remembered(("member", name, search.key()), || self.find_member_uses(name, search))
    }

    fn find_member_uses(self, name: &str, search: Search) -> Vec<Expr<'p>> {
        let (family, project) = (self.lineage(), self.doc.project);
        let naming = self.doc.files_with(&[name, self.class().map_or("", |class| &class.name)]);
        let is_close = |file: &&File| {
            file.is_beside(self.doc.file) && file.language.imports() == Imports::Folders
                || family.iter().any(|class| std::ptr::eq(class.doc.file, *file))
                || holds(&naming, file)
        };
        let files = self.doc.files_with(&[name]).into_iter().filter(is_close).collect();
        let is_related =
            |class: Expr<'p>| family.contains(&class) || class.lineage().contains(&self);
        let reads_it = |read: &Expr<'p>| match read.kind() {
            ExprKind::Member(object, _) => read.at(*object).type_of().is_some_and(is_related),
            ExprKind::Name { scope, .. } if read.doc.file.language.is_compiled() => {
                read.doc.class_around(*scope).is_some_and(is_related)
                    || read.definition().and_then(Symbol::owner) == Some(self)
            }
            _ => read.definition().and_then(Symbol::owner) == Some(self),
        };
        let docs = search.among(project, files, name).into_iter();
        docs.flat_map(|doc| doc.referring_to(name)).filter(reads_it).collect()
    }
}

impl<'p> Doc<'p> {
    /// The files in this one's project and language that have each of these words.
    pub fn files_with(self, words: &[&str]) -> Vec<&'p File> {
        let (mut files, imports) =
            (self.project.files_with(self.file, words), self.file.language.imports());
        files.retain(|file| file.language.imports() == imports);
        files
    }

    pub fn referring_to(self, name: &str) -> impl Iterator<Item = Expr<'p>> {
        self.module().references(name).iter().map(move |&id| self.at(id))
    }

    /// Whether it shares its name with more files than a copy or two.
    fn has_common_name(self) -> bool {
        let named = self.project.ending_in(self.file, self.file.stem());
        named.filter(|(it, _)| it.absolute.file_name() == self.file.absolute.file_name()).count()
            > 3
    }

    /// The imports of this file as a whole, and the strings that name it if it is data.
    pub fn readers(self) -> Vec<Expr<'p>> {
        let (stem, is_data) = (self.file.stem(), self.file.language.is_data());
        let name = self.file.absolute.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        let mut files = self.project.files_with(self.file, &[stem]);
        // Of many files called `SKILL.md`, code means the one below it, or in a folder that it names.
        if is_data && self.has_common_name() {
            let folder = self.file.folder_names().next().unwrap_or_default();
            let naming = self.project.files_with(self.file, &[stem, folder]);
            let is_above = |it: &File| {
                it.absolute.parent().is_some_and(|it| self.file.absolute.starts_with(it))
            };
            files.retain(|file| holds(&naming, file) || is_above(file));
        }
        let names_a_file = |doc: Doc, stem: &str| {
            doc.exprs().any(|it| it.path().is_some_and(|path| path.contains(stem)))
        };
        let reads_it = |expr: &Expr| match (expr.kind(), expr.path()) {
            (ExprKind::Import { name, .. }, Some(module)) => {
                name.as_deref().is_none_or(|name| name == DOCUMENT)
                    && module.contains(stem)
                    && expr.doc.imported_file(module).is_some_and(|it| std::ptr::eq(it, self.file))
            }
            (_, Some(path)) if is_data => path
                .strip_suffix(name)
                .is_some_and(|folder| folder.is_empty() || folder.ends_with(['/', '\\', ':'])),
            _ => false,
        };
        let docs = self.project.docs_among(files, stem, names_a_file);
        let finder = memchr::memmem::Finder::new(name);
        let may_read = |doc: &Doc| !is_data || finder.find(doc.parsed.text().as_bytes()).is_some();
        docs.into_iter().filter(may_read).flat_map(Doc::exprs).filter(reads_it).collect()
    }
}

impl<'p> Expr<'p> {
    /// The module of an import, or a string that could be the name of a file.
    fn path(self) -> Option<&'p str> {
        match self.kind() {
            ExprKind::Import { module, .. } => Some(module),
            _ => self.text().filter(|text| text.contains('.') && !text.contains('\n')),
        }
    }
}
