//! The one pass over every file's text, which notes its words.

use std::sync::Mutex;

use memchr::memmem;
use rayon::prelude::*;

use super::{Project, locked};
use crate::check::files::{
    Attention, File, Skip, Skipped, code_of, is_minified, is_too_large, read,
};
use crate::check::prefilter::{Index, Reader, SEGMENT_FILES, Segment, Words};
use crate::check::syntax::ALLOW_MARK;

pub(super) struct Scan {
    pub index: Index,
    /// One for each file.
    pub leads: Vec<Lead>,
}

/// Whether a file's words show that it may hold a judge.
#[derive(Clone)]
pub(super) enum Lead {
    None,
    /// Around these places in its code.
    At(Vec<usize>),
    /// Anywhere in it, or it has an allow comment, or it could not be read.
    Anywhere,
    Skipped(Skip),
}

impl Project {
    /// Works on all cores, so the first call must not come from one of them.
    pub(super) fn scan(&self) -> &Scan {
        self.scan.get_or_init(|| {
            let threads = 0..rayon::current_num_threads();
            let readers: Vec<_> = threads.map(|_| Mutex::new(Reader::new(&self.telling))).collect();
            let scan = |file| {
                let reader = &readers[rayon::current_thread_index().unwrap_or(0)];
                self.scan_file(file, &mut locked(reader))
            };
            let segments = self.files().par_chunks(SEGMENT_FILES).with_max_len(1).map(|files| {
                let (words, leads): (Vec<_>, Vec<_>) = files.par_iter().map(scan).unzip();
                (Segment::new(&words), leads)
            });
            let (segments, leads): (_, Vec<_>) = segments.unzip();
            Scan { index: Index(segments), leads: leads.into_iter().flatten().collect() }
        })
    }

    pub(super) fn lead(&self, file: &File) -> Lead {
        let position = self.position(file);
        match self.scan.get().filter(|_| !self.changed.contains(&position)) {
            Some(scan) => scan.leads[position].clone(),
            None => self.scan_file(file, &mut Reader::new(&self.telling)).1,
        }
    }

    fn scan_file(&self, file: &File, reader: &mut Reader) -> (Box<[u32]>, Lead) {
        let (is_named, is_data) = (file.attention == Attention::Named, file.language.is_data());
        if is_data && file.attention == Attention::Excluded {
            return (Box::default(), Lead::None);
        }
        read(&file.absolute, &self.overlay, |contents| {
            let Ok(contents) = contents else { return (Box::default(), Lead::Anywhere) };
            let code = code_of(file, &contents.text);
            if !is_named && is_minified(file, &code) {
                return (Box::default(), Lead::Skipped(Skip::Minified));
            }
            let has = |text: &str| memmem::find(code.as_bytes(), text.as_bytes()).is_some();
            if !is_named && is_too_large(file, &code) {
                let is_missed = self.telling.is_in(&code) || has(ALLOW_MARK);
                return (
                    Box::default(),
                    if is_missed { Lead::Skipped(Skip::TooLarge) } else { Lead::None },
                );
            }
            let Words { hashes, telling } = reader.read(&code);
            let lead = match () {
                () if has(ALLOW_MARK) => Lead::Anywhere,
                // JSON may spell a word in escapes.
                () if is_data
                    && (!telling.is_empty() || has("\\u") && self.telling.is_escaped_in(&code)) =>
                {
                    Lead::Anywhere
                }
                () if telling.is_empty() => Lead::None,
                () => Lead::At(telling),
            };
            (if is_data { Box::default() } else { hashes }, lead)
        })
    }

    /// What lies under the arguments and was not checked.
    pub fn skipped(&self) -> Vec<Skipped> {
        let leads = self.scan.get().into_iter().flat_map(|scan| &scan.leads);
        let by_text = self.files().iter().zip(leads).filter_map(|(file, lead)| match lead {
            Lead::Skipped(why) if file.is_checked() => {
                Some(Skipped { path: file.path.clone(), why: *why })
            }
            _ => None,
        });
        self.tree.skipped.iter().cloned().chain(by_text).collect()
    }

    /// How many files were checked.
    pub fn checked_count(&self) -> usize {
        let skipped_by_text = self.skipped().len() - self.tree.skipped.len();
        self.files().iter().filter(|file| file.is_checked()).count() - skipped_by_text
    }
}
