//! Findings that a project has accepted for now, so that only new ones fail its build.

mod file;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use crate::finding::Finding;
use crate::location;

/// What tells a finding from the others while its lines move.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    /// Absolute.
    pub path: PathBuf,
    pub rule: String,
    pub subject: String,
}

type Counts = BTreeMap<Key, usize>;

#[derive(Default)]
pub struct Baseline(Counts);

/// How one finding stands to the baseline.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Novelty {
    Known,
    New,
    /// There are more findings like it than the baseline counts, and any may be the new one.
    Surplus,
}

/// What became of the baseline's entries in one run.
#[derive(Default)]
pub struct Matched {
    pub known: usize,
    /// With how many findings each is short of.
    pub unmatched: Vec<(Key, usize)>,
}

impl Key {
    fn of(finding: &Finding) -> Self {
        Key {
            path: location::absolute(&finding.place.path),
            rule: finding.rule.name.to_owned(),
            subject: finding.subject.clone(),
        }
    }
}

impl Baseline {
    pub fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut counts = Counts::new();
        for path in paths {
            counts.extend(file::read(path)?.with_context(|| {
                let path = location::shown(path);
                let path = path.display();
                format!("there is no baseline {path}; make it with `--write-baseline {path}`")
            })?);
        }
        Ok(Baseline(counts))
    }

    /// How each finding stands, in order.
    pub fn compare(&self, findings: &[&Finding]) -> (Vec<Novelty>, Matched) {
        if self.0.is_empty() {
            return (vec![Novelty::New; findings.len()], Matched::default());
        }
        let mut left: FxHashMap<_, _> = self.0.iter().map(|(key, count)| (key, *count)).collect();
        let novelty = |finding: &&Finding| match left.get_mut(&Key::of(finding)) {
            None => Novelty::New,
            Some(0) => Novelty::Surplus,
            Some(count) => {
                *count -= 1;
                Novelty::Known
            }
        };
        let novelties: Vec<_> = findings.iter().map(novelty).collect();
        let known = novelties.iter().filter(|novelty| **novelty == Novelty::Known).count();
        let unmatched = self.0.keys().filter(|key| left[key] > 0);
        let unmatched = unmatched.map(|key| (key.clone(), left[key])).collect();
        (novelties, Matched { known, unmatched })
    }
}

/// A baseline that is about to be written again.
pub struct Rewrite<'a> {
    pub path: &'a Path,
    old: Counts,
}

impl<'a> Rewrite<'a> {
    /// Fails for a file that is no baseline, as when a path to check was taken for the flag's value.
    pub fn open(path: &'a Path) -> Result<Self> {
        Ok(Rewrite {
            path,
            old: file::read(path).context("nothing was written")?.unwrap_or_default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.old.is_empty()
    }

    /// Records the findings, and keeps the entries that this run says nothing about. Returns how
    /// many findings those count.
    pub fn write<'f>(
        mut self,
        findings: impl Iterator<Item = &'f Finding>,
        was_checked: impl Fn(&Key) -> bool,
    ) -> Result<usize> {
        let mut found = Counts::new();
        findings.for_each(|finding| *found.entry(Key::of(finding)).or_default() += 1);
        self.old.retain(|key, _| !was_checked(key) && !found.contains_key(key));
        let kept = self.old.values().sum();
        self.old.extend(found);
        file::write(self.path, &self.old)?;
        Ok(kept)
    }
}
