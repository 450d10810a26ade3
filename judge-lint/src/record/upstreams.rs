//! Points the clients' variables at the recorder, and tells where the calls that follow each go on to.
//!
//! `OPENAI_BASE_URL=https://host/v1` becomes `http://127.0.0.1:PORT/openai-base-url/v1`. Only the
//! start changes, so each client adds to the path just what it would have added before.

use std::net::SocketAddr;

use anyhow::Result;

use super::environment::Environment;
use super::provider::Provider;
use super::variables::{
    ANTHROPIC, OPENAI, VARIABLES, Variable, held_url, named_origin, refuse_if_unclear,
};
use crate::endpoint::BaseUrl;

/// Where one of these is in use, adding OpenAI's variables would do harm: Node's Azure client
/// would take its key to OpenAI, and LangChain's would refuse to start.
const AZURE_SIGNS: &[&str] = &["AZURE_OPENAI_ENDPOINT", "AZURE_OPENAI_API_KEY"];

/// Where the calls that follow one variable go.
pub struct Upstream {
    variable: &'static Variable,
    prefix: String,
    pub base: BaseUrl,
    /// Empty unless the user named a server. An offline recording keeps it, so that `run --from` does
    /// not take calls that were meant for a private server to the provider.
    pub named_origin: String,
}

impl Upstream {
    /// A password or query stays in the URL, for the client to send as it did before.
    fn url(&self, recorder: SocketAddr) -> String {
        let whole = self.base.with_path(&format!("{}{}", self.prefix, self.base.path));
        let rest = whole.split_once("://").unwrap_or_default().1;
        let (authority, path) = rest.split_at(rest.find('/').unwrap_or_default());
        let credentials = &authority[..authority.rfind('@').map_or(0, |at| at + 1)];
        format!("http://{credentials}{recorder}{path}")
    }
}

pub struct Upstreams {
    all: Vec<Upstream>,
    address: SocketAddr,
    pub is_offline: bool,
    /// Choices that the user would not expect.
    pub notes: Vec<String>,
}

impl Upstreams {
    pub fn new(environment: &Environment, address: SocketAddr, is_offline: bool) -> Result<Self> {
        let mut upstreams = Upstreams { all: Vec::new(), address, is_offline, notes: Vec::new() };
        let azure = AZURE_SIGNS.iter().find(|name| environment.is_in_use(name));
        for variable in VARIABLES {
            if !is_offline {
                refuse_if_unclear(variable, environment)?;
            }
            let Variable { name, default, .. } = *variable;
            if !environment.is_in_use(name) {
                if let Some(sign) = azure.filter(|_| default == Some(OPENAI)) {
                    upstreams.notes.push(format!(
                        "{name} is left unset, as it would mislead the Azure clients that read {sign}"
                    ));
                    continue;
                }
                if default.is_none() {
                    continue;
                }
            }
            let base = match is_offline {
                // Only its path is used.
                true => {
                    BaseUrl::parse(default.unwrap_or("http://127.0.0.1")).expect("a fixed address")
                }
                false => held_url(variable, environment, address)?,
            };
            let prefix = format!("/{}", name.to_lowercase().replace('_', "-"));
            let named_origin = named_origin(variable, environment).unwrap_or_default();
            upstreams.all.push(Upstream { variable, prefix, base, named_origin });
        }
        let is_set = |name| environment.get(name).is_some();
        if !is_offline && azure.is_none() && is_set("OPENAI_API_BASE") && !is_set("OPENAI_BASE_URL")
        {
            upstreams
                .notes
                .push("OPENAI_BASE_URL is unset, so its calls go to OPENAI_API_BASE too".into());
        }
        Ok(upstreams)
    }

    /// Each variable, with the value that leads to the recorder.
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        self.all
            .iter()
            .map(|upstream| (upstream.variable.name, upstream.url(self.address)))
            .collect()
    }

    /// Where each provider's calls go, to show.
    pub fn shown(&self) -> Vec<String> {
        let main = self.all.chunk_by(|a, b| a.variable.provider == b.variable.provider);
        let shown = |Upstream { variable, base, .. }: &Upstream| {
            format!("{} ({})", base.shown(&base.path), variable.name)
        };
        main.map(|upstreams| shown(&upstreams[0])).collect()
    }

    /// The upstream that a request's path starts with, and the rest of the path.
    pub fn split<'p>(&self, path: &'p str) -> Option<(&Upstream, &'p str)> {
        self.all.iter().find_map(|upstream| {
            let rest = path.strip_prefix(&upstream.prefix)?;
            (rest.is_empty() || rest.starts_with('/')).then_some((upstream, rest))
        })
    }

    /// The upstream for a request's path, and its path at the upstream.
    pub fn resolve(&self, path: &str) -> Option<(&Upstream, String)> {
        if let Some((upstream, rest)) = self.split(path) {
            // @ai-sdk/anthropic expects the version in the variable, and Anthropic's own clients do not.
            let lacks_version = upstream.base.origin == ANTHROPIC && !rest.starts_with("/v1/");
            return Some((upstream, format!("{}{rest}", if lacks_version { "/v1" } else { "" })));
        }
        // The caller was given the bare address that `--listen` printed.
        let provider = Provider::of(path)?;
        let upstream = self.all.iter().find(|upstream| upstream.variable.provider == provider)?;
        let base = &upstream.base.path;
        let has_version = provider == Provider::OpenAi || base.ends_with("/v1");
        let rest = path.strip_prefix("/v1").filter(|rest| has_version && rest.starts_with('/'));
        Some((upstream, format!("{base}{}", rest.unwrap_or(path))))
    }
}

/// The providers' own addresses can only be tested without connecting.
#[cfg(test)]
mod tests {
    use super::*;

    /// Where a call goes that a client makes by adding `path` to the value of `variable`.
    fn destination(exported: &[(&str, &str)], variable: &str, path: &str) -> String {
        let exported = exported.iter().map(|&(name, value)| (name.into(), value.into())).collect();
        let environment = Environment { exported, ..Default::default() };
        let upstreams =
            Upstreams::new(&environment, "127.0.0.1:9".parse().unwrap(), false).unwrap();
        let value = upstreams.variables().into_iter().find(|(name, _)| *name == variable);
        let base = value.map_or(String::new(), |(_, url)| url.replace("http://127.0.0.1:9", ""));
        let resolved = upstreams.resolve(&format!("{base}{path}"));
        resolved.map_or("nowhere".into(), |(upstream, path)| upstream.base.shown(&path))
    }

    #[test]
    fn an_unset_variable_leads_to_the_provider() {
        let gemini = "https://generativelanguage.googleapis.com/v1beta/models/m:generateContent";
        for (variable, path, expected) in [
            ("OPENAI_BASE_URL", "/responses", "https://api.openai.com/v1/responses"),
            ("OPENAI_API_BASE", "/models", "https://api.openai.com/v1/models"),
            ("ANTHROPIC_BASE_URL", "/v1/messages", "https://api.anthropic.com/v1/messages"),
            ("ANTHROPIC_BASE_URL", "/messages", "https://api.anthropic.com/v1/messages"),
            ("GOOGLE_GEMINI_BASE_URL", "/v1beta/models/m:generateContent", gemini),
            ("GEMINI_API_BASE", "/models/m:generateContent", gemini),
            ("OLLAMA_HOST", "/api/chat", "http://127.0.0.1:11434/api/chat"),
        ] {
            assert_eq!(destination(&[], variable, path), expected);
        }
    }

    #[test]
    fn a_bare_path_leads_to_the_provider_whose_api_it_is() {
        for (path, expected) in [
            ("/v1/chat/completions", "https://api.openai.com/v1/chat/completions"),
            ("/chat/completions", "https://api.openai.com/v1/chat/completions"),
            ("/v1/messages", "https://api.anthropic.com/v1/messages"),
            ("/api/tags", "http://127.0.0.1:11434/api/tags"),
            ("/v1/models", "nowhere"),
            ("/openai-base-url@elsewhere.example/", "nowhere"),
        ] {
            assert_eq!(destination(&[], "", path), expected);
        }
    }

    #[test]
    fn setting_a_twin_variable_takes_no_call_away_from_a_gateway() {
        for (held, read) in [
            ("OPENAI_BASE_URL", "OPENAI_API_BASE"),
            ("OPENAI_API_BASE", "OPENAI_BASE_URL"),
            ("ANTHROPIC_BASE_URL", "ANTHROPIC_API_BASE"),
        ] {
            let exported = [(held, "https://gateway.example/llm/")];
            assert_eq!(destination(&exported, read, "/x"), "https://gateway.example/llm/x");
        }
    }

    #[test]
    fn ollama_host_may_lack_parts() {
        for (value, expected) in [
            ("box", "http://box:11434/api/chat"),
            ("box:80/llm", "http://box:80/llm/api/chat"),
            ("0.0.0.0", "http://127.0.0.1:11434/api/chat"),
            (":8000", "http://127.0.0.1:8000/api/chat"),
            ("[::1]", "http://[::1]:11434/api/chat"),
            ("https://box", "https://box/api/chat"),
        ] {
            let exported = [("OLLAMA_HOST", value)];
            assert_eq!(destination(&exported, "OLLAMA_HOST", "/api/chat"), expected);
        }
    }
}
