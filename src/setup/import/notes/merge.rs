//! Joins what a note says now with what people have done to its entry here.

use serde_json::Value;

use super::note::{ImportedNote, ORIGINAL_TOPIC};
use super::stamp::{NoteStamp, ORIGINAL_ID, address_in, set_address};
use crate::model::field::{HASHES, REASON, REPLACES, SOURCE, STATUS, TOPIC};
use crate::model::{Entry, Id};

/// Returns the entry for a note that the store has nothing of.
pub fn first_version(note: &ImportedNote, id: Id) -> Entry {
    stamped(note.entry.clone(), note, id)
}

/// Returns the entry for a note whose text has changed since it became `earlier`.
pub fn next_version(note: &ImportedNote, earlier: &Entry, id: Id) -> Entry {
    let mut base = earlier.clone();
    // These are about the earlier text.
    for key in [STATUS.key, REASON.key, HASHES.key, REPLACES.key] {
        base.fields.set_raw(key, Value::Null);
    }
    let mut entry = note.entry.clone();
    if earlier.kind == entry.kind {
        entry.fields = joined(note, &base, has_edited_fields(earlier)).fields;
    }
    stamped(entry, note, id)
}

/// Returns `stored` with the fields and address that its note has now, and its own text.
pub fn refreshed(note: &ImportedNote, stored: &Entry) -> Entry {
    let recorded = NoteStamp::recorded_in(stored);
    let mut entry = stored.clone();
    if recorded != Some(NoteStamp::of(&note.entry)) {
        let is_edited = has_edited_fields(stored);
        entry = joined(note, stored, is_edited);
        if is_edited && stored.is_retired() {
            copy_field(STATUS.key, stored, &mut entry);
            copy_field(REASON.key, stored, &mut entry);
        }
    }
    if address_in(stored).is_some_and(|address| address != note.address) {
        copy_field(SOURCE.key, &note.entry, &mut entry);
    }
    stamped(entry, note, stored.id)
}

/// Returns `stored` with the note's time and fields. If `keeps_others`, it also keeps the fields
/// that the note lacks, since a person may have added them.
fn joined(note: &ImportedNote, stored: &Entry, keeps_others: bool) -> Entry {
    let mut entry = stored.clone();
    if keeps_others {
        for (key, value) in note.entry.fields.iter() {
            entry.fields.set_raw(key.to_owned(), value.clone());
        }
        entry.time = note.entry.time.or(stored.time);
    } else {
        entry.fields = note.entry.fields.clone();
        entry.time = note.entry.time;
        copy_field(HASHES.key, stored, &mut entry);
    }
    copy_field(REPLACES.key, stored, &mut entry);
    let topic = note.entry.fields.raw(TOPIC.key);
    // An unstamped import took the note's subject for a topic.
    let own_topic = stored
        .fields
        .raw(TOPIC.key)
        .filter(|topic| note.entry.fields.raw(ORIGINAL_TOPIC) != Some(topic));
    let topic = topic.or(own_topic).cloned().unwrap_or_default();
    entry.fields.set_raw(TOPIC.key, topic);
    entry
}

/// Of an unstamped entry nobody knows, so it counts as edited.
fn has_edited_fields(stored: &Entry) -> bool {
    NoteStamp::recorded_in(stored).is_none_or(|stamp| stamp.fields != NoteStamp::of(stored).fields)
}

fn copy_field(key: &'static str, from: &Entry, to: &mut Entry) {
    let value = from.fields.raw(key).cloned().unwrap_or_default();
    to.fields.set_raw(key, value);
}

fn stamped(mut entry: Entry, note: &ImportedNote, id: Id) -> Entry {
    entry.id = id;
    if note.has_own_id && id != note.entry.id {
        entry.fields.set_raw(ORIGINAL_ID, note.entry.id.into());
    }
    set_address(&mut entry, &note.address);
    NoteStamp::of(&note.entry).record_in(&mut entry);
    entry
}
