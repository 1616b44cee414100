//! Which files have conflict markers.

use std::collections::BTreeSet;

use crate::format::conflict_markers::conflict_in_code;
use crate::format::{Layout, Source, refuse_conflict_markers};
use crate::model::Result;
use crate::store::Store;
use crate::team::repository::StoreRepository;

pub fn paths_with_markers(store: &Store, repository: &StoreRepository) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for path in store.paths("")? {
        // A README may show markers on purpose, so it counts only while git has it as unmerged.
        if Layout::of(&path) != Layout::Plain
            && let Ok(Some(bytes)) = store.read_bytes(&path)
            && has_markers(&bytes, || repository.marker_size(&path))
        {
            paths.insert(path);
        }
    }
    Ok(paths)
}

/// Returns whether git left markers in a file. `marker_size` gives the size that it would write.
pub fn has_markers(bytes: &[u8], marker_size: impl FnOnce() -> usize) -> bool {
    let Ok(source) = Source::decode(bytes) else {
        return false;
    };
    refuse_conflict_markers(&source.text).is_err()
        || conflict_in_code(&source.text, marker_size).is_some()
}
