//! What a clone should hold, worked out from who had seen which change. It knows no files and no git.

use std::collections::{BTreeMap, BTreeSet};

/// Each change has a number of its own, and an entry goes by that of the change which added it.
pub type Number = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub change: Number,
    pub is_deleted: bool,
}

#[derive(Clone, Default)]
pub struct Model {
    entries: BTreeMap<Number, Version>,
    seen: BTreeSet<Number>,
}

impl Model {
    pub fn set(&mut self, entry: Number, version: Version) {
        self.entries.insert(entry, version);
        self.seen.insert(version.change);
    }

    /// Each entry that is not deleted, with its last change.
    pub fn live(&self) -> Vec<(Number, Number)> {
        let live = self
            .entries
            .iter()
            .filter(|(_, version)| !version.is_deleted);
        live.map(|(entry, version)| (*entry, version.change))
            .collect()
    }

    /// Gives the entries that each side changed without knowing of the other's change, and for
    /// each whether one of the two was a deletion.
    pub fn merge(&mut self, other: &Self) -> BTreeMap<Number, bool> {
        let mut conflicts = BTreeMap::new();
        for (entry, theirs) in other
            .entries
            .iter()
            .filter(|(_, version)| !self.seen.contains(&version.change))
        {
            match self.entries.get(entry) {
                Some(ours) if ours.is_deleted && theirs.is_deleted => {}
                Some(ours) if !other.seen.contains(&ours.change) => {
                    conflicts.insert(*entry, ours.is_deleted || theirs.is_deleted);
                }
                _ => {
                    self.entries.insert(*entry, *theirs);
                }
            }
        }
        self.seen.extend(&other.seen);
        conflicts
    }
}
