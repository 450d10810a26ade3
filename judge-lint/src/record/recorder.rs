//! Decides how each request is answered, and whether it is recorded.

use std::collections::BTreeMap;
use std::sync::Mutex;

use hyper::body::Bytes;
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;

use super::forward::{self, Forwarder};
use super::keys::KeyFinder;
use super::made_up::{self, Content};
use super::recording::{Call, Entry, Recording};
use super::server::{Handler, Responder};
use super::upstreams::Upstreams;
use crate::audit::inflate;
use crate::endpoint::{BaseUrl, Route};
use crate::output::counted;

/// Paths can hold ids, and then there is no end to distinct notes.
const MAX_NOTES: usize = 10;

pub struct Recorder {
    pub upstreams: Upstreams,
    pub recording: Recording,
    forwarder: Forwarder,
    keys: KeyFinder,
    /// What was refused or not recorded, and how often. A client may well swallow an error.
    notes: Mutex<BTreeMap<String, usize>>,
}

impl Handler for Recorder {
    fn handle(&self, request: Request<Bytes>, responder: Responder) {
        if request.headers().contains_key("sec-websocket-key") {
            let why = "a WebSocket cannot pass the recorder".into();
            self.refuse(StatusCode::NOT_IMPLEMENTED, why, responder);
        } else if self.upstreams.is_offline {
            self.make_up(&request, responder);
        } else {
            self.forward(&request, responder);
        }
    }
}

impl Recorder {
    pub fn new(upstreams: Upstreams, recording: Recording) -> Self {
        let (forwarder, keys, notes) = Default::default();
        Recorder { upstreams, recording, forwarder, keys, notes }
    }

    pub fn notes(&self) -> Vec<String> {
        let notes = self.notes.lock().expect("no holder panics");
        notes.iter().map(|(why, &count)| format!("{why} ({})", counted(count, "request"))).collect()
    }

    fn forward(&self, request: &Request<Bytes>, responder: Responder) {
        let Some((upstream, path)) = self.upstreams.resolve(request.uri().path()) else {
            let why = format!("{} is no path of a known API", request.uri().path());
            return self.refuse(StatusCode::NOT_FOUND, why, responder);
        };
        let entry = self.begin(request, Some(&upstream.base), upstream.base.shown(&path));
        match self.forwarder.send(request, &upstream.base, &path) {
            Ok(response) => forward::relay(response, responder, entry),
            Err(error) => {
                let why = format!("no answer from {}: {error}", upstream.base.origin);
                entry.finish(Some(why.clone()));
                self.refuse(StatusCode::BAD_GATEWAY, why, responder);
            }
        }
    }

    fn make_up(&self, request: &Request<Bytes>, responder: Responder) {
        let uri = request.uri();
        let (origin, path) = match self.upstreams.split(uri.path()) {
            Some((upstream, rest)) => (&*upstream.named_origin, rest),
            None => ("", uri.path()),
        };
        match made_up::reply(path, uri.query().unwrap_or_default(), &plain_body(request)) {
            Ok(content) => {
                let entry = self.begin(request, None, format!("{origin}{path}"));
                entry.answered(StatusCode::OK);
                entry.add(content.text.as_bytes());
                entry.finish(None);
                respond(StatusCode::OK, content, responder);
            }
            Err((status, why)) => self.refuse(status, why, responder),
        }
    }

    /// `upstream` is none for a call whose reply is made up.
    fn begin(
        &self,
        request: &Request<Bytes>,
        upstream: Option<&BaseUrl>,
        url: String,
    ) -> Entry<'_> {
        if request.method() != Method::POST {
            return Entry::default();
        }
        if Route::of_path(&url).is_none() {
            self.note(format!("did not record {url}, which is no known way to ask for a reply"));
            return Entry::default();
        }
        let body = plain_body(request);
        let in_address = upstream.map(BaseUrl::secrets).unwrap_or_default();
        let secrets = self.keys.secrets(request, &body, in_address);
        self.recording.begin(Call { url, is_made_up: upstream.is_none(), request: body, secrets })
    }

    fn note(&self, text: String) {
        let mut notes = self.notes.lock().expect("no holder panics");
        if notes.len() < MAX_NOTES || notes.contains_key(&text) {
            *notes.entry(text).or_default() += 1;
        }
    }

    /// In a shape from which each provider's clients show the message.
    fn refuse(&self, status: StatusCode, why: String, responder: Responder) {
        let message = format!("judge-lint record: {why}");
        let error = json!({"type": "api_error", "code": status.as_u16(), "message": message});
        self.note(why);
        respond(status, Content::json(&json!({"type": "error", "error": error})), responder);
    }
}

/// A request may be zipped too. One that cannot be unzipped is kept as it came.
fn plain_body(request: &Request<Bytes>) -> Vec<u8> {
    let is_zipped = request.headers().contains_key("content-encoding");
    let unzipped = is_zipped.then(|| inflate(request.body()).ok()).flatten();
    unzipped.unwrap_or_else(|| request.body().to_vec())
}

fn respond(status: StatusCode, content: Content, responder: Responder) {
    let head = Response::builder()
        .status(status)
        .header(CONTENT_TYPE, content.media_type)
        .header(CONTENT_LENGTH, content.text.len());
    responder.start(head.body(()).expect("the headers are valid")).send(content.text.into());
}
