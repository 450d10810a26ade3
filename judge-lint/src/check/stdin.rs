//! `--stdin-filename`: a text on standard input that stands for one file of its project.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::UTF_8;

use super::fix::{Rewrite, encoded_like};
use super::job::Job;
use crate::location;

pub struct Piped {
    absolute: PathBuf,
    bytes: Vec<u8>,
}

impl Piped {
    /// Has the job read standard input in place of the file `name`.
    pub fn read(name: &Path, job: &mut Job, is_fixing: bool) -> Result<Self> {
        let (absolute, mut bytes) = (location::absolute(name), Vec::new());
        io::stdin().read_to_end(&mut bytes).context("cannot read standard input")?;
        let (text, _, is_lossy) = UTF_8.decode(&bytes);
        ensure!(!(is_lossy && is_fixing), "cannot fix standard input, which is not valid UTF-8");
        job.unsaved.insert(absolute.clone(), text.into_owned());
        job.only_fixed_file = Some(absolute.clone());
        Ok(Piped { absolute, bytes })
    }

    /// Prints the text even if nothing was fixed, as an editor puts the output in its buffer.
    pub fn print_fixed(&self, rewrite: &Rewrite) -> io::Result<()> {
        let fixed = rewrite.texts.get(&self.absolute).map(|text| encoded_like(&self.bytes, text));
        let mut out = io::stdout();
        out.write_all(fixed.as_ref().unwrap_or(&self.bytes))?;
        out.flush()
    }
}
