//! A set that forgets its older half when it is full.

use rustc_hash::FxHashSet;

/// A key is known for at least this many insertions after its own, and at most twice as many.
const REMEMBERED: usize = 900_000;

#[derive(Default)]
pub struct Recent {
    newer: FxHashSet<u64>,
    older: FxHashSet<u64>,
}

impl Recent {
    pub fn contains(&self, key: u64) -> bool {
        self.newer.contains(&key) || self.older.contains(&key)
    }

    /// Says whether the key is new.
    pub fn insert(&mut self, key: u64) -> bool {
        if self.newer.len() >= REMEMBERED {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
        }
        self.newer.insert(key) && !self.older.contains(&key)
    }
}
