//! Lets each core read its own part of a large file of lines, so that no text changes hands.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use super::format::Format;
use super::{Batch, Input, Sink, Text, lines};

const SECTION_BYTES: u64 = 1 << 20;

/// The lines that start in one stretch of a file. They are numbered from 1 in each section.
pub struct Section {
    start: u64,
}

impl Input {
    /// None unless the file is lines of UTF-8 as they stand on disk.
    pub fn sections(&self) -> Option<impl Iterator<Item = Section>> {
        let (size, mut file, mut start) = (self.size?, self.open().ok()?, [0; 4]);
        file.read_exact(&mut start).ok()?;
        let text =
            Text::open(start.chain(file)).ok().filter(|text| text.head.starts_with(&start))?;
        // Where an entry of a log starts depends on the lines before it.
        let format = Format::of(&self.extension(), &text.head, false);
        let is_plain = matches!(format, Format::Lines { is_log: false }) && self.from_byte == 0;
        is_plain.then(|| (0..size).step_by(SECTION_BYTES as usize).map(|start| Section { start }))
    }

    /// Gives the number of line ends in the section.
    pub fn read_section(&self, section: &Section, sink: Sink) -> usize {
        match self.open().and_then(|file| section.lines_in(file)) {
            Ok(text) => lines::split(text, false, sink),
            Err(error) => {
                sink(Batch::unreadable(1, error));
                0
            }
        }
    }
}

impl Section {
    fn lines_in(&self, mut file: File) -> io::Result<impl Read + use<>> {
        let end = self.start + SECTION_BYTES;
        let first =
            if self.start == 0 { 0 } else { next_line(&file, self.start, SECTION_BYTES + 1)? };
        let after_last = if first < end { next_line(&file, end, u64::MAX)? } else { first };
        file.seek(SeekFrom::Start(first))?;
        Ok(file.take(after_last - first))
    }
}

/// Where the first line at `offset` or after it starts, looking at no more than `reach` bytes.
fn next_line(mut file: &File, offset: u64, reach: u64) -> io::Result<u64> {
    let before = file.seek(SeekFrom::Start(offset - 1))?;
    Ok(before + BufReader::new(file.take(reach)).skip_until(b'\n')? as u64)
}
