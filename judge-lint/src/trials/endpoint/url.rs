//! A base URL, with the parts that may hold secrets kept apart.

use std::net::IpAddr;

use anyhow::{Context, Result};
use ureq::http::Uri;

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
    pub fn parse(text: &str) -> Result<Self> {
        let read = |uri: Uri| {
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
        };
        let url = text.trim().parse().ok().and_then(read);
        url.context("--base-url must look like http://127.0.0.1:8080/v1 or https://host/v1")
    }

    pub fn with_path(&self, path: &str) -> String {
        format!("{}{path}{}", self.origin_with_credentials, self.query)
    }
}
