//! Finds the file that an import means.

use std::path::Path;

use crate::check::languages::Language;
use crate::check::project::script_imports::{self, Target};
use crate::check::project::{Doc, File, parent};

/// How many folders two paths share.
pub(super) fn closeness(a: &Path, b: &Path) -> usize {
    let (a, b) = (a.as_os_str().as_encoded_bytes(), b.as_os_str().as_encoded_bytes());
    let shared = a.iter().chain(b"/").zip(b.iter().chain(b"/")).take_while(|(a, b)| a == b);
    shared.filter(|&(&byte, _)| std::path::is_separator(byte.into())).count()
}

impl<'p> Doc<'p> {
    /// The file behind a Python or JavaScript import.
    pub(super) fn imported(self, module: &str) -> Option<Doc<'p>> {
        self.imported_file(module).map(|file| self.project.doc(file))
    }

    pub(super) fn imported_file(self, module: &str) -> Option<&'p File> {
        let folder = self.file.folder();
        match self.file.language {
            Language::Python => self.python_module(folder, module),
            _ => self.script_module(folder, module),
        }
    }

    fn python_module(self, folder: &str, module: &str) -> Option<&'p File> {
        let name = module.trim_start_matches('.');
        let path: String = name.split_terminator('.').flat_map(|part| ["/", part]).collect();
        if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
            let base = (0..levels).fold(folder, |folder, _| parent(folder));
            return self.nearest_module(&format!("{base}{path}"), str::is_empty);
        }
        // `import json` must not find some package's own `json.py`.
        self.nearest_module(&path, |root| root == folder || !self.project.is_package(root))
    }

    fn script_module(self, folder: &str, module: &str) -> Option<&'p File> {
        let module = match script_imports::target(folder, module) {
            Target::Whole(path) => return self.nearest_module(&path, str::is_empty),
            Target::Unrooted(module) => module,
        };
        // An alias such as `@/lib/x`, or a package of the same workspace, names the end of a path.
        let path = &module[module.find('/')?..];
        self.nearest_module(path, |_| true)
            .or_else(|| self.nearest_module(&format!("{path}/src"), |_| true))
    }

    /// The closest module whose path ends in `path`, below a folder that `is_root` accepts.
    fn nearest_module(self, path: &str, is_root: impl Fn(&str) -> bool) -> Option<&'p File> {
        let language = self.file.language;
        let named = self.project.ending_in(path).filter_map(|(file, root)| {
            let is_importable = file.language == language
                || language == Language::JavaScript && file.language.is_data();
            (is_importable && is_root(root)).then_some(file)
        });
        named.max_by_key(|file| {
            (closeness(&file.absolute, &self.file.absolute), file.language == language)
        })
    }
}
