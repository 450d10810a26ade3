//! A base URL, with the parts that may hold secrets kept apart.

use std::net::IpAddr;

use percent_encoding::percent_decode_str;
use ureq::http::Uri;

use super::Secrets;

/// Query parameters that hold no secret, and whose values a reply may well have, as in a model's name.
const PUBLIC_PARAMETERS: &[&str] = &["api-version", "api_version", "version", "model", "alt"];
/// How keys start that a gateway takes as a part of the path.
const KEY_PREFIXES: &[&str] = &["sk-", "pk-"];

pub struct BaseUrl {
    /// Scheme, host and port.
    pub origin: String,
    /// Without a closing slash.
    pub path: String,
    pub is_local: bool,
    origin_with_credentials: String,
    query: String,
}

impl BaseUrl {
    /// None unless it is an HTTP or HTTPS address.
    pub fn parse(text: &str) -> Option<Self> {
        let uri: Uri = text.trim().parse().ok()?;
        let scheme = uri.scheme_str().filter(|&scheme| matches!(scheme, "http" | "https"))?;
        let (authority, host) = (uri.authority()?.as_str(), uri.host()?);
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        Some(BaseUrl {
            origin: format!("{scheme}://{}", authority.rsplit('@').next()?),
            path: uri.path().trim_end_matches('/').to_owned(),
            is_local: host == "localhost" || address.is_ok_and(|address| address.is_loopback()),
            origin_with_credentials: format!("{scheme}://{authority}"),
            query: uri.query().map(|query| format!("?{query}")).unwrap_or_default(),
        })
    }

    pub fn with_path(&self, path: &str) -> String {
        format!("{}{path}{}", self.origin_with_credentials, self.query)
    }

    /// Whether this is Azure OpenAI, or a gateway that copies its route.
    pub fn is_azure(&self) -> bool {
        self.origin.ends_with(".openai.azure.com") || self.path.contains("/openai/deployments/")
    }

    /// The address of `path` without credentials or query, to show or to store.
    pub fn shown(&self, path: &str) -> String {
        format!("{}{}", self.origin, Secrets::new(self.keys_in_path()).hide(path))
    }

    /// Each part that may be a secret, as typed and as a server would have read it.
    pub fn secrets(&self) -> Vec<String> {
        let authority = self.origin_with_credentials.split_once("://").unwrap_or_default().1;
        let credentials = authority.rsplit_once('@').map(|(credentials, _)| credentials);
        let (user, password) =
            credentials.map(|both| both.split_once(':').unwrap_or((both, ""))).unwrap_or_default();
        // Beside a password the user's name is only a name, and may be a word of the replies.
        let mut typed = vec![if password.is_empty() { user } else { password }];
        typed.extend(credentials);
        for parameter in self.query.trim_start_matches('?').split('&') {
            let (name, value) = parameter.split_once('=').unwrap_or(("", parameter));
            if !PUBLIC_PARAMETERS.contains(&name) {
                typed.extend([parameter, value]);
            }
        }
        let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let spellings = |text: &str| [text.into(), decoded(text), decoded(&text.replace('+', " "))];
        let basic = credentials
            .map(|_| data_encoding::BASE64.encode(format!("{user}:{password}").as_bytes()));
        typed.into_iter().flat_map(spellings).chain(basic).chain(self.keys_in_path()).collect()
    }

    fn keys_in_path(&self) -> impl Iterator<Item = String> {
        let is_key = |part: &&str| KEY_PREFIXES.iter().any(|prefix| part.starts_with(prefix));
        self.path.split('/').filter(is_key).map(str::to_owned)
    }
}
