//! The skim's eye for Go, Java, C# and Rust, whose parsers are the slowest: where their strings and
//! comments are, and what a field looks like.

use std::ops::Range;

use memchr::{memchr, memchr2, memchr3, memmem, memrchr};

use crate::check::languages::Language;

/// Without one of these, no schema is made from a Rust struct or written by hand.
const RUST_SCHEMAS: &[&str] =
    &["JsonSchema", "Judge", "Instructor", "json!", "properties:", "\"properties"];

#[derive(Default)]
pub struct Regions {
    /// The contents of each string, Go's struct tags and Rust's attributes left out.
    pub strings: Vec<Range<usize>>,
    pub comments: Vec<Range<usize>>,
}

impl Regions {
    pub fn of(text: &[u8], language: Language) -> Self {
        let (mut regions, mut at) = (Regions::default(), 0);
        let next = |rest: &[u8]| match language {
            Language::Go => rest.iter().position(|byte| matches!(byte, b'"' | b'/' | b'\'' | b'`')),
            _ => memchr3(b'"', b'/', b'\'', rest),
        };
        while let Some(found) = text.get(at..).and_then(next) {
            let start = at + found;
            let until = |from: usize, end: &[u8]| {
                let found = text.get(from..).and_then(|rest| memmem::find(rest, end));
                found.map_or(text.len(), |length| from + length)
            };
            at = match text[start..] {
                [b'/', kind @ (b'/' | b'*'), ..] => {
                    let end = match kind {
                        b'/' => memchr(b'\n', &text[start..]).map_or(text.len(), |end| start + end),
                        _ => (until(start + 2, b"*/") + 2).min(text.len()),
                    };
                    if !text[start..].starts_with(b"//go:") {
                        regions.comments.push(start..end);
                    }
                    end
                }
                [b'\'', _, b'\'', ..] if text[start + 1] != b'\\' => start + 3,
                [b'\'', b'\\', ..] => start + 4,
                [b'/' | b'\'', ..] => start + 1,
                _ => {
                    let (open, raw_end) = delimiters(text, start, language);
                    let content = start + open;
                    let end = match &raw_end {
                        Some(end) => until(content, end),
                        None => closing_quote(text, content, language),
                    };
                    let is_attribute = [&b"doc = "[..], b"reason = "]
                        .iter()
                        .any(|key| text[..start].ends_with(key));
                    if !is_attribute && !text[content..end].starts_with(b"json:\"") {
                        regions.strings.push(content..end);
                    }
                    end + raw_end.map_or(1, |end| end.len())
                }
            };
        }
        regions
    }

    pub fn is_comment(&self, at: usize) -> bool {
        let next = self.comments.partition_point(|comment| comment.end <= at);
        self.comments.get(next).is_some_and(|comment| comment.start <= at)
    }

    /// The stretches between the comments.
    pub fn code(&self, length: usize) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.comments.iter().map(|comment| comment.end));
        let ends = self.comments.iter().map(|comment| comment.start).chain([length]);
        starts.zip(ends).map(|(start, end)| start..end)
    }
}

/// How many bytes open the string at `start`, and what closes it if it has no escapes.
fn delimiters(text: &[u8], start: usize, language: Language) -> (usize, Option<Vec<u8>>) {
    let before = &text[..start];
    let quotes = text[start..].iter().take(8).take_while(|&&byte| byte == b'"').count();
    let hashes = before.iter().rev().take(8).take_while(|&&byte| byte == b'#').count();
    match language {
        _ if quotes == 0 => (1, Some(vec![b'`'])),
        Language::Rust if before[..start - hashes].ends_with(b"r") => {
            (1, Some([b"\"", &before[start - hashes..]].concat()))
        }
        Language::Java | Language::CSharp if quotes >= 3 && !before.ends_with(b"@") => {
            (quotes, Some(vec![b'"'; quotes]))
        }
        _ => (1, None),
    }
}

fn closing_quote(text: &[u8], mut at: usize, language: Language) -> usize {
    let is_verbatim = text[..at].ends_with(b"@\"") || text[..at].ends_with(b"@$\"");
    let (start, spans_lines) = (at, is_verbatim || language == Language::Rust);
    while let Some(found) = text.get(at..).and_then(|rest| memchr2(b'"', b'\\', rest)) {
        at += found;
        match text[at..] {
            [b'\\', ..] => at += if is_verbatim { 1 } else { 2 },
            [_, b'"', ..] if is_verbatim => at += 2,
            // A quote that we misread must not turn the rest of the file inside out.
            _ => {
                return memchr(b'\n', &text[start..at])
                    .filter(|_| !spans_lines)
                    .map_or(at, |end| start + end);
            }
        }
    }
    text.len()
}

/// Whether a file's structs and records can be told to a model at all.
pub fn may_declare(text: &[u8], language: Language) -> bool {
    language != Language::Rust
        || RUST_SCHEMAS.iter().any(|sign| memmem::find(text, sign.as_bytes()).is_some())
}

/// Whether a word outside the comments names a field of a type, or a property of a schema.
pub fn stands_as_field(text: &[u8], word: &Range<usize>, language: Language) -> bool {
    let before = &text[word.start.saturating_sub(200)..word.start];
    let before = &before[memrchr(b'\n', before).map_or(0, |end| end + 1)..];
    let after = &text[word.end..text.len().min(word.end + 200)];
    let holds = |part: &[u8], needle: &str| memmem::find(part, needle.as_bytes()).is_some();
    if before.ends_with(b"\"") {
        let names =
            ["json:\"", "Property(\"", "Name(\"", "value = \"", "rename = \"", "putObject(\""];
        let is_key = after.starts_with(b"\"") || after.starts_with(b"\\\"");
        return names.iter().any(|name| before.ends_with(name.as_bytes()))
            || is_key
                && (holds(after, "ype") || holds(after, "chema") || after.starts_with(b"\":"));
    }
    let (lead, next) = (before.trim_ascii(), after.trim_ascii_start());
    let follows_type = before.ends_with(b" ")
        && lead.last().is_some_and(|byte| byte.is_ascii_alphabetic() || b">]?".contains(byte));
    match language {
        Language::Rust => next.starts_with(b":") && !next.starts_with(b"::"),
        Language::Go => {
            let line = next.split(|&byte| byte == b'\n').next().unwrap_or_default();
            lead.is_empty()
                && text[word.start].is_ascii_uppercase()
                && after.starts_with(b" ")
                && !line.starts_with(b"=")
                && (holds(line, "string") || holds(line, "`"))
        }
        // A member of an anonymous object.
        Language::CSharp
            if next.starts_with(b"= new") || next.starts_with(b"= \"") && !follows_type =>
        {
            true
        }
        _ if !follows_type => false,
        _ if matches!(next, [b',' | b')', ..])
            || next.starts_with(b"=") && in_record(text, word.start) =>
        {
            in_record(text, word.start)
        }
        Language::CSharp => next.starts_with(b"{") && holds(before, "public "),
        _ => {
            let has_access =
                ["private ", "public ", "protected "].iter().any(|word| holds(before, word));
            let is_plain = next.starts_with(b";") && !lead.ends_with(b"return");
            (is_plain || has_access && next.starts_with(b"="))
                && !holds(before, "static ")
                && (holds(before, "String") || holds(before, "List<"))
        }
    }
}

/// Whether the parameter list around `at` is a record's: that word comes before any body does.
fn in_record(text: &[u8], at: usize) -> bool {
    let before = &text[at.saturating_sub(8000)..at];
    memmem::rfind(before, b"record ").is_some_and(|start| {
        let mut depth = 0;
        before[start..].iter().all(|byte| {
            depth += i32::from(*byte == b'(') - i32::from(*byte == b')');
            *byte != b')' || depth > 0
        })
    })
}
