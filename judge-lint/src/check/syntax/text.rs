//! Decoded text that remembers where each part of it was written.

use std::sync::OnceLock;

use super::Span;

#[derive(Debug, Default)]
pub struct Text {
    pub value: String,
    /// It has more pieces than these.
    pub is_cut_short: bool,
    /// Each piece's bytes in `value`, and in the source.
    pieces: Vec<(Span, Span)>,
    /// Where each value is printed into it, and where the code that prints it ends.
    holes: Vec<(Span, usize)>,
    /// Offsets in `value` and in the source, from which the two run in step.
    anchors: OnceLock<Vec<(usize, usize)>>,
}

impl Text {
    pub fn push(&mut self, decoded: &str, written: Span) {
        let start = self.value.len();
        self.value.push_str(decoded);
        self.pieces.push((start..self.value.len(), written));
    }

    /// Adds text that stands nowhere in the source, such as a separator.
    pub fn push_filler(&mut self, filler: &str) {
        let at = self.pieces.last().map_or(0, |(_, written)| written.end);
        self.push(filler, at..at);
    }

    /// Adds a stand-in for a value that the code at `written` prints here.
    pub fn push_hole(&mut self, stand_in: &str, written: Span) {
        self.holes.push((self.value.len()..self.value.len() + stand_in.len(), written.end));
        let at = self.pieces.last().map_or(written.start, |(_, before)| before.end);
        self.push(stand_in, at..at);
    }

    /// As [`Text::locate`], if that source spells the whole span and so can be moved as one.
    pub fn locate_whole(&self, span: &Span, source: &str) -> Option<Span> {
        let located = self.locate(span, source);
        if span.is_empty() {
            return Some(located.start..located.start);
        }
        let hole = |at: usize| {
            let next = self.holes.partition_point(|(hole, _)| hole.end <= at);
            self.holes.get(next).filter(|(hole, _)| hole.start <= at)
        };
        let piece = |at: usize| self.pieces.partition_point(|(piece, _)| piece.end <= at);
        let (first, last) = (piece(span.start), piece(span.end - 1));
        let (next, (decoded, written)) = (self.pieces.get(last + 1), self.pieces.get(last)?);
        let next = next.map(|(_, written)| written.start).filter(|_| decoded.end == span.end);
        // The source of a hole, or of a constant's name, runs up to the piece after it.
        let is_spliced = first < last
            && (written.start < located.start || next.is_some_and(|next| next < written.start));
        let end = match hole(span.end - 1) {
            Some((_, code_end)) => next.filter(|next| next >= code_end)?,
            None if is_spliced => next?,
            None => located.end,
        };
        (hole(span.start).is_none() && located.start < end).then_some(located.start..end)
    }

    /// Where a span of `value` was written in `source`.
    pub fn locate(&self, span: &Span, source: &str) -> Span {
        let anchors = self.anchors.get_or_init(|| self.align(source));
        let place = |offset: usize, is_end: bool| {
            // At a seam, an end belongs to the piece before it and a start to the piece after.
            let is_before = |&(at, _): &(usize, usize)| at < offset || at == offset && !is_end;
            let after = anchors.partition_point(is_before);
            let found = match (anchors.get(after), after.checked_sub(1)) {
                (Some(&(at, written)), _) if at == offset => written,
                (_, Some(last)) => anchors[last].1 + offset - anchors[last].0,
                _ => 0,
            };
            source.floor_char_boundary(found)
        };
        let start = place(span.start, false);
        start..place(span.end, true).max(start)
    }

    /// Walks each piece beside its source, past escapes, indentation and doubled marks.
    fn align(&self, source: &str) -> Vec<(usize, usize)> {
        let mut anchors = Vec::new();
        for (decoded, written) in &self.pieces {
            let (value, raw) =
                (&self.value[decoded.clone()], source.get(written.clone()).unwrap_or(""));
            anchors.push((decoded.start, written.start));
            let mut rest = if value == raw { "" } else { raw };
            for (at, letter) in value.char_indices() {
                if letter.is_ascii_alphanumeric() && rest.starts_with(letter) {
                    rest = &rest[1..];
                    continue;
                }
                let Some((skipped, width)) = spelling(letter, rest) else { break };
                let width = width + usize::from(is_doubled(letter, &value[at..], &rest[skipped..]));
                let (at, from) = (decoded.start + at, written.end - rest.len());
                if skipped > 0 {
                    anchors.extend([(at, from), (at, from + skipped)]);
                }
                if width != letter.len_utf8() {
                    anchors.push((at + letter.len_utf8(), from + skipped + width));
                }
                rest = rest.get(skipped + width..).unwrap_or("");
            }
            anchors.push((decoded.end, written.end - rest.len()));
        }
        anchors
    }
}

/// How many bytes of `raw` come before `letter`, and how many spell it.
fn spelling(letter: char, raw: &str) -> Option<(usize, usize)> {
    raw.char_indices().find_map(|(at, written)| {
        let escaped = &raw[at + written.len_utf8()..];
        let width = match (written, escaped.chars().next()) {
            ('\\', Some('\n' | '\r')) => return None,
            ('\\', Some(next)) if letter != '\\' || next == '\\' => {
                1 + escape_width(letter, escaped)
            }
            ('\n', _) if letter == ' ' => 1,
            ('\r', Some('\n')) if matches!(letter, ' ' | '\n') => 2,
            _ if written == letter => letter.len_utf8(),
            _ => return None,
        };
        Some((at, width))
    })
}

/// Whether the `letter` that starts `value` is written twice in `raw`, as `{{` and `""` are.
fn is_doubled(letter: char, value: &str, raw: &str) -> bool {
    let run = |text: &str| text.chars().take(64).take_while(|&next| next == letter).count();
    matches!(letter, '{' | '}' | '"' | '\'') && run(raw) > run(value)
}

fn escape_width(letter: char, escaped: &str) -> usize {
    match escaped.as_bytes() {
        [b'u' | b'N', b'{', ..] => escaped.find('}').map_or(1, |end| end + 1),
        [b'u', ..] if letter.len_utf16() == 2 => 11,
        [b'u', ..] => 5,
        [b'U', ..] => 9,
        [b'x', ..] => 3,
        _ => escaped.chars().next().map_or(0, char::len_utf8),
    }
}
