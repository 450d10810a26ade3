//! Posts a request, and tries again while that can help.

use std::io::Read;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use ureq::http::HeaderMap;

use super::{Exchange, Secrets, agent_config};

const MAX_RESPONSE: u64 = 16 << 20;
const FIRST_BACKOFF: Duration = Duration::from_millis(500);
const MAX_BACKOFF: Duration = Duration::from_secs(30);
/// A server that asks for a longer wait is out of quota, and the run is better resumed later.
const MAX_RETRY_AFTER: Duration = Duration::from_secs(120);

pub struct Settings {
    pub url: String,
    pub shown_url: String,
    pub is_local: bool,
    pub headers: Vec<(&'static str, String)>,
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

impl Client {
    pub fn new(settings: Settings) -> Self {
        let agent =
            agent_config(settings.is_local).timeout_global(Some(settings.timeout)).build().into();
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

    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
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
            let (response, headers) = match self.send(body) {
                Ok((status, body, headers)) => (Ok((status, body)), headers),
                Err(error) => {
                    (Err(self.settings.secrets.hide(&error.to_string())), HeaderMap::new())
                }
            };
            let exchange = Exchange { response, attempts, latency: started.elapsed() };
            if let Some(advice) = exchange.fatal_advice() {
                bail!("{} answered {}\nhelp: {advice}", self.shown_url(), exchange.complaint());
            }
            if !exchange.is_worth_retrying(&headers) {
                return Ok(Some(exchange));
            }
            let asked_wait = exchange.asked_wait(&headers);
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
        while !self.is_stopped() {
            let turn = own_turn.max(*self.not_before.lock().expect("no holder panics"));
            match turn.saturating_duration_since(Instant::now()) {
                Duration::ZERO => return true,
                left => std::thread::sleep(left.min(Duration::from_millis(100))),
            }
        }
        false
    }

    fn send(&self, body: &str) -> Result<(u16, String, HeaderMap), ureq::Error> {
        let Settings { url, headers, .. } = &self.settings;
        let request = headers
            .iter()
            .fold(self.agent.post(url), |request, (name, value)| request.header(*name, value));
        let mut response = request.send(body)?;
        let mut bytes = Vec::new();
        response.body_mut().as_reader().take(MAX_RESPONSE).read_to_end(&mut bytes)?;
        let body = self.settings.secrets.hide(&String::from_utf8_lossy(&bytes));
        Ok((response.status().as_u16(), body, std::mem::take(response.headers_mut())))
    }
}
