//! The one pass over a text, which notes its words.

use super::{Telling, words};
use crate::check::languages::Language;

/// How many words a [`Reader`] remembers. Most of a file's words were in the files before it.
const REMEMBERED: usize = 1 << 16;
/// The word after one of these is noted a second time, with its hash turned over.
const KEYWORDS: &[&str] =
    &["class", "record", "struct", "interface", "enum", "object", "typealias", "fun", "val"];

#[derive(Default)]
pub struct Words {
    /// Each word's hash, mostly once.
    pub hashes: Box<[u32]>,
    /// Where the [`Telling`] words stand.
    pub telling: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
struct Seen {
    hash: u32,
    /// The last text that had it.
    text: u16,
    is_telling: bool,
    role: Role,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Role {
    #[default]
    Plain,
    Keyword,
    /// That of a data file. It is noted a second time, together with the word before it.
    Extension,
}

/// Reads one text after another.
pub struct Reader<'a> {
    telling: &'a Telling,
    seen: Box<[Seen; REMEMBERED]>,
    texts: u16,
    hashes: Vec<u32>,
}

impl<'a> Reader<'a> {
    pub fn new(telling: &'a Telling) -> Self {
        let seen = vec![Seen::default(); REMEMBERED].try_into().ok().expect("it has that length");
        Reader { telling, seen, texts: 0, hashes: Vec::new() }
    }

    pub fn read(&mut self, text: &str) -> Words {
        if self.texts == u16::MAX {
            *self = Reader::new(self.telling);
        }
        self.texts += 1;
        let (bytes, mut telling, mut hashes) =
            (text.as_bytes(), Vec::new(), std::mem::take(&mut self.hashes));
        let (mut count, mut before) = (0, Seen::default());
        words::each(bytes, |mut at| {
            // An escape runs into the word after it: `\nReason`.
            if matches!(bytes[..=at.start], [.., b'\\', b'n' | b't' | b'r']) && at.len() > 1 {
                at.start += 1;
            }
            let whole = words::hash(bytes, at.clone());
            let (seen, hash) = (&mut self.seen[whole as usize % REMEMBERED], (whole >> 32) as u32);
            if seen.hash != hash {
                *seen = Seen::new(hash, &text[at.clone()], self.telling);
            }
            if count + 3 > hashes.len() {
                hashes.resize(2 * count + 3, 0);
            }
            if seen.role == Role::Extension {
                hashes[count] = words::joined(before.hash, hash);
                count += 1;
            }
            // Written first and counted later, as no processor can foresee whether a word is new.
            hashes[count] = !hash;
            count += usize::from(std::mem::replace(&mut before, *seen).role == Role::Keyword);
            hashes[count] = hash;
            count += usize::from(std::mem::replace(&mut seen.text, self.texts) != self.texts);
            if seen.is_telling {
                telling.push(at.start);
            }
        });
        self.hashes = hashes;
        Words { hashes: self.hashes[..count].into(), telling }
    }
}

impl Seen {
    #[cold]
    fn new(hash: u32, word: &str, telling: &Telling) -> Self {
        let role = match word {
            _ if KEYWORDS.contains(&word) => Role::Keyword,
            _ if Language::is_data_extension(word) => Role::Extension,
            _ => Role::Plain,
        };
        Seen { hash, text: 0, is_telling: telling.is_word(word), role }
    }
}
