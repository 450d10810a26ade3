//! The guard on every file that a command writes: it may only be new, empty or of the command's own kind.
//!
//! So `report --html before.jsonl after.jsonl`, with the page's name forgotten, loses nothing.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::location;

/// How much of a file [`OwnFile::is_one`] is handed.
const START_BYTES: u64 = 64 << 10;

/// A kind of file that a command writes.
pub struct OwnFile {
    /// For messages, such as "a run file".
    pub kind: &'static str,
    /// Whether a file is of this kind, given its path and the text that it starts with.
    pub is_one: fn(&Path, &str) -> bool,
}

impl OwnFile {
    /// Fails unless `path` may be written. Ask before any slow or costly work.
    pub fn check(&self, path: &Path) -> Result<()> {
        let shown = location::shown(path);
        let name = shown.display();
        let found = match path.metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            found => found.with_context(|| format!("cannot write {name}"))?,
        };
        // Opening a named pipe would wait for ever.
        ensure!(found.is_file(), "cannot write {name}: it is not a regular file");
        let mut start = Vec::new();
        File::open(path)
            .and_then(|file| file.take(START_BYTES).read_to_end(&mut start))
            .with_context(|| format!("cannot read {name}"))?;
        ensure!(
            start.is_empty() || (self.is_one)(path, &encoding_rs::UTF_8.decode(&start).0),
            "{name} is not {}, so it was left as it is\nhelp: name a new file to write",
            self.kind
        );
        Ok(())
    }

    /// Checks `path`, then gives it this text. A write that fails leaves the old file whole.
    pub fn replace(&self, path: &Path, text: &str) -> Result<()> {
        self.check(path)?;
        write_whole(&location::absolute(path), text)
            .with_context(|| format!("cannot write {}", location::shown(path).display()))
    }
}

/// Opens a file to read and to write as `options` say. If it is new, its folder may be too.
pub fn create(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    fs::create_dir_all(location::folder_of(&location::absolute(path)))?;
    options.read(true).create(true).open(path)
}

/// Goes to the end of a file of lines, and ends the last one if a kill has cut it short.
pub fn start_new_line(file: &mut File) -> io::Result<()> {
    let mut last = *b"\n";
    if file.metadata()?.len() > 0 {
        file.seek(SeekFrom::End(-1))?;
        file.read_exact(&mut last)?;
    }
    if last == *b"\n" { Ok(()) } else { file.write_all(b"\n") }
}

fn write_whole(path: &Path, text: &str) -> Result<()> {
    let old = create(path, File::options().append(true))?.metadata()?;
    let mut new = tempfile::NamedTempFile::new_in(location::folder_of(path))?;
    new.write_all(text.as_bytes())?;
    new.as_file().set_permissions(old.permissions())?;
    new.persist(path)?;
    Ok(())
}
