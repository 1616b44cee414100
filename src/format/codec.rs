//! What a file format must offer for [`Document`](super::Document) to edit it.

use std::ops::Range;
use std::sync::Arc;

use super::source::Splice;
use crate::model::{Diagnostic, Entry, Fields, FileRef, Id, Kind, Location, Time};

/// An entry as a codec finds it, before it has an id for certain.
pub struct Found {
    pub id: Option<Id>,
    pub kind: Kind,
    pub time: Option<Time>,
    pub text: String,
    pub fields: Fields,
    pub line: usize,
    pub range: Range<usize>,
}

impl Found {
    pub fn into_entry(self, id: Id, file: &Arc<FileRef>) -> Entry {
        let Self {
            kind,
            time,
            text,
            fields,
            line,
            range,
            ..
        } = self;
        let has_written_id = self.id.is_some();
        let location = Location {
            file: file.clone(),
            line,
            range,
            has_written_id,
        };
        Entry {
            id,
            kind,
            time,
            text,
            fields,
            location,
        }
    }
}

#[derive(Default)]
pub struct Parsed {
    pub entries: Vec<Found>,
    /// Doubts that do not stop the file from being used.
    pub notices: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Entries of one kind, or for a journal of any of its kinds.
    Add(&'a [Entry]),
    Update {
        old: &'a Entry,
        new: &'a Entry,
    },
    /// In the order of the file.
    Remove(&'a [Arc<Entry>]),
}

/// Text to insert at `at`, and the entry read back from that text alone, placed within it.
pub struct Appended {
    pub at: usize,
    pub text: String,
    pub entry: Found,
}

pub trait Codec {
    fn parse(&self, text: &str) -> Result<Parsed, Diagnostic>;

    /// Ways to make the edit, best first. The document takes the first that reads back right.
    fn splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic>;

    /// Adds `new` right behind `last` where that cannot change how the rest of the file reads,
    /// which spares a large file from being parsed again. `line_ends` gives new text the file's own.
    fn append(
        &self,
        _text: &str,
        _last: &Entry,
        _new: &Entry,
        _line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        None
    }
}
