//! Reads Markdown notes: each file becomes a memory, with its front matter.

use std::path::Path;

use super::batch::{ImportBatch, ImportedEntry};
use super::source_file::{is_markdown, list_files, parse_as};
use crate::format::Document;
use crate::model::field::SOURCE;
use crate::model::{Cause, Entry, Error, Result};

pub fn read(path: &Path) -> Result<ImportBatch> {
    let mut batch = ImportBatch::default();
    let mut notes = Vec::new();
    for file in list_files(path, &mut batch.report) {
        if is_markdown(&file.path) {
            notes.push(file);
        } else {
            batch.report.leave_out(file.path.display(), "not Markdown");
        }
    }
    if notes.is_empty() && batch.report.skipped.is_empty() {
        return Err(Error::invalid(format!(
            "{} holds no Markdown notes and no .omc folder. For JSON Lines, name the file.",
            path.display()
        )));
    }
    for file in notes {
        match parse_as(&file.path, "memories/note.md") {
            Ok(note) => add_note(&note, file.name, &mut batch),
            Err(problem) => batch.report.skip_file(problem),
        }
    }
    Ok(batch)
}

fn add_note(note: &Document, file_name: String, batch: &mut ImportBatch) {
    let origin = note.file.display_path.clone();
    let entry = match note.entries().first() {
        Some(entry) if !entry.text.is_empty() => entry,
        _ => {
            batch.report.leave_out(origin, "it has no text");
            return;
        }
    };
    for notice in note.notices() {
        if notice.cause == Cause::UnclearTime {
            let path_and_line = format!("{origin}:{}", notice.line);
            batch.report.leave_out(path_and_line, &notice.message);
        }
    }
    let own_id = entry.location.has_written_id.then_some(entry.id);
    // The id is derived before the file's name is added, so a moved note is still the same one.
    let mut item = ImportedEntry::new(origin, with_foreign_fields_renamed(entry), own_id);
    if own_id.is_none() && item.entry.fields.raw(SOURCE.key).is_none() {
        item.entry.fields.set(SOURCE, Some(file_name));
    }
    batch.items.push(item);
}

/// Puts `original_` before each key of ours that has a value we do not accept.
///
/// `status: draft` means nothing here, and under that key it would be warned of for ever.
fn with_foreign_fields_renamed(entry: &Entry) -> Entry {
    let fields = entry.fields.iter().map(|(key, value)| {
        let key = match entry.kind.field_spec(key) {
            Some(field) if !(field.accepts)(value) => format!("original_{key}"),
            _ => key.to_owned(),
        };
        (key, value.clone())
    });
    Entry {
        fields: fields.collect(),
        ..entry.clone()
    }
}
