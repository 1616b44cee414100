//! The entry-level merge for conflicts that git has already left, open or committed.

mod ancestor;
mod file;
mod verdict;

use std::collections::BTreeSet;

use file::{ConflictedFile, has_markers};
pub use verdict::{MergeVerdict, Resolution};

use crate::format::Layout;
use crate::git::Git;
use crate::model::Result;
use crate::store::{FOLDER, Store, within_store};
use crate::workspace::Call;

/// Merges each file of the store that is unmerged in git's index or has conflict markers.
pub fn resolve(call: &Call) -> Result<Vec<Resolution>> {
    let git = Git::at(call.root());
    let store = call.store();
    let unmerged = git.unmerged(FOLDER);
    let mut paths = paths_with_markers(store)?;
    for display_path in unmerged.keys() {
        if let Some(path) = within_store(display_path) {
            paths.insert(path.into());
        }
    }

    let mut resolutions = Vec::new();
    for path in paths {
        let file = store.file_ref(&path);
        let stages = unmerged.get(&file.display_path);
        let conflicted = ConflictedFile::new(&git, &file, stages);
        let mut verdict = call.write(|txn| conflicted.resolve(txn));
        if let Ok(MergeVerdict::Merged { is_staged }) = &mut verdict
            && stages.is_some()
        {
            *is_staged = git.stage(&file.display_path);
        }
        resolutions.push(Resolution {
            file: file.display_path.clone(),
            verdict,
        });
    }
    Ok(resolutions)
}

fn paths_with_markers(store: &Store) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for path in store.paths("")? {
        // A README may show markers on purpose, so it counts only while git has it as unmerged.
        if Layout::of(&path) != Layout::Plain
            && let Ok(Some(bytes)) = store.read_bytes(&path)
            && has_markers(&bytes)
        {
            paths.insert(path);
        }
    }
    Ok(paths)
}
