//! Cuts a file into words, marks and strings, grouped by their brackets.

use super::dialects::{Dialect, Family};
use crate::check::syntax::Span;

/// Far past what anyone writes by hand, and little enough for any thread's stack.
const MAX_DEPTH: usize = 100;
const LONG_MARKS: &[&str] = &[
    "===", "!==", "?->", "||=", "<<<", "==", "!=", "=>", "->", "::", "?.", "&.", "?:", "??", "||",
    "&&", "+=", ".=", "<<", "**", "..", "!!",
];
const BRACKETS: &[(&str, &str)] = &[("(", ")"), ("[", "]"), ("{", "}")];
/// Ruby's words that always take an `end`, and those that take none after a value: `x if y`.
const BLOCKS: &[&str] = &["def", "class", "module", "do", "begin", "case"];
const CONDITIONS: &[&str] = &["if", "unless", "while", "until", "for"];

pub struct Token<'a> {
    pub kind: Kind<'a>,
    /// Of a group, what opens it. Of a string, nothing.
    pub text: &'a str,
    pub at: Span,
    pub starts_line: bool,
    /// No space stands before it.
    pub touches: bool,
}

pub enum Kind<'a> {
    /// With its `$` or `@`.
    Word,
    Number,
    Mark,
    Text(Vec<Piece<'a>>),
    Group(Vec<Token<'a>>),
}

pub enum Piece<'a> {
    Text(String, Span),
    Code(Vec<Token<'a>>),
}

impl<'a> Token<'a> {
    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Word)
    }

    /// The word without its `$` or `@`.
    pub fn name(&self) -> &'a str {
        self.text.trim_start_matches(['$', '@'])
    }

    pub fn inside(&self) -> &[Token<'a>] {
        match &self.kind {
            Kind::Group(tokens) => tokens,
            _ => &[],
        }
    }
}

pub struct Lexer<'a> {
    pub(super) source: &'a str,
    pub(super) dialect: &'static Dialect,
    pub(super) at: usize,
    /// Where the code goes on after this line, if heredocs have taken the lines in between.
    pub(super) after_heredocs: Option<usize>,
    pub error: Option<(usize, &'static str)>,
    depth: usize,
}

pub(super) fn closer(opener: &str) -> Option<&'static str> {
    BRACKETS.iter().find(|pair| pair.0 == opener).map(|pair| pair.1)
}

pub(super) fn word_length(text: &str) -> usize {
    text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())
}

/// Where the `*/` stands that closes a comment, in which each `/*` takes one of its own.
fn end_of_nested(inside: &str) -> Option<usize> {
    let (mut open, mut at) = (0_usize, 0);
    loop {
        let end = at + inside[at..].find("*/")?;
        open += inside[at..end].matches("/*").count();
        let Some(still_open) = open.checked_sub(1) else { return Some(end) };
        (open, at) = (still_open, end + 2);
    }
}

impl<'a> Lexer<'a> {
    pub fn new(source: &'a str, dialect: &'static Dialect, at: usize) -> Self {
        Lexer { source, dialect, at, after_heredocs: None, error: None, depth: 0 }
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.source[self.at..]
    }

    /// Ends the reading, as what follows cannot be told from what is inside.
    pub(super) fn give_up(&mut self, at: usize, why: &'static str) {
        self.error.get_or_insert((at, why));
        self.at = self.source.len();
    }

    /// The tokens up to what closes `opener`; for `""`, up to the end of the file.
    pub fn group(&mut self, opener: &str) -> Vec<Token<'a>> {
        let close = closer(opener).or((!opener.is_empty()).then_some("end"));
        // What closes an outer group ends this one too, as the `}` in shell's `${red:-[31m}` does.
        let overruling: &[char] = match close {
            Some("end") => &[')', ']', '}'],
            Some(")" | "]") => &['}'],
            _ => &[],
        };
        let mut tokens: Vec<Token> = Vec::new();
        // The `do` in `while x do` opens nothing.
        let mut is_loop_heading = matches!(opener, "while" | "until" | "for");
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            self.give_up(self.at, "it nests more than 100 levels deep");
        }
        loop {
            let before = self.at;
            let starts_line = self.skip_space();
            let (start, last) = (self.at, tokens.last().filter(|_| !starts_line));
            is_loop_heading &= !starts_line;
            if self.rest().is_empty() || self.rest().starts_with(overruling) {
                break;
            }
            let expects_value = last.is_none_or(|last| matches!(last.kind, Kind::Mark));
            let (mut kind, text) = match self.string(last) {
                Some(string) => (string, ""),
                None => (self.plain(), &self.source[start..self.at]),
            };
            let is_keyword = self.dialect.family == Family::Ruby
                && !last.is_some_and(|last| matches!(last.text, "." | "&." | "::"))
                && !self.rest().starts_with(':');
            if Some(text) == close && (text != "end" || is_keyword) {
                break;
            }
            let opens_block = match text {
                "do" => !is_loop_heading,
                "def" => !self.is_endless_def(),
                _ => BLOCKS.contains(&text) || expects_value && CONDITIONS.contains(&text),
            };
            if closer(text).is_some() || is_keyword && opens_block {
                kind = Kind::Group(self.group(text));
            }
            tokens.push(Token {
                kind,
                text,
                at: start..self.at,
                starts_line,
                touches: before == start,
            });
        }
        self.depth -= 1;
        tokens
    }

    /// `def name(x) = value`.
    fn is_endless_def(&self) -> bool {
        let line = self.rest().lines().next().unwrap_or_default();
        let heading = line.split_once(" = ").map(|(heading, _)| heading.trim_start());
        line.contains(") = ") || heading.is_some_and(|name| !name.contains(['(', ' ']))
    }

    /// Passes space and comments, and says whether a line ended in them.
    fn skip_space(&mut self) -> bool {
        let mut ends_line = false;
        loop {
            let rest = self.rest();
            self.at += match rest.as_bytes() {
                [b' ' | b'\t' | b'\r', ..] => 1,
                [b'\n', ..] => {
                    ends_line = true;
                    self.after_heredocs.take().map_or(1, |after| after.saturating_sub(self.at))
                }
                [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..] => {
                    let next = rest.find('\n').map_or(1, |end| end + 1);
                    self.after_heredocs.take().map_or(next, |after| after.saturating_sub(self.at))
                }
                _ => match self.comment_length() {
                    Some(length) => length,
                    None => return ends_line,
                },
            };
        }
    }

    fn comment_length(&self) -> Option<usize> {
        let rest = self.rest();
        let (open, close) =
            self.dialect.comments.iter().find(|(open, _)| rest.starts_with(open))?;
        let is_in_word = || self.source[..self.at].ends_with(|last: char| !" \t\n;".contains(last));
        if self.dialect.family == Family::Shell && is_in_word() {
            return None;
        }
        let inside = &rest[open.len()..];
        let is_nesting = *open == "/*" && self.dialect.comments_nest;
        let end = if is_nesting { end_of_nested(inside) } else { inside.find(close) };
        let closing = if *close == "\n" { 0 } else { close.len() };
        let length = end.map_or(rest.len(), |end| open.len() + end + closing);
        // In PHP, `?>` ends a line's comment too.
        let page = self.dialect.comments.iter().find(|(open, _)| *open == "?>" && closing == 0);
        Some(page.and_then(|(open, _)| rest[..length].find(open)).unwrap_or(length))
    }

    /// A word, a number or a mark.
    pub(super) fn plain(&mut self) -> Kind<'a> {
        let rest = self.rest();
        let sigil = usize::from(rest.starts_with(['$', '@']));
        let (kind, length) = match word_length(&rest[sigil..]) {
            // Outside a string, `\"` opens none, and nor does Ruby's `$'`.
            0 if rest.starts_with('\\')
                && rest[1..].starts_with(|next: char| next.is_ascii_punctuation()) =>
            {
                (Kind::Mark, 2)
            }
            0 if self.dialect.family == Family::Ruby
                && rest.starts_with('$')
                && rest[1..].starts_with(['\'', '"', '`', '/']) =>
            {
                (Kind::Word, 2)
            }
            0 => {
                let long = LONG_MARKS.iter().find(|mark| rest.starts_with(**mark));
                (Kind::Mark, long.map_or(rest.ceil_char_boundary(1), |mark| mark.len()))
            }
            whole if rest.starts_with(|first: char| first.is_ascii_digit()) => {
                let fraction = rest[whole..]
                    .strip_prefix('.')
                    .filter(|after| after.starts_with(|it: char| it.is_ascii_digit()));
                (Kind::Number, whole + fraction.map_or(0, |digits| 1 + word_length(digits)))
            }
            length => {
                let after = &rest[sigil + length..];
                let asks = self.dialect.family == Family::Ruby
                    && after.starts_with(['?', '!'])
                    && !after[1..].starts_with('=');
                (Kind::Word, sigil + length + usize::from(asks))
            }
        };
        self.at += length;
        kind
    }
}
