//! What has been worked out from several files, and so goes stale when any of them changes.

use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Doc, Expr, cargo};
use crate::check::syntax::ExprId;
use crate::memo::hash;

/// Enough that two threads seldom want the same.
const SHARDS: usize = 32;

/// Each by its file's position.
type Places = Box<[(usize, ExprId)]>;

#[derive(Default)]
pub struct Memo {
    pub(super) manifests: cargo::Manifests,
    searches: [Mutex<FxHashMap<u64, Option<Places>>>; SHARDS],
}

/// A panic elsewhere leaves a memo as good as it was.
pub(super) fn locked<T>(memo: &Mutex<T>) -> MutexGuard<'_, T> {
    memo.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'p> Doc<'p> {
    /// What `search` finds, which runs once for each `question` about this file.
    /// The judges of one project mostly go through the same few helpers.
    pub fn remembered(
        self,
        question: impl Hash,
        search: impl FnOnce() -> Option<Vec<Expr<'p>>>,
    ) -> Option<Vec<Expr<'p>>> {
        let project = self.project;
        if !self.is_whole() {
            return search();
        }
        let key = hash((project.position(self.file), question));
        let shard = &project.memo.searches[key as usize % SHARDS];
        let place =
            |&(position, id): &(usize, ExprId)| project.doc(&project.files()[position]).at(id);
        if let Some(known) = locked(shard).get(&key) {
            return known.as_ref().map(|places| places.iter().map(place).collect());
        }
        let found = search();
        let places = found
            .as_ref()
            .map(|all| all.iter().map(|it| (project.position(it.doc.file), it.id)).collect());
        locked(shard).insert(key, places);
        found
    }

    /// Not so an excerpt, which is dropped once it has been looked at.
    fn is_whole(self) -> bool {
        let kept = self.project.known(self.file).parsed.get();
        kept.is_some_and(|whole| std::ptr::eq(&**whole, self.parsed))
    }
}

impl<'p> Expr<'p> {
    /// As [`Doc::remembered`], for a search that starts here and always has an answer.
    pub fn remembered(
        self,
        question: impl Hash,
        search: impl FnOnce() -> Vec<Expr<'p>>,
    ) -> Vec<Expr<'p>> {
        self.doc.remembered((self.id, question), || Some(search())).unwrap_or_default()
    }
}
