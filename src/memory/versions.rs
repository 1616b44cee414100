//! What an entry has said over time, as history and git have it.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

use crate::format::{Document, Layout};
use crate::git::{Commit, Git, Objects};
use crate::model::limits::FILE_BYTES;
use crate::model::{Entry, Id, Result, Scope, Time};
use crate::store::{HistoryEvent, RecordBody, Store};
use crate::workspace::Call;

/// How many of the commits that changed an entry's file are looked at.
const MAX_COMMITS: usize = 200;
/// How much of git's versions of one file is read in all.
const MAX_COMMITTED_BYTES: u64 = FILE_BYTES;

pub struct EntryVersion {
    pub entry: Entry,
    pub origin: VersionOrigin,
}

pub enum VersionOrigin {
    /// `Added` tells when it was written, and any other event when it ceased to be.
    History {
        event: HistoryEvent,
        at: Time,
    },
    Git(Commit),
}

impl VersionOrigin {
    pub fn time(&self) -> Time {
        match self {
            Self::History { at, .. } => *at,
            Self::Git(commit) => commit.time,
        }
    }
}

/// Returns each commit that added or changed the entry, and each other version that history has,
/// newest first. What cannot be read costs a warning.
pub fn versions(call: &Call, entry: &Entry) -> Vec<EntryVersion> {
    if !entry.kind.is_stored() {
        return Vec::new();
    }
    let mut ids = vec![entry.id];
    ids.extend(entry.moved_from());
    let mut versions = committed(call, entry);
    for recorded in recorded(call, &ids) {
        let says_the_same = |other: &Entry| other.same_content(&recorded.entry);
        let is_known =
            says_the_same(entry) || versions.iter().any(|known| says_the_same(&known.entry));
        let is_move = matches!(
            recorded.origin,
            VersionOrigin::History {
                event: HistoryEvent::Moved,
                ..
            }
        );
        if !is_known || is_move {
            versions.push(recorded);
        }
    }
    versions.sort_by_key(|version| Reverse(version.origin.time()));
    versions
}

/// Returns the records of these ids in the history of every store, newest first.
pub(super) fn recorded(call: &Call, ids: &[Id]) -> Vec<EntryVersion> {
    let mut versions = Vec::new();
    for store in call.stores().visible() {
        if let Err(problem) = add_recorded(store, ids, &mut versions) {
            call.warn(problem);
        }
    }
    versions.sort_by_key(|version| version.origin.time());
    versions.reverse();
    versions
}

fn add_recorded(store: &Store, ids: &[Id], versions: &mut Vec<EntryVersion>) -> Result<()> {
    let Some(mut history) = store.history()? else {
        return Ok(());
    };
    while let Some(line) = history.next_line()? {
        if line.entry_id().is_some_and(|id| ids.contains(&id))
            && let Some(record) = line.record()
            && let RecordBody::Entry(entry) = record.body
        {
            let origin = VersionOrigin::History {
                event: record.event,
                at: record.at,
            };
            versions.push(EntryVersion { entry, origin });
        }
    }
    Ok(())
}

/// Returns the commits in which the entry differs from what their parent had, newest first.
fn committed(call: &Call, entry: &Entry) -> Vec<EntryVersion> {
    let git = Git::at(call.root());
    if entry.scope() != Scope::Project || git.index_file().is_none() {
        return Vec::new();
    }
    let (Some(changes), Ok(objects)) = (git.changes_of(entry.file(), MAX_COMMITS), git.objects())
    else {
        return Vec::new();
    };
    let mut is_cut_short = changes.len() == MAX_COMMITS;
    let mut finder = VersionFinder {
        entry,
        objects,
        bytes_left: MAX_COMMITTED_BYTES,
        by_object: HashMap::new(),
    };
    let mut versions = Vec::new();
    for (commit, change) in changes {
        let (after, before) = (finder.in_object(&change.new), finder.in_object(&change.old));
        if finder.bytes_left == 0 {
            is_cut_short = true;
            break;
        }
        if let Some(after) = after
            && !before.is_some_and(|before| before.same_content(&after))
        {
            versions.push(EntryVersion {
                entry: Entry::clone(&after),
                origin: VersionOrigin::Git(commit),
            });
        }
    }
    if is_cut_short {
        call.warn(format!(
            "Only the newest commits of {} were read.",
            entry.file()
        ));
    }
    versions
}

/// Finds an entry in git's versions of its file, and parses each of those once.
struct VersionFinder<'a> {
    entry: &'a Entry,
    objects: Objects,
    bytes_left: u64,
    by_object: HashMap<String, Option<Arc<Entry>>>,
}

impl VersionFinder<'_> {
    fn in_object(&mut self, object: &str) -> Option<Arc<Entry>> {
        if !self.by_object.contains_key(object) {
            let found = self.read(object);
            self.by_object.insert(object.into(), found);
        }
        self.by_object[object].clone()
    }

    fn read(&mut self, object: &str) -> Option<Arc<Entry>> {
        let bytes = self.objects.read(object, self.bytes_left)?;
        self.bytes_left -= bytes.len() as u64;
        let document = Document::parse(self.entry.location.file.clone(), &bytes).ok()?;
        // A typed file's id changes with its words.
        let has_own_file = matches!(document.layout, Layout::Single(_));
        let is_same = |other: &&Arc<Entry>| {
            other.id == self.entry.id || (has_own_file && !other.location.has_written_id)
        };
        document.entries().iter().find(is_same).cloned()
    }
}
