//! Passes a request to its upstream, and the answer back as it comes.

use std::io::Read;
use std::sync::OnceLock;
use std::time::Duration;

use hyper::body::Bytes;
use hyper::header::{CONTENT_LENGTH, HeaderMap, TRANSFER_ENCODING};
use hyper::{Request, Response};

use super::recording::Entry;
use super::server::Responder;
use crate::endpoint::{self, BaseUrl};

/// These describe one connection, not the call.
const HOP_HEADERS: &[&str] = &[
    "connection", "keep-alive", "proxy-connection", "proxy-authorization", "te", "trailer",
    "transfer-encoding", "upgrade", "expect", "host",
];
const CHUNK_BYTES: usize = 4 << 10;
/// The buffers of each connection, which must hold a response's headers, and one header of a request.
/// Node allows 16 KiB for all of either.
const INPUT_BYTES: usize = 32 << 10;
const OUTPUT_BYTES: usize = 16 << 10;
/// Many servers close an idle connection after five seconds, and a call sent just then would fail.
const MAX_IDLE: Duration = Duration::from_secs(4);

/// The connections to other machines, and to this one.
#[derive(Default)]
pub struct Forwarder([OnceLock<ureq::Agent>; 2]);

impl Forwarder {
    /// Returns once the answer's headers have come. The caller keeps its own time limit.
    pub fn send(
        &self,
        request: &Request<Bytes>,
        upstream: &BaseUrl,
        path: &str,
    ) -> Result<Response<ureq::Body>, ureq::Error> {
        let agent = self.0[usize::from(upstream.is_local)].get_or_init(|| agent(upstream.is_local));
        let query = request.uri().query().map(|query| format!("?{query}")).unwrap_or_default();
        let url = format!("{}{path}{query}", upstream.origin);
        let mut onward = Request::builder().method(request.method()).uri(url).body(())?;
        *onward.headers_mut() = without_hop_headers(request.headers().clone());

        let headers = request.headers();
        if headers.contains_key(CONTENT_LENGTH) || headers.contains_key(TRANSFER_ENCODING) {
            agent.run(onward.map(|()| &request.body()[..]))
        } else {
            agent.run(onward)
        }
    }
}

/// Adds no header of ureq's own.
fn agent(is_local: bool) -> ureq::Agent {
    let config = endpoint::agent_config(is_local).user_agent("").accept("").accept_encoding("");
    let config = config.input_buffer_size(INPUT_BYTES).output_buffer_size(OUTPUT_BYTES);
    config.max_idle_age(MAX_IDLE).allow_non_standard_methods(true).build().into()
}

/// The call is in the file before the caller can see its end, so a kill loses no finished call.
pub fn relay(response: Response<ureq::Body>, responder: Responder, entry: Entry) {
    let (mut head, body) = response.into_parts();
    head.headers = without_hop_headers(head.headers);
    head.version = Default::default();
    entry.answered(head.status);
    let mut bytes_left = body.content_length();
    if bytes_left == Some(0) {
        entry.finish(None);
        responder.start(Response::from_parts(head, ()));
        return;
    }

    let sender = responder.start(Response::from_parts(head, ()));
    let mut reader = body.into_reader();
    loop {
        let mut chunk = vec![0; CHUNK_BYTES];
        match reader.read(&mut chunk) {
            Ok(0) => return entry.finish(None),
            Ok(length) => chunk.truncate(length),
            Err(error) => {
                entry.finish(Some(format!("the reply broke off: {error}")));
                return sender.abort(error);
            }
        }
        entry.add(&chunk);
        bytes_left = bytes_left.map(|left| left.saturating_sub(chunk.len() as u64));
        if bytes_left == Some(0) {
            entry.finish(None);
        }
        if !sender.send(chunk.into()) {
            return entry.finish(Some("the caller left before the reply ended".into()));
        }
    }
}

fn without_hop_headers(mut headers: HeaderMap) -> HeaderMap {
    HOP_HEADERS.iter().for_each(|&name| _ = headers.remove(name));
    headers
}
