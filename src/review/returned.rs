//! Memories that are live again because the file of their replacement was deleted.
//!
//! Only the newer memory records a replacement, so only git still knows of it.

use std::collections::{HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::item::{Problem, ReviewItem, ReviewedEntry};
use crate::anchors::head_stamp;
use crate::briefing::GitHistory;
use crate::catalog::{Catalog, EntryView};
use crate::model::{Id, Kind, Result};
use crate::store::FOLDER;
use crate::workspace::Call;

/// How many of the commits that changed memories are looked at.
const MAX_COMMITS: usize = 2_000;

/// A memory's file as git has it.
#[derive(Serialize, Deserialize)]
struct Committed {
    path: String,
    object: String,
}

/// `memories` are the live ones.
pub fn returned(
    call: &Call,
    catalog: &Catalog,
    memories: &[&EntryView],
) -> Result<Vec<ReviewItem>> {
    let Some(history) = GitHistory::of(call).filter(|_| !memories.is_empty()) else {
        return Ok(Vec::new());
    };
    let key = head_stamp(call.root()).to_string();
    let memo = call.stores().project_index().memo("replacements", &key);
    let mut gone = memo
        .get_or(|| committed_replacements(&history))
        .unwrap_or_default();
    let live_files: HashSet<&str> = memories.iter().map(|memory| memory.file()).collect();
    gone.retain(|file| {
        !live_files.contains(file.path.as_str()) && !call.root().join(&file.path).exists()
    });

    let mut live: HashMap<Id, &EntryView> = memories.iter().map(|view| (view.id, *view)).collect();
    let objects: Vec<String> = gone.iter().map(|file| file.object.clone()).collect();
    let mut items = Vec::new();
    for (file, bytes) in gone.iter().zip(history.git.blobs(&objects)) {
        let document = bytes.and_then(|bytes| history.parse(&file.path, &bytes));
        let Some(deleted) = document
            .as_ref()
            .and_then(|document| document.entries().first())
        else {
            continue;
        };
        // Its file may only have been renamed.
        if !catalog.with_id(deleted.id, &[Kind::Memory])?.is_empty() {
            continue;
        }
        for memory in deleted
            .replaced_ids()
            .iter()
            .filter_map(|id| live.remove(id))
        {
            let fix = format!(
                "If it no longer holds, call forget_memory. If it does, or to put the newer text \
                 back, call remember with that text and replaces: [{}].",
                memory.id
            );
            let deleted = ReviewedEntry::of(deleted);
            items.push(ReviewItem::new(
                Problem::Returned { deleted },
                [&*memory.entry],
                fix,
            ));
        }
    }
    Ok(items)
}

/// Returns the files that replace a memory, of those that `HEAD` has or that a commit deleted.
fn committed_replacements(history: &GitHistory) -> Option<Vec<Committed>> {
    let folder = format!("{FOLDER}/memories");
    let git = &history.git;
    let mut objects = git.files_mentioning("replaces", &folder);
    objects.extend(git.deleted_files(&folder, MAX_COMMITS)?);
    let names: Vec<String> = objects.iter().map(|(_, object)| object.clone()).collect();
    let mut replacements = Vec::new();
    for ((path, object), bytes) in objects.into_iter().zip(git.blobs(&names)) {
        let document = bytes.and_then(|bytes| history.parse(&path, &bytes));
        let entries = document
            .as_ref()
            .map_or(&[][..], |document| document.entries());
        if entries.iter().any(|entry| !entry.replaced_ids().is_empty()) {
            replacements.push(Committed { path, object });
        }
    }
    Some(replacements)
}
