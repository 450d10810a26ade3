//! The files that a run's arguments name, with the rest of the projects around them.

use std::io::{self, ErrorKind};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rayon::prelude::*;

use super::git::History;
use super::walk::{self, Entry};
use super::{Attention, File, Skip, Skipped, foreign, roots};
use crate::check::languages::Language;
use crate::config::{Configs, is_config_file};
use crate::location;

#[derive(Default)]
pub struct Tree {
    /// Sorted by their absolute paths.
    pub files: Vec<File>,
    /// Of what lies under the arguments.
    pub skipped: Vec<Skipped>,
    roots: Vec<PathBuf>,
    /// The positions of the files under each root.
    projects: Vec<Range<usize>>,
}

struct Argument<'a> {
    given: &'a Path,
    absolute: PathBuf,
    is_dir: bool,
}

impl Tree {
    /// `unsaved` are those of `paths` whose text the caller has, whether or not they are on disk.
    pub fn find(paths: &[PathBuf], unsaved: &[PathBuf], configs: &mut Configs) -> Result<Self> {
        let mut tree = Tree::default();
        let (mut arguments, mut history) = (Vec::new(), History::default());
        for given in paths {
            let absolute = match dunce::canonicalize(given) {
                Err(_) if unsaved.contains(given) => location::absolute(given),
                Err(error) if let Some(why) = reason_to_miss(given, &error, &mut history) => {
                    tree.skipped.push(Skipped { path: given.clone(), why });
                    continue;
                }
                found => found.with_context(|| format!("cannot check {}", given.display()))?,
            };
            let argument = Argument { given, is_dir: absolute.is_dir(), absolute };
            match argument.reason_to_skip(configs) {
                Some(why) => tree.skipped.push(Skipped { path: given.clone(), why }),
                None => arguments.push(argument),
            }
        }
        let passed_over = tree.walk(&arguments, unsaved);
        tree.projects = tree.roots.iter().map(|root| tree.in_folder(root)).collect();
        tree.assign_configs(&arguments, configs)?;
        tree.attend(&arguments, &passed_over, configs);
        tree.skipped.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(tree)
    }

    /// Whether only tests run a file, going by its path inside its project.
    pub fn is_test(&self, file: &File) -> bool {
        let inside = || file.absolute.strip_prefix(&self.roots[file.root]).unwrap_or(&file.path);
        *file.is_test.get_or_init(|| File::names_tests(inside()))
    }

    /// The positions of the files in the project of this one.
    pub fn project_of(&self, file: &File) -> Range<usize> {
        self.projects[file.root].clone()
    }

    /// The files in the folder of this one, itself included.
    pub fn beside(&self, file: &File) -> impl Iterator<Item = &File> {
        let below = file.absolute.parent().map_or(0..0, |folder| self.in_folder(folder));
        self.files[below].iter().filter(|other| other.is_beside(file))
    }

    /// Its path from the top of its project, with `/` on every system.
    pub fn inside_project(&self, file: &File) -> String {
        location::relative(&file.absolute, &self.roots[file.root])
    }

    pub fn position(&self, absolute: &Path) -> Option<usize> {
        self.files.binary_search_by_key(&absolute.as_os_str(), |it| it.absolute.as_os_str()).ok()
    }

    /// Fills in the files, and gives back what the walk passed over.
    fn walk(&mut self, arguments: &[Argument], unsaved: &[PathBuf]) -> Vec<Skipped> {
        let mut folders: Vec<_> = arguments.iter().map(|it| (it.folder(), !it.is_dir)).collect();
        folders.sort();
        folders.dedup();
        let around = folders.into_iter().map(|(folder, is_file)| roots::around(folder, is_file));
        self.roots = around.map(Path::to_owned).collect();
        self.roots.sort();
        self.roots.dedup_by(|inner, outer| inner.starts_with(outer));

        let mut skipped = Vec::new();
        // An editor that opens `~/notes.md` must not wait for a walk of the whole home folder.
        let is_buffer = |it: &Argument| !it.is_dir && unsaved.iter().any(|path| path == it.given);
        let depth = |root| (roots::is_shared(root) && arguments.iter().all(is_buffer)).then_some(1);
        let walks = self.roots.iter().map(|root| walk::down_to(root, depth(root)));
        let (visible, tracked): (Vec<_>, Vec<_>) = walks.map(|it| (it.visible, it.tracked)).unzip();
        self.add(visible.into_iter().flatten().collect(), &mut skipped);
        // What is named is checked, even if it is ignored, hidden or vendored.
        let is_unseen =
            |it: &&Argument| self.under(it).is_empty() && !self.roots.contains(&it.absolute);
        let named =
            arguments.iter().filter(is_unseen).flat_map(|it| match Language::of_file(it.given) {
                Some(language) if !it.is_dir => vec![Entry::File(it.absolute.clone(), language)],
                _ => walk::under(&it.absolute),
            });
        // Tracked files come last, or an ignored folder that holds one would count as seen.
        self.add(named.chain(tracked.into_iter().flatten()).collect(), &mut skipped);
        skipped.sort_by(|a, b| a.path.cmp(&b.path));
        skipped.dedup_by(|a, b| a.path == b.path);
        skipped.retain(|passed| arguments.iter().all(|it| it.absolute != passed.path));
        skipped
    }

    fn add(&mut self, entries: Vec<Entry>, skipped: &mut Vec<Skipped>) {
        if entries.is_empty() {
            return;
        }
        for entry in entries {
            match entry {
                Entry::Folder(_) | Entry::Foreign(_) => {}
                Entry::Skipped(passed) => skipped.push(passed),
                Entry::File(path, language) => {
                    let mut outer = self.roots.iter();
                    let root = outer.rposition(|root| lies_in(&path, root)).unwrap_or(0);
                    self.files.push(File::new(path, language, root));
                }
            }
        }
        self.files.par_sort_unstable_by(|a, b| a.absolute.as_os_str().cmp(b.absolute.as_os_str()));
        self.files.dedup_by(|a, b| a.absolute.as_os_str() == b.absolute.as_os_str());
    }

    fn under(&self, argument: &Argument) -> Range<usize> {
        match argument.is_dir {
            true => self.in_folder(&argument.absolute),
            false => self.position(&argument.absolute).map_or(0..0, |at| at..at + 1),
        }
    }

    fn in_folder(&self, folder: &Path) -> Range<usize> {
        let opening = folder.join("");
        let start = self.files.partition_point(|it| it.absolute.as_os_str() < opening.as_os_str());
        start..start + self.files[start..].partition_point(|it| lies_in(&it.absolute, folder))
    }

    fn assign_configs(&mut self, arguments: &[Argument], configs: &mut Configs) -> Result<()> {
        let found = self.files.iter().map(|file| &*file.absolute).filter(|it| is_config_file(it));
        let is_checked = |path: &Path| arguments.iter().any(|it| lies_in(path, &it.absolute));
        configs.add_nested(found.collect(), is_checked)?;
        self.files.iter_mut().for_each(|file| file.config = configs.position(&file.absolute));
        Ok(())
    }

    fn attend(&mut self, arguments: &[Argument], passed_over: &[Skipped], configs: &Configs) {
        let mut excluded = Vec::new();
        for argument in arguments {
            let shown = |path: &Path| walk::reached_from(argument.given, &argument.absolute, path);
            let is_named = !argument.is_dir && !configs.force_exclude;
            let under = self.under(argument);
            for file in self.files[under].iter_mut().filter(|file| !file.is_checked()) {
                file.path = shown(&file.absolute);
                file.attention = if is_named { Attention::Named } else { Attention::Found };
                if let Some(outermost) =
                    configs.excluded_on_the_way(&argument.absolute, &file.absolute)
                {
                    file.attention = Attention::Excluded;
                    excluded.push(shown(outermost));
                }
            }
            let inside = passed_over.iter().filter(|it| lies_in(&it.path, &argument.absolute));
            let wanted = inside
                .filter(|it| configs.excluded_on_the_way(&argument.absolute, &it.path).is_none());
            self.skipped.extend(wanted.map(|it| Skipped { path: shown(&it.path), why: it.why }));
        }
        excluded.dedup();
        self.skipped.extend(excluded.into_iter().map(|path| Skipped { path, why: Skip::Excluded }));

        let here = location::absolute(Path::new("."));
        for file in self.files.iter_mut().filter(|file| file.attention == Attention::Context) {
            file.path = file.absolute.strip_prefix(&here).unwrap_or(&file.absolute).to_owned();
            if configs.excluded_on_the_way(&self.roots[file.root], &file.absolute).is_some() {
                file.attention = Attention::Excluded;
            }
        }
    }
}

/// Why it is no mistake that a path leads nowhere, as in a list of changed files.
fn reason_to_miss(given: &Path, error: &io::Error, history: &mut History) -> Option<Skip> {
    if given.is_symlink() {
        return Some(Skip::Link);
    }
    let is_gone = matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
    (is_gone && history.had(&location::absolute(given))).then_some(Skip::Deleted)
}

/// As `Path::starts_with`, for two resolved paths, which is far quicker.
fn lies_in(path: &Path, folder: &Path) -> bool {
    let [path, folder] = [path, folder].map(|it| it.as_os_str().as_encoded_bytes());
    let is_separator = |byte: &u8| std::path::is_separator((*byte).into());
    let rest = path.strip_prefix(folder);
    rest.is_some_and(|rest| {
        rest.first().is_none_or(is_separator) || folder.last().is_some_and(is_separator)
    })
}

impl Argument<'_> {
    fn folder(&self) -> &Path {
        self.absolute.parent().filter(|_| !self.is_dir).unwrap_or(&self.absolute)
    }

    fn reason_to_skip(&self, configs: &Configs) -> Option<Skip> {
        let inside = location::shown(&self.absolute);
        let mut steps =
            inside.ancestors().filter(|step| step.is_relative() && configs.force_exclude);
        if configs.at(&self.absolute).excludes(&self.absolute, self.is_dir) {
            Some(Skip::Excluded)
        } else if let Some(why) = steps.find_map(|it| Skip::by_name(it.file_name()?, it.is_dir())) {
            Some(why)
        } else if self.is_dir {
            None
        } else if self.absolute.exists() && !self.absolute.is_file() {
            Some(Skip::Special)
        } else {
            Language::of_file(self.given).is_none().then(|| {
                match foreign::holds_no_code(&self.absolute) {
                    true => Skip::NoCode,
                    false => Skip::UnknownLanguage,
                }
            })
        }
    }
}
