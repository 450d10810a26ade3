//! A text file, and places in it.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

#[derive(Debug, Default)]
pub struct Source {
    /// As reached from the command line's argument.
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
    is_ascii: OnceLock<bool>,
}

impl Source {
    pub fn new(path: PathBuf, text: String) -> Self {
        Source { path, text, ..Source::default() }
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text.as_bytes());
            std::iter::once(0).chain(ends.map(|end| end + 1)).collect()
        })
    }

    /// The line that holds a byte, from 1.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The bytes of a line, with its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start =
            |index: usize| self.line_starts().get(index).copied().unwrap_or(self.text.len());
        start(line.saturating_sub(1))..start(line)
    }

    /// The column of a byte in characters, from 1.
    pub fn column(&self, offset: usize) -> usize {
        let start = self.line_range(self.line(offset)).start;
        let before = &self.text[start..self.text.floor_char_boundary(offset)];
        // A file of one line may hold thousands of findings.
        let is_ascii = *self.is_ascii.get_or_init(|| self.text.is_ascii());
        1 + if is_ascii { before.len() } else { before.chars().count() }
    }
}

/// Turns offsets that mostly rise into line numbers, in one pass and with no index.
pub struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line_ends: usize,
}

impl<'a> LineCounter<'a> {
    pub fn new(text: &'a str) -> Self {
        LineCounter { text: text.as_bytes(), offset: 0, line_ends: 0 }
    }

    pub fn lines_above(&mut self, offset: usize) -> usize {
        if offset < self.offset {
            (self.offset, self.line_ends) = (0, 0);
        }
        self.line_ends += memchr::memchr_iter(b'\n', &self.text[self.offset..offset]).count();
        self.offset = offset;
        self.line_ends
    }
}
