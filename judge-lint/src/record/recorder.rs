//! Decides how each request is answered, and whether it is recorded.

use std::collections::BTreeMap;
use std::sync::Mutex;

use hyper::body::Bytes;
use hyper::header::{CONTENT_LENGTH, CONTENT_TYPE};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::json;

use super::api::Api;
use super::forward::{self, Forwarder};
use super::keys::KeyFinder;
use super::made_up::{self, Content};
use super::recording::{Call, Entry, Recording};
use super::routes::Routes;
use super::server::{Handler, Responder};
use crate::audit::inflate;
use crate::output::counted;

/// Paths can hold ids, and then there is no end to distinct troubles.
const MAX_TROUBLES: usize = 10;

pub struct Recorder {
    pub routes: Routes,
    pub recording: Recording,
    forwarder: Forwarder,
    keys: KeyFinder,
    /// Why requests got the recorder's own error, and how many did. A client may well swallow it.
    troubles: Mutex<BTreeMap<String, usize>>,
}

impl Handler for Recorder {
    fn handle(&self, request: Request<Bytes>, responder: Responder) {
        if request.headers().contains_key("sec-websocket-key") {
            let why = "a WebSocket cannot pass the recorder".into();
            self.refuse(StatusCode::NOT_IMPLEMENTED, why, responder);
        } else if self.routes.is_offline {
            self.make_up(&request, responder);
        } else {
            self.forward(&request, responder);
        }
    }
}

impl Recorder {
    pub fn new(routes: Routes, recording: Recording) -> Self {
        let (forwarder, keys, troubles) = Default::default();
        Recorder { routes, recording, forwarder, keys, troubles }
    }

    pub fn troubles(&self) -> Vec<String> {
        let troubles = self.troubles.lock().expect("no holder panics");
        troubles
            .iter()
            .map(|(why, &count)| format!("{why} ({})", counted(count, "request")))
            .collect()
    }

    fn forward(&self, request: &Request<Bytes>, responder: Responder) {
        let Some((route, path)) = self.routes.resolve(request.uri().path()) else {
            let why = format!("{} is no path of a known API", request.uri().path());
            return self.refuse(StatusCode::NOT_FOUND, why, responder);
        };
        let entry = self.begin(request, route.upstream.shown(&path), plain_body(request));
        match self.forwarder.send(request, &route.upstream, &path) {
            Ok(response) => forward::relay(response, responder, entry),
            Err(error) => {
                let why = format!("no answer from {}: {error}", route.upstream.origin);
                entry.finish(Some(why.clone()));
                self.refuse(StatusCode::BAD_GATEWAY, why, responder);
            }
        }
    }

    fn make_up(&self, request: &Request<Bytes>, responder: Responder) {
        let uri = request.uri();
        let path = self.routes.split(uri.path()).map_or(uri.path(), |(_, rest)| rest);
        let body = plain_body(request);
        match made_up::reply(path, uri.query().unwrap_or_default(), &body) {
            Ok(content) => {
                let entry = self.begin(request, path.into(), body);
                entry.answered(StatusCode::OK);
                entry.add(content.text.as_bytes());
                entry.finish(None);
                respond(StatusCode::OK, content, responder);
            }
            Err((status, why)) => self.refuse(status, why, responder),
        }
    }

    fn begin(&self, request: &Request<Bytes>, url: String, body: Vec<u8>) -> Entry<'_> {
        if request.method() != Method::POST || Api::of(request.uri().path()).is_none() {
            return Entry::default();
        }
        let secrets = self.keys.secrets(request, &body);
        let is_made_up = self.routes.is_offline;
        self.recording.begin(Call { url, is_made_up, request: body, secrets })
    }

    /// In a shape from which each provider's clients show the message.
    fn refuse(&self, status: StatusCode, why: String, responder: Responder) {
        let message = format!("judge-lint record: {why}");
        let error = json!({"type": "api_error", "code": status.as_u16(), "message": message});
        let mut troubles = self.troubles.lock().expect("no holder panics");
        if troubles.len() < MAX_TROUBLES || troubles.contains_key(&why) {
            *troubles.entry(why).or_default() += 1;
        }
        drop(troubles);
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
