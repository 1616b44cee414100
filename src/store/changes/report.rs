//! What may have changed in a store.

use std::collections::HashSet;

/// Past this many paths, a scan is as cheap.
const MAX_PATHS: usize = 20_000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ChangeReport {
    /// Whether a watcher is at work. Without one, `changed` holds only this process's writes and
    /// the change log, which names no outside edit, top-level file or JSON file.
    pub is_watching: bool,
    pub changed: Changed,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Changed {
    /// Each path may have changed, come or gone. None is a folder now, but any may have been one,
    /// so whatever was known below it is gone.
    Paths(HashSet<String>),
    /// Any file may have changed.
    Unknown,
}

impl Default for Changed {
    fn default() -> Self {
        Self::Paths(HashSet::new())
    }
}

impl Changed {
    pub(super) fn insert(&mut self, path: String) {
        let Self::Paths(paths) = self else { return };
        paths.insert(path);
        if paths.len() > MAX_PATHS {
            *self = Self::Unknown;
        }
    }

    pub(super) fn union(self, other: Self) -> Self {
        match (self, other) {
            (Self::Paths(mut paths), Self::Paths(more)) => {
                paths.extend(more);
                Self::Paths(paths)
            }
            _ => Self::Unknown,
        }
    }
}
