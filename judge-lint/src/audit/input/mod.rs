//! Turns files into batches of records, whatever their container, without loading them whole.

mod compression;
mod document;
mod files;
mod format;
mod lines;
mod metered;
mod sections;
mod table;
mod yaml;

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use zip::ZipArchive;

pub use compression::inflate;
pub use files::{Files, Input, collect};
use format::Format;
pub use sections::Section;

use crate::text_file;

pub const MAX_RECORD_BYTES: usize = 64 << 20;
/// Small enough to stay in a core's cache between reading and parsing.
const BATCH_BYTES: usize = 256 << 10;
const ZIP_MAGIC: &[u8] = b"PK\x03\x04";

pub enum Batch {
    /// Whole lines, or the entries of a log. In a log, text that is not JSON is no fault.
    Lines {
        bytes: Vec<u8>,
        /// The line and the bytes of each.
        records: Vec<(usize, Range<usize>)>,
        is_log: bool,
    },
    /// JSON values, each with its line.
    Values(Vec<(usize, Vec<u8>)>),
    Rows {
        header: Arc<[String]>,
        rows: Vec<csv::ByteRecord>,
    },
    /// A small file that is one record or one raw reply.
    Whole(Vec<u8>),
    /// What follows comes from this member of an archive.
    Member(String),
    Unreadable {
        line: usize,
        why: String,
    },
}

pub type Sink<'s> = &'s mut dyn FnMut(Batch);

impl Batch {
    fn unreadable(line: usize, why: impl ToString) -> Self {
        Batch::Unreadable { line, why: why.to_string() }
    }

    /// Whether it holds a record of megabytes.
    pub fn is_heavy(&self) -> bool {
        self.bytes() > 8 * BATCH_BYTES
    }

    fn bytes(&self) -> usize {
        match self {
            Batch::Lines { bytes, .. } | Batch::Whole(bytes) => bytes.len(),
            Batch::Values(values) => values.iter().map(|(_, bytes)| bytes.len()).sum(),
            Batch::Rows { rows, .. } => rows.iter().map(|row| row.as_slice().len()).sum(),
            Batch::Member(_) | Batch::Unreadable { .. } => 0,
        }
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!("a record is larger than {} MiB", MAX_RECORD_BYTES >> 20))
}

/// Decompressed and decoded text, with its start already read.
pub struct Text<'r> {
    pub head: Vec<u8>,
    rest: Box<dyn Read + 'r>,
    is_all_read: bool,
}

impl<'r> Text<'r> {
    pub fn open(bytes: impl Read + 'r) -> io::Result<Self> {
        let mut rest = text_file::decoded(bytes)?;
        let mut head = Vec::new();
        Ok(match rest.by_ref().take(BATCH_BYTES as u64).read_to_end(&mut head) {
            Ok(len) => Text { head, rest: Box::new(rest), is_all_read: len < BATCH_BYTES },
            // The records before the damage still count.
            Err(error) => Text { head, rest: Box::new(Failed(error)), is_all_read: false },
        })
    }

    fn into_reader(self) -> impl Read + 'r {
        Cursor::new(self.head).chain(self.rest)
    }

    pub fn split_lines(self, sink: Sink) {
        lines::split(self.into_reader(), false, sink);
    }
}

struct Failed(io::Error);

impl Read for Failed {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other(self.0.to_string()))
    }
}

impl Input {
    /// Hands over every record, and a [`Batch::Unreadable`] for whatever cannot be read.
    pub fn read(&self, sink: Sink) {
        if let Err(error) = self.try_read(sink) {
            sink(Batch::unreadable(1, error));
        }
    }

    fn open(&self) -> io::Result<File> {
        let file = File::open(&self.path)?;
        if self.size.is_none() && !self.is_named {
            return Err(io::Error::other("not a file that can be read"));
        }
        Ok(file)
    }

    fn try_read(&self, sink: Sink) -> io::Result<()> {
        if self.is_stdin() {
            return read_text(Text::open(io::stdin().lock())?, &self.path, true, sink);
        }
        let file = self.open()?;
        if self.from_byte > 0 {
            return read_new_lines(file, self.from_byte, sink);
        }
        let text = Text::open(&file)?;
        if self.size.is_some() && text.head.starts_with(ZIP_MAGIC) && !self.is_compressed() {
            return read_archive(BufReader::new(&file), sink);
        }
        read_text(text, &self.path, true, sink)
    }
}

/// The lines from `from_byte` on, with the numbers that they have in the whole file.
fn read_new_lines(file: File, from_byte: u64, sink: Sink) -> io::Result<()> {
    let earlier = lines::split((&file).take(from_byte), false, &mut |_| {});
    lines::split(io::repeat(b'\n').take(earlier as u64).chain(&file), false, sink);
    Ok(())
}

fn read_text(text: Text, name: &Path, may_be_archive: bool, sink: Sink) -> io::Result<()> {
    match Format::of(&files::extension(name), &text.head, text.is_all_read) {
        Format::Lines { is_log } => _ = lines::split(text.into_reader(), is_log, sink),
        Format::Document => document::split(BufReader::new(text.into_reader()), sink),
        Format::Yaml => document::split(yaml::to_json(text.into_reader()), sink),
        Format::Table => table::split(text, sink),
        Format::Whole => sink(Batch::Whole(text.head)),
        // An archive is read from its end, so one that arrives as a stream is copied to disk.
        Format::Archive if may_be_archive => {
            let mut copy = tempfile::tempfile()?;
            io::copy(&mut text.into_reader(), &mut copy)?;
            read_archive(BufReader::new(copy), sink)?;
        }
        Format::Archive => return Err(io::Error::other("an archive inside an archive; unpack it")),
        Format::Unsupported(kind) => {
            return Err(io::Error::other(format!("{} is not read; {}", kind.name, kind.way_out)));
        }
    }
    Ok(())
}

fn read_archive(file: impl Read + Seek, sink: Sink) -> io::Result<()> {
    let mut archive = ZipArchive::new(file)?;
    if archive.has_overlapping_entries()? {
        return Err(io::Error::other("the archive's members overlap"));
    }
    if archive.index_for_name("[Content_Types].xml").is_some() {
        return Err(io::Error::other(
            "Excel is not read, nor any other Office file; export the table as CSV",
        ));
    }
    // Besides its samples, an Inspect log holds only summaries and copies of them.
    let is_inspect = ["_journal/start.json", "summaries.json"]
        .iter()
        .any(|name| archive.index_for_name(name).is_some())
        && archive.file_names_raw().any(|name| name.starts_with(b"samples/"));
    for index in 0..archive.len() {
        let Some(name) = archive.name_for_index(index).transpose()? else { continue };
        let name = name.into_owned();
        let path = Path::new(&name);
        if !files::may_be_recording(path) || is_inspect && !name.starts_with("samples/") {
            continue;
        }
        sink(Batch::Member(name.clone()));
        let text = archive.by_index(index).map_err(io::Error::from).and_then(Text::open);
        if let Err(error) = text.and_then(|text| read_text(text, path, false, sink)) {
            sink(Batch::unreadable(1, error));
        }
    }
    Ok(())
}
