//! The entry-level merge for conflicts that git has already left, open or committed.

mod ancestor;
mod file;
mod markers;
mod verdict;

use std::collections::BTreeMap;

use file::ConflictedFile;
pub use verdict::{MergeVerdict, Resolution};

use super::repository::StoreRepository;
use crate::git::Stages;
use crate::model::Result;
use crate::workspace::Call;

/// Merges each file of the store that is unmerged in git's index or has conflict markers.
pub fn resolve(call: &Call) -> Result<Vec<Resolution>> {
    let repository = StoreRepository::of(call);
    let store = call.store();
    let unmerged = unmerged_files(call, &repository);
    let mut paths = markers::paths_with_markers(store, &repository)?;
    for git_path in unmerged.keys() {
        if let Some(path) = repository.store_path(git_path) {
            paths.insert(path.into());
        }
    }

    let mut resolutions = Vec::new();
    for path in paths {
        let file = store.file_ref(&path);
        let stages = unmerged.get(&repository.git_path(&path));
        let conflicted = ConflictedFile::new(&repository, &file, stages);
        let mut verdict = call.write(|txn| conflicted.resolve(txn));
        if let Ok(MergeVerdict::Merged { is_staged }) = &mut verdict {
            *is_staged = conflicted.stage();
        }
        resolutions.push(Resolution {
            file: file.display_path.clone(),
            verdict,
        });
    }
    Ok(resolutions)
}

/// Returns none if git does not answer, and within a repository warns of that.
fn unmerged_files(call: &Call, repository: &StoreRepository) -> BTreeMap<String, Stages> {
    let git = repository.git();
    match git.unmerged(repository.store_folder()) {
        Ok(files) => files,
        Err(failure) => {
            if git.is_in_repository() {
                let fix = failure.fix();
                call.warn(format!(
                    "Only conflicts with markers can be seen, as {failure}. {fix}."
                ));
            }
            BTreeMap::new()
        }
    }
}
