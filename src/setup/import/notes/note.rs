//! A note as its reader found it.

use std::collections::HashMap;
use std::path::PathBuf;

use serde_json::Value;

use super::stamp::{NoteStamp, ORIGINAL_ID};
use crate::model::{Entry, Id};
use crate::setup::import::position::SourcePosition;
use crate::setup::import::report::ImportReport;

/// Holds the subject that a note calls its `topic`. Here, a topic has only one live memory.
pub const ORIGINAL_TOPIC: &str = "original_topic";
/// Stands for a file's address in that of a record from stdin.
pub const STDIN: &str = "stdin";

pub struct ImportedNote {
    pub origin: SourcePosition,
    /// Tells it from every other note, and stays the same when it is edited.
    pub address: String,
    /// Its real path, if it is a whole file.
    pub path: Option<PathBuf>,
    /// Its id is the note's own, or else the one derived from its content. An entry that records
    /// no address may have been imported under that id.
    pub entry: Entry,
    pub has_own_id: bool,
}

impl ImportedNote {
    pub fn is_from_stdin(&self) -> bool {
        self.address.split('#').next() == Some(STDIN)
    }
}

/// Returns the address of a record within a file. One without an id goes by its text.
pub fn record_address(file_address: &str, record: &Entry) -> String {
    let text_hash = NoteStamp::of(record).text;
    // A slash would end the address's folder.
    match original_id(record).map(|id| id.replace('/', "%2F")) {
        // Any source may come through stdin, so the same id need not mean the same record.
        Some(id) if file_address == STDIN => format!("{STDIN}#{id}-{text_hash}"),
        Some(id) => format!("{file_address}#{id}"),
        None => format!("{file_address}#{text_hash}"),
    }
}

pub fn original_id(entry: &Entry) -> Option<String> {
    match entry.fields.raw(ORIGINAL_ID)? {
        Value::String(id) => Some(id.clone()),
        other => Some(other.to_string()),
    }
}

/// Leaves out exact repeats, and numbers the addresses of other records that share one.
pub fn with_unique_addresses(
    notes: Vec<ImportedNote>,
    report: &mut ImportReport,
) -> Vec<ImportedNote> {
    let mut first_with_content: HashMap<Id, usize> = HashMap::new();
    let mut uses_of_address: HashMap<String, usize> = HashMap::new();
    let mut kept: Vec<ImportedNote> = Vec::new();
    for mut note in notes {
        let content = Id::derive(&[&note.address, &NoteStamp::of(&note.entry).to_string()]);
        if let Some(&index) = first_with_content.get(&content)
            && kept[index].entry.same_content(&note.entry)
        {
            report.leave_out(note.origin, format!("a repeat of {}", kept[index].origin));
            continue;
        }
        first_with_content.insert(content, kept.len());
        let uses = uses_of_address.entry(note.address.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            note.address = format!("{}~{uses}", note.address);
        }
        kept.push(note);
    }
    kept
}
