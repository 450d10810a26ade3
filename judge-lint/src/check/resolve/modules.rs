//! Finds the file that an import means.

use std::path::Path;

use super::Symbol;
use crate::check::files::{File, parent};
use crate::check::languages::{Imports, Language};
use crate::check::project::Doc;
use crate::check::syntax::ScopeId;

/// How many folders two paths share.
pub(super) fn closeness(a: &Path, b: &Path) -> usize {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    let shared = a.iter().chain(b"/").zip(b.iter().chain(b"/")).take_while(|(a, b)| a == b);
    shared.filter(|&(&byte, _)| std::path::is_separator(byte.into())).count()
}

impl<'p> Doc<'p> {
    /// A name at the top of this file, its own or one that star imports bring.
    pub(super) fn exported(self, name: &str) -> Option<Symbol<'p>> {
        let (mut docs, mut read) = (vec![self], 0);
        while let Some(&doc) = docs.get(read) {
            if let Some(var) = doc.module().var_in(ScopeId::MODULE, name) {
                return Some(Symbol { doc, var });
            }
            let stars =
                doc.module().star_imports.iter().filter_map(|module| doc.imported_file(module));
            let may_give_it =
                |file: &&File| self.project.has_text(file, &[name, "port *", "port*"]);
            for star in stars.filter(may_give_it).map(|file| self.project.doc(file)) {
                docs.extend((!docs.contains(&star)).then_some(star));
            }
            read += 1;
        }
        None
    }

    /// What `name` means in the module or package that this file calls `module`.
    pub(super) fn in_module(self, module: &str, name: &str) -> Option<Symbol<'p>> {
        match self.file.language.imports_by_path() {
            true => self.imported(module)?.exported(name),
            false => self.nearest_definition(name, Some(module)),
        }
    }

    /// The file behind a Python or JavaScript import.
    pub(super) fn imported(self, module: &str) -> Option<Doc<'p>> {
        self.imported_file(module).map(|file| self.project.doc(file))
    }

    pub fn imported_file(self, module: &str) -> Option<&'p File> {
        let folder = self.file.folder();
        self.project.import(self.file, module, || match self.file.language.imports() {
            Imports::DottedModules => self.python_module(folder, module),
            Imports::FilePaths => self.script_module(folder, module),
            _ => None,
        })
    }

    fn python_module(self, folder: &str, module: &str) -> Option<&'p File> {
        let name = module.trim_start_matches('.');
        let path: String = name.split_terminator('.').flat_map(|part| ["/", part]).collect();
        if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
            let base = (0..levels).fold(folder, |folder, _| parent(folder));
            return self.nearest_module(&format!("{base}{path}"), str::is_empty);
        }
        // `import json` must not find some package's own `json.py`.
        let is_package = |folder: &str| self.project.is_package(folder);
        // A program is often run from a top folder that has a needless `__init__.py`.
        let is_top = |root: &str| {
            name.contains('.') && folder.starts_with(root) && !is_package(parent(root))
        };
        self.nearest_module(&path, |root| root == folder || !is_package(root))
            .or_else(|| self.nearest_module(&path, is_top))
    }

    fn script_module(self, folder: &str, module: &str) -> Option<&'p File> {
        let extension = Language::of(Path::new(module)).and_then(|_| module.rsplit_once('.'));
        let module = extension.map_or(module, |(stem, _)| stem);
        let module = module.strip_suffix("/index").unwrap_or(module);
        if module.starts_with('.') {
            let path = module.split('/').fold(folder.to_owned(), |path, part| match part {
                "" | "." => path,
                ".." => parent(&path).to_owned(),
                name => format!("{path}/{name}"),
            });
            return self.nearest_module(&path, str::is_empty);
        }
        // An alias such as `@/lib/x`, or a package of the same workspace, names the end of a path.
        let path = &module[module.find('/')?..];
        self.nearest_module(path, |_| true)
            .or_else(|| self.nearest_module(&format!("{path}/src"), |_| true))
    }

    /// The closest module whose path ends in `path`, below a folder that `is_root` accepts.
    fn nearest_module(self, path: &str, is_root: impl Fn(&str) -> bool) -> Option<&'p File> {
        let language = self.file.language;
        let named = self.project.ending_in(self.file, path).filter_map(|(file, root)| {
            let is_importable = file.language.imports() == language.imports()
                || language.imports() == Imports::FilePaths && file.language.is_data();
            (is_importable && is_root(root)).then_some(file)
        });
        named.max_by_key(|file| {
            (closeness(&file.absolute, &self.file.absolute), file.language == language)
        })
    }
}
