//! A model: where it is, what to send it, and how to get an answer.

mod agent;
mod api;
mod client;
mod exchange;
mod route;
mod secrets;
mod strict;
mod token_limit;
mod url;

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

pub use agent::agent_config;
pub use api::{Api, Message, chat_format};
pub use client::Client;
pub use exchange::{CHECK_KEY, Exchange, is_transient};
pub use route::Route;
pub use secrets::Secrets;
pub use token_limit::TokenLimit;
pub use url::BaseUrl;

/// Options that would replace what a trial measures, or change the form of the response.
const RESERVED: &str = "model messages contents stream n response_format output_config.format \
    generationConfig.responseJsonSchema generationConfig.responseSchema generationConfig.candidateCount \
    input text.format";

#[derive(clap::Args)]
#[command(next_help_heading = "Endpoint")]
pub struct EndpointArgs {
    /// Another server that speaks the API, such as http://127.0.0.1:8080/v1 [default: OPENAI_BASE_URL,
    /// ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL, or else the provider]
    #[arg(long, value_name = "URL")]
    pub base_url: Option<String>,
    /// The variable that holds the key [default: OPENAI_API_KEY, ANTHROPIC_API_KEY,
    /// GOOGLE_API_KEY or GEMINI_API_KEY, for the provider's own host and for this machine]
    #[arg(long, value_name = "VAR")]
    api_key_env: Option<String>,
    /// The sampling temperature [default: the provider's]
    #[arg(long, value_name = "T")]
    pub temperature: Option<f64>,
    /// Add to each request, such as max_tokens=800 or thinking.type=adaptive; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    option: Vec<String>,
    /// The longest wait for one attempt
    #[arg(long, value_name = "SECONDS", default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Further attempts after a time-out, a rate limit or a server error
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(..=20))]
    retries: u32,
}

pub struct Endpoint<'a> {
    pub args: &'a EndpointArgs,
    pub api: Api,
    pub route: Route,
    pub model: String,
    pub base_url: BaseUrl,
    /// What `--option` adds to each request.
    pub options: Value,
}

impl<'a> Endpoint<'a> {
    /// `earlier_url` is where the calls went that these follow up.
    pub fn new(
        args: &'a EndpointArgs,
        api: Api,
        model: &str,
        earlier_url: Option<&str>,
    ) -> Result<Self> {
        let is_sound = |temperature: f64| temperature.is_finite() && temperature >= 0.0;
        ensure!(args.temperature.is_none_or(is_sound), "--temperature must be 0 or more");
        let mut options = json!({});
        for option in &args.option {
            merge(&mut options, parse_option(option)?);
        }
        let given = args.base_url.as_deref().or(earlier_url);
        // With a gateway's address exported, the key and the prompts are meant for that gateway.
        let (url, source) = match api.exported_url() {
            Some(url) if given.is_none() => (url, api.url_variable()),
            _ => (given.unwrap_or(api.default_url()).to_owned(), "--base-url"),
        };
        let base_url = BaseUrl::parse(&url).with_context(|| {
            format!("{source} must look like http://127.0.0.1:8080/v1 or https://host/v1")
        })?;
        Ok(Endpoint {
            args,
            api,
            route: api.usual_route(),
            model: model.to_owned(),
            base_url,
            options,
        })
    }

    pub fn request(&self, prompt: &str, schema: &Value) -> Value {
        self.conversation(&[Message { role: "user", text: prompt.into() }], schema)
    }

    pub fn conversation(&self, messages: &[Message], schema: &Value) -> Value {
        let mut body = self.api.body(&self.model, messages);
        self.set_temperature(&mut body);
        merge(&mut body, self.api.format(schema, &self.base_url));
        self.add_options(&mut body);
        body
    }

    /// A request that was made elsewhere, with the user's temperature and options.
    pub fn adjusted(&self, mut body: Value) -> Value {
        self.set_temperature(&mut body);
        self.add_options(&mut body);
        body
    }

    fn set_temperature(&self, body: &mut Value) {
        let Some(temperature) = self.args.temperature else { return };
        let setting = json!({"temperature": temperature});
        let is_snake_case =
            self.route == Route::Interactions || body.get("generation_config").is_some();
        let setting = match self.api {
            Api::Gemini if is_snake_case => json!({"generation_config": setting}),
            Api::Gemini => json!({"generationConfig": setting}),
            _ if self.route.is_ollama() => json!({"options": setting}),
            _ => setting,
        };
        merge(body, setting);
    }

    fn add_options(&self, body: &mut Value) {
        match (TokenLimit::of(body), TokenLimit::of(&self.options)) {
            // A request with two spellings of the limit would be rejected, or keep the old one.
            (Some(mut own), Some(given)) => {
                own.tokens = given.tokens;
                own.set_in(body);
                merge(body, TokenLimit::removed_from(&self.options));
            }
            _ => merge(body, self.options.clone()),
        }
    }

    fn path(&self) -> String {
        self.route.path(&self.base_url.path, &self.model)
    }

    /// The address without credentials or query.
    pub fn shown_url(&self) -> String {
        self.base_url.shown(&self.path())
    }

    pub fn connect(&self) -> Result<Client> {
        let key = self.key()?;
        Ok(Client::new(client::Settings {
            url: self.base_url.with_path(&self.path()),
            shown_url: self.shown_url(),
            is_local: self.base_url.is_local,
            headers: self.api.headers(key.as_deref(), &self.base_url),
            secrets: Secrets::new(self.base_url.secrets().into_iter().chain(key)),
            timeout: Duration::from_secs(self.args.timeout.into()),
            retries: self.args.retries,
        }))
    }

    fn key(&self) -> Result<Option<String>> {
        let named = self.args.api_key_env.as_deref();
        let variables = match &named {
            Some(named) => std::slice::from_ref(named),
            None => default_key_variables(self.api, &self.base_url),
        };
        let value = |variable| std::env::var(variable).unwrap_or_default().trim().to_owned();
        let found = variables.iter().map(|it| (it, value(it))).find(|(_, key)| !key.is_empty());
        let is_name = |name: &str| name.chars().all(|c| matches!(c, 'A'..='Z' | '0'..='9' | '_'));
        match found {
            Some((_, key)) if key.chars().all(|c| c.is_ascii_graphic()) => Ok(Some(key)),
            Some((variable, _)) => {
                bail!("{variable} holds a space or another character that no key has")
            }
            // Printing it would show a key that was given in place of a name.
            None if !named.is_none_or(is_name) => {
                bail!("--api-key-env must name a variable that holds the key")
            }
            None if variables.is_empty() || named.is_none() && self.base_url.is_local => Ok(None),
            None => bail!("set {} to the API key", variables.join(" or ")),
        }
    }
}

/// A provider's key goes to a third party only if the user names its variable.
fn default_key_variables(api: Api, url: &BaseUrl) -> &'static [&'static str] {
    if url.is_local || url.origin == api.default_url() { api.key_variables() } else { &[] }
}

/// `a.b=1` is `{"a": {"b": 1}}`. A value that is not JSON is a string.
fn parse_option(option: &str) -> Result<Value> {
    let (path, text) = option.split_once('=').context("--option takes KEY=VALUE")?;
    ensure!(path.split('.').count() <= 16, "--option: the key has too many parts");
    let value = serde_json::from_str(text).unwrap_or_else(|_| Value::from(text));
    let option = path.rsplit('.').fold(value, |value, key| json!({key.trim(): value}));
    for reserved in RESERVED.split_whitespace() {
        let is_set = option.pointer(&format!("/{}", reserved.replace('.', "/"))).is_some();
        ensure!(!is_set, "--option cannot set `{reserved}`, which the trial controls");
    }
    Ok(option)
}

fn merge(into: &mut Value, more: Value) {
    match (into, more) {
        (Value::Object(into), Value::Object(more)) => {
            more.into_iter()
                .for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (into, more) => *into = more,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_providers_key_goes_only_to_it_or_to_this_machine() {
        let gets_key =
            |url| !default_key_variables(Api::Openai, &BaseUrl::parse(url).unwrap()).is_empty();
        assert!(
            ["https://api.openai.com/v1", "http://localhost:8080", "http://[::1]:8080"]
                .into_iter()
                .all(gets_key)
        );
        let others = [
            "https://gateway.example/v1",
            "http://api.openai.com",
            "https://api.openai.com@gateway.example",
        ];
        assert!(!others.into_iter().any(gets_key));
    }
}
