//! Looks forward from a symbol to the places that use it from outside its own scope.

use super::Symbol;
use super::packages::holds;
use crate::check::files::File;
use crate::check::languages::Imports;
use crate::check::project::{Doc, Expr, Search};
use crate::check::syntax::{DOCUMENT, ExprKind, ScopeId};

/// Each place in a file that may use another file's `name`.
pub fn mentions<'p>(doc: Doc<'p>, name: &str) -> impl Iterator<Item = Expr<'p>> {
    let is_plain_import = |it: &Expr| it.symbol().is_some_and(Symbol::is_plain_import);
    let imports = doc.referring_to(name).filter(is_plain_import).filter_map(Expr::symbol);
    let through_imports = imports.flat_map(Symbol::uses);
    doc.referring_to(name).filter(move |it| !is_plain_import(it)).chain(through_imports)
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

    /// Whether it is a member that no other file names, and that its own reads only from `self`.
    pub fn is_private(self) -> bool {
        let (name, doc) = (&*self.variable().name, self.doc);
        doc.referring_to(name).all(|read| read.receiver().is_some_and(Expr::is_self))
            && doc.files_with(&[name]).iter().all(|&file| std::ptr::eq(file, doc.file))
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
}
