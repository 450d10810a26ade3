//! The one place where connections to a model are set up.

use std::time::Duration;

use ureq::config::ConfigBuilder;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::typestate::AgentScope;

/// Follows no redirect, which could carry a key elsewhere, and hands back any status as it came.
pub fn agent_config(is_local: bool) -> ConfigBuilder<AgentScope> {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .max_redirects(0)
        .max_idle_connections(256)
        .max_idle_connections_per_host(256)
        .user_agent(concat!("judge-lint/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(trusted_roots()).build())
        .timeout_connect(Some(Duration::from_secs(15)));
    if is_local { config.proxy(None) } else { config }
}

/// Those in `SSL_CERT_FILE` and `SSL_CERT_DIR`, or else the system's, where a company puts its own.
/// A bare container has none.
fn trusted_roots() -> RootCerts {
    match rustls_native_certs::load_native_certs().certs.as_slice() {
        [] => RootCerts::WebPki,
        roots => roots.iter().map(|root| Certificate::from_der(root).to_owned()).into(),
    }
}
