//! What every rule declares about itself.

use serde::{Deserialize, Serialize};

use crate::suggest::suggestion;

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

/// Every rule of `check` and `audit`, which a config may name whichever command reads it.
pub const NAMES: &[&str] = &[
    "verdict-first", "sorted-schema", "missing-property-ordering", "optional-reasoning",
    "order-by-accident", "unused-allow", "unreadable-input", "missing-reasoning", "late-evidence",
    "paraphrased-evidence", "reordered-keys", "empty-reasoning", "unquoted-evidence",
    "schema-violation", "truncated-reply",
];

/// A rule's name as we spell it, or a message that suggests one.
pub fn known_rule(given: &str) -> Result<&'static str, String> {
    let (spelled, names) = (given.trim().to_lowercase().replace('_', "-"), NAMES.iter().copied());
    let found = names.clone().find(|name| *name == spelled);
    found.ok_or_else(|| format!("unknown rule `{given}`; {}", suggestion(given, names)))
}
