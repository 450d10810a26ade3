//! The parts of the editor's messages that we read.

use serde::Deserialize;
use serde_json::Value;

use super::position::{Position, Range};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Initialize {
    #[serde(default)]
    pub capabilities: Value,
    pub workspace_folders: Option<Vec<Named>>,
    pub root_uri: Option<String>,
}

/// A folder or a document.
#[derive(Deserialize)]
pub struct Named {
    pub uri: String,
    pub version: Option<i64>,
    /// Only of a document that is being opened.
    #[serde(default)]
    pub text: String,
}

#[derive(Deserialize)]
pub struct FoldersChanged {
    pub event: FolderEvent,
}

#[derive(Deserialize)]
pub struct FolderEvent {
    pub added: Vec<Named>,
    pub removed: Vec<Named>,
}

/// That a document was opened, changed, saved or closed.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DocumentEvent {
    pub text_document: Named,
    #[serde(default)]
    pub content_changes: Vec<ContentChange>,
}

#[derive(Deserialize)]
pub struct ContentChange {
    /// `None` for the whole text.
    pub range: Option<Range>,
    pub text: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hover {
    pub text_document: Named,
    pub position: Position,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CodeActions {
    pub text_document: Named,
    pub range: Range,
    #[serde(default)]
    pub context: ActionContext,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ActionContext {
    /// The kinds of action that are wanted, if not all.
    only: Option<Vec<String>>,
    trigger_kind: Option<u8>,
}

impl ActionContext {
    pub fn wants(&self, kind: &str) -> bool {
        self.only.as_ref().is_none_or(|only| only.iter().any(|it| it.is_empty() || it == kind))
    }

    /// Whether the editor asks by itself, as when the cursor moves.
    pub fn is_automatic(&self) -> bool {
        self.trigger_kind == Some(2)
    }
}
