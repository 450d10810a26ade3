//! Which files have a word.

use std::ops::Range;

use super::words;

/// So many files share a [`Segment`], which can then be built within the processor's cache.
pub const SEGMENT_FILES: usize = 128;
const BUCKETS: usize = 1 << 12;

/// A bit for each file of a segment.
type Files = u128;

/// The words of all files, by their hashes. A collision costs only a needless look at a file.
pub struct Index(pub Vec<Segment>);

pub struct Segment {
    /// Where each bucket starts in `entries`, and where the last one ends.
    starts: Box<[u32]>,
    /// The upper bits of a word's hash, and below them the number of a file that has the word.
    entries: Box<[u32]>,
}

fn bucket_of(hash: u32) -> usize {
    hash as usize % BUCKETS
}

fn entry(hash: u32, file: usize) -> u32 {
    hash - hash % SEGMENT_FILES as u32 + file as u32
}

impl Segment {
    /// `files` gives [`super::Words::hashes`] for each file in turn.
    pub fn new(files: &[Box<[u32]>]) -> Self {
        let mut starts = vec![0; BUCKETS + 1];
        files.iter().flatten().for_each(|&hash| starts[bucket_of(hash)] += 1);
        (1..=BUCKETS).for_each(|bucket| starts[bucket] += starts[bucket - 1]);
        // Each bucket is filled from its end, which leaves its start behind.
        let mut entries = vec![0; starts[BUCKETS] as usize];
        for (file, hashes) in files.iter().enumerate() {
            for &hash in hashes {
                let free = &mut starts[bucket_of(hash)];
                *free -= 1;
                entries[*free as usize] = entry(hash, file);
            }
        }
        Segment { starts: starts.into(), entries: entries.into() }
    }

    fn files_with(&self, hash: u32) -> Files {
        let [start, end] = [0, 1].map(|edge| self.starts[bucket_of(hash) + edge] as usize);
        let files = self.entries[start..end].iter().map(|it| (it ^ entry(hash, 0)) as usize);
        files.filter(|&file| file < SEGMENT_FILES).fold(0, |all, file| all | 1 << file)
    }
}

impl Index {
    /// The positions, in order, of the files that may have the longest word of each name.
    pub fn files_with(&self, names: &[&str], among: Range<usize>) -> Vec<usize> {
        self.files_with_all(&Vec::from_iter(names.iter().map(|name| hash_of(name))), among)
    }

    /// Those that may have the name right after a keyword such as `class`.
    pub fn files_declaring(&self, name: &str, among: Range<usize>) -> Vec<usize> {
        self.files_with_all(&[!hash_of(name)], among)
    }

    /// Those that may spell out the name of a data file, such as `tone.md`.
    pub fn files_naming(&self, name: &str, among: Range<usize>) -> Vec<usize> {
        let mut last = words::of_name(name).rev().map(hash_of);
        let ending =
            last.next().zip(last.next()).map(|(extension, stem)| words::joined(stem, extension));
        self.files_with_all(&Vec::from_iter(ending.into_iter().chain([hash_of(name)])), among)
    }

    fn files_with_all(&self, hashes: &[u32], among: Range<usize>) -> Vec<usize> {
        let mut positions = Vec::new();
        for number in among.start / SEGMENT_FILES..among.end.div_ceil(SEGMENT_FILES) {
            let (segment, first) = (&self.0[number], number * SEGMENT_FILES);
            let narrow =
                |files, &hash| if files == 0 { 0 } else { files & segment.files_with(hash) };
            let mut files = hashes.iter().fold(Files::MAX, narrow);
            while files != 0 {
                positions.push(first + files.trailing_zeros() as usize);
                files &= files - 1;
            }
        }
        positions.retain(|position| among.contains(position));
        positions
    }
}

fn hash_of(name: &str) -> u32 {
    let word = words::longest_word(name);
    (words::hash(word.as_bytes(), 0..word.len()) >> 32) as u32
}
