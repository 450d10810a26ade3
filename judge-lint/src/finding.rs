//! What rules produce and output formats print.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::rule::{Rule, Severity};
use crate::source::Source;

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub place: Place,
    pub message: String,
    /// What the finding is about, in words that outlive edits elsewhere in the file.
    pub subject: String,
    /// Findings of one judge share this, and the human format shows them together.
    pub group: Option<String>,
    /// The first is the fault itself, and the rest explain it.
    pub labels: Vec<Label>,
    /// Places that matter but are not quoted.
    pub related: Vec<(Place, String)>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Present on the findings of `check` that have a fix.
    pub fix: Option<Safety>,
    /// Present on findings of `audit`.
    pub tally: Option<Tally>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Place {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
}

/// Whether a fix is shown to leave the rest of the program as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    Unsafe,
    Safe,
}

/// A quoted piece of source, and what to say about it.
#[derive(Clone, Debug)]
pub struct Label {
    pub source: Arc<Source>,
    pub span: Range<usize>,
    pub text: String,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Tally {
    pub stage: Option<Stage>,
    /// How many model outputs have this fault.
    pub count: u64,
}

/// Where the order was lost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Declared,
    Sent,
    Emitted,
}

impl Finding {
    pub fn new(rule: &'static Rule, place: Place, message: String) -> Self {
        Finding {
            rule,
            severity: rule.default.max(Severity::Warning),
            place,
            message,
            subject: String::new(),
            group: None,
            labels: Vec::new(),
            related: Vec::new(),
            notes: Vec::new(),
            help: None,
            fix: None,
            tally: None,
        }
    }

    /// Every place besides its own, with what to say of it.
    pub fn other_places(&self) -> impl Iterator<Item = (Place, &str)> {
        let labels = self.labels.iter().skip(1).map(|label| (label.place(), &*label.text));
        labels.chain(self.related.iter().map(|(place, text)| (place.clone(), &**text)))
    }

    /// The notes and the help, a line each.
    pub fn advice(&self) -> impl Iterator<Item = String> {
        let notes = self.notes.iter().map(|note| format!("note: {note}"));
        notes.chain(self.help.iter().map(|help| format!("help: {help}")))
    }
}

impl Label {
    pub fn place(&self) -> Place {
        Place::at(&self.source, self.span.start)
    }
}

impl Place {
    pub fn at(source: &Source, offset: usize) -> Self {
        Place {
            path: source.path.clone(),
            line: source.line(offset),
            column: source.column(offset),
        }
    }

    pub fn line(path: PathBuf, line: usize) -> Self {
        Place { path, line, column: 1 }
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}
