//! Which names a file may take from other files, kept small so that no file is parsed to find out.

use std::hash::BuildHasher;

use memchr::memmem;
use rustc_hash::FxBuildHasher;

use super::compiled::Regions;
use super::{File, Project};
use crate::check::languages::Language;

/// Words after which a name is being defined.
const DEFINERS: &[&str] = &[
    "struct",
    "enum",
    "type",
    "fn",
    "const",
    "static",
    "func",
    "var",
    "class",
    "record",
    "interface",
    "trait",
];

/// Sorted hashes. A collision only costs a needless parse.
pub struct Mentions {
    hashes: Box<[u32]>,
    /// A bit for each hash, so that most files are ruled out without a search.
    digest: [u64; 8],
}

fn bit(hash: u32) -> (usize, u64) {
    (hash as usize >> 6 & 7, 1 << (hash & 63))
}

fn hash(word: &str, is_definition: bool) -> u32 {
    (FxBuildHasher.hash_one((word, is_definition)) >> 16) as u32
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty())
}

impl Mentions {
    pub fn of(text: &str, language: Language) -> Self {
        let mut hashes = Vec::new();
        let mut note = |part: &str| hashes.extend(words(part).map(|word| hash(word, false)));
        match language {
            Language::Python => python_imports(text).chain(data_files(text)).for_each(&mut note),
            Language::JavaScript => {
                script_imports(text).chain(data_files(text)).for_each(&mut note)
            }
            _ if language.is_data() => {}
            _ => hashes = identifiers(text, language),
        }
        hashes.sort_unstable();
        hashes.dedup();
        let mut digest = [0; 8];
        hashes.iter().map(|&hash| bit(hash)).for_each(|(index, bit)| digest[index] |= bit);
        Mentions { hashes: hashes.into(), digest }
    }

    fn has(&self, hash: u32) -> bool {
        let (index, bit) = bit(hash);
        self.digest[index] & bit != 0 && self.hashes.binary_search(&hash).is_ok()
    }
}

/// Every name outside the comments, and again as a definition where it follows a keyword.
fn identifiers(text: &str, language: Language) -> Vec<u32> {
    // Most words are repeats, and dropping them here is far quicker than sorting them.
    let (mut hashes, mut recent) = (Vec::new(), [0; 1024]);
    let mut is_defined = false;
    let regions = Regions::of(text.as_bytes(), language);
    for word in regions.code(text.len()).flat_map(|code| words(&text[code])) {
        let plain = hash(word, false);
        if std::mem::replace(&mut recent[plain as usize % 1024], plain) != plain {
            hashes.push(plain);
        }
        if is_defined {
            hashes.push(hash(word, true));
        }
        is_defined = word.len() <= 9 && DEFINERS.contains(&word);
    }
    hashes
}

/// What follows each `import`; for `import *`, the module before it.
fn python_imports(text: &str) -> impl Iterator<Item = &str> {
    memmem::find_iter(text.as_bytes(), "import ").map(|at| {
        let rest = window(text, at + "import ".len()..at + 8000);
        let closer = if rest.starts_with('(') { ')' } else { '\n' };
        match rest.starts_with('*') {
            true => window(text, at.saturating_sub(80)..at)
                .trim_end()
                .rsplit(['.', ' '])
                .next()
                .unwrap_or_default(),
            false => rest.split(closer).next().unwrap_or_default(),
        }
    })
}

/// Each `import`, `export` or `require` statement that names a module.
fn script_imports(text: &str) -> impl Iterator<Item = &str> {
    let ends = ["from '", "from \"", "require("]
        .into_iter()
        .flat_map(|mark| memmem::find_iter(text.as_bytes(), mark));
    ends.map(|at| {
        let before = window(text, at.saturating_sub(4000)..at);
        let list =
            before.trim_end_matches([' ', '=']).ends_with('}').then(|| before.rfind('{')).flatten();
        let start = at - before.len() + list.unwrap_or(before.len());
        let after = window(text, at..at + 300);
        &text[start..at + after.find(['\n', ';']).unwrap_or(after.len())]
    })
}

/// The last word of each JSON or YAML file's name.
fn data_files(text: &str) -> impl Iterator<Item = &str> {
    let ends =
        [".json", ".y"].into_iter().flat_map(|mark| memmem::find_iter(text.as_bytes(), mark));
    let is_ending = |&at: &usize| {
        let rest =
            [".json", ".yaml", ".yml"].iter().find_map(|ending| text[at..].strip_prefix(ending));
        rest.is_some_and(|rest| rest.starts_with(['"', '\'', '`']))
    };
    let ends = ends.filter(is_ending);
    ends.filter_map(|at| {
        window(text, at.saturating_sub(80)..at).rsplit(['/', '"', '\'', '.', '-', ' ', '(']).next()
    })
}

fn window(text: &str, range: std::ops::Range<usize>) -> &str {
    &text[text.floor_char_boundary(range.start)..text.floor_char_boundary(range.end)]
}

impl Project<'_> {
    /// The files in `language` that may take `name` from another file. Of a name with several
    /// words, such as a file's, the last must be there.
    pub fn mentioning(
        &self,
        name: &str,
        language: Language,
    ) -> impl Iterator<Item = &File> + use<'_> {
        self.matching(hash(words(name).last().unwrap_or_default(), false), language)
    }

    /// The files that seem to define `name`, in a language whose files share names unasked.
    pub fn defining(
        &self,
        name: &str,
        language: Language,
    ) -> impl Iterator<Item = &File> + use<'_> {
        self.matching(hash(name, true), language)
    }

    pub fn has_mention(&self, file: &File, name: &str) -> bool {
        self.mentions(file).has(hash(name, false))
    }

    pub fn has_definition(&self, file: &File, name: &str) -> bool {
        self.mentions(file).has(hash(name, true))
    }

    fn matching(&self, hash: u32, language: Language) -> impl Iterator<Item = &File> + use<'_> {
        self.files
            .iter()
            .filter(move |file| file.language == language && self.mentions(file).has(hash))
    }
}

impl Project<'_> {
    /// Whether a Python file may hand a class on, which its text shows too.
    pub fn may_pass_on(&self, file: &File, class: &str) -> bool {
        let passes_on =
            |text: &str| super::python_text::may_pass_on(text, class, file.is_package_root());
        match file.parsed.get() {
            _ if file.is_notebook() => true,
            Some(parsed) => passes_on(parsed.text()),
            None => self.text(&file.absolute).is_some_and(|text| passes_on(&text)),
        }
    }

    /// Whether a file's text holds `name`, which is quicker to see than to parse it.
    pub fn may_use(&self, file: &File, name: &str) -> bool {
        file.is_suspect
            || self
                .text(&file.absolute)
                .is_some_and(|text| memmem::find(text.as_bytes(), name.as_bytes()).is_some())
    }
}
