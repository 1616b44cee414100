//! Which journal file an entry goes to.
//!
//! A process adds only to a file that it created and that git does not track yet. No two branches
//! then change the same file, so additions merge on any host.

use std::sync::Arc;

use super::disk::FileStat;
use super::naming::{journal_path, next_journal_path};
use super::{Store, Txn};
use crate::git::Git;
use crate::model::{Entry, Result, Scope, Time};

const FULL_BYTES: usize = 64_000;
/// About what an entry's heading and id take.
const ENTRY_OVERHEAD: usize = 80;

#[derive(Clone)]
pub struct OwnFile {
    path: String,
    date: String,
    /// Git's index when the file was last known to be untracked.
    index: Option<FileStat>,
}

impl Store {
    fn git_index(&self) -> Option<FileStat> {
        let index = (self.scope != Scope::Instance).then(|| Git::at(&self.base).index_file())??;
        index
            .metadata()
            .ok()
            .map(|metadata| FileStat::of(&metadata))
    }
}

impl Txn<'_> {
    pub(super) fn add_to_journal(&mut self, entry: &Entry) -> Result<Arc<Entry>> {
        let day = entry.time.unwrap_or_else(Time::now);
        let index = self.store.git_index();
        let own = self
            .journal
            .take()
            .filter(|own| own.date == day.date() && self.is_open(own, index));
        let path = own.map_or_else(|| journal_path(day), |own| own.path);
        let stored = self.add_at(&path, entry)?;
        self.journal = Some(OwnFile {
            path,
            date: day.date(),
            index,
        });
        Ok(stored)
    }

    fn is_open(&mut self, own: &OwnFile, index: Option<FileStat>) -> bool {
        let Store { base, prefix, .. } = self.store;
        let is_untracked = own.index == index
            || Git::at(base).tracks(&format!("{prefix}{}", own.path)) == Some(false);
        // One that was deleted or broken by hand is left alone.
        is_untracked
            && self.read(&own.path).is_ok_and(|file| {
                file.is_some_and(|file| !file.text().is_empty() && file.text().len() < FULL_BYTES)
            })
    }

    /// Many entries at once go to new files, each named for the day of its first.
    pub(super) fn add_all_to_journal(&mut self, mut entries: &[Entry]) -> Result<()> {
        while let Some(first) = entries.first() {
            let mut bytes = 0;
            let fits = |entry: &&Entry| {
                // An undated entry takes its place from the one above it in its file.
                let had_room = match (first.time, entry.time) {
                    (Some(_), None) => bytes < 16 * FULL_BYTES,
                    (None, Some(_)) => false,
                    _ => bytes < FULL_BYTES,
                };
                bytes += entry.text.len() + ENTRY_OVERHEAD;
                had_room
            };
            let (batch, rest) = entries.split_at(entries.iter().take_while(fits).count());
            self.add_all_at(
                &next_journal_path(first.time.unwrap_or_else(Time::now)),
                batch,
            )?;
            entries = rest;
        }
        Ok(())
    }
}
