//! The file of calls: one JSON object a line, each written whole as soon as its call ends.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};

use anyhow::{Context, Result};
use hyper::StatusCode;
use serde::Serialize;
use tempfile::SpooledTempFile;

use crate::audit::{MAX_RECORD_BYTES, RECORDING_VERSION, inflate};
use crate::endpoint::Secrets;
use crate::own_file::{self, OwnFile};

/// A longer reply waits on disk. A stream spends some 300 bytes on each token.
const BYTES_IN_MEMORY: usize = 8 << 10;

const RECORDING: OwnFile = OwnFile {
    kind: "a recording that this version of `judge-lint record` wrote",
    is_one: |_, start| is_recording(start.as_bytes()),
};

/// Whether a file that starts so holds the lines of this version.
pub fn is_recording(start: &[u8]) -> bool {
    start.starts_with(format!("{{\"judge_lint_recording\":{RECORDING_VERSION},").as_bytes())
}

#[derive(Serialize)]
struct Line {
    judge_lint_recording: u64,
    url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    made_up: bool,
    /// Bodies are kept as text, so that no reader of the line can reorder their keys.
    request: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    response: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// What is known of a call when it starts.
pub struct Call {
    pub url: String,
    pub is_made_up: bool,
    pub request: Vec<u8>,
    pub secrets: Arc<Secrets>,
}

struct OpenCall {
    call: Call,
    status: Option<StatusCode>,
    response: SpooledTempFile,
}

pub struct Recording {
    path: PathBuf,
    from_byte: u64,
    state: Mutex<State>,
}

struct State {
    file: File,
    under_way: BTreeMap<usize, OpenCall>,
    started: usize,
    is_closed: bool,
    failure: Option<io::Error>,
}

/// What one run added to the file.
pub struct Added {
    pub from_byte: u64,
    pub calls: usize,
}

/// A call under way. The default one stands for a request that is not recorded, and does nothing.
#[derive(Default)]
pub struct Entry<'r>(Option<(&'r Recording, usize)>);

impl Recording {
    /// Earlier calls were paid for, so they stay.
    pub fn open(path: &Path) -> Result<Self> {
        RECORDING.check(path)?;
        let (file, from_byte) =
            open_at_new_line(path).with_context(|| format!("cannot write {}", path.display()))?;
        let state =
            State { file, under_way: BTreeMap::new(), started: 0, is_closed: false, failure: None };
        Ok(Recording { path: path.into(), from_byte, state: Mutex::new(state) })
    }

    pub fn begin(&self, call: Call) -> Entry<'_> {
        let mut state = self.state();
        if state.is_closed {
            return Entry::default();
        }
        state.started += 1;
        let id = state.started;
        let response = SpooledTempFile::new(BYTES_IN_MEMORY);
        state.under_way.insert(id, OpenCall { call, status: None, response });
        Entry(Some((self, id)))
    }

    /// Writes the calls still under way, as far as they came. A failed write is reported only here,
    /// so that a full disk does not break the command's calls.
    pub fn close(&self) -> Result<Added> {
        let mut state = self.state();
        state.is_closed = true;
        while let Some((_, call)) = state.under_way.pop_first() {
            state.write(call, Some("the recording ended before the reply did".into()));
        }
        match state.failure.take() {
            Some(error) => Err(error).context(format!("cannot write {}", self.path.display())),
            None => Ok(Added { from_byte: self.from_byte, calls: state.started }),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("no holder panics")
    }
}

impl Entry<'_> {
    pub fn answered(&self, status: StatusCode) {
        self.update(|call| {
            call.status = Some(status);
            Ok(())
        });
    }

    pub fn add(&self, chunk: &[u8]) {
        self.update(|call| call.response.write_all(chunk));
    }

    /// Writes the call, unless that is done already.
    pub fn finish(&self, error: Option<String>) {
        let Some((recording, id)) = self.0 else { return };
        let mut state = recording.state();
        let state = &mut *state;
        match state.under_way.remove(&id) {
            // The allocator keeps what a thread frees for that thread, so 64 long streams would each
            // hold on to their copies. A thread that ends gives them back.
            Some(call) if call.response.is_rolled() => {
                std::thread::scope(|scope| _ = scope.spawn(|| state.write(call, error)).join());
            }
            Some(call) => state.write(call, error),
            None => {}
        }
    }

    fn update(&self, change: impl FnOnce(&mut OpenCall) -> io::Result<()>) {
        let Some((recording, id)) = self.0 else { return };
        let mut state = recording.state();
        if let Some(Err(error)) = state.under_way.get_mut(&id).map(change) {
            state.failure.get_or_insert(error);
        }
    }
}

impl State {
    fn write(&mut self, call: OpenCall, error: Option<String>) {
        let line = call.into_line(error);
        let text_bytes = line.request.len() + line.response.as_ref().map_or(0, String::len);
        // With room for the escapes, as growing would copy it all.
        let mut bytes = Vec::with_capacity(text_bytes + text_bytes / 2);
        serde_json::to_writer(&mut bytes, &line).expect("a line is plain data");
        bytes.push(b'\n');
        if let Err(error) = self.file.write_all(&bytes) {
            self.failure.get_or_insert(error);
        }
    }
}

impl OpenCall {
    fn into_line(self, mut error: Option<String>) -> Line {
        let Call { url, is_made_up, request, secrets } = self.call;
        let text = |bytes: &[u8]| secrets.hide(&String::from_utf8_lossy(bytes));
        let response = self.status.and_then(|_| {
            let plain = plain_bytes(self.response);
            plain.map_err(|why| error.get_or_insert(format!("cannot keep the reply: {why}"))).ok()
        });
        Line {
            judge_lint_recording: RECORDING_VERSION,
            url: secrets.hide(&url),
            status: self.status.map(|status| status.as_u16()),
            made_up: is_made_up,
            request: text(&request),
            response: response.as_deref().map(text),
            error: error.map(|error| secrets.hide(&error)),
        }
    }
}

fn plain_bytes(mut body: SpooledTempFile) -> io::Result<Vec<u8>> {
    let length = body.stream_position()? as usize;
    if length > MAX_RECORD_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_RECORD_BYTES >> 20)));
    }
    let mut bytes = vec![0; length];
    body.rewind()?;
    body.read_exact(&mut bytes)?;
    // What is text already needs no second copy.
    if str::from_utf8(&bytes).is_ok() { Ok(bytes) } else { inflate(&bytes) }
}

/// The file and its length.
fn open_at_new_line(path: &Path) -> io::Result<(File, u64)> {
    let mut file = own_file::create(path, File::options().append(true))?;
    own_file::start_new_line(&mut file)?;
    let length = file.metadata()?.len();
    Ok((file, length))
}
