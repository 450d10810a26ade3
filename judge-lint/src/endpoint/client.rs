//! Posts a request, and tries again while that can help.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail};
use serde_json::Value;
use ureq::http::HeaderMap;

use super::{Api, Secrets, agent};
use crate::output::excerpt;

const MAX_RESPONSE: u64 = 16 << 20;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// A server that asks for a longer wait is out of quota, and the run is better resumed later.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(120);

const CHECK_KEY: &str = "check the key, and name its variable with --api-key-env";
const CHECK_MODEL: &str = "check --model, --api and --base-url";
const CHECK_ACCOUNT: &str = "check the account's credit, then resume with the same command";

/// Errors that some providers send with a status that would otherwise concern one call only.
const FATAL_PHRASES: &[(&str, &str)] = &[
    ("api_key_invalid", CHECK_KEY),
    ("invalid_api_key", CHECK_KEY),
    ("api key not valid", CHECK_KEY),
    ("model_not_found", CHECK_MODEL),
    ("model not found", CHECK_MODEL),
    ("does not exist", CHECK_MODEL),
    ("unknown model", CHECK_MODEL),
    ("invalid model", CHECK_MODEL),
    ("not a valid model", CHECK_MODEL),
    ("insufficient_quota", CHECK_ACCOUNT),
    ("credit balance", CHECK_ACCOUNT),
];

pub struct Settings {
    pub url: String,
    pub shown_url: String,
    pub is_local: bool,
    pub api: Api,
    pub key: Option<String>,
    pub secrets: Secrets,
    pub timeout: Duration,
    pub retries: u32,
}

pub struct Client {
    settings: Settings,
    agent: ureq::Agent,
    /// A rate limit holds for all callers, so all of them wait it out.
    not_before: Mutex<Instant>,
    stopped: AtomicBool,
}

/// The last attempt at one call.
pub struct Exchange {
    /// The status and the body, or why none came.
    pub response: Result<(u16, String), String>,
    pub attempts: u32,
    pub latency: Duration,
}

/// Whether the same request may fare better later.
pub fn is_transient(status: Option<u16>) -> bool {
    matches!(status, None | Some(408 | 409 | 425 | 429 | 500..))
}

impl Exchange {
    pub fn status(&self) -> Option<u16> {
        self.response.as_ref().ok().map(|response| response.0)
    }

    /// What went wrong, in the provider's words where it gave any.
    pub fn complaint(&self) -> String {
        let (status, body) = match &self.response {
            Ok(response) => response,
            Err(cause) => return cause.clone(),
        };
        let json: Value = serde_json::from_str(body).unwrap_or_default();
        let places = ["/error/message", "/error", "/message", "/detail"];
        let message = places.into_iter().find_map(|place| json.pointer(place)?.as_str());
        format!("HTTP {status}: {}", excerpt(message.unwrap_or(body), 300))
    }

    /// What to do, if no other call can succeed either.
    fn fatal_advice(&self) -> Option<&'static str> {
        match self.response.as_ref().ok()? {
            (401 | 403, _) => Some(CHECK_KEY),
            (402, _) => Some(CHECK_ACCOUNT),
            (404 | 405, _) => Some(CHECK_MODEL),
            (300..400, _) => {
                Some("a redirect could carry the key elsewhere; give the final --base-url")
            }
            (400..500, body) => {
                let body = body.to_lowercase();
                FATAL_PHRASES.iter().find(|(phrase, _)| body.contains(phrase)).map(|row| row.1)
            }
            _ => None,
        }
    }
}

impl Client {
    pub fn new(settings: Settings) -> Self {
        let agent = agent(settings.is_local, Some(settings.timeout));
        Client {
            settings,
            agent,
            not_before: Mutex::new(Instant::now()),
            stopped: AtomicBool::new(false),
        }
    }

    /// Calls under way may finish, and no other starts.
    pub fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }

    pub fn shown_url(&self) -> &str {
        &self.settings.shown_url
    }

    /// An error means that the run must stop, and `None` that it already has.
    pub fn post(&self, body: &str) -> Result<Option<Exchange>> {
        let (mut attempts, mut own_turn) = (0, Instant::now());
        while self.wait_until(own_turn) {
            attempts += 1;
            let started = Instant::now();
            let (response, asked_wait) = match self.send(body) {
                Ok((status, body, wait)) => (Ok((status, body)), wait),
                Err(error) => (Err(self.settings.secrets.hide(&error.to_string())), None),
            };
            let exchange = Exchange { response, attempts, latency: started.elapsed() };
            if let Some(advice) = exchange.fatal_advice() {
                bail!("{} answered {}\nhelp: {advice}", self.shown_url(), exchange.complaint());
            }
            if !is_transient(exchange.status()) {
                return Ok(Some(exchange));
            }
            if let Some(wait) = asked_wait {
                if wait > MAX_RETRY_AFTER {
                    let (complaint, seconds) = (exchange.complaint(), wait.as_secs());
                    bail!(
                        "{complaint}\nhelp: the server asks for a wait of {seconds} s; then resume with the same command"
                    );
                }
                let mut not_before = self.not_before.lock().expect("no holder panics");
                *not_before = (*not_before).max(Instant::now() + wait);
            }
            if attempts > self.settings.retries {
                return Ok(Some(exchange));
            }
            let backoff = (FIRST_BACKOFF * (1 << (attempts - 1))).min(MAX_BACKOFF);
            own_turn = Instant::now()
                + asked_wait.unwrap_or(backoff.mul_f64(rand::random_range(0.75..1.0)));
        }
        Ok(None)
    }

    /// False if the client was stopped meanwhile.
    fn wait_until(&self, own_turn: Instant) -> bool {
        while !self.stopped.load(Ordering::Relaxed) {
            let turn = own_turn.max(*self.not_before.lock().expect("no holder panics"));
            match turn.saturating_duration_since(Instant::now()) {
                Duration::ZERO => return true,
                left => std::thread::sleep(left.min(Duration::from_millis(100))),
            }
        }
        false
    }

    fn send(&self, body: &str) -> Result<(u16, String, Option<Duration>), ureq::Error> {
        let Settings { url, api, key, .. } = &self.settings;
        let headers = api.headers(key.as_deref()).into_iter();
        let request = headers
            .fold(self.agent.post(url), |request, (name, value)| request.header(name, value));
        let mut response = request.send(body)?;
        // ureq's own limit counts bytes before they are unzipped.
        let mut bytes = Vec::new();
        std::io::copy(
            &mut std::io::Read::take(response.body_mut().as_reader(), MAX_RESPONSE),
            &mut bytes,
        )?;
        let body = self.settings.secrets.hide(&String::from_utf8_lossy(&bytes));
        Ok((response.status().as_u16(), body, retry_after(response.headers())))
    }
}

/// `Retry-After` holds seconds or a date.
fn retry_after(headers: &HeaderMap) -> Option<Duration> {
    let text = headers.get("retry-after")?.to_str().ok()?.trim();
    match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok(),
    }
}
