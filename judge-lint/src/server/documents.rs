//! The files and folders that are open in the editor.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::position::Lines;
use super::protocol::{ContentChange, Named};
use super::uri;
use crate::check::{Overlay, Workspace};
use crate::location;

const BOM: char = '\u{feff}';

#[derive(Default)]
pub struct Documents {
    pub by_uri: BTreeMap<String, Document>,
    folders: Vec<Folder>,
}

pub struct Document {
    /// With links resolved. `None` unless it is a file that `check` reads.
    pub path: Option<PathBuf>,
    pub version: Option<i64>,
    text: String,
    /// The diagnostics that the editor has for this text, if any were sent.
    pub published: Option<Vec<Value>>,
}

struct Folder {
    /// As the editor spells it.
    given: PathBuf,
    resolved: PathBuf,
}

impl Documents {
    pub fn add_folder(&mut self, uri: &str) {
        let folder = |given: PathBuf| Folder { resolved: location::absolute(&given), given };
        self.folders.extend(uri::to_path(uri).map(folder));
    }

    pub fn remove_folder(&mut self, uri: &str) {
        let given = uri::to_path(uri);
        self.folders.retain(|folder| Some(&folder.given) != given.as_ref());
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().map(|folder| &*folder.resolved)
    }

    /// The innermost that holds a file.
    fn folder_around(&self, path: &Path) -> Option<&Folder> {
        let around = self.folders.iter().filter(|folder| path.starts_with(&folder.resolved));
        around.max_by_key(|folder| folder.resolved.as_os_str().len())
    }

    pub fn folder_of(&self, path: &Path) -> Option<&Path> {
        self.folder_around(path).map(|folder| &*folder.resolved)
    }

    pub fn open(&mut self, Named { uri, version, text }: Named) {
        let path = uri::to_path(&uri).map(|path| location::absolute(&path));
        let path = path.filter(|path| Workspace::reads(path, self.folder_of(path)));
        self.by_uri.insert(uri, Document { path, version, text, published: None });
    }

    /// The text of each file that `check` reads.
    pub fn buffers(&self) -> Overlay {
        let buffer = |it: &Document| Some((it.path.clone()?, it.text_as_checked().to_owned()));
        self.by_uri.values().filter_map(buffer).collect()
    }

    /// The editor's name for a file, which may lead through a link, and its document if it is open.
    pub fn find(&self, path: &Path) -> (String, Option<&Document>) {
        if let Some((uri, open)) = self.by_uri.iter().find(|it| it.1.path.as_deref() == Some(path))
        {
            return (uri.clone(), Some(open));
        }
        let through_folder =
            |folder: &Folder| Some(folder.given.join(path.strip_prefix(&folder.resolved).ok()?));
        let given = self.folder_around(path).and_then(through_folder);
        (uri::of_path(given.as_deref().unwrap_or(path)), None)
    }
}

impl Document {
    pub fn change(&mut self, version: Option<i64>, changes: Vec<ContentChange>) {
        for ContentChange { range, text } in changes {
            match range.map(|range| Lines::new(&self.text).span(range)) {
                Some(span) => self.text.replace_range(span, &text),
                None => self.text = text,
            }
        }
        (self.version, self.published) = (version, None);
    }

    /// Most editors keep the byte order mark out of the buffer, as `check` does.
    pub fn has_bom(&self) -> bool {
        self.text.starts_with(BOM)
    }

    fn text_as_checked(&self) -> &str {
        self.text.strip_prefix(BOM).unwrap_or(&self.text)
    }
}
