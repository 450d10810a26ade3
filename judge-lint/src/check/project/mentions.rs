//! Which names a file may take from other files, kept small so that no file is parsed to find out.

use std::hash::{BuildHasher, Hash};

use memchr::memmem;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::compiled::Regions;
use super::python_imports::{self, ending, parent};
use super::{File, Project};
use crate::check::languages::Language;

/// Words after which a name is being defined.
const DEFINERS: &[&str] = &[
    "struct", "enum", "type", "fn", "const", "static", "func", "var", "class", "record",
    "interface", "trait",
];

/// Sorted hashes. A collision only costs a needless parse.
pub struct Mentions(Box<[u32]>);

/// `tag` says whether the word is being defined, or which module it is imported from.
fn hash(word: &str, tag: impl Hash) -> u32 {
    (FxBuildHasher.hash_one((word, tag)) >> 16) as u32
}

fn hash_of_last_word(name: &str) -> u32 {
    hash(words(name).last().unwrap_or_default(), false)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$')
        .filter(|word| !word.is_empty())
}

impl Mentions {
    pub fn of(text: &str, file: &File) -> Self {
        let language = file.language;
        let mut hashes = Vec::new();
        let mut note = |part: &str| hashes.extend(words(part).map(|word| hash(word, false)));
        match language {
            Language::Python => {
                data_files(text).for_each(&mut note);
                python_imports::each(text, file.folder(), |name, from| {
                    hashes.extend([hash(name, false), hash(name, ending(from, 2))]);
                });
            }
            Language::JavaScript => {
                script_imports(text).chain(data_files(text)).for_each(&mut note)
            }
            _ if language.is_data() => {}
            _ => hashes = identifiers(text, language),
        }
        hashes.sort_unstable();
        hashes.dedup();
        Mentions(hashes.into())
    }

    fn has(&self, hash: u32) -> bool {
        self.0.binary_search(&hash).is_ok()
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
        self.matching(hash_of_last_word(name), language)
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
        let is_listed = language.imports_by_path();
        let from = self.by_mention.partition_point(|entry| entry.0 < hash);
        let listed =
            self.by_mention[from..].iter().take_while(move |entry| is_listed && entry.0 == hash);
        let searched = self.files.iter().take_while(move |_| !is_listed && !language.is_data());
        let searched =
            searched.filter(move |file| file.language == language && self.mentions(file).has(hash));
        listed
            .map(|entry| &self.files[entry.1 as usize])
            .filter(move |file| file.language == language)
            .chain(searched)
    }

    /// Lists the Python and JavaScript files by what they import, which is little and asked often.
    pub(super) fn list_mentions(&mut self) {
        let scripts =
            self.files.par_iter().enumerate().filter(|(_, file)| file.language.imports_by_path());
        let entries = scripts.flat_map_iter(|(index, file)| {
            self.mentions(file).0.iter().map(move |&hash| (hash, index as u32))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.par_sort_unstable();
        self.by_mention = entries;
    }

    /// The files that may import `name` from `file`, or that file as a whole.
    pub fn importing<'p>(&'p self, name: &str, file: &'p File) -> Vec<&'p File> {
        let by_path = file.language.imports_by_path();
        let plain = [name, file.stem()].map(hash_of_last_word);
        // A package may pass on the names of its modules with `import *`.
        let outward =
            std::iter::successors(Some(file.module.as_str()), |module| Some(parent(module)))
                .take(5);
        let sources =
            outward.map(|module| (name, module)).chain([(file.stem(), parent(&file.module))]);
        let exact: Vec<_> = sources
            .flat_map(|(name, from)| [0, 1, 2].map(|parts| hash(name, ending(from, parts))))
            .collect();
        let is_exact = |other: &File| exact.iter().any(|&hash| self.mentions(other).has(hash));
        let mut files: Vec<_> = plain[..1 + usize::from(by_path)]
            .iter()
            .flat_map(|&hash| self.matching(hash, file.language))
            .collect();
        files.retain(|other| {
            !std::ptr::eq(*other, file) && (file.language != Language::Python || is_exact(other))
        });
        files.sort_by_key(|other| std::ptr::from_ref(*other));
        files.dedup_by_key(|other| std::ptr::from_ref(*other));
        files
    }

    /// Whether a Python file may hand a class on, which its text shows too.
    pub fn may_pass_on(&self, file: &File, class: &str) -> bool {
        let passes_on =
            |text: &str| super::python_text::may_pass_on(text, class, file.is_package_root());
        file.is_notebook() || self.peek(file, passes_on)
    }

    /// Whether a file's text holds `name`, which is quicker to see than to parse it.
    pub fn may_use(&self, file: &File, name: &str) -> bool {
        self.peek(file, |text| memmem::find(text.as_bytes(), name.as_bytes()).is_some())
    }
}
