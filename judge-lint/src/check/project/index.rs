//! Finds files by the hash of a name.

use std::hash::{BuildHasher, Hash};

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

/// Each hash above the position of its file, sorted.
#[derive(Default)]
pub struct Index(Vec<u64>);

pub fn hash(key: impl Hash) -> u32 {
    (FxBuildHasher.hash_one(key) >> 16) as u32
}

impl Index {
    pub fn new(entries: impl Iterator<Item = (u32, usize)>) -> Self {
        let packed = entries.map(|(hash, position)| u64::from(hash) << 32 | position as u64);
        let mut packed: Vec<_> = packed.collect();
        packed.par_sort_unstable();
        Index(packed)
    }

    /// The positions under a hash, which other keys may share.
    pub fn get(&self, hash: u32) -> impl Iterator<Item = usize> {
        let from = self.0.partition_point(|entry| entry >> 32 < u64::from(hash));
        let entries =
            self.0[from..].iter().take_while(move |entry| *entry >> 32 == u64::from(hash));
        entries.map(|&entry| entry as u32 as usize)
    }
}
