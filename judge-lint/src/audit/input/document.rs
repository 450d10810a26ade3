//! Splits a JSON document of any size into records, by its brackets alone.
//!
//! The items of a long list each become a record. What is left, the frame, is the last record.

use std::io::{self, BufRead};

use memchr::{memchr_iter, memchr3};

use super::{BATCH_BYTES, Batch, MAX_RECORD_BYTES, Sink, too_large};

/// Lists of unrelated records: those of HAR, VCR, Inspect and most harnesses.
pub const COLLECTIONS: &[&str] =
    &["entries", "interactions", "http_interactions", "samples", "results"];
/// Lists that only make sense beside their siblings.
const PARTS_OF_A_CALL: &[&str] = &[
    "events", "messages", "calls", "choices", "candidates", "content", "contents", "output",
    "input", "parts", "chunks", "response",
];
/// Once a frame is this large, any other list is split too.
const LARGE_FRAME: usize = 2 << 20;
const MAX_FRAME_DEPTH: usize = 8;

pub fn split(reader: impl BufRead, sink: Sink) {
    let mut splitter = Splitter { reader, line: 1, values: Vec::new(), held: 0, sink };
    let outcome = splitter.documents();
    splitter.flush();
    if let Err(error) = outcome {
        (splitter.sink)(Batch::unreadable(splitter.line, error));
    }
}

struct Splitter<'s, R> {
    reader: R,
    line: usize,
    values: Vec<(usize, Vec<u8>)>,
    held: usize,
    sink: Sink<'s>,
}

impl<R: BufRead> Splitter<'_, R> {
    fn documents(&mut self) -> io::Result<()> {
        while let Some(&byte) = self.reader.fill_buf()?.first() {
            let (line, mut frame) = (self.line, Vec::new());
            match byte {
                b'[' => self.array(&mut frame, 0)?,
                b'{' => {
                    self.object(&mut frame, 0)?;
                    self.emit(line, frame);
                }
                b' ' | b'\n' | b'\r' | b'\t' | b',' => self.take(byte, &mut frame),
                _ => return Err(io::Error::other("invalid JSON")),
            }
        }
        Ok(())
    }

    fn object(&mut self, frame: &mut Vec<u8>, depth: usize) -> io::Result<()> {
        self.take(b'{', frame);
        let mut split_from = usize::MAX;
        loop {
            match self.peek()? {
                b'{' if depth < MAX_FRAME_DEPTH => self.object(frame, depth + 1)?,
                b'[' => self.array(frame, split_from)?,
                b'{' | b'"' => {
                    let start = frame.len();
                    self.copy_value(frame)?;
                    split_from = size_to_split_at(&frame[start..]);
                }
                byte => {
                    self.take(byte, frame);
                    if byte == b'}' {
                        return Ok(());
                    }
                }
            }
        }
    }

    /// Items become records of their own once `frame` has `split_from` bytes.
    fn array(&mut self, frame: &mut Vec<u8>, split_from: usize) -> io::Result<()> {
        self.take(b'[', frame);
        let mut is_split = split_from == 0;
        loop {
            match self.peek()? {
                b']' => {
                    self.take(b']', frame);
                    return Ok(());
                }
                b'{' | b'[' | b'"' if frame.len() >= split_from => {
                    let (line, mut item) = (self.line, Vec::new());
                    self.copy_value(&mut item)?;
                    self.emit(line, item);
                    is_split = true;
                }
                b'{' | b'[' | b'"' => self.copy_value(frame)?,
                byte if is_split => self.skip(byte),
                byte => self.take(byte, frame),
            }
        }
    }

    /// Copies the string, object or array that starts here, or enough of it to show it too large.
    fn copy_value(&mut self, out: &mut Vec<u8>) -> io::Result<()> {
        let mut scan = Scan::default();
        loop {
            self.peek()?;
            let chunk = self.reader.fill_buf()?;
            let end = scan.find_end(chunk);
            let read = &chunk[..end.unwrap_or(chunk.len())];
            self.line += memchr_iter(b'\n', read).count();
            if out.len() <= MAX_RECORD_BYTES {
                out.extend_from_slice(read);
            }
            let len = read.len();
            self.reader.consume(len);
            if end.is_some() {
                return Ok(());
            }
        }
    }

    fn peek(&mut self) -> io::Result<u8> {
        let next = self.reader.fill_buf()?.first().copied();
        next.ok_or_else(|| io::Error::other("the JSON stops before its end"))
    }

    fn take(&mut self, byte: u8, frame: &mut Vec<u8>) {
        if frame.len() <= MAX_RECORD_BYTES {
            frame.push(byte);
        }
        self.skip(byte);
    }

    fn skip(&mut self, byte: u8) {
        self.line += usize::from(byte == b'\n');
        self.reader.consume(1);
    }

    fn emit(&mut self, line: usize, value: Vec<u8>) {
        if value.len() > MAX_RECORD_BYTES {
            self.flush();
            return (self.sink)(Batch::unreadable(line, too_large()));
        }
        self.held += value.len();
        self.values.push((line, value));
        if self.held >= BATCH_BYTES {
            self.flush();
        }
    }

    fn flush(&mut self) {
        self.held = 0;
        (self.sink)(Batch::Values(std::mem::take(&mut self.values)));
    }
}

fn size_to_split_at(quoted_key: &[u8]) -> usize {
    let key = quoted_key.get(1..quoted_key.len().saturating_sub(1)).unwrap_or_default();
    let is_in = |keys: &[&str]| keys.iter().any(|name| name.as_bytes() == key);
    match () {
        () if is_in(COLLECTIONS) => 0,
        () if is_in(PARTS_OF_A_CALL) => usize::MAX,
        () => LARGE_FRAME,
    }
}

#[derive(Default)]
struct Scan {
    depth: usize,
    in_string: bool,
    after_backslash: bool,
}

impl Scan {
    /// One past the last byte of the value, if that is in this chunk of it.
    fn find_end(&mut self, chunk: &[u8]) -> Option<usize> {
        let mut at = usize::from(std::mem::take(&mut self.after_backslash));
        while at < chunk.len() {
            if self.in_string {
                // No string holds a line end, so one there confines the damage of a lost quote.
                at += memchr3(b'"', b'\\', b'\n', &chunk[at..])?;
                if chunk[at] == b'\\' {
                    at += 2;
                    continue;
                }
                self.in_string = false;
            } else {
                match chunk[at] {
                    b'"' => self.in_string = true,
                    b'{' | b'[' => self.depth += 1,
                    b'}' | b']' => self.depth -= 1,
                    _ => {}
                }
            }
            at += 1;
            if self.depth == 0 && !self.in_string {
                return Some(at);
            }
        }
        self.after_backslash = at > chunk.len();
        None
    }
}
