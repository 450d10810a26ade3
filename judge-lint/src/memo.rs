//! Remembers work by the hash of its input, as a log repeats a few keys, schemas and shapes.

use std::hash::{BuildHasher, Hash};

use foldhash::fast::FixedState;
use rustc_hash::FxHashMap;

#[inline]
pub fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Forgets everything once it holds `LIMIT` values, since inputs may differ in every record.
pub struct Memo<T, const LIMIT: usize>(FxHashMap<u64, T>);

impl<T, const LIMIT: usize> Default for Memo<T, LIMIT> {
    fn default() -> Self {
        Memo(FxHashMap::default())
    }
}

impl<T, const LIMIT: usize> Memo<T, LIMIT> {
    #[inline]
    pub fn get(&mut self, key: u64, work_out: impl FnOnce() -> T) -> &T {
        if self.0.len() >= LIMIT {
            self.0.clear();
        }
        self.0.entry(key).or_insert_with(work_out)
    }
}
