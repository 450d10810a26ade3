//! Cuts the lines that the human format quotes out of their files.

use std::ops::Range;
use std::sync::Arc;

use super::text::is_unsafe;
use crate::finding::Label;
use crate::source::Source;

/// Labels more lines apart than this are quoted apart, as the renderer reads all that it gets.
const NEAR: usize = 100;
/// A line of more bytes is cut down to its labels, and a margin around each.
const LONGEST_LINE: usize = 140;
const LONGEST_MARK: usize = 40;
const MARGIN: usize = 20;

/// Neighbouring lines of one file, and the labels in them.
pub struct Quote<'a> {
    pub first_line: usize,
    pub text: String,
    /// Each with its bytes in `text`.
    pub labels: Vec<(&'a Label, Range<usize>)>,
    /// Columns in `text` are no longer those of the file.
    pub is_cut: bool,
}

pub fn quotes(labels: &[Label]) -> impl Iterator<Item = Quote<'_>> {
    let are_near = |a: &Label, b: &Label| {
        Arc::ptr_eq(&a.source, &b.source) && line_of(a).abs_diff(line_of(b)) <= NEAR
    };
    labels.chunk_by(are_near).map(Quote::new)
}

fn line_of(label: &Label) -> usize {
    label.source.line(label.span.start)
}

impl<'a> Quote<'a> {
    fn new(labels: &'a [Label]) -> Self {
        let lines = labels.iter().map(line_of);
        let (first, last) = (lines.clone().min().unwrap_or(1), lines.max().unwrap_or(1));
        let labels = labels.iter().map(|label| (label, 0..0)).collect();
        let mut quote = Quote { first_line: first, text: String::new(), labels, is_cut: false };
        (first..=last).for_each(|line| quote.add_line(line));
        quote
    }

    fn add_line(&mut self, number: usize) {
        let source: &Source = &self.labels[0].0.source;
        let (text, whole) = (&source.text, source.line_range(number));
        let line = whole.start..whole.start + text[whole].trim_end_matches(['\r', '\n']).len();
        let is_long = line.len() > LONGEST_LINE;
        let within = |at: usize| text.floor_char_boundary(at.clamp(line.start, line.end));
        let mark = |Label { span, .. }: &Label| {
            let end = if is_long { span.end.min(span.start + LONGEST_MARK) } else { span.end };
            within(span.start)..within(end)
        };
        let mut here: Vec<_> =
            self.labels.iter_mut().filter(|(label, _)| line_of(label) == number).collect();
        here.sort_by_key(|(label, _)| label.span.start);

        let mut copied = line.start;
        for (label, span) in &mut here {
            let mark = mark(label);
            let from = within(mark.start.saturating_sub(MARGIN));
            if is_long && from > copied + MARGIN {
                self.text.push_str("...");
                (copied, self.is_cut) = (from, true);
            }
            let start = self.text.len() + mark.start - copied;
            *span = start..start + mark.len();
            let to = within(mark.end + MARGIN).max(copied);
            self.text.extend(text[copied..to].chars().map(harmless));
            copied = to;
        }
        let to = if is_long { within(line.start + LONGEST_LINE / 2).max(copied) } else { line.end };
        self.text.extend(text[copied..to].chars().map(harmless));
        self.text.push_str(if to < line.end { "...\n" } else { "\n" });
    }
}

/// What a terminal would obey gives way to a mark of as many bytes, so that spans still hold.
fn harmless(c: char) -> char {
    match is_unsafe(c) && c != '\t' {
        true => ['?', '¿', char::REPLACEMENT_CHARACTER][c.len_utf8() - 1],
        false => c,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn a_mark_covers_the_start_of_its_label(
            text in "([a-z é語\t\r\u{1b}\u{9b}\u{202e}]{0,200}\n?){1,4}",
            spans in prop::collection::vec((0..1200_usize, 0..80_usize), 1..4),
        ) {
            let source = Arc::new(Source::new("a".into(), text.clone()));
            let label = |(start, length): (usize, usize)| Label {
                source: source.clone(),
                span: text.floor_char_boundary(start)..text.floor_char_boundary(start + length),
                text: String::new(),
            };
            let labels: Vec<_> = spans.into_iter().map(label).collect();
            for quote in quotes(&labels) {
                prop_assert!(!quote.text.contains(|c| is_unsafe(c) && !matches!(c, '\t' | '\n')));
                for (label, span) in quote.labels {
                    let written: String = text[label.span.clone()].chars().map(harmless).collect();
                    prop_assert!(written.starts_with(&quote.text[span]));
                }
            }
        }
    }
}
