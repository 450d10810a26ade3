//! Why a reply was refused.

use std::fmt::{self, Display, Write};

/// How many characters of a reply or a value an error shows.
const EXCERPT_LEN: usize = 160;

/// A refused reply: what is wrong with it, and how it starts.
#[derive(Debug)]
pub struct Error {
    kind: Box<ErrorKind>,
    raw_start: String,
}

/// What is wrong with a reply. Paths use wire names, as in `claims[1].reason`.
#[derive(Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A verdict was written before its reasoning.
    ColdVerdict {
        /// The path of the verdict.
        verdict: String,
        /// The path of the reasoning that came too late.
        reasoning: String,
    },
    /// A verdict was left out, and only `#[serde(default)]` or an `Option` would stand in for it.
    AbsentVerdict {
        /// The path of the verdict.
        path: String,
    },
    /// The text ends inside the JSON or the thinking, as it does at a token limit.
    Truncated,
    /// Reasoning is empty, white space, null or absent.
    BlankReasoning {
        /// The path of the reasoning.
        path: String,
    },
    /// Evidence is not in the source.
    InventedQuote {
        /// The path of the evidence.
        path: String,
        /// What the model gave as a quote.
        quote: String,
    },
    /// An object has a key twice, or a key and its alias.
    RepeatedKey {
        /// The path of the key.
        path: String,
    },
    /// A number lies outside its `#[judge(range(..))]`.
    OutOfRange {
        /// The path of the number.
        path: String,
        /// What the model gave.
        value: f64,
        /// The allowed values; an open end is infinite.
        range: std::ops::RangeInclusive<f64>,
    },
    /// The text is not JSON.
    InvalidJson(serde_json::Error),
    /// The text is JSON, but not of the judge's type.
    Mismatch {
        /// The path of the value; empty for the reply itself.
        path: String,
        /// What serde made of it.
        cause: serde_json::Error,
    },
    /// With no type to go by, no verdict with reasoning could be recognised.
    NoJudgment,
    /// The reply is nested more than 128 levels deep, or has more than 10,000 fields. Items of a
    /// list that look alike count once.
    TooLarge,
}

impl ErrorKind {
    /// The same fault, seen from the object or list that holds its value under `step`.
    #[cold]
    pub(crate) fn within(mut self, step: &str) -> Self {
        let lengthen = |path: &mut String| {
            let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
            *path = format!("{step}{dot}{path}");
        };
        match &mut self {
            Self::ColdVerdict { verdict, reasoning } => {
                lengthen(verdict);
                lengthen(reasoning);
            }
            Self::AbsentVerdict { path }
            | Self::BlankReasoning { path }
            | Self::InventedQuote { path, .. }
            | Self::RepeatedKey { path }
            | Self::OutOfRange { path, .. }
            | Self::Mismatch { path, .. } => lengthen(path),
            Self::Truncated | Self::InvalidJson(_) | Self::NoJudgment | Self::TooLarge => {}
        }
        self
    }
}

impl Error {
    pub(crate) fn new(kind: ErrorKind, raw: &str) -> Self {
        Error { kind: Box::new(kind), raw_start: start_of(raw) }
    }

    /// What is wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.kind
    }

    /// The start of the raw reply, ending in `…` if there was more.
    pub fn raw_start(&self) -> &str {
        &self.raw_start
    }
}

fn start_of(text: &str) -> String {
    match text.char_indices().nth(EXCERPT_LEN) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

impl std::error::Error for Error {}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.raw_start.as_str() {
            "" => f.write_str("the reply is empty"),
            start => write!(f, "{}; the reply starts: {}", self.kind, Shown(start)),
        }
    }
}

impl Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ColdVerdict { verdict, reasoning } => {
                let (verdict, reasoning) = (Shown(verdict), Shown(reasoning));
                write!(f, "verdict `{verdict}` came before its reasoning `{reasoning}`")
            }
            Self::AbsentVerdict { path } => write!(f, "verdict `{}` is absent", Shown(path)),
            Self::TooLarge => f.write_str("the reply is too deep, or has too many keys, to check"),
            Self::Truncated => f.write_str("the reply is cut off, perhaps by the token limit"),
            Self::BlankReasoning { path } => write!(f, "reasoning `{}` is blank", Shown(path)),
            Self::InventedQuote { path, quote } => {
                write!(f, "evidence `{}` is not in the source: \"{}\"", Shown(path), Shown(quote))
            }
            Self::RepeatedKey { path } => write!(f, "key `{}` is repeated", Shown(path)),
            Self::OutOfRange { path, value, range } => {
                let (side, bound) = if value < range.start() {
                    ("below its minimum", range.start())
                } else {
                    ("above its maximum", range.end())
                };
                write!(f, "`{}` is {value}, {side} of {bound}", Shown(path))
            }
            Self::InvalidJson(cause) => write!(f, "the reply is not JSON: {cause}"),
            Self::Mismatch { path, cause } => {
                match path.as_str() {
                    "" => f.write_str("the reply")?,
                    path => write!(f, "`{}`", Shown(path))?,
                }
                write!(f, " does not fit the schema: {}", Shown(&cause.to_string()))
            }
            Self::NoJudgment => f.write_str("found no verdict with reasoning among the keys"),
        }
    }
}

/// A model's text, kept short, on one line and harmless in a terminal.
struct Shown<'a>(&'a str);

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        start_of(self.0).chars().try_for_each(|c| match c {
            c if c.is_control() => c.escape_debug().fmt(f),
            c => f.write_char(c),
        })
    }
}
