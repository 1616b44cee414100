//! What a file format must offer for a `Document` to read and edit it.

use std::ops::Range;
use std::sync::Arc;

use super::source::Splice;
use crate::model::{Cause, Diagnostic, Entry, Fields, FileRef, Id, Kind, Location, Time};

/// An entry as a codec finds it. One that was typed by hand has no id yet.
pub struct RawEntry {
    pub written_id: Option<Id>,
    pub id_basis: IdBasis,
    pub kind: Kind,
    pub time: Option<Time>,
    pub text: String,
    pub fields: Fields,
    pub line: usize,
    pub range: Range<usize>,
}

/// What an id is derived from, beside the path and the kind. Ids must outlast a better reading of
/// dates and front matter, so this is what the plainest reading gives.
#[derive(Default)]
pub struct IdBasis {
    pub time: Option<Time>,
    /// `None` if it is the entry's text.
    pub text: Option<String>,
}

impl RawEntry {
    pub fn into_entry(self, id: Id, file: &Arc<FileRef>) -> Entry {
        Entry {
            id,
            kind: self.kind,
            time: self.time,
            text: self.text,
            fields: self.fields,
            location: Location {
                file: file.clone(),
                line: self.line,
                range: self.range,
                has_written_id: self.written_id.is_some(),
            },
        }
    }
}

#[derive(Default)]
pub struct ParsedFile {
    pub entries: Vec<RawEntry>,
    /// See `Document::sections`.
    pub sections: Vec<RawEntry>,
    /// Warnings, which do not stop the file from being used.
    pub notices: Vec<Diagnostic>,
}

#[derive(Clone, Copy)]
pub enum Edit<'a> {
    /// Adds entries of one kind, or to a journal entries of any of its kinds.
    Add(&'a [Entry]),
    Update {
        old: &'a Entry,
        new: &'a Entry,
    },
    /// Removes entries, which are given in the order of the file.
    Remove(&'a [Arc<Entry>]),
}

/// Text to insert at the offset `at`.
pub struct Appended {
    pub at: usize,
    pub text: String,
    /// What `text` alone reads back as. Its line and range count from the start of `text`.
    pub entry: RawEntry,
}

pub trait Codec {
    fn parse(&self, text: &str) -> Result<ParsedFile, Diagnostic>;

    /// Returns ways to make the edit, best first. The first that reads back right is taken.
    fn candidate_splices(&self, text: &str, edit: Edit) -> Result<Vec<Vec<Splice>>, Diagnostic>;

    /// Returns the text that adds `new` right after `last`, if that cannot change how the rest of
    /// the file reads. A large file then need not be parsed again.
    ///
    /// `with_line_ends` gives new text the file's own line ends.
    fn append(
        &self,
        _text: &str,
        _last: &Entry,
        _new: &Entry,
        _with_line_ends: &dyn Fn(&str) -> String,
    ) -> Option<Appended> {
        None
    }
}

/// Returns the refusal of an edit after which the file would not read as intended.
pub fn refused_edit(line: usize, message: &str) -> Diagnostic {
    Diagnostic::new(line, message, "Make it in an editor").with_cause(Cause::EditWouldNotReadBack)
}
