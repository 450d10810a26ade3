//! Finds the code that takes a file in as a whole, by an import or by its name.

use super::packages::holds;
use crate::check::files::File;
use crate::check::languages::{Imports, Language};
use crate::check::project::{Doc, Expr};
use crate::check::syntax::{DOCUMENT, ExprKind};

/// More files than this with one name are no mere copies.
const MAX_NAMESAKES: usize = 3;

impl<'p> Doc<'p> {
    /// The imports of this file as a whole, and the strings that name it if it is data.
    pub fn readers(self) -> Vec<Expr<'p>> {
        let search = || Some([self.importers(), self.namers()].concat());
        self.remembered("readers", search).unwrap_or_default()
    }

    /// Only JavaScript imports a file as one value, and it may leave the extension out.
    fn importers(self) -> Vec<Expr<'p>> {
        let stem = self.file.stem();
        let mut files = match self.file.language {
            Language::JavaScript | Language::Json => self.project.files_with(self.file, &[stem]),
            _ => self.project.files_naming(self.file),
        };
        files.retain(|file| file.language.imports() == Imports::FilePaths);
        let imports_it =
            |doc: Doc, stem: &str| doc.exprs().any(|it| it.whole_import(stem).is_some());
        let means_it = |import: &Expr| {
            let file = import.whole_import(stem).and_then(|it| import.doc.imported_file(it));
            file.is_some_and(|file| std::ptr::eq(file, self.file))
        };
        let docs = self.project.docs_among(files, stem, imports_it);
        docs.into_iter().flat_map(Doc::exprs).filter(means_it).collect()
    }

    fn namers(self) -> Vec<Expr<'p>> {
        if !self.file.language.is_data() {
            return Vec::new();
        }
        let (name, mut files) = (self.file.name(), self.project.files_naming(self.file));
        // Of many files called `SKILL.md`, code means the one below it, or in a folder that it names.
        if self.has_common_name() {
            let folder = self.file.folder_names().next().unwrap_or_default();
            let naming = self.project.files_with(self.file, &[name, folder]);
            let is_above = |it: &File| {
                it.absolute.parent().is_some_and(|it| self.file.absolute.starts_with(it))
            };
            files.retain(|file| holds(&naming, file) || is_above(file));
        }
        let names_it = |doc: Doc, name: &str| doc.exprs().any(|it| it.is_path_to(name));
        let docs = self.project.docs_among(files, name, names_it);
        docs.into_iter().flat_map(Doc::exprs).filter(|it| it.is_path_to(name)).collect()
    }

    fn has_common_name(self) -> bool {
        let named = self.project.ending_in(self.file, self.file.stem());
        named.filter(|(it, _)| it.name() == self.file.name()).count() > MAX_NAMESAKES
    }
}

impl<'p> Expr<'p> {
    /// The module that this imports as a whole, if its name holds `stem`.
    fn whole_import(self, stem: &str) -> Option<&'p str> {
        let ExprKind::Import { module, name } = self.kind() else { return None };
        let is_whole = name.as_deref().is_none_or(|name| name == DOCUMENT);
        (is_whole && module.contains(stem)).then_some(module)
    }

    fn is_path_to(self, name: &str) -> bool {
        let folder = self.text().and_then(|path| path.strip_suffix(name));
        folder
            .is_some_and(|it| it.is_empty() || it.ends_with(['/', '\\', ':']) && !it.contains('\n'))
    }
}
