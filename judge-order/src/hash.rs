//! The hash that lets const code compare words.

use std::hash::Hasher;

pub(crate) fn mix(hash: u64, word: &str) -> u64 {
    let mut hasher = Fnv(hash ^ Fnv::default().0);
    hasher.write(word.as_bytes());
    hasher.write(b" ");
    hasher.finish()
}

/// FNV-1a, because the macro and the program must agree on every hash, and this crate has no
/// dependencies.
pub(crate) struct Fnv(u64);

impl Default for Fnv {
    fn default() -> Self {
        Fnv(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.0 = bytes.iter().fold(self.0, step);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
