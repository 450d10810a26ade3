//! Prints findings in the format that the user asked for.

mod columns;
mod github;
mod human;
mod json;
mod quote;
mod sarif;
mod text;

use std::io::{self, Write};

use clap::ValueEnum;

pub use self::columns::columns;
pub use self::text::{excerpt, json_line, json_text, one_line, printable, shortened};
use crate::finding::Finding;
use crate::outcome::Outcome;
use crate::rule::Severity;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// Quoted source, with what to do
    Human,
    /// One line a finding
    Concise,
    /// One JSON object
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// The formats of a command that has no findings.
#[derive(Clone, Copy, ValueEnum)]
pub enum Layout {
    /// In full, for people
    Human,
    /// One line an entry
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
    /// Lines for above the last, which are no findings.
    pub remarks: Vec<String>,
    /// Says what was checked, so that "nothing found" is not taken for "all fine".
    pub last_line: String,
}

impl Results {
    fn closing_lines(&self) -> String {
        let lines = self.remarks.iter().chain([&self.last_line]);
        lines.map(|line| format!("{}\n", one_line(line))).collect()
    }
}

impl OutputArgs {
    pub fn print(&self, results: &Results) -> io::Result<()> {
        if self.format == Format::Sarif {
            // The log goes to a file, which would leave a failed CI step without a word.
            anstream::eprint!("{}", results.closing_lines());
        }
        let text = self.render(results);
        if self.format == Format::Human { print(&text) } else { print_exactly(&text) }
    }

    /// To standard error, for when standard output holds something else.
    pub fn print_aside(&self, results: &Results) {
        anstream::eprint!("{}", self.render(results));
    }

    fn render(&self, results: &Results) -> String {
        match self.format {
            Format::Human => human::render(results),
            Format::Concise => human::render_concise(results),
            Format::Json => json_text(&json::object(results)),
            Format::Github => github::render(results),
            Format::Sarif => json_text(&sarif::log(results)),
        }
    }

    pub fn fails_on(&self, severity: Severity) -> bool {
        severity == Severity::Error || self.deny_warnings
    }

    pub fn outcome(&self, findings: &[Finding]) -> Outcome {
        let failed = findings.iter().any(|finding| self.fails_on(finding.severity));
        if failed { Outcome::Failed } else { Outcome::Passed }
    }
}

/// Writes to standard output, in colour only on a terminal.
pub fn print(text: &str) -> io::Result<()> {
    match anstream::AutoStream::choice(&io::stdout()) {
        // The stream would strip it too, but with a system call for each line.
        anstream::ColorChoice::Never => {
            print_exactly(&anstream::adapter::strip_str(text).to_string())
        }
        _ => write(anstream::stdout(), text),
    }
}

/// Writes to standard output with every byte kept, as a patch needs.
pub fn print_exactly(text: &str) -> io::Result<()> {
    write(io::stdout(), text)
}

/// A reader that has left is no error, so `judge-lint | head` keeps its exit code.
fn write(mut out: impl Write, text: &str) -> io::Result<()> {
    match out.write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// `1 judge`, `2 judges`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
