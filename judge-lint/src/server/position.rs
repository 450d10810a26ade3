//! Places in a text as the protocol counts them: lines from 0, and columns in UTF-16 units.

use serde::{Deserialize, Serialize};

use crate::edit::Span;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: usize,
    pub character: usize,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Range {
    pub start: Position,
    pub end: Position,
}

pub struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    /// A line ends in `\n`, `\r\n` or `\r`.
    pub fn new(text: &'t str) -> Self {
        let ends = memchr::memchr2_iter(b'\n', b'\r', text.as_bytes());
        let starts = ends.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        Lines { text, starts: std::iter::once(0).chain(starts).collect() }
    }

    fn position(&self, offset: usize) -> Position {
        let offset = self.text.floor_char_boundary(offset);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        Position { line, character: self.text[self.starts[line]..offset].encode_utf16().count() }
    }

    pub fn range(&self, span: &Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    /// A position past the end of its line, or of the text, stands for that end.
    fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line) else { return self.text.len() };
        let line = self.text[start..].split(['\r', '\n']).next().unwrap_or_default();
        let mut units = 0;
        let before = line.chars().take_while(|letter| {
            units += letter.len_utf16();
            units <= position.character
        });
        start + before.map(char::len_utf8).sum::<usize>()
    }

    pub fn span(&self, range: Range) -> Span {
        self.offset(range.start)..self.offset(range.end.max(range.start))
    }
}

impl Range {
    pub fn holds(self, position: Position) -> bool {
        (self.start..=self.end).contains(&position)
    }

    pub fn shares_a_line_with(self, other: Range) -> bool {
        self.start.line <= other.end.line && other.start.line <= self.end.line
    }
}
