//! Answers the editor's messages.

use std::io;
use std::time::{Duration, Instant};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::de::DeserializeOwned;
use serde_json::{Value, from_value, json};

use super::documents::Documents;
use super::present::{self, QUICK_FIX};
use super::projects::Projects;
use super::protocol::{CodeActions, DocumentEvent, FoldersChanged, Hover, Initialize};
use super::transport;
use crate::finding::Finding;

const WATCHED_FILES: &str = "workspace/didChangeWatchedFiles";
/// A fix rests on the whole project. Where that takes longer, it is worked out only on request.
const UNNOTICED: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Session {
    stage: Stage,
    /// What the editor can do.
    capabilities: Value,
    documents: Documents,
    projects: Projects,
    /// The documents whose diagnostics may be out of date. The edited ones stand last, and go first.
    waiting: Vec<String>,
    slowest_actions: Duration,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Starting,
    Running,
    ShutDown,
}

type Refusal = (ErrorCode, String);

impl Session {
    pub fn handle(&mut self, message: Message) -> io::Result<()> {
        match message {
            Message::Request(Request { id, method, params }) => {
                self.publish()?;
                transport::send(match self.answer(&method, params) {
                    Ok(result) => Response::new_ok(id, result),
                    Err((code, why)) => Response::new_err(id, code as i32, why),
                })
            }
            Message::Notification(_) if self.stage != Stage::Running => Ok(()),
            Message::Notification(note) if note.method == "initialized" => self.ask_for_watcher(),
            Message::Notification(Notification { method, params }) => self
                .take_note(&method, params)
                .or_else(|error| transport::log(&format!("passed over a bad {method}: {error}"))),
            Message::Response(_) => Ok(()),
        }
    }

    fn publish(&mut self) -> io::Result<()> {
        self.catch_up()?;
        while self.publish_one()? {}
        Ok(())
    }

    /// Does a little of the work that waits, so that a new edit can come first. False if none did.
    pub fn work(&mut self) -> io::Result<bool> {
        self.catch_up()?;
        self.publish_one()
    }

    fn catch_up(&mut self) -> io::Result<()> {
        if self.stage != Stage::Running || !self.projects.is_behind() {
            return Ok(());
        }
        self.waiting = self.documents.by_uri.keys().cloned().collect();
        self.waiting.sort_by_key(|uri| self.documents.by_uri[uri].published.is_none());
        self.projects.update(&self.documents).iter().try_for_each(|it| transport::show_error(it))
    }

    /// Sends the diagnostics of the next document that waits, unless the editor has them.
    fn publish_one(&mut self) -> io::Result<bool> {
        let Some(uri) = self.waiting.pop() else { return Ok(false) };
        let findings = self.findings(&uri);
        let Some(document) = self.documents.by_uri.get(&uri) else { return Ok(true) };
        let diagnostic = |finding| present::diagnostic(finding, document, &self.documents);
        let diagnostics: Vec<_> = findings.iter().map(diagnostic).collect();
        if document.published.as_ref() != Some(&diagnostics) {
            send_diagnostics(&uri, document.version, &diagnostics)?;
            self.documents.by_uri.entry(uri).and_modify(|it| it.published = Some(diagnostics));
        }
        Ok(true)
    }

    /// How long to wait for a message when no work waits.
    pub fn time_to_rest(&self) -> Duration {
        let is_idle = self.stage != Stage::Running || self.documents.by_uri.is_empty();
        if is_idle { Duration::MAX } else { self.projects.time_to_next_look() }
    }

    /// Says whether the editor shut the server down.
    pub fn end(self) -> bool {
        let is_orderly = self.stage == Stage::ShutDown;
        // The end of the process frees the syntax trees far quicker.
        std::mem::forget(self);
        is_orderly
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refusal = |code, why: &str| Err((code, format!("{method}: {why}")));
        match (self.stage, method) {
            (Stage::Starting, "initialize") => Ok(self.initialize(parsed(params)?)),
            (Stage::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "initialize first"),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server is shut down"),
            (_, "initialize") => refusal(ErrorCode::InvalidRequest, "the server runs already"),
            (_, "shutdown") => {
                self.stage = Stage::ShutDown;
                Ok(Value::Null)
            }
            (_, "textDocument/hover") => Ok(self.hover(&parsed(params)?).unwrap_or_default()),
            (_, "textDocument/codeAction") => Ok(self.actions(&parsed(params)?).into()),
            _ => refusal(ErrorCode::MethodNotFound, "no such method"),
        }
    }

    fn initialize(&mut self, params: Initialize) -> Value {
        const WHOLE_TEXT: u8 = 1;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        folders.chain(params.root_uri).for_each(|uri| self.documents.add_folder(&uri));
        // Paths in messages start from here. If the folder is gone, they are merely longer.
        _ = self.documents.folders().next().map(std::env::set_current_dir);
        (self.stage, self.capabilities) = (Stage::Running, params.capabilities);
        json!({
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": {"openClose": true, "change": WHOLE_TEXT, "save": true},
                "hoverProvider": true,
                "codeActionProvider": {"codeActionKinds": [QUICK_FIX]},
                "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
            },
            "serverInfo": {"name": "judge-lint", "version": env!("CARGO_PKG_VERSION")},
        })
    }

    fn ask_for_watcher(&self) -> io::Result<()> {
        if self.capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] != true {
            return Ok(());
        }
        let options = json!({"watchers": [{"globPattern": "**/*"}]});
        let watcher = json!({"id": "files", "method": WATCHED_FILES, "registerOptions": options});
        let params = json!({"registrations": [watcher]});
        transport::send(Request::new(1.into(), "client/registerCapability".into(), params))
    }

    fn take_note(&mut self, method: &str, params: Value) -> anyhow::Result<()> {
        match method {
            "textDocument/didChange" => {
                let DocumentEvent { text_document, content_changes } = from_value(params)?;
                if let Some(document) = self.documents.by_uri.get_mut(&text_document.uri) {
                    document.change(text_document.version, content_changes);
                    self.projects.note_edit();
                }
            }
            "textDocument/didOpen" => {
                self.documents.open(from_value::<DocumentEvent>(params)?.text_document);
                self.projects.look_next_time();
            }
            "textDocument/didClose" => {
                let uri = from_value::<DocumentEvent>(params)?.text_document.uri;
                self.documents.by_uri.remove(&uri);
                self.projects.look_next_time();
                send_diagnostics(&uri, None, &[])?;
            }
            "textDocument/didSave" => self.projects.look_next_time(),
            "workspace/didChangeWorkspaceFolders" => {
                let FoldersChanged { event } = from_value(params)?;
                event.removed.iter().for_each(|folder| self.documents.remove_folder(&folder.uri));
                event.added.iter().for_each(|folder| self.documents.add_folder(&folder.uri));
                self.projects.look_next_time();
            }
            WATCHED_FILES => self.projects.note_file_event(),
            _ => {}
        }
        Ok(())
    }

    fn findings(&mut self, uri: &str) -> Vec<Finding> {
        let path = self.documents.by_uri.get(uri).and_then(|document| document.path.as_deref());
        path.and_then(|path| Some(self.projects.of(path)?.findings(path))).unwrap_or_default()
    }

    fn hover(&mut self, Hover { text_document, position }: &Hover) -> Option<Value> {
        let findings = self.findings(&text_document.uri);
        let document = self.documents.by_uri.get(&text_document.uri)?;
        let finding = findings.iter().find(|it| present::range(it, document).holds(*position))?;
        Some(present::hover(finding, document))
    }

    /// The findings on the lines that the editor asks about.
    fn asked_about(&mut self, params: &CodeActions) -> Vec<Finding> {
        let mut findings = self.findings(&params.text_document.uri);
        findings.retain(|finding| {
            let document = &self.documents.by_uri[&params.text_document.uri];
            present::range(finding, document).shares_a_line_with(params.range)
        });
        findings
    }

    fn actions(&mut self, params: &CodeActions) -> Vec<Value> {
        let would_stall = params.context.is_automatic() && self.slowest_actions > UNNOTICED;
        if would_stall || !params.context.wants(QUICK_FIX) || self.asked_about(params).is_empty() {
            return Vec::new();
        }
        // A fix may edit a file that is not open, and must not rest on an old reading of it.
        self.projects.look_next_time();
        // If the editor has gone, sending the answer finds that out.
        _ = self.publish();

        let is_versioned =
            self.capabilities["workspace"]["workspaceEdit"]["documentChanges"] == true;
        let (start, mut actions) = (Instant::now(), Vec::<Value>::new());
        for finding in self.asked_about(params) {
            let document = &self.documents.by_uri[&params.text_document.uri];
            let diagnostic = present::diagnostic(&finding, document, &self.documents);
            let remedies = |path| Some(self.projects.of(path)?.remedies(path, &finding));
            for remedy in document.path.as_deref().and_then(remedies).unwrap_or_default() {
                let action = present::action(&remedy, &diagnostic, &self.documents, is_versioned);
                // The findings of one judge share their fix.
                if actions.iter().all(|known| known["edit"] != action["edit"]) {
                    actions.push(action);
                }
            }
        }
        self.slowest_actions = self.slowest_actions.max(start.elapsed());
        actions
    }
}

fn parsed<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))
}

fn send_diagnostics(uri: &str, version: Option<i64>, diagnostics: &[Value]) -> io::Result<()> {
    let mut params = json!({"uri": uri, "diagnostics": diagnostics});
    if let Some(version) = version {
        params["version"] = version.into();
    }
    transport::notify("textDocument/publishDiagnostics", params)
}
