//! The imported notes whose entries someone has moved to history. An import does not undo that.

use std::collections::HashMap;

use super::note::ImportedNote;
use super::stamp::{NoteStamp, address_in};
use crate::memory::history::Restorable;
use crate::model::Id;
use crate::store::{HistoryEvent, RecordBody};

/// The id that restores each, by its address and the hash of its note's text.
pub struct ForgottenNotes(HashMap<(String, String), Id>);

impl ForgottenNotes {
    pub fn of(history: impl Iterator<Item = Restorable>) -> Self {
        let mut forgotten = HashMap::new();
        for restorable in history {
            if restorable.record.event == HistoryEvent::Forgotten
                && let RecordBody::Entry(entry) = &restorable.record.body
                && let Some(address) = address_in(entry)
                && let Some(stamp) = NoteStamp::recorded_in(entry)
            {
                forgotten.insert((address.to_owned(), stamp.text), restorable.id);
            }
        }
        Self(forgotten)
    }

    pub fn id_of(&self, note: &ImportedNote) -> Option<Id> {
        let key = (note.address.clone(), NoteStamp::of(&note.entry).text);
        self.0.get(&key).copied()
    }
}
