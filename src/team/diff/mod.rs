//! What changed in memory between two states of the repository, entry by entry.

mod changes;
mod code_block;
mod entries;
mod files;
mod markdown;
mod pairing;
mod range;
mod redact;
mod snapshot;

use std::collections::BTreeSet;

use changes::Changes;
use files::FileDifferences;
pub use markdown::markdown;
use pairing::Pairing;
pub use range::DiffRange;
use snapshot::StoreSnapshot;

use crate::git::Git;
use crate::memory::Contents;
use crate::model::{Error, Id, Kind, Result};
use crate::store::FOLDER;
use crate::workspace::Call;

/// Returns the entries that differ from `HEAD`'s. Where there is nothing to compare with, as outside
/// a repository or for a store that git ignores, there are none.
pub fn uncommitted(call: &Call) -> Vec<Id> {
    let git = Git::at(call.root());
    if git.commit_named("HEAD").is_none() {
        // Before the first commit, that is all that git would take.
        let Some(paths) = git.unignored_files(FOLDER) else {
            return Vec::new();
        };
        let paths: BTreeSet<String> = paths.into_iter().collect();
        let contents = Contents::of(call.store(), Kind::ALL);
        let waiting = contents
            .entries()
            .filter(|entry| paths.contains(entry.file()));
        return waiting.map(|entry| entry.id).collect();
    }
    match diff(call, "HEAD") {
        Ok(changes) => changes
            .entries
            .iter()
            .map(|change| change.entry().id)
            .collect(),
        Err(_) => Vec::new(),
    }
}

/// Compares the two states that `revisions` names: `A`, `A..B` or `A...B`.
pub fn diff(call: &Call, revisions: &str) -> Result<Changes> {
    let git = Git::at(call.root());
    let store = call.store();
    let range = DiffRange::parse(&git, revisions)?;
    let before = StoreSnapshot::of_commit(&git, &range.from)?;
    let after = match &range.to {
        Some(commit) => StoreSnapshot::of_commit(&git, commit)?,
        None => StoreSnapshot::of_working_tree(&git, store, &before)?,
    };
    let mut objects = git
        .objects()
        .map_err(|cause| Error::io("run", "git", &cause))?;

    let mut differences = FileDifferences::default();
    let paths: BTreeSet<&str> = before.paths().chain(after.paths()).collect();
    for path in paths {
        if !before.has_same_object(&after, path) {
            let old = before.read(path, &mut objects)?;
            let new = after.read(path, &mut objects)?;
            differences.add(&store.file_ref(path), old, new);
        }
    }
    let other_files = differences.other_file_changes();

    let mut entries_by_id = differences.entries_by_id();
    let pairing = Pairing::of(differences.old_entries, differences.new_entries);
    let entries = entries::classify(pairing);
    entries::load_replaced(&entries, &mut entries_by_id, store, &before, &mut objects)?;
    Ok(Changes {
        range,
        entries,
        entries_by_id,
        sections: differences.sections,
        other_files,
        unreadable_files: differences.unreadable_files,
    })
}
