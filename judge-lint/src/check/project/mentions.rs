//! Which names a file may take from other files, kept small so that no file is parsed to find out.

use std::hash::Hash;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem::{self, Finder};
use rayon::prelude::*;

use super::compiled::Regions;
use super::index::{self, Index};
use super::names::{names, window};
use super::python_imports::{self, Ending, last_names, parent};
use super::script_imports::{self, Target};
use super::{File, Project};
use crate::check::languages::Language;

/// Whether the name after this word is being defined.
#[rustfmt::skip]
fn is_definer(word: &str) -> bool {
    matches!(
        word,
        "struct" | "enum" | "type" | "fn" | "const" | "static" | "func" | "var" | "class" | "record"
            | "interface" | "trait"
    )
}

/// Sorted hashes. A collision only costs a needless parse.
pub struct Mentions(Box<[u32]>);

/// `tag` says whether the word is being defined, or which module it is imported from.
fn hash(word: &str, tag: impl Hash) -> u32 {
    index::hash((word, tag))
}

fn hash_of_last_word(name: &str) -> u32 {
    hash(names(name).last().unwrap_or_default(), false)
}

impl Mentions {
    pub fn of(text: &str, file: &File) -> Self {
        let language = file.language;
        let mut hashes = Vec::new();
        let mut note = |part: &str| hashes.extend(names(part).map(|word| hash(word, false)));
        match language {
            Language::Python => {
                data_files(text).for_each(&mut note);
                python_imports::each(text, file.folder(), |name, from| {
                    hashes.push(hash(name, from))
                });
            }
            Language::JavaScript => {
                data_files(text).for_each(&mut note);
                for [before, module, rest] in script_imports::each(text) {
                    let words = match script_imports::target(file.folder(), module) {
                        Target::Whole(path) => {
                            hashes.push(index::hash(path));
                            [before, "", rest]
                        }
                        Target::Unrooted(path) => [before, path, rest],
                    };
                    hashes.extend(words.into_iter().flat_map(names).map(|word| hash(word, false)));
                }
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
    for word in regions.code(text.len()).flat_map(|code| names(&text[code])) {
        let plain = hash(word, false);
        if std::mem::replace(&mut recent[plain as usize % 1024], plain) != plain {
            hashes.push(plain);
        }
        if is_defined {
            hashes.push(hash(word, true));
        }
        is_defined = is_definer(word);
    }
    hashes
}

/// The last word of each JSON or YAML file's name.
fn data_files(text: &str) -> impl Iterator<Item = &str> {
    static MARKS: LazyLock<[Finder; 2]> = LazyLock::new(|| [".json", ".y"].map(Finder::new));
    let ends = MARKS.iter().flat_map(|mark| mark.find_iter(text.as_bytes()));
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
        let index = self.by_mention.get(language as usize).and_then(OnceLock::get);
        let listed = index.into_iter().flat_map(move |all| all.get(hash)).map(|at| &self.files[at]);
        let unlisted = if index.is_some() || language.is_data() { &[] } else { &self.files[..] };
        let has_it = move |file: &&File| file.language == language && self.mentions(file).has(hash);
        listed.chain(unlisted.iter().filter(has_it))
    }

    /// Reads on all cores what files of these languages mention, ahead of the first question.
    pub fn index_mentions(&self, is_wanted: impl Fn(Language) -> bool) {
        for language in CODE.into_iter().filter(|&language| is_wanted(language)) {
            self.by_mention[language as usize].get_or_init(|| {
                let files =
                    self.files.iter().zip(0..).filter(|(file, _)| file.language == language);
                let files: Vec<_> = files.collect();
                files.par_iter().with_max_len(32).for_each(|(file, _)| _ = self.mentions(file));
                Index::new(files.into_iter().flat_map(|(file, at)| {
                    self.mentions(file).0.iter().map(move |&hash| (hash, at))
                }))
            });
        }
    }

    fn mentions<'p>(&'p self, file: &'p File) -> &'p Mentions {
        file.mentions.get_or_init(|| match file.language.is_data() {
            true => Mentions::of("", file),
            false => self.peek(file, |text| Mentions::of(text, file)),
        })
    }

    /// The files that may import `name` from `file`, or that file as a whole.
    pub fn importing<'p>(&'p self, name: &str, file: &'p File) -> Vec<&'p File> {
        let mut files: Vec<_> = match file.language {
            Language::Python => {
                // A package may pass on the names of its modules with `import *`.
                let outward = std::iter::successors(Some(&*file.module), |at| Some(parent(at)));
                let sources = outward.take(5).map(|module| (name, module));
                let sources = sources.chain([(file.stem(), parent(&file.module))]);
                sources.flat_map(|(name, module)| self.importing_from(name, module)).collect()
            }
            Language::JavaScript => {
                self.scripts_importing(file).chain(self.mentioning(name, file.language)).collect()
            }
            language => self.mentioning(name, language).collect(),
        };
        files.retain(|other| !std::ptr::eq(*other, file));
        files.sort_by_key(|other| std::ptr::from_ref(*other));
        files.dedup_by_key(|other| std::ptr::from_ref(*other));
        files
    }

    /// The scripts that may import `file` by its path.
    pub fn scripts_importing(&self, file: &File) -> impl Iterator<Item = &File> + use<'_> {
        let by_stem = hash_of_last_word(file.stem());
        let by_path = self.matching(index::hash(&file.module), Language::JavaScript);
        let only_by_path = by_path.filter(move |user| !self.mentions(user).has(by_stem));
        self.matching(by_stem, Language::JavaScript).chain(only_by_path)
    }

    /// The Python files that take `name` from the module at this path, however they spell it.
    fn importing_from(&self, name: &str, module: &str) -> impl Iterator<Item = &File> {
        let [_, outer, inner] = last_names("", module);
        let by = move |ending: Ending| self.matching(hash(name, ending), Language::Python);
        // `import types` means a package's own `types.py` only to the files beside it.
        let short = [(["", inner], parent(module)), (["", ""], module)];
        let by_short_path = short.into_iter().flat_map(move |(ending, root)| {
            by(ending).filter(move |file| file.folder() == root || !self.is_package(root))
        });
        by([outer, inner]).chain(by_short_path)
    }

    /// Whether a file's text holds `name`, which is quicker to see than to parse it.
    pub fn may_use(&self, file: &File, name: &str) -> bool {
        self.peek(file, |text| memmem::find(text.as_bytes(), name.as_bytes()).is_some())
    }
}

pub const CODE: [Language; 7] = [
    Language::Python,
    Language::JavaScript,
    Language::Rust,
    Language::Go,
    Language::Java,
    Language::CSharp,
    Language::Baml,
];
