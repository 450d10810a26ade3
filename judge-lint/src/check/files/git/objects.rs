//! Git's store of objects: loose files and packs.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::{Path, PathBuf};

use data_encoding::HEXLOWER;

use super::pack::{Pack, inflate};

pub type Id = Vec<u8>;

pub struct Objects {
    /// Its own, and those of the repositories that it borrows from.
    folders: Vec<PathBuf>,
    packs: Vec<Pack>,
}

impl Objects {
    pub fn open(folder: &Path) -> Self {
        let borrowed = fs::read_to_string(folder.join("info/alternates")).unwrap_or_default();
        let folders: Vec<_> =
            [""].into_iter().chain(borrowed.lines()).map(|it| folder.join(it)).collect();
        let listed = folders.iter().filter_map(|folder| folder.join("pack").read_dir().ok());
        let paths = listed.flatten().flatten().map(|entry| entry.path());
        let indexes = paths.filter(|path| path.extension().is_some_and(|end| end == "idx"));
        Objects { packs: indexes.filter_map(|index| Pack::open(&index)).collect(), folders }
    }

    /// `None` for one that is damaged or, as in a shallow clone, missing.
    pub fn read(&mut self, id: &[u8]) -> Option<Vec<u8>> {
        self.packs.iter_mut().find_map(|pack| pack.read(id)).or_else(|| self.read_loose(id))
    }

    /// The file holds `KIND SIZE\0` and then the object.
    fn read_loose(&self, id: &[u8]) -> Option<Vec<u8>> {
        let hex = HEXLOWER.encode(id);
        let open = |folder: &PathBuf| File::open(folder.join(&hex[..2]).join(&hex[2..])).ok();
        let mut bytes = inflate(BufReader::new(self.folders.iter().find_map(open)?))?;
        Some(bytes.split_off(memchr::memchr(0, &bytes)? + 1))
    }
}
