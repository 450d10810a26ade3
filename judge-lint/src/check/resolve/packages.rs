//! Finds a name in the languages whose imports name packages and not files.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Symbol;
use super::modules::closeness;
use crate::check::languages::Language;
use crate::check::project::{Doc, File, same_name};
use crate::check::syntax::{ExprKind, ScopeId};

impl<'p> Doc<'p> {
    /// The definition of `name` whose package best fits the qualifier or the imports, and of those
    /// the closest.
    pub(super) fn nearest_definition(
        self,
        name: &str,
        qualifier: Option<&str>,
    ) -> Option<Symbol<'p>> {
        let (project, question) = (self.project, (name.to_owned(), qualifier.map(str::to_owned)));
        let answers = || self.parsed.definitions.lock().expect("no holder panics");
        if let Some(&known) = answers().get(&question) {
            return known.map(|(at, var)| Symbol { doc: project.doc(&project.files[at]), var });
        }
        let found = match self.file.language {
            Language::Java | Language::CSharp => self
                .in_declared_package(name, qualifier)
                .or_else(|| self.imported_member(name, qualifier)),
            _ => self.in_folder(name, qualifier),
        };
        let place =
            |found: Symbol| Some((project.files.element_offset(found.doc.file)?, found.var));
        answers().insert(question, found.and_then(place));
        found
    }

    /// Keeps the files that are in this one's package, or that name that package.
    pub(super) fn keep_in_sight(self, name: &str, files: &mut Vec<&File>) {
        let names = |file: &File, package: &str| self.project.has_mention(file, package);
        let package = &*self.module().package;
        match self.file.language {
            Language::Go => files.retain(|file| {
                file.is_beside(self.file)
                    || name.starts_with(char::is_uppercase) && names(file, package)
            }),
            Language::Java => {
                files.retain(|file| package.split_terminator('.').all(|part| names(file, part)))
            }
            Language::Rust if let Some((own, folder)) = self.project.crate_of(self.file) => {
                files.retain(|file| file.absolute.starts_with(folder) || names(file, own));
            }
            _ => {}
        }
    }

    /// A name that this file declares at its top, and does not merely import.
    fn declared(self, name: &str) -> Option<Symbol<'p>> {
        let symbol = Symbol { doc: self, var: self.module().var_in(ScopeId::MODULE, name)? };
        (!matches!(symbol.assigned(None)?.kind(), ExprKind::Import { .. })).then_some(symbol)
    }

    /// Java and C# files state their package, wherever they lie.
    fn in_declared_package(self, name: &str, qualifier: Option<&str>) -> Option<Symbol<'p>> {
        let (own, is_java) = (self.module(), self.file.language == Language::Java);
        let fit = |package: &str| match qualifier {
            Some(qualifier) => package.ends_with(qualifier).then_some(0),
            None if *own.package == *package => Some(usize::MAX),
            None if !is_java && own.package.starts_with(&format!("{package}.")) => {
                Some(2 + package.len())
            }
            None if own.star_imports.iter().any(|import| **import == *package) => Some(1),
            // A `global using` in some other file may bring it.
            None => (!is_java).then_some(0),
        };
        // Only a Java type's own package can see it in a file of another name.
        let may_be_seen = |file: &&File| {
            !is_java || file.stem() == name || file.folder_name() == self.file.folder_name()
        };
        let files = self.project.defining(name, self.file.language).filter(may_be_seen);
        let found = files.map(|file| self.project.doc(file)).filter_map(|doc| {
            let near = closeness(&doc.file.absolute, &self.file.absolute);
            Some((fit(&doc.module().package)?, near, doc.declared(name)?))
        });
        found.max_by_key(|&(fit, near, _)| (fit, near)).map(|found| found.2)
    }

    /// `import a.Outer.Inner`, `import static a.Prompts.*` and `using static A.Prompts`.
    fn imported_member(self, name: &str, qualifier: Option<&str>) -> Option<Symbol<'p>> {
        let wildcards = self.module().star_imports.iter().filter(|_| qualifier.is_none());
        qualifier.into_iter().chain(wildcards.map(|path| &**path)).find_map(|path| {
            let (package, class) = path.rsplit_once('.')?;
            self.in_declared_package(class, Some(package))?.assigned(None)?.class_member(name, 2)
        })
    }

    /// Go, Rust and BAML, where a file's path gives its package.
    fn in_folder(self, name: &str, qualifier: Option<&str>) -> Option<Symbol<'p>> {
        let (language, folder) = (self.file.language, self.file.absolute.parent()?);
        let wildcards = self.module().star_imports.iter().map(|module| &**module);
        let packages: Vec<_> =
            qualifier.map_or_else(|| wildcards.collect(), |qualifier| vec![qualifier]);
        let fit = |file: &File| match language {
            Language::Baml => Some(0),
            Language::Go if qualifier.is_none() && file.is_beside(self.file) => Some(usize::MAX),
            _ => packages.iter().filter_map(|package| self.package_fit(package, file)).max(),
        };
        let files: Vec<_> = match language {
            Language::Go => self.go_files_with(name, &packages),
            _ => self.project.defining(name, language).collect(),
        };
        let mut files: Vec<_> =
            files.into_iter().filter_map(|file| Some((fit(file)?, file))).collect();
        files.sort_by_cached_key(|&(fit, file)| {
            let is_plain = language != Language::Go || self.project.has_definition(file, name);
            Reverse((fit, is_plain, closeness(&file.absolute, folder)))
        });
        files.into_iter().find_map(|(_, file)| self.project.doc(file).declared(name))
    }

    /// The files that mention `name` in a folder that is named as this one, one above it or one of
    /// `packages`. Definitions would not do, as those in `const ( ... )` follow no keyword.
    fn go_files_with(self, name: &str, packages: &[&str]) -> Vec<&'p File> {
        let above = self.file.folder_names().take(if packages.is_empty() { 1 } else { usize::MAX });
        let named = packages.iter().filter_map(|package| package.rsplit('/').next());
        let folders: BTreeSet<_> = above.chain(named).collect();
        let files = folders
            .into_iter()
            .flat_map(|folder| self.project.in_folders_named(folder, Language::Go));
        files.filter(|file| self.project.has_mention(file, name)).collect()
    }

    /// How well a file's path fits a package's name; `None` if that is some other package.
    fn package_fit(self, package: &str, file: &File) -> Option<usize> {
        let parts: Vec<_> = package.split([':', '/']).filter(|part| !part.is_empty()).collect();
        let names = || file.folder_names();
        if file.language == Language::Go {
            let shared = names().zip(parts.iter().rev()).take_while(|(a, b)| a == *b).count();
            return (shared > 0 || self.is_go_root(package, file)).then_some(shared);
        }
        let in_path = |part: &str| names().chain([file.stem()]).any(|name| same_name(name, part));
        let first = *parts.first()?;
        let (own, other) = (self.project.crate_of(self.file), self.project.crate_of(file));
        let is_possible = match first {
            "crate" | "super" | "self" => own == other,
            _ => {
                (own == other || other.is_none()) && in_path(first)
                    || other.is_some_and(|(name, _)| name == first)
            }
        };
        is_possible.then(|| parts.iter().filter(|part| in_path(part)).count())
    }

    /// The package at the top of a Go module is named by `go.mod`, and not by its folder.
    fn is_go_root(self, package: &str, file: &File) -> bool {
        let is_above =
            file.absolute.parent().is_some_and(|root| self.file.absolute.starts_with(root));
        let manifest = is_above.then(|| self.project.text(&file.absolute.with_file_name("go.mod")));
        manifest.flatten().is_some_and(|text| {
            text.split_whitespace().skip_while(|word| *word != "module").nth(1) == Some(package)
        })
    }
}
