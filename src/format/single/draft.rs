//! An entry of a shared file or the journal, as a text of its own that a person can edit.

use super::read;
use super::write::{self, TimeKey};
use crate::format::conflict_markers::refuse_conflict_markers;
use crate::format::invalid_fields::report_invalid_fields;
use crate::model::{Diagnostic, Entry};

/// Returns its fields as front matter, and then its text.
pub fn render_draft(entry: &Entry) -> String {
    write::render(entry.kind, entry, TimeKey::Always)
}

/// Reads a draft of `original`, and returns the entry with what is doubtful in it.
pub fn parse_draft(original: &Entry, text: &str) -> Result<(Entry, Vec<Diagnostic>), Diagnostic> {
    refuse_conflict_markers(text)?;
    let mut parsed = read::parse(original.kind, text)?;
    let Some(raw) = parsed.entries.pop() else {
        return Err(Diagnostic::new(
            1,
            "it is empty",
            "To remove an entry, forget it",
        ));
    };
    let id = raw.written_id.unwrap_or(original.id);
    let entry = raw.into_entry(id, &original.location.file);
    report_invalid_fields(&entry, text, &mut parsed.notices);
    Ok((entry, parsed.notices))
}
