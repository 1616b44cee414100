//! The two fields with which an entry records its note: `imported_from` and `imported_hash`.

use std::fmt;

use serde_json::Value;

use crate::model::field::{HASHES, REPLACES, SOURCE, TOPIC};
use crate::model::{Entry, digest};
use crate::setup::import::fingerprint::fingerprint;

const ADDRESS_KEY: &str = "imported_from";
const HASH_KEY: &str = "imported_hash";
/// Holds the id that a note has in its source, where its entry has another.
pub const ORIGINAL_ID: &str = "original_id";
const HASH_CHARS: usize = 10;

/// The fields that an import or a tool sets for reasons of its own, and so are not hashed.
const UNHASHED_KEYS: [&str; 7] = [
    ADDRESS_KEY,
    HASH_KEY,
    ORIGINAL_ID,
    SOURCE.key,
    TOPIC.key,
    REPLACES.key,
    HASHES.key,
];

/// Hashes of what a note says.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct NoteStamp {
    pub text: String,
    /// Of the kind, the time and the fields.
    pub fields: String,
}

impl NoteStamp {
    /// Hashes the entry as it is now.
    pub fn of(entry: &Entry) -> Self {
        let mut without_text = entry.clone();
        without_text.text.clear();
        for key in UNHASHED_KEYS {
            without_text.fields.set_raw(key, Value::Null);
        }
        Self {
            text: digest(&entry.text)[..HASH_CHARS].into(),
            fields: fingerprint(&without_text)[..HASH_CHARS].into(),
        }
    }

    /// Returns what the entry's note said when it was imported.
    pub fn recorded_in(entry: &Entry) -> Option<Self> {
        let (text, fields) = entry.fields.raw(HASH_KEY)?.as_str()?.split_once('-')?;
        Some(Self {
            text: text.into(),
            fields: fields.into(),
        })
    }

    pub fn record_in(&self, entry: &mut Entry) {
        entry.fields.set_raw(HASH_KEY, self.to_string().into());
    }
}

impl fmt::Display for NoteStamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", self.text, self.fields)
    }
}

pub fn address_in(entry: &Entry) -> Option<&str> {
    entry.fields.raw(ADDRESS_KEY)?.as_str()
}

pub fn set_address(entry: &mut Entry, address: &str) {
    entry.fields.set_raw(ADDRESS_KEY, address.into());
}

/// Makes the entry the project's own, so that no later import changes or replaces it.
pub fn detach(entry: &mut Entry) {
    entry.fields.set_raw(HASH_KEY, Value::Null);
}

/// Returns whether someone has changed the entry's text since it was imported.
pub fn has_edited_text(entry: &Entry) -> bool {
    NoteStamp::recorded_in(entry).is_some_and(|stamp| stamp.text != NoteStamp::of(entry).text)
}
