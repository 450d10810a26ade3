//! What a server's answer means for the call, and for the calls still to come.

use std::time::{Duration, SystemTime};

use serde_json::Value;
use ureq::http::HeaderMap;

use crate::output::excerpt;

pub const CHECK_KEY: &str = "check the key, and name its variable with --api-key-env";
const CHECK_MODEL: &str = "check --model, --api and --base-url";
const CHECK_ACCOUNT: &str = "check the account's credit, then resume with the same command";
const WAIT_A_DAY: &str = "the day's quota is used up; resume with the same command once it resets";

/// Errors that some providers send with a status that would otherwise concern one call only.
const FATAL_PHRASES: &[(&str, &str)] = &[
    ("api_key_invalid", CHECK_KEY),
    ("invalid_api_key", CHECK_KEY),
    ("api key not valid", CHECK_KEY),
    ("model_not_found", CHECK_MODEL),
    ("model not found", CHECK_MODEL),
    ("model does not exist", CHECK_MODEL),
    ("unknown model", CHECK_MODEL),
    ("invalid model", CHECK_MODEL),
    ("not a valid model", CHECK_MODEL),
    ("insufficient_quota", CHECK_ACCOUNT),
    ("credit balance", CHECK_ACCOUNT),
];
/// How a filter ahead of the model turns a prompt away, with a 400 or a 403.
const FILTER_PHRASES: &[&str] = &[
    "content_filter", "content_policy", "content policy", "content management policy",
    "invalid_prompt", "moderation", "flagged",
];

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

    fn body(&self) -> &str {
        self.response.as_ref().map_or("", |response| &response.1)
    }

    /// Null if the body is not JSON. Gemini's route for OpenAI's clients puts an error in a list.
    fn json(&self) -> Value {
        match serde_json::from_str(self.body()).unwrap_or_default() {
            Value::Array(all) => all.into_iter().next().unwrap_or_default(),
            json => json,
        }
    }

    /// What went wrong, in the provider's words where it gave any.
    pub fn complaint(&self) -> String {
        let (status, body) = match &self.response {
            Ok(response) => response,
            Err(cause) => return cause.clone(),
        };
        let (json, places) = (self.json(), ["/error/message", "/error", "/message", "/detail"]);
        let message = places.into_iter().find_map(|place| json.pointer(place)?.as_str());
        format!("HTTP {status}: {}", excerpt(message.unwrap_or(body), 300))
    }

    /// Why this one prompt was turned away, if the provider says.
    pub fn refusal(&self) -> Option<String> {
        if let Some(400 | 403) = self.status() {
            let body = self.body().to_lowercase();
            return FILTER_PHRASES.iter().any(|it| body.contains(it)).then(|| self.complaint());
        }
        let json = self.json();
        if let Some(reason) = json["promptFeedback"]["blockReason"].as_str() {
            return Some(format!("the prompt was blocked: {}", excerpt(reason, 60)));
        }
        let details = &json["stop_details"];
        let said = ["category", "explanation"].into_iter().filter_map(|key| details[key].as_str());
        let said = excerpt(&said.collect::<Vec<_>>().join(": "), 200);
        (json["stop_reason"] == "refusal" && !said.is_empty())
            .then(|| format!("the model refused ({said})"))
    }

    /// Whether Anthropic says to discard the reply, however sound it looks.
    pub fn broke_its_schema(&self) -> bool {
        self.json()["stop_reason"] == "schema_enforcement_failed"
    }

    /// What to do, if no other call can succeed either. A 403 does not show that, as firewalls send
    /// one for the text of a single item.
    pub(super) fn fatal_advice(&self) -> Option<&'static str> {
        match self.status()? {
            401 => Some(CHECK_KEY),
            402 => Some(CHECK_ACCOUNT),
            404 | 405 => Some(CHECK_MODEL),
            300..400 => Some("a redirect could carry the key elsewhere; give the final --base-url"),
            429 if self.is_out_of_daily_quota() => Some(WAIT_A_DAY),
            400..500 if self.refusal().is_none() => {
                let body = self.body().to_lowercase();
                FATAL_PHRASES.iter().find(|(phrase, _)| body.contains(phrase)).map(|row| row.1)
            }
            _ => None,
        }
    }

    /// Gemini's quota for a day asks for as short a wait as its quota for a minute.
    fn is_out_of_daily_quota(&self) -> bool {
        let json = self.json();
        let mut quotas = error_details(&json).flat_map(|it| it["violations"].as_array()).flatten();
        quotas.any(|quota| quota["quotaId"].as_str().is_some_and(|id| id.contains("PerDay")))
    }

    /// The server's own word overrules the status, as it does in OpenAI's and Anthropic's SDKs.
    pub(super) fn is_worth_retrying(&self, headers: &HeaderMap) -> bool {
        match header(headers, "x-should-retry") {
            _ if matches!(self.status(), Some(200..300)) => false,
            Some(word @ ("true" | "false")) => word == "true",
            _ => is_transient(self.status()),
        }
    }

    /// How long the server asks us to wait. `Retry-After` holds seconds or a date.
    pub(super) fn asked_wait(&self, headers: &HeaderMap) -> Option<Duration> {
        let seconds = |text: &str| Duration::try_from_secs_f64(text.parse().ok()?).ok();
        let until =
            |text| httpdate::parse_http_date(text).ok()?.duration_since(SystemTime::now()).ok();
        let json = self.json();
        let delay =
            error_details(&json).find_map(|it| it["retryDelay"].as_str()?.strip_suffix('s'));
        (header(headers, "retry-after-ms").and_then(seconds).map(|wait| wait / 1000))
            .or(header(headers, "retry-after").and_then(|text| seconds(text).or(until(text))))
            .or(delay.and_then(seconds))
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

fn error_details(body: &Value) -> impl Iterator<Item = &Value> {
    body["error"]["details"].as_array().into_iter().flatten()
}
