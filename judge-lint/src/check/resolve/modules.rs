//! Finds the file that an import means.

use std::path::{Component, Path, PathBuf};

use crate::check::languages::Language;
use crate::check::project::{Doc, File};

impl File {
    /// Its path as an import spells it: no extension, and a package's main file is its folder.
    fn as_module(&self) -> PathBuf {
        self.absolute
            .with_file_name(self.absolute.file_stem().unwrap_or_default())
            .ancestors()
            .find(|path| path.ends_with(self.stem()))
            .map(Path::to_owned)
            .unwrap_or_default()
    }
}

pub(super) fn closeness(a: &Path, b: &Path) -> usize {
    a.components().zip(b.components()).take_while(|(a, b)| a == b).count()
}

impl<'p> Doc<'p> {
    /// The file behind a Python or JavaScript import.
    pub(super) fn imported(self, module: &str) -> Option<Doc<'p>> {
        let folder = self.file.absolute.parent()?;
        let found = match self.file.language {
            Language::Python => self.python_module(folder, module),
            _ => self.script_module(folder, module),
        };
        found.map(|file| self.project.doc(file))
    }

    fn python_module(self, folder: &Path, module: &str) -> Option<&'p File> {
        let name = module.trim_start_matches('.');
        let path: PathBuf = name.split('.').collect();
        if let Some(levels) = (module.len() - name.len()).checked_sub(1) {
            return self.nearest_module(&folder.ancestors().nth(levels)?.join(path), |_| true);
        }
        // `import json` must not find some package's own `json.py`.
        self.nearest_module(&path, |root| root == folder || !self.is_package(root))
    }

    fn is_package(self, folder: &Path) -> bool {
        let name = folder.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        self.project.with_stem(name).any(|file| {
            file.absolute.parent() == Some(folder) && file.absolute.ends_with("__init__.py")
        })
    }

    fn script_module(self, folder: &Path, module: &str) -> Option<&'p File> {
        let extension = Language::of(Path::new(module)).and_then(|_| module.rsplit_once('.'));
        let module = extension.map_or(module, |(stem, _)| stem);
        let module = module.strip_suffix("/index").unwrap_or(module);
        if module.starts_with('.') {
            let mut path = folder.to_owned();
            for part in Path::new(module).components() {
                match part {
                    Component::ParentDir => drop(path.pop()),
                    Component::Normal(name) => path.push(name),
                    _ => {}
                }
            }
            return self.nearest_module(&path, |_| true);
        }
        // An alias such as `@/lib/x`, or a package of the same workspace, names the end of a path.
        let (_, path) = module.split_once('/')?;
        self.nearest_module(Path::new(path), |_| true)
            .or_else(|| self.nearest_module(&Path::new(path).join("src"), |_| true))
    }

    /// The closest module whose path ends in `path`, below a folder that `is_root` accepts.
    fn nearest_module(self, path: &Path, is_root: impl Fn(&Path) -> bool) -> Option<&'p File> {
        let language = self.file.language;
        let named = self.project.with_stem(path.file_name()?.to_str()?).filter(|file| {
            let module = file.as_module();
            (file.language == language
                || language == Language::JavaScript && file.language.is_data())
                && module.ends_with(path)
                && (path.is_absolute()
                    || module.ancestors().nth(path.components().count()).is_some_and(&is_root))
        });
        named.max_by_key(|file| {
            (closeness(&file.absolute, &self.file.absolute), file.language == language)
        })
    }
}
