//! Messages on standard input and output.
//!
//! lsp-server's own reader stops at the first bad message, and allocates whatever length it is told.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};
use std::sync::LazyLock;

use lsp_server::{Message, Notification};
use regex::{Captures, Regex};
use serde_json::{Value, json};

use crate::pattern::pattern;

/// Far more than the largest file that `check` parses.
const MAX_MESSAGE_BYTES: u64 = 1 << 30;
const LENGTH_HEADER: &str = "content-length:";

/// The next message, or why it is none. `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> Option<Result<Message, String>> {
    let length = read_headers(input)?;
    if length > MAX_MESSAGE_BYTES {
        return Some(Err(format!("passed over a message that claims {length} bytes")));
    }
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body).ok()?;
    let body = String::from_utf8_lossy(&body);
    let message = serde_json::from_str(&body)
        .or_else(|_| serde_json::from_str(&without_lone_surrogates(&body)));
    Some(message.map_err(|error| format!("passed over a message that is not JSON-RPC: {error}")))
}

/// Gives the length of the body. What stands before that header is the rest of a bad message.
fn read_headers(input: &mut impl BufRead) -> Option<u64> {
    let mut length = None;
    for line in input.split(b'\n') {
        let line = String::from_utf8_lossy(&line.ok()?).to_ascii_lowercase();
        if let Some((_, value)) = line.rsplit_once(LENGTH_HEADER) {
            length = value.trim().parse().ok();
        } else if line.trim().is_empty() && length.is_some() {
            return length;
        }
    }
    None
}

/// A buffer in VS Code may hold half an emoji, which no Rust string can. U+FFFD is as wide.
fn without_lone_surrogates(json: &str) -> Cow<'_, str> {
    static ESCAPES: LazyLock<Regex> = pattern!(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)");
    ESCAPES.replace_all(json, |found: &Captures| {
        found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned()
    })
}

pub fn is_exit(message: &Message) -> bool {
    matches!(message, Message::Notification(note) if note.method == "exit")
}

pub fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub fn notify(method: &str, params: Value) -> io::Result<()> {
    send(Notification { method: method.to_owned(), params })
}

/// For the editor's log of this server.
pub fn log(text: &str) -> io::Result<()> {
    const WARNING: u8 = 2;
    notify("window/logMessage", json!({"type": WARNING, "message": text}))
}

/// For the user to see at once.
pub fn show_error(text: &str) -> io::Result<()> {
    const ERROR: u8 = 1;
    notify("window/showMessage", json!({"type": ERROR, "message": text}))
}
