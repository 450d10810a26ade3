//! The variables from which clients take their address, and the address that each one holds.

use std::net::SocketAddr;

use anyhow::{Context, Result, bail, ensure};

use super::environment::Environment;
use super::provider::Provider;
use crate::endpoint::BaseUrl;
use crate::location;

pub struct Variable {
    pub name: &'static str,
    pub provider: Provider,
    /// Others that a client reads where this one is unset.
    fallbacks: &'static [&'static str],
    /// None for a variable that is redirected only where it is in use.
    pub default: Option<&'static str>,
}

pub const OPENAI: &str = "https://api.openai.com/v1";
pub const ANTHROPIC: &str = "https://api.anthropic.com";
const OLLAMA: &str = "http://127.0.0.1:11434";

/// Each provider's main variable comes first.
#[rustfmt::skip]
pub const VARIABLES: &[Variable] = {
    use Provider::*;
    const fn row(name: &'static str, provider: Provider, fallbacks: &'static [&'static str], default: Option<&'static str>) -> Variable {
        Variable { name, provider, fallbacks, default }
    }
    &[
        row("OPENAI_BASE_URL", OpenAi, &["OPENAI_API_BASE"], Some(OPENAI)),
        row("OPENAI_API_BASE", OpenAi, &["OPENAI_BASE_URL"], Some(OPENAI)),
        row("AZURE_OPENAI_ENDPOINT", OpenAi, &[], None),
        row("AZURE_API_BASE", OpenAi, &[], None),
        row("ANTHROPIC_BASE_URL", Anthropic, &[], Some(ANTHROPIC)),
        row("ANTHROPIC_API_BASE", Anthropic, &["ANTHROPIC_BASE_URL"], Some(ANTHROPIC)),
        row("ANTHROPIC_API_URL", Anthropic, &[], None),
        row("GOOGLE_GEMINI_BASE_URL", Gemini, &[], Some("https://generativelanguage.googleapis.com")),
        row("GEMINI_API_BASE", Gemini, &[], Some("https://generativelanguage.googleapis.com/v1beta")),
        row("GOOGLE_VERTEX_BASE_URL", Gemini, &[], None),
        row("OLLAMA_HOST", Ollama, &[], Some(OLLAMA)),
        row("OLLAMA_API_BASE", Ollama, &[], Some(OLLAMA)),
        row("OLLAMA_BASE_URL", Ollama, &[], None),
    ]
};

/// What the variable held, or else where its clients call without it.
pub fn held_url(
    variable: &Variable,
    environment: &Environment,
    own: SocketAddr,
) -> Result<BaseUrl> {
    let mut names = [&variable.name].into_iter().chain(variable.fallbacks);
    let held = names.find_map(|&name| Some((name, environment.get(name)?)));
    let (name, value) = held.unwrap_or((variable.name, variable.default.unwrap_or_default()));
    let value = if name == "OLLAMA_HOST" { ollama_url(value) } else { value.into() };
    // The value may hold a password, so it is not shown.
    let url = BaseUrl::parse(&value)
        .with_context(|| format!("{name} must be a URL such as https://host/v1"))?;
    ensure!(
        !(url.is_local && url.origin.ends_with(&format!(":{}", own.port()))),
        "{name} points at the recorder itself\nhelp: set it only for the program that calls the recorder"
    );
    Ok(url)
}

/// The server that the variable names, be it exported or in a `.env` file.
pub fn named_origin(variable: &Variable, environment: &Environment) -> Option<String> {
    let mut names = [&variable.name].into_iter().chain(variable.fallbacks);
    Some(BaseUrl::parse(names.find_map(|name| environment.get_or_dotenv(name))?)?.origin)
}

/// `OLLAMA_HOST` may lack its scheme, and then its host or its port.
fn ollama_url(value: &str) -> String {
    if value.contains("://") {
        return value.into();
    }
    let (authority, path) = value.split_at(value.find('/').unwrap_or(value.len()));
    let split = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let (host, port) = split.unwrap_or((authority, "11434"));
    // The same variable tells the server where to listen.
    let host = if matches!(host, "" | "0.0.0.0") { "127.0.0.1" } else { host };
    format!("http://{host}:{port}{path}")
}

/// Where an unset variable may not mean the provider, our value would send a gateway's key and
/// prompts there. Choosing the gateway is no safer, as the command may never have used it.
pub fn refuse_if_unclear(variable: &Variable, environment: &Environment) -> Result<()> {
    let name = variable.name;
    let is_default = |value: &str| Some(value.trim_end_matches('/')) == variable.default;
    let in_use = |name| environment.is_in_use(name);
    let cause = match (environment.in_dotenv.get(name), name) {
        _ if environment.get(name).is_some() => return Ok(()),
        (Some((value, _)), _) if is_default(value) => return Ok(()),
        (Some((_, file)), _) => format!("{} sets {name}", location::shown(file).display()),
        (_, "OPENAI_BASE_URL" | "ANTHROPIC_BASE_URL") if in_use("LANGSMITH_GATEWAY") => {
            format!("LangChain obeys LANGSMITH_GATEWAY only while {name} is unset")
        }
        (_, "OPENAI_BASE_URL") if in_use("BRAINTRUST_API_KEY") && !in_use("OPENAI_API_KEY") => {
            format!("autoevals takes BRAINTRUST_API_KEY to Braintrust only while {name} is unset")
        }
        _ => return Ok(()),
    };
    bail!(
        "{cause}, so it is unclear where calls should go\n\
         help: export {name} with the address to forward to, as in `{name}=URL judge-lint record ...`"
    )
}
