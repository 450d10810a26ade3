//! One pack of Git objects with its index of version 2, as `git help gitformat-pack` gives them.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use flate2::bufread::ZlibDecoder;
use rustc_hash::FxHashMap;

/// No commit or tree comes near this.
const MAX_OBJECT_BYTES: usize = 32 << 20;
/// Git's own limit on a chain of deltas.
const MAX_DELTAS: usize = 4095;
const MAX_CACHED: usize = 1024;

const INDEX_START: [u8; 8] = *b"\xfftOc\0\0\0\x02";
/// After the start, 256 counts: of the objects whose ids start with each byte or a lower one.
const COUNTS: u64 = 8;
const IDS: u64 = COUNTS + 256 * 4;
const DELTA_BY_OFFSET: u8 = 6;
const DELTA_BY_ID: u8 = 7;

pub struct Pack {
    index: File,
    data: BufReader<File>,
    /// By offset. Each version of a tree is mostly stored as a change to the next.
    cache: FxHashMap<u64, Vec<u8>>,
}

impl Pack {
    pub fn open(index: &Path) -> Option<Self> {
        let data = BufReader::new(File::open(index.with_extension("pack")).ok()?);
        let pack = Pack { index: File::open(index).ok()?, data, cache: FxHashMap::default() };
        (pack.in_index(0, INDEX_START.len())? == INDEX_START).then_some(pack)
    }

    pub fn read(&mut self, id: &[u8]) -> Option<Vec<u8>> {
        let (mut offset, mut deltas) = (self.offset(id)?, Vec::new());
        let mut object = loop {
            if let Some(known) = self.cache.get(&offset) {
                break known.clone();
            }
            match self.stored_at(offset, id.len()).filter(|_| deltas.len() <= MAX_DELTAS)? {
                (whole, None) => break whole,
                (delta, Some(base)) => deltas.push((std::mem::replace(&mut offset, base), delta)),
            }
        };
        if self.cache.len() > MAX_CACHED {
            self.cache.clear();
        }
        for (offset, delta) in deltas.into_iter().rev() {
            object = patched(&object, &delta)?;
            self.cache.insert(offset, object.clone());
        }
        Some(object)
    }

    /// The bytes at an offset and, if they are a delta, the offset of what they change.
    fn stored_at(&mut self, offset: u64, id_length: usize) -> Option<(Vec<u8>, Option<u64>)> {
        self.data.seek(SeekFrom::Start(offset)).ok()?;
        let kind = number(&mut self.data)?[0] >> 4 & 7;
        let base = match kind {
            DELTA_BY_OFFSET => Some(offset.checked_sub(distance(&mut self.data)?)?),
            DELTA_BY_ID => {
                let id = exactly(&mut self.data, id_length)?;
                Some(self.offset(&id)?)
            }
            _ => None,
        };
        Some((inflate(&mut self.data)?, base))
    }

    /// After the sorted ids, the index has a checksum for each, an offset for each, and long offsets.
    fn offset(&self, id: &[u8]) -> Option<u64> {
        const IS_LONG: u64 = 1 << 31;
        let (width, count) = (id.len() as u64, self.number_in_index(IDS - 4, 4)?);
        let (mut low, mut high) = (0, count);
        let nth = loop {
            let middle = (low < high).then_some((low + high) / 2)?;
            match self.in_index(IDS + middle * width, id.len())?[..].cmp(id) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => break middle,
            }
        };
        let offsets = IDS + count * (width + 4);
        match self.number_in_index(offsets + nth * 4, 4)? {
            short if short < IS_LONG => Some(short),
            long => self.number_in_index(offsets + count * 4 + (long - IS_LONG) * 8, 8),
        }
    }

    fn in_index(&self, at: u64, length: usize) -> Option<Vec<u8>> {
        (&self.index).seek(SeekFrom::Start(at)).ok()?;
        exactly(&mut &self.index, length)
    }

    fn number_in_index(&self, at: u64, length: usize) -> Option<u64> {
        Some(self.in_index(at, length)?.iter().fold(0, |sum, byte| sum << 8 | u64::from(*byte)))
    }
}

/// After two sizes, each step of a delta either brings bytes or copies some of the base.
fn patched(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    let (_base_size, _size) = (number(&mut delta)?, number(&mut delta)?);
    let mut object = Vec::new();
    while let Some(&step) = delta.split_off_first() {
        if step < 0x80 {
            object.extend(delta.split_off(..usize::from(step))?);
            continue;
        }
        // Each of these bits says whether a byte of the number follows.
        let mut field = |bits: std::ops::Range<usize>| {
            let mut present = bits.enumerate().filter(|(_, bit)| step >> bit & 1 == 1);
            present.try_fold(0, |sum, (nth, _)| {
                Some(sum | usize::from(*delta.split_off_first()?) << (8 * nth))
            })
        };
        let (start, length) = (field(0..4)?, field(4..7)?);
        let copied = base.get(start..)?.get(..if length == 0 { 0x10000 } else { length })?;
        object.extend(Some(copied).filter(|_| object.len() < MAX_OBJECT_BYTES)?);
    }
    Some(object)
}

/// How far back something lies, as packs and the index write it.
pub fn distance(input: &mut impl Read) -> Option<u64> {
    number(input)?.into_iter().map(u64::from).reduce(|sum, digit| (sum + 1) << 7 | digit)
}

/// The digits of a number that has seven bits a byte, and goes on while the eighth is set.
fn number(input: &mut impl Read) -> Option<Vec<u8>> {
    const MAX_DIGITS: usize = 8;
    let mut digits = Vec::new();
    while digits.len() < MAX_DIGITS {
        let byte = exactly(input, 1)?[0];
        digits.push(byte & 0x7f);
        if byte < 0x80 {
            return Some(digits);
        }
    }
    None
}

fn exactly(input: &mut impl Read, length: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; length];
    input.read_exact(&mut bytes).ok().map(|()| bytes)
}

pub fn inflate(input: impl BufRead) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(input).take(MAX_OBJECT_BYTES as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
