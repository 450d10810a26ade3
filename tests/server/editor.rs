//! A client of the real binary.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::Project;

/// Only so that a server that hangs fails its test.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    server: Child,
    inbox: Receiver<Value>,
    root: PathBuf,
    version: i64,
    /// By URI.
    buffers: BTreeMap<String, String>,
    diagnostics: BTreeMap<String, Vec<Value>>,
    /// What the server has sent besides answers and diagnostics.
    pub heard: Vec<Value>,
}

impl Editor {
    pub fn start(project: &Project) -> Self {
        let mut editor = Editor::uninitialized(project, project.path());
        editor.initialize(json!({"rootUri": editor.uri(""), "capabilities": {}}));
        editor
    }

    /// Names are taken from `root`.
    pub fn uninitialized(project: &Project, root: &Path) -> Self {
        let mut command = project.command(&["server"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, inbox) = mpsc::channel();
        std::thread::spawn(move || {
            let mut messages = std::iter::from_fn(|| Message::read(&mut output).unwrap());
            messages.try_for_each(|message| sender.send(json!(message)))
        });
        let (version, buffers, diagnostics, heard) = Default::default();
        Editor { server, inbox, root: root.to_owned(), version, buffers, diagnostics, heard }
    }

    pub fn initialize(&mut self, params: Value) {
        assert_eq!(
            self.request("initialize", params)["result"]["serverInfo"]["name"],
            "judge-lint"
        );
        self.notify("initialized", json!({}));
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.root.join(name).to_string_lossy().replace('\\', "/");
        format!(
            "file:///{}",
            path.trim_start_matches('/').replace(' ', "%20").replace('é', "%C3%A9")
        )
    }

    pub fn write(&mut self, bytes: impl AsRef<[u8]>) {
        self.server.stdin.as_ref().unwrap().write_all(bytes.as_ref()).unwrap();
    }

    pub fn send(&mut self, body: impl AsRef<[u8]>) {
        self.write(format!("Content-Length: {}\r\n\r\n", body.as_ref().len()));
        self.write(body);
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({"jsonrpc": "2.0", "method": method, "params": params}).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            json!({"jsonrpc": "2.0", "id": "q", "method": method, "params": params}).to_string(),
        );
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == "q").unwrap()
    }

    fn receive(&mut self) -> Value {
        let message = self.inbox.recv_timeout(PATIENCE).expect("the server goes on talking");
        let params = &message["params"];
        match message["method"].as_str() {
            Some("textDocument/publishDiagnostics") => {
                let list = params["diagnostics"].as_array().unwrap().clone();
                self.diagnostics.insert(params["uri"].as_str().unwrap().into(), list);
            }
            Some(_) => self.heard.push(message.clone()),
            None => {}
        }
        message
    }

    pub fn open(&mut self, name: &str, text: &str) {
        self.version += 1;
        self.buffers.insert(self.uri(name), text.into());
        let document = json!({"uri": self.uri(name), "version": self.version, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn change(&mut self, name: &str, text: &str) {
        self.version += 1;
        self.buffers.insert(self.uri(name), text.into());
        let document = json!({"uri": self.uri(name), "version": self.version});
        let params = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        self.notify("textDocument/didChange", params);
    }

    pub fn close(&mut self, name: &str) {
        self.buffers.remove(&self.uri(name));
        self.notify("textDocument/didClose", json!({"textDocument": {"uri": self.uri(name)}}));
    }

    pub fn hover(&mut self, name: &str, position: &Value) -> Value {
        let params = json!({"textDocument": {"uri": self.uri(name)}, "position": position});
        self.request("textDocument/hover", params)["result"].take()
    }

    /// The server publishes before it answers anything.
    pub fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.hover(name, &json!({"line": 0, "character": 0}));
        self.diagnostics[&self.uri(name)].clone()
    }

    pub fn count(&mut self, name: &str) -> usize {
        self.diagnostics(name).len()
    }

    /// Sends nothing, and returns once the file has this many diagnostics.
    pub fn await_count(&mut self, name: &str, count: usize) {
        while self.diagnostics[&self.uri(name)].len() != count {
            self.receive();
        }
    }

    pub fn actions(&mut self, name: &str, range: &Value) -> Vec<Value> {
        let params =
            json!({"textDocument": {"uri": self.uri(name)}, "range": range, "context": {}});
        self.request("textDocument/codeAction", params)["result"].as_array().unwrap().clone()
    }

    /// What an action makes of a file.
    pub fn edited(&self, name: &str, action: &Value) -> String {
        let on_disk = || std::fs::read_to_string(self.root.join(name)).unwrap();
        let old = self.buffers.get(&self.uri(name)).cloned().unwrap_or_else(on_disk);
        let mut units: Vec<u16> = old.encode_utf16().collect();
        let offset = |position: &Value| {
            let [line, character] =
                ["line", "character"].map(|key| position[key].as_u64().unwrap() as usize);
            let above = old.split_inclusive('\n').take(line);
            above.map(|line| line.encode_utf16().count()).sum::<usize>() + character
        };
        for edit in action["edit"]["changes"][self.uri(name)].as_array().unwrap().iter().rev() {
            let span = offset(&edit["range"]["start"])..offset(&edit["range"]["end"]);
            units.splice(span, edit["newText"].as_str().unwrap().encode_utf16());
        }
        String::from_utf16(&units).unwrap()
    }

    /// Closes its input, and gives its exit code.
    pub fn exit_code(&mut self) -> Option<i32> {
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}
