//! Cuts the lines that the human format quotes out of their files.

use std::ops::Range;
use std::sync::Arc;

use super::text::is_unsafe;
use crate::finding::Label;

/// Labels further apart than this many bytes are quoted apart, as the renderer reads all it gets.
const NEAR: usize = 8 << 10;
/// A longer line is data or minified code, which quoting would not help with.
const LONGEST_LINE: usize = 16 << 10;

/// Whole lines of one file, and the labels in them.
pub struct Quote<'a> {
    pub labels: &'a [Label],
    lines: Range<usize>,
}

pub fn quotes(labels: &[Label]) -> impl Iterator<Item = Quote<'_>> {
    let are_near = |a: &Label, b: &Label| {
        Arc::ptr_eq(&a.source, &b.source) && a.span.start.abs_diff(b.span.start) <= NEAR
    };
    labels.chunk_by(are_near).map(|labels| {
        let source = &labels[0].source;
        let starts = labels.iter().map(|label| source.line(label.span.start));
        let (first, last) = (starts.clone().min().unwrap_or(1), starts.max().unwrap_or(1));
        Quote { labels, lines: source.line_range(first).start..source.line_range(last).end }
    })
}

impl Quote<'_> {
    pub fn first_line(&self) -> usize {
        self.labels[0].source.line(self.lines.start)
    }

    /// `None` if it is too long to show. What a terminal would obey gives way to a mark of the
    /// same length in bytes, so that spans still hold.
    pub fn text(&self) -> Option<String> {
        let text = &self.labels[0].source.text[self.lines.clone()];
        let shown = |(at, c): (usize, char)| match c {
            '\t' | '\n' => c,
            '\r' if text[at..].starts_with("\r\n") => c,
            _ if is_unsafe(c) => ['?', '¿', char::REPLACEMENT_CHARACTER][c.len_utf8() - 1],
            _ => c,
        };
        (text.len() <= NEAR + LONGEST_LINE).then(|| text.char_indices().map(shown).collect())
    }

    /// A label's bytes in [`Self::text`], as far as the end of its first line.
    pub fn span(&self, label: &Label) -> Range<usize> {
        let start = label.span.start - self.lines.start;
        let marked = label.source.text.get(label.span.clone()).unwrap_or_default();
        start..start + marked.lines().next().map_or(0, str::len)
    }
}
