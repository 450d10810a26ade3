//! Cuts a reply into its parts: verdicts, labelled grounds, and the prose between them.

use judge_order::Vocabulary;
use memchr::{memchr2, memchr3, memmem};

use super::fields::{self, Part, Verdict};
use super::label::{self, Label, Labels, Names};
use super::value::{self, Kind, Value};
use super::{Clarity, prose};
use crate::reply::Arena;

const BLOCK_BYTES: usize = 512;
const MAX_TAG_DEPTH: usize = 6;
const MAX_TAG_BYTES: usize = 60;
/// Each tag that is never closed costs a search of the whole text.
const MAX_UNCLOSED_TAGS: usize = 32;
/// How much of a line is looked at before a marker, and after the start of a heading.
const NEAR: usize = 200;
/// A fence with any other language holds code that the judge quotes.
const TEXT_FENCES: &[&str] = &["", "text", "txt", "plaintext", "markdown", "md", "xml", "yaml"];
/// Words that show a number in double brackets to be a rating, and no footnote or matrix.
const RATES: &[&str] = &["rat", "score", "grade", "verdict", "give", "award", "result", "分"];

struct Scanner<'a, 'w> {
    text: &'a str,
    arena: &'a Arena,
    words: &'w Vocabulary,
    labels: &'w mut Labels,
    depth: usize,
    parts: Vec<Part<'a>>,
    /// Where the text that is in no part yet starts.
    taken: usize,
    /// The label that this text stands under, if any.
    open: Option<Label<'a>>,
    line_start: usize,
    unclosed_tags: usize,
}

/// `depth` counts the tags around `text`.
pub fn parts<'a>(
    text: &'a str,
    depth: usize,
    labels: &mut Labels,
    arena: &'a Arena,
    words: &Vocabulary,
) -> Vec<Part<'a>> {
    let (parts, open) = Default::default();
    let mut scanner = Scanner {
        text,
        arena,
        words,
        labels,
        depth,
        parts,
        open,
        taken: 0,
        line_start: 0,
        unclosed_tags: 0,
    };
    let mut at = scanner.line(0).unwrap_or(0);
    while let Some(skipped) = next_stop(&text.as_bytes()[at..]) {
        at += skipped;
        let after = match text.as_bytes()[at] {
            b'\n' => scanner.line(at + 1),
            b'[' => scanner.brackets(at),
            b'<' => scanner.tag(at),
            b':' => scanner.colon(at, at + 1),
            _ => text[at..].starts_with('：').then(|| scanner.colon(at, at + 3)).flatten(),
        };
        at = after.unwrap_or(at + 1);
    }
    scanner.end_prose(text.len());
    scanner.parts
}

/// The next line end, colon, `[` or `<`. 0xEF opens the full-width colon.
fn next_stop(bytes: &[u8]) -> Option<usize> {
    // In blocks, so that neither search runs far past what the other finds.
    bytes.chunks(BLOCK_BYTES).enumerate().find_map(|(nth, block)| {
        let stops = [memchr3(b':', b'[', b'<', block), memchr2(b'\n', 0xEF, block)];
        Some(nth * BLOCK_BYTES + stops.into_iter().flatten().min()?)
    })
}

/// Each method looks at one place, and gives the position after what it read there.
impl<'a> Scanner<'a, '_> {
    fn line(&mut self, start: usize) -> Option<usize> {
        self.line_start = start;
        let rest = &self.text[start..];
        if !rest.starts_with(['`', '#', '*', '[']) {
            return None;
        }
        let line = rest[..rest.floor_char_boundary(NEAR)].lines().next()?;
        let end = start + line.len();
        match line.strip_prefix("```").map(str::trim) {
            Some(language) if TEXT_FENCES.contains(&language) => None,
            Some(_) => {
                Some(self.text[end..].find("```").map_or(self.text.len(), |at| end + at + 3))
            }
            None if label::is_heading(line) => self.labelled(start, line, end),
            None => None,
        }
    }

    fn colon(&mut self, at: usize, after: usize) -> Option<usize> {
        let from = self.line_start.max(self.taken);
        let start = from + label::clause_start(self.text.get(from..at)?)?;
        self.labelled(start, &self.text[start..at], after)
    }

    fn labelled(&mut self, start: usize, name: &str, end: usize) -> Option<usize> {
        let label = self.labels.read(name, self.arena, self.words)?;
        let opens_line = start <= self.line_start;
        let read = value::read(&self.text[end..]);
        let is_alone = |rest: &str| {
            matches!(
                rest.trim_start_matches([' ', '\t']).bytes().next(),
                None | Some(b'\r' | b'\n')
            )
        };
        let is_grounds = matches!(label.names, Names::Reasoning | Names::OtherGrounds);
        let is_verdict = |&(value, rest): &(Value, &str)| match (label.names, value.kind) {
            (Names::Verdict, Kind::Phrase) => opens_line,
            (Names::Verdict, _) => true,
            // In `B is better: [[B]]` the brackets mark the verdict, and the words are a sentence.
            _ if value.is_bracketed => false,
            (Names::Outcome, kind) => opens_line && (kind != Kind::Phrase || is_alone(rest)),
            (_, Kind::Phrase) => false,
            // `Assessment: correct`, but not `Reasoning:` over `1. The date is wrong`.
            _ if is_grounds => is_alone(rest),
            // Under `Reasoning:`, a line such as `Dates: 4/5` is part of the reasoning.
            _ => opens_line && self.open.is_none(),
        };
        if let Some((value, rest)) = read.filter(is_verdict) {
            let after = self.text.len() - rest.len();
            let verdict = Verdict::labelled(label, value, &self.text[start..after]);
            return self.push(start, Part::Verdict(verdict), after);
        }
        is_grounds.then(|| {
            self.end_prose(start);
            (self.open, self.taken) = (Some(label), end);
            end
        })
    }

    /// `[[7]]`, `[[A>B]]` or `[RESULT] 4`.
    fn brackets(&mut self, at: usize) -> Option<usize> {
        let marker = self.text[at..].strip_prefix("[RESULT]");
        let written = marker.or(Some(&self.text[at..]).filter(|rest| rest.starts_with("[[")))?;
        let (value, rest) = value::read(written)?;
        let from = self.text.floor_char_boundary(at.saturating_sub(NEAR));
        let before = self.text.get(from.max(self.line_start)..at)?.to_lowercase();
        let is_verdict = match value.kind {
            _ if marker.is_some() => true,
            _ if !value.is_bracketed || rest.starts_with(['(', '[']) => false,
            _ if before.contains("for example") || before.contains("e.g.") => false,
            Kind::Number | Kind::Scaled => {
                !before.contains(char::is_alphanumeric)
                    || before.trim_end_matches([' ', '*']).ends_with(':')
                    || RATES.iter().any(|word| prose::last_sentence(&before).contains(word))
            }
            // Wikis write their links so.
            Kind::Phrase => !value.text.contains(char::is_lowercase),
            Kind::Choice | Kind::Letter => true,
        };
        let after = self.text.len() - rest.len();
        let verdict = Verdict::unlabelled(value, Clarity::Plain);
        is_verdict.then(|| self.push(at, Part::Verdict(verdict), after))?
    }

    fn tag(&mut self, at: usize) -> Option<usize> {
        let rest = &self.text[at + 1..];
        let (opening, _) = rest[..rest.floor_char_boundary(MAX_TAG_BYTES)].split_once('>')?;
        let (name, from) = (opening.split(' ').next()?, at + opening.len() + 2);
        if self.depth > MAX_TAG_DEPTH || self.unclosed_tags > MAX_UNCLOSED_TAGS {
            return None;
        }
        let label = self.labels.read(name, self.arena, self.words)?;
        let closing = ["</", name, ">"].concat();
        let found = memmem::find(&self.text.as_bytes()[from..], closing.as_bytes());
        self.unclosed_tags += usize::from(found.is_none());
        let (end, after) = match found {
            Some(len) => (from + len, from + len + closing.len()),
            // The token limit or a stop sequence takes the last closing tag.
            None if label.names != Names::Unknown && at <= self.line_start.max(self.taken) => {
                (self.text.len(), self.text.len())
            }
            None => return None,
        };
        let part = self.element(label, self.text[from..end].trim(), &self.text[at..after])?;
        self.push(at, part, after)
    }

    /// None for a tag that only wraps or styles what it holds.
    fn element(
        &mut self,
        label: Label<'a>,
        content: &'a str,
        written: &'a str,
    ) -> Option<Part<'a>> {
        let is_choice = matches!(label.names, Names::Verdict | Names::Outcome);
        // `<b>4</b>` and `<td>4</td>` are HTML.
        let is_verdict =
            |value: &Value| is_choice || value.kind != Kind::Phrase && label.key.len() > 2;
        if let Some(value) = value::whole(content).filter(is_verdict) {
            let mut verdict = Verdict::labelled(label, value, written);
            if label.names == Names::Verdict {
                verdict.clarity = Clarity::Plain;
            }
            return Some(Part::Verdict(verdict));
        }
        if label.names == Names::Reasoning {
            return Some(Part::Grounds(label, content));
        }
        let inner = parts(content, self.depth + 1, self.labels, self.arena, self.words);
        match fields::assemble(&inner, "", self.arena) {
            Some(reply) if reply.json.members().len() > 1 => Some(Part::Group(label.key, reply)),
            Some(_) => inner.into_iter().find(|part| part.verdict().is_some()),
            None if label.names == Names::OtherGrounds => Some(Part::Grounds(label, content)),
            None => Some(inner.into_iter().find(Part::is_grounds).unwrap_or(Part::Prose(content))),
        }
    }

    fn push(&mut self, start: usize, part: Part<'a>, after: usize) -> Option<usize> {
        self.end_prose(start);
        self.parts.push(part);
        self.taken = after;
        Some(after)
    }

    fn end_prose(&mut self, end: usize) {
        let text = self.text.get(self.taken..end).unwrap_or_default();
        match self.open.take() {
            Some(label) => {
                let text = text.trim_matches(|c: char| c.is_whitespace() || c == '*');
                self.parts.push(Part::Grounds(label, text));
            }
            None if text.contains(char::is_alphanumeric) => self.parts.push(Part::Prose(text)),
            None => {}
        }
    }
}
