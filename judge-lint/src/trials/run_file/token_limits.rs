//! The token limits that a file's calls were sent with.
//!
//! The limit is the one option that may change in a run: a reply that ended by itself would have
//! been the same under a higher one.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::line::{OPTIONS, options_hash};
use super::{Call, Failure, Key, Start, read_requests};
use crate::endpoint::TokenLimit;

#[derive(Default)]
pub struct TokenLimits {
    /// The limit of each judgment's last call, if that was cut off.
    pub of_cut_off: HashMap<Key, u64>,
    all: HashSet<TokenLimit>,
}

impl TokenLimits {
    pub fn read(path: &Path, is_wanted: impl Fn(&Call) -> bool) -> Result<Self> {
        let mut limits = TokenLimits::default();
        read_requests(path, is_wanted, |call, request| {
            let limit = TokenLimit::of(request);
            limits.all.extend(limit);
            match limit.filter(|_| call.outcome.failure() == Some(Failure::CutOff)) {
                Some(limit) => limits.of_cut_off.insert(call.of, limit.tokens),
                None => limits.of_cut_off.remove(&call.of),
            };
        })?;
        Ok(limits)
    }

    /// Lets `start` join `earlier` if its `options` differ in no more than a higher limit.
    pub fn allow_raising(&self, start: &mut Start, earlier: &Start, options: &Value) {
        let Some(old_hash) = earlier.settings.get(OPTIONS) else { return };
        let highest = self.all.iter().map(|limit| limit.tokens).max();
        let is_lowered = TokenLimit::of(options).is_some_and(|new| Some(new.tokens) < highest);
        // Only a hash of the old options is stored, so each limit that they may have had is tried.
        let others = TokenLimit::removed_from(options);
        let with_old_limit = self.all.iter().map(|limit| {
            let mut options = others.clone();
            limit.set_in(&mut options);
            options
        });
        let mut candidates = with_old_limit.chain([others.clone()]);
        if !is_lowered && candidates.any(|options| options_hash(&options) == *old_hash) {
            start.settings.insert(OPTIONS.into(), old_hash.clone());
        }
    }
}
