//! Prints findings in the format that the user asked for.

mod human;
mod json;

use std::borrow::Cow;
use std::io::{self, Write};

use clap::ValueEnum;

use crate::cli::Outcome;
use crate::finding::Finding;
use crate::rule::Severity;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Quoted source, with what to do
    Human,
    /// One line a finding
    Concise,
    /// One JSON object
    Json,
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// How to print the results
    #[arg(long, value_enum, default_value = "human")]
    pub format: Format,
    /// Exit 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
}

/// All that `check` or `audit` has to say.
pub struct Results {
    /// In the order to print them.
    pub findings: Vec<Finding>,
    /// Printed above the findings in the human format.
    pub table: String,
    /// The keys of the JSON object besides `findings`, `summary` among them.
    pub json: serde_json::Map<String, serde_json::Value>,
    /// Says what was checked, so that "nothing found" is not taken for "all fine".
    pub last_line: String,
}

impl OutputArgs {
    pub fn print(&self, results: &Results) -> io::Result<()> {
        let mut text = String::new();
        match self.format {
            Format::Human => human::write(&mut text, results),
            Format::Concise => human::write_concise(&mut text, results),
            Format::Json => json::write(&mut text, results),
        }
        print(&text)
    }

    pub fn fails_on(&self, severity: Severity) -> bool {
        severity == Severity::Error || self.deny_warnings
    }

    pub fn outcome(&self, findings: &[Finding]) -> Outcome {
        let failed = findings.iter().any(|finding| self.fails_on(finding.severity));
        if failed { Outcome::Failed } else { Outcome::Passed }
    }
}

/// Writes to standard output, in colour only on a terminal. A reader that has left is no error,
/// so `judge-lint | head` keeps its exit code.
pub fn print(text: &str) -> io::Result<()> {
    match anstream::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Escapes whatever a terminal would obey, line feeds excepted.
pub fn printable(text: &str) -> Cow<'_, str> {
    escape_controls(text, |c| c != '\n')
}

/// As [`printable`], and kept to one line.
pub fn one_line(text: &str) -> Cow<'_, str> {
    escape_controls(text, |_| true)
}

fn escape_controls(text: &str, applies: impl Fn(char) -> bool) -> Cow<'_, str> {
    let turns_text = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_unsafe = |c: char| (c.is_control() || turns_text(c)) && applies(c);
    if !text.contains(is_unsafe) {
        return text.into();
    }
    let shown = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    text.chars().map(shown).collect::<String>().into()
}

/// `1 judge`, `2 judges`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
