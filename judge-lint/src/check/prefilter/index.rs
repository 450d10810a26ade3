//! Which files have a word.

use super::{Telling, words};

/// How many words a [`Reader`] remembers. Most of a file's words were in the files before it.
const REMEMBERED: usize = 1 << 16;
const BUCKETS: usize = 1 << 16;
/// The word after one of these is noted a second time, with its hash turned over.
const KEYWORDS: &[&str] =
    &["class", "record", "struct", "interface", "enum", "object", "typealias", "fun", "val"];

/// What one pass over a text gives.
#[derive(Default)]
pub struct Words {
    /// Each word's hash, mostly once. A collision costs only a needless look at a file.
    pub hashes: Box<[u32]>,
    /// Where the [`Telling`] words stand.
    pub telling: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    hash: u64,
    /// The last text that had it.
    text: u32,
    is_telling: bool,
    is_keyword: bool,
}

/// Reads one text after another.
pub struct Reader<'a> {
    telling: &'a Telling,
    seen: Vec<Seen>,
    texts: u32,
    hashes: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(telling: &'a Telling) -> Self {
        Reader { telling, seen: vec![Seen::default(); REMEMBERED], texts: 0, hashes: Vec::new() }
    }

    pub fn read(&mut self, text: &str) -> Words {
        let (bytes, mut telling) = (text.as_bytes(), Vec::new());
        self.texts += 1;
        self.hashes.clear();
        let mut is_after_keyword = false;
        words::each(bytes, |mut at| {
            // An escape runs into the word after it: `\nReason`.
            if at.len() > 1 && matches!(bytes[..=at.start], [.., b'\\', b'n' | b't' | b'r']) {
                at.start += 1;
            }
            let hash = words::hash(bytes, at.clone());
            let seen = &mut self.seen[hash as usize % REMEMBERED];
            if seen.hash != hash {
                let word = &text[at.clone()];
                let (is_telling, is_keyword) =
                    (self.telling.is_word(word), KEYWORDS.contains(&word));
                *seen = Seen { hash, text: 0, is_telling, is_keyword };
            }
            if std::mem::replace(&mut is_after_keyword, seen.is_keyword) {
                self.hashes.push(!(hash >> 32) as u32);
            }
            if std::mem::replace(&mut seen.text, self.texts) != self.texts {
                self.hashes.push((hash >> 32) as u32);
            }
            if seen.is_telling {
                telling.push(at.start);
            }
        });
        Words { hashes: self.hashes[..].into(), telling }
    }
}

/// The words of all files, in buckets by their hashes.
pub struct Index {
    /// Where each bucket starts in `entries`, and where the last one ends.
    starts: Vec<u32>,
    /// A word's hash, and the position of a file that has it.
    entries: Vec<(u32, u32)>,
}

impl Index {
    /// `files` gives [`Words::hashes`] for each file in turn.
    pub fn new(files: &[Box<[u32]>]) -> Self {
        let mut starts = vec![0; BUCKETS + 1];
        files.iter().flatten().for_each(|&hash| starts[hash as usize % BUCKETS] += 1);
        (1..=BUCKETS).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        // Each bucket is filled from its end, which leaves its start behind.
        let mut entries = vec![(0, 0); starts[BUCKETS] as usize];
        for (position, hashes) in files.iter().enumerate().rev() {
            for &hash in hashes {
                let free = &mut starts[hash as usize % BUCKETS];
                *free -= 1;
                entries[*free as usize] = (hash, position as u32);
            }
        }
        Index { starts, entries }
    }

    /// The positions, in order, of the files that may have the longest word of each name.
    pub fn files_with(&self, names: &[&str]) -> Vec<usize> {
        self.files_with_all(names.iter().map(|name| hash_of(name)))
    }

    /// Those that may have the name right after a keyword such as `class`.
    pub fn files_declaring(&self, name: &str) -> Vec<usize> {
        self.files_with_all([!hash_of(name)].into_iter())
    }

    fn files_with_all(&self, hashes: impl Iterator<Item = u32>) -> Vec<usize> {
        let mut buckets: Vec<_> = hashes.map(|hash| (hash, self.bucket(hash))).collect();
        buckets.sort_by_key(|(_, entries)| entries.len());
        let Some(((hash, rarest), others)) = buckets.split_first() else { return Vec::new() };
        let is_in_others = |position: &u32| {
            others.iter().all(|&(hash, entries)| {
                let from = &entries[entries.partition_point(|entry| entry.1 < *position)..];
                from.iter().take_while(|entry| entry.1 == *position).any(|entry| entry.0 == hash)
            })
        };
        let having = rarest.iter().filter(|entry| entry.0 == *hash).map(|entry| entry.1);
        let mut positions: Vec<_> = having.filter(is_in_others).map(|at| at as usize).collect();
        positions.dedup();
        positions
    }

    fn bucket(&self, hash: u32) -> &[(u32, u32)] {
        let [start, end] = [0, 1].map(|edge| self.starts[hash as usize % BUCKETS + edge] as usize);
        &self.entries[start..end]
    }
}

fn hash_of(name: &str) -> u32 {
    let word = words::longest_word(name);
    (words::hash(word.as_bytes(), 0..word.len()) >> 32) as u32
}
