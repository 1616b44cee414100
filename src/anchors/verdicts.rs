//! What earlier processes found of each anchor, kept in the cache beside the index.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::state::Staleness;
use crate::index::Memo;

/// Past this many, those that the call did not use are dropped.
const MAX_KEPT: usize = 20_000;

/// It counts while the files that it rests on are the same.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Verdict {
    /// Of the anchor's own file and its present one. `None` never matches.
    pub files_stamp: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub staleness: Option<Staleness>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lost: Option<Lost>,
    /// A fingerprint that was made from git's old content.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub completion: Option<String>,
}

/// The state of the repository in which code was looked for in vain.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Lost {
    pub head_stamp: u64,
    pub changes_stamp: Option<u64>,
}

/// They are read when first needed, and written when dropped.
pub struct Verdicts {
    memo: Memo,
    /// By a hash of the anchor and its fingerprints.
    by_key: Option<HashMap<u64, Verdict>>,
    used: HashSet<u64>,
    has_changed: bool,
}

impl Verdicts {
    pub fn new(memo: Memo) -> Self {
        Self {
            memo,
            by_key: None,
            used: HashSet::new(),
            has_changed: false,
        }
    }

    pub fn get(&mut self, key: u64) -> Option<Verdict> {
        self.used.insert(key);
        self.loaded().get(&key).cloned()
    }

    pub fn set(&mut self, key: u64, verdict: Verdict) {
        let old = self.loaded().insert(key, verdict.clone());
        self.has_changed |= old != Some(verdict);
    }

    pub fn save(&mut self) {
        if let Some(by_key) = &mut self.by_key
            && std::mem::take(&mut self.has_changed)
        {
            if by_key.len() > MAX_KEPT {
                by_key.retain(|key, _| self.used.contains(key));
            }
            self.memo.set(by_key);
        }
    }

    fn loaded(&mut self) -> &mut HashMap<u64, Verdict> {
        let read = || self.memo.get().unwrap_or_default();
        self.by_key.get_or_insert_with(read)
    }
}

impl Drop for Verdicts {
    fn drop(&mut self) {
        self.save();
    }
}
