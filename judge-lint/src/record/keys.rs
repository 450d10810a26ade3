//! Finds the keys that a call carries. No header is recorded, but a server may repeat a key in an
//! error, and a request may hold one for a gateway or a remote tool.

use std::sync::{Arc, LazyLock, Mutex};

use hyper::Request;
use hyper::body::Bytes;
use regex::bytes::Regex;

use crate::endpoint::Secrets;
use crate::pattern::pattern;

/// Words in the name of a header or a query parameter that holds a key.
const KEY_WORDS: &[&str] = &["key", "auth", "token", "secret", "cookie", "password", "signature"];
/// Longer than any token, and short enough to search for.
const MAX_KEY_BYTES: usize = 8 << 10;
/// A shorter word of plain letters is a placeholder, such as `anything`, which a prompt may well hold.
const MIN_KEY_OF_LETTERS: usize = 16;

/// The quotes are bare, so this matches the request's own members, and no JSON inside a prompt.
static KEY_MEMBER: LazyLock<Regex> = pattern!(concat!(
    r#""(?i-u:(?:x-)?api[-_]?key|authorization(?:_token)?|aws_secret_access_key)""#,
    r#"\s*:\s*"((?:Bearer |Basic )?[!#-\[\]-~]+)""#,
));

/// Remembers the last set of keys, as most calls carry the same.
#[derive(Default)]
pub struct KeyFinder(Mutex<Option<(Vec<String>, Arc<Secrets>)>>);

impl KeyFinder {
    /// `keys` are those already known, from the upstream's address.
    pub fn secrets(
        &self,
        request: &Request<Bytes>,
        body: &[u8],
        mut keys: Vec<String>,
    ) -> Arc<Secrets> {
        keys.extend(keys_in(request, body));
        let mut last = self.0.lock().expect("no holder panics");
        last.take_if(|(known, _)| *known != keys);
        last.get_or_insert_with(|| (keys.clone(), Arc::new(Secrets::new(keys)))).1.clone()
    }
}

fn keys_in(request: &Request<Bytes>, body: &[u8]) -> Vec<String> {
    let headers = request.headers().iter();
    let headers = headers.filter_map(|(name, value)| Some((name.as_str(), value.to_str().ok()?)));
    let query = request.uri().query().unwrap_or_default().split('&');
    let named = headers.chain(query.filter_map(|parameter| parameter.split_once('=')));
    let beside = named.filter(|(name, _)| names_a_key(name)).map(|(_, value)| value);
    let inside = KEY_MEMBER
        .captures_iter(body)
        .filter_map(|found| str::from_utf8(found.get(1)?.as_bytes()).ok());

    // The last word of `Bearer sk-...`
    let values = beside.chain(inside).filter_map(|value| value.split_whitespace().next_back());
    let is_placeholder = |value: &str| {
        value.len() < MIN_KEY_OF_LETTERS && value.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    let keys = values.filter(|value| !is_placeholder(value) && value.len() <= MAX_KEY_BYTES);
    keys.map(str::to_owned).collect()
}

fn names_a_key(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    KEY_WORDS.iter().any(|word| name.contains(word)) && name != "idempotency-key"
}
