//! All the files of one store, parsed. This is for work that needs every entry, such as an export.
//! A question about some entries goes to the catalog instead.

use std::sync::Arc;

use crate::format::Document;
use crate::index::Area;
use crate::model::{Diagnostic, Entry, Kind};
use crate::store::Store;
use crate::workspace::Call;

#[derive(Default)]
pub struct Contents {
    pub documents: Vec<Arc<Document>>,
    /// One for each file that could not be read.
    pub problems: Vec<Diagnostic>,
}

impl Contents {
    /// Reads the files that can hold any of `kinds`.
    pub fn of(store: &Store, kinds: &[Kind]) -> Self {
        let mut contents = Self::default();
        contents.problems.extend(store.left_out_problem());
        for area in Area::ALL {
            if !kinds.iter().any(|kind| area.holds(*kind)) {
                continue;
            }
            if area.is_folder() {
                let folder = store.read_folder(area.path());
                contents.documents.extend(folder.documents);
                contents.problems.extend(folder.problems);
                continue;
            }
            match store.read(area.path()) {
                Ok(Some(document)) => contents.documents.push(document),
                Ok(None) => {}
                Err(problem) => contents.problems.push(problem),
            }
        }
        contents
    }

    /// Does the same for the project's store, together with the local notepad that linked
    /// worktrees keep in the private folder. Private memories are no part of it.
    pub fn of_project(call: &Call, kinds: &[Kind]) -> Self {
        let mut contents = Self::of(call.store(), kinds);
        if let Some(private) = call.stores().private() {
            let mut of_notepad = kinds.to_vec();
            of_notepad.retain(|kind| Area::LocalNotepad.holds(*kind));
            let private = Self::of(private, &of_notepad);
            contents.documents.extend(private.documents);
            contents.problems.extend(private.problems);
        }
        contents
    }

    /// Returns all that those files hold, which may include neighbours of other kinds.
    pub fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.documents
            .iter()
            .flat_map(|document| document.entries())
    }
}
