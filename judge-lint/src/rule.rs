//! What every rule declares about itself.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Off,
    #[serde(alias = "warn")]
    Warning,
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Severity::Off => "off",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

#[derive(Debug)]
pub struct Rule {
    pub name: &'static str,
    /// `Off` marks advice that `--pedantic` turns on.
    pub default: Severity,
    /// One line, starting in lower case.
    pub summary: &'static str,
    /// Markdown without headings: what it finds, why that matters, and what to do.
    pub doc: &'static str,
}
