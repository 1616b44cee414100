//! Everything that a store holds, across its files.

use std::collections::HashSet;
use std::sync::Arc;

use crate::format::Document;
use crate::model::{Diagnostic, Entry, Error, Id, Kind, Result, Storage, Time};
use crate::store::{Folder, JOURNAL, LOCAL_NOTEPAD, NOTEPAD, PROJECT_MEMORY, Store};
use crate::workspace::Call;

/// The entries of some kinds, at one moment. Only the files of those kinds are read.
#[derive(Default)]
pub struct Contents {
    pub shared: Vec<Arc<Document>>,
    pub folders: Vec<Arc<Folder>>,
    broken: Vec<Diagnostic>,
}

impl Contents {
    pub fn of(store: &Store, kinds: &[Kind]) -> Self {
        let mut contents = Self::default();
        contents.extend(store, kinds);
        contents
    }

    /// Adds another store's entries.
    pub fn extend(&mut self, store: &Store, kinds: &[Kind]) {
        let mut read = HashSet::new();
        for kind in kinds {
            let (files, folder): (&[_], _) = match kind.storage() {
                Storage::Notepad(_) => (&[NOTEPAD, LOCAL_NOTEPAD], None),
                Storage::List { .. } => (&[PROJECT_MEMORY], None),
                Storage::Folder(name) => (&[], Some(name)),
                Storage::Journal => (&[], Some(JOURNAL)),
            };
            for path in files.iter().filter(|path| read.insert(**path)) {
                match store.read(path) {
                    Ok(document) => self.shared.extend(document),
                    Err(problem) => self.broken.push(problem),
                }
            }
            self.folders.extend(
                folder
                    .filter(|name| read.insert(*name))
                    .map(|name| store.folder(name)),
            );
        }
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Document>> {
        self.shared
            .iter()
            .chain(self.folders.iter().flat_map(|folder| folder.documents()))
    }

    /// All that those files hold, which may include neighbours of other kinds.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.documents().flat_map(|document| document.entries())
    }

    /// One for each file that could not be read.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.broken
            .iter()
            .chain(self.folders.iter().flat_map(|folder| folder.problems()))
    }
}

impl Call {
    /// All that this call may see: the project's entries, the user's memories, and its own
    /// instance's work.
    pub fn contents(&self, kinds: &[Kind]) -> Contents {
        let mut contents = Contents::of(self.store(), kinds);
        if let Some(user) = self
            .stores()
            .user()
            .filter(|_| kinds.contains(&Kind::Memory))
        {
            contents.extend(user, &[Kind::Memory]);
        }
        if let Some(own) = self.instance_id().map(|_| self.stores().journal()) {
            let is_its_own = |kind: &&Kind| {
                matches!(kind, Kind::Goal | Kind::Task) || kind.storage() == Storage::Journal
            };
            contents.extend(
                own,
                &Vec::from_iter(kinds.iter().filter(is_its_own).copied()),
            );
        }
        contents
    }

    /// The one entry of these kinds that has `id`.
    pub fn find(&self, id: Id, kinds: &[Kind]) -> Result<Arc<Entry>> {
        let contents = self.contents(kinds);
        let found: Vec<_> = contents
            .entries()
            .filter(|it| it.id == id && kinds.contains(&it.kind))
            .collect();
        match found[..] {
            [entry] => Ok(entry.clone()),
            [] => {
                contents.problems().for_each(|problem| self.warn(problem));
                let what = if let [kind] = kinds {
                    kind.name()
                } else {
                    "entry"
                };
                Err(Error::not_found(format!(
                    "No {what} has the id {id}. A search finds ids."
                )))
            }
            [first, second, ..] => Err(second.repeats_id_of(first).into()),
        }
    }
}

/// Oldest first. An undated entry stays behind the one above it in its file.
pub fn in_order<'a>(entries: impl IntoIterator<Item = &'a Arc<Entry>>) -> Vec<Arc<Entry>> {
    let mut above: Option<(&Entry, Option<Time>)> = None;
    let mut timed: Vec<_> = (entries.into_iter())
        .map(|entry| {
            let in_same_file = above.filter(|(it, _)| it.location.file == entry.location.file);
            let time = entry.time.or(in_same_file.and_then(|(_, time)| time));
            above = Some((entry, time));
            (time, entry.clone())
        })
        .collect();
    timed.sort_by_key(|(time, _)| *time);
    timed.into_iter().map(|(_, entry)| entry).collect()
}
