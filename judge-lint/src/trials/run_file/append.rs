//! Adds lines to a run file, so that a kill at any moment loses at most the line being written.

use std::fs::{File, TryLockError};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};

use super::{Line, RUN_FILE, RunFile};
use crate::own_file;

pub struct Appender {
    path: PathBuf,
    file: Mutex<File>,
}

impl Appender {
    /// Locks the file that `earlier` was read from, and keeps its whole lines if `keep`.
    pub fn open(path: &Path, earlier: &RunFile, keep: bool) -> Result<Self> {
        RUN_FILE.check(path)?;
        let name = path.display();
        let opened = own_file::create(path, File::options().write(true));
        let mut file = opened.with_context(|| format!("cannot write {name}"))?;
        let is_locked = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if is_locked || file.metadata()?.len() != earlier.size {
            bail!("another judge-lint is writing {name}");
        }
        let size = if keep { earlier.size.saturating_sub(earlier.torn as u64) } else { 0 };
        // The first byte of an object, or of UTF-8's byte-order mark.
        let mut first = [0];
        let is_plain = size == 0 || file.read(&mut first)? == 1 && matches!(first, [b'{' | 0xef]);
        ensure!(is_plain, "{name} is zipped or not UTF-8, so it cannot be added to");
        file.set_len(size)?;
        own_file::start_new_line(&mut file)?;
        Ok(Appender { path: path.to_owned(), file: Mutex::new(file) })
    }

    pub fn append(&self, line: &Line<&str>) -> Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        let written = self.file.lock().expect("no holder panics").write_all(&bytes);
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }
}
