//! Presents YAML as JSON with the same line numbers, so that all that follows is written once.

use std::cell::Cell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::rc::Rc;

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span};

use super::metered::Meter;
use crate::text_file::lossy;

/// Anchors and aliases may copy this much, and a few times the file's own size besides.
const ALIAS_ALLOWANCE: usize = 8 << 20;
const ALIAS_GROWTH: usize = 8;

pub fn to_json<'r>(reader: impl Read + 'r) -> impl BufRead {
    let (meter, failure) = (Meter::default(), Rc::<Cell<_>>::default());
    let chars = Chars {
        reader: BufReader::new(meter.on(reader)),
        line: String::new(),
        at: 0,
        failure: failure.clone(),
    };
    let events = Parser::<'r, _>::new_from_iter(chars);
    BufReader::new(Converter { events, meter, failure, json: Writer::default(), sent: 0 })
}

struct Chars<R> {
    reader: R,
    line: String,
    at: usize,
    /// The parser takes bare characters, so an error has to travel around it.
    failure: Rc<Cell<Option<io::Error>>>,
}

impl<R: BufRead> Chars<R> {
    #[cold]
    fn next_line(&mut self) {
        let mut bytes = Vec::new();
        if let Err(error) = self.reader.read_until(b'\n', &mut bytes) {
            self.failure.set(Some(error));
            bytes.clear();
        }
        (self.line, self.at) = (lossy(&bytes).into_owned(), 0);
    }
}

impl<R: BufRead> Iterator for Chars<R> {
    type Item = char;

    #[inline]
    fn next(&mut self) -> Option<char> {
        if self.at == self.line.len() {
            self.next_line();
        }
        let letter = self.line[self.at..].chars().next()?;
        self.at += letter.len_utf8();
        Some(letter)
    }
}

struct Converter<E> {
    events: E,
    meter: Meter,
    failure: Rc<Cell<Option<io::Error>>>,
    json: Writer,
    sent: usize,
}

impl<'y, E: Iterator<Item = Result<(Event<'y>, Span), ScanError>>> Read for Converter<E> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.sent == self.json.text.len() && self.json.open_anchors == 0 {
            self.json.text.clear();
            self.sent = 0;
        }
        while self.sent == self.json.text.len() {
            let event = self.events.next();
            self.meter.reset();
            self.failure.take().map_or(Ok(()), Err)?;
            match event {
                Some(Ok((event, span))) => self.json.write(event, span)?,
                Some(Err(error)) => {
                    return Err(io::Error::other(format!("invalid YAML: {}", error.info())));
                }
                None if self.json.ran_away => {
                    return Err(io::Error::other(
                        "YAML aliases that expand without bound were left out",
                    ));
                }
                None => return Ok(0),
            }
        }
        let len = (&self.json.text[self.sent..]).read(buffer)?;
        self.sent += len;
        Ok(len)
    }
}

#[derive(Default)]
struct Writer {
    text: Vec<u8>,
    lines_ended: usize,
    open: Vec<Collection>,
    open_anchors: usize,
    anchors: FxHashMap<usize, Vec<u8>>,
    copied: usize,
    ran_away: bool,
}

struct Collection {
    is_mapping: bool,
    /// Keys and values both count.
    nodes: usize,
    anchor: usize,
    start: usize,
}

impl Writer {
    fn write(&mut self, event: Event, span: Span) -> io::Result<()> {
        let allowance = ALIAS_ALLOWANCE + ALIAS_GROWTH * span.start.index();
        match event {
            Event::MappingStart(anchor, _) => self.open(true, anchor, span),
            Event::SequenceStart(anchor, _) => self.open(false, anchor, span),
            Event::MappingEnd | Event::SequenceEnd => {
                let Some(closed) = self.open.pop() else { return Ok(()) };
                self.text.push(if closed.is_mapping { b'}' } else { b']' });
                self.open_anchors -= usize::from(closed.anchor != 0);
                self.remember(closed.anchor, closed.start);
            }
            // A document that is one scalar holds no record.
            Event::Scalar(..) | Event::Alias(_) if self.open.is_empty() => {}
            Event::Scalar(text, style, anchor, tag) => {
                let is_key = self.start_node(span);
                let start = self.text.len();
                if !is_key && tag.is_some_and(|tag| tag.suffix == "binary") {
                    write!(self.text, r#"{{"base64_string":{}}}"#, serde_json::json!(text))?;
                } else if let Some(plain) =
                    literal(&text).filter(|_| !is_key && style == ScalarStyle::Plain)
                {
                    self.text.extend(plain.as_bytes());
                } else {
                    serde_json::to_writer(&mut self.text, &text)?;
                }
                self.remember(anchor, start);
            }
            Event::Alias(anchor) => {
                self.start_node(span);
                let target = self.anchors.get(&anchor).map_or(&b"null"[..], Vec::as_slice);
                let fits = self.copied + target.len() <= allowance;
                self.text.extend(if fits { target } else { b"null" });
                self.copied += if fits { target.len() } else { 0 };
                self.ran_away |= !fits;
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, is_mapping: bool, anchor: usize, span: Span) {
        self.start_node(span);
        self.open.push(Collection { is_mapping, nodes: 0, anchor, start: self.text.len() });
        self.open_anchors += usize::from(anchor != 0);
        self.text.push(if is_mapping { b'{' } else { b'[' });
    }

    /// Writes the punctuation and line ends before a node, and says whether the node is a key.
    fn start_node(&mut self, span: Span) -> bool {
        let mut is_key = false;
        if let Some(parent) = self.open.last_mut() {
            is_key = parent.is_mapping && parent.nodes % 2 == 0;
            if parent.nodes > 0 {
                self.text.push(if parent.is_mapping && !is_key { b':' } else { b',' });
            }
            parent.nodes += 1;
        }
        let line_ends = span.start.line().saturating_sub(self.lines_ended + 1);
        self.text.extend(std::iter::repeat_n(b'\n', line_ends));
        self.lines_ended += line_ends;
        is_key
    }

    fn remember(&mut self, anchor: usize, start: usize) {
        if anchor != 0 {
            let node = self.text[start..].iter().copied().filter(|&byte| byte != b'\n');
            self.anchors.insert(anchor, node.collect());
        }
    }
}

fn literal(plain: &str) -> Option<&str> {
    match plain {
        "" | "~" | "null" => Some("null"),
        "true" | "false" => Some(plain),
        _ => plain.parse::<serde_json::Number>().is_ok().then_some(plain),
    }
}
