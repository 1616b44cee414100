//! Sparing a hook the sweep of a large folder, which it would otherwise make at each tool call.
//!
//! A file that is added, removed or saved by a rename changes the `stat` of its folder. So the
//! record of a sweep holds those of the folders, and counts while they are the same. A file that is
//! written in place does not, so the record counts only for a while.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::{Duration, Instant, SystemTime};

use serde::{Deserialize, Serialize};

use crate::store::{FileStat, StatEntry, Store};

/// A sweep of fewer files costs too little to be worth sparing.
const MIN_FILES: usize = 1_000;
/// A sweep counts for this many times as long as its listing took, within bounds.
const LIFE_PER_LISTING: u32 = 200;
const MIN_LIFE: Duration = Duration::from_secs(2);
const MAX_LIFE: Duration = Duration::from_secs(30);
/// Longer than a tick of a file system's clock.
const CLOCK_TICK: Duration = Duration::from_millis(50);

#[derive(Serialize, Deserialize)]
pub struct RecentSweep {
    /// The shard's, which changes if the index is built anew.
    epoch: i64,
    ended: SystemTime,
    life: Duration,
    /// Each folder's path in the store, with the fingerprint of its `stat`.
    folders: Vec<(String, u64)>,
}

/// The folders that a listing came from, as they were all through it.
pub struct ListedFolders {
    folders: Vec<(String, u64)>,
    listing_time: Duration,
}

impl ListedFolders {
    /// Returns `None` for a small listing, and if a folder may have changed since it `started`.
    pub fn of(store: &Store, listing: &[StatEntry], started: Instant) -> Option<Self> {
        if listing.len() < MIN_FILES {
            return None;
        }
        let listing_time = started.elapsed();
        let parents: BTreeSet<&str> = listing
            .iter()
            .filter_map(|file| Some(file.path.rsplit_once('/')?.0))
            .collect();
        let above = parents
            .iter()
            .flat_map(|parent| Path::new(parent).ancestors());
        let paths: BTreeSet<&str> = above
            .filter_map(Path::to_str)
            .filter(|path| !path.is_empty())
            .collect();
        let mut folders = Vec::new();
        for path in paths {
            let stat = FileStat::of(&store.metadata(path)?);
            if stat.is_racy() || stat.age() <= started.elapsed() + CLOCK_TICK {
                return None;
            }
            folders.push((path.to_owned(), stat.fingerprint()));
        }
        Some(Self {
            folders,
            listing_time,
        })
    }

    /// Returns the record of the sweep, once the index has taken in what it found.
    pub fn indexed_in(self, epoch: i64) -> RecentSweep {
        RecentSweep {
            epoch,
            ended: SystemTime::now(),
            life: (self.listing_time * LIFE_PER_LISTING).clamp(MIN_LIFE, MAX_LIFE),
            folders: self.folders,
        }
    }
}

impl RecentSweep {
    pub fn still_counts(&self, store: &Store, epoch: i64) -> bool {
        let is_same = |(path, fingerprint): &(String, u64)| {
            store
                .metadata(path)
                .is_some_and(|metadata| FileStat::of(&metadata).fingerprint() == *fingerprint)
        };
        self.epoch == epoch
            && self.ended.elapsed().is_ok_and(|age| age < self.life)
            && self.folders.iter().all(is_same)
    }
}
