//! Reads a Markdown note or rule. It becomes a memory, or a directive if it always applies.

use std::path::Path;

use super::batch::{ImportBatch, ImportedEntry};
use super::fingerprint::content_id;
use super::foreign_fields::{set_aside_unusable, turn_topic_into_tag};
use super::notes::{ImportedNote, address_of};
use super::position::SourcePosition;
use super::source_file::{SourceFile, parse_as};
use super::tool_folder::is_loaded_by_default;
use crate::model::field::SOURCE;
use crate::model::{Entry, Kind};

const NAME: &str = "name";
const GENERATED_ID_DIGITS: usize = 12;

pub fn read(file: &SourceFile, root: &Path, batch: &mut ImportBatch) {
    let document = match parse_as(&file.path, "memories/note.md") {
        Ok(document) => document,
        Err(problem) => {
            batch.report.skip_file(problem);
            return;
        }
    };
    let origin = SourcePosition::of_document(&document);
    let found = document.entries().first();
    let Some(found) = found.filter(|found| !found.text_or_properties().is_empty()) else {
        batch.report.leave_out(origin, "it has no text");
        return;
    };
    for notice in document.notices() {
        batch
            .report
            .leave_out(origin.clone().at_line(notice.line), &notice.message);
    }
    let entry = Entry::clone(found);
    if is_from_a_store(file, &entry) {
        batch
            .items
            .push(ImportedEntry::new(origin, entry, Some(found.id)));
    } else {
        batch.notes.push(to_note(file, root, origin, entry));
    }
}

/// Returns whether agi-mcp wrote and named the file, so that its keys mean what they mean here.
fn is_from_a_store(file: &SourceFile, entry: &Entry) -> bool {
    let id = entry.id.to_string();
    id.len() == GENERATED_ID_DIGITS && file.name.ends_with(&format!("-{id}.md"))
}

fn to_note(
    file: &SourceFile,
    root: &Path,
    origin: SourcePosition,
    mut entry: Entry,
) -> ImportedNote {
    let real_path = file.real_path();
    if always_applies(&entry, &real_path) && !entry.text.is_empty() && !entry.is_retired() {
        entry.kind = Kind::Directive;
    }
    entry.text = entry.text_or_properties().into_owned();
    set_aside_unusable(&mut entry);
    let has_own_id = entry.location.has_written_id;
    if !has_own_id {
        entry.id = content_id(&entry);
    }
    turn_topic_into_tag(&mut entry);
    keep_file_name(&mut entry, file);
    ImportedNote {
        origin,
        address: address_of(&real_path, root),
        path: Some(real_path),
        entry,
        has_own_id,
    }
}

/// Returns whether the program that owns the rule gives it to every conversation.
fn always_applies(rule: &Entry, real_path: &Path) -> bool {
    rule.stated_always()
        .unwrap_or_else(|| is_loaded_by_default(real_path))
}

/// A file's name is often all that says what a note is about. A memory is called after its
/// `source`. A directive, and a note with a source of its own, need a `name`.
fn keep_file_name(entry: &mut Entry, file: &SourceFile) {
    let has_own_source = entry.fields.raw(SOURCE.key).is_some();
    if !has_own_source {
        entry.fields.set(SOURCE, Some(file.name.clone()));
    }
    if (has_own_source || entry.kind != Kind::Memory) && entry.fields.find(NAME).is_none() {
        let stem = file.path.file_stem().unwrap_or_default().to_string_lossy();
        let name = stem
            .trim_end_matches(".instructions")
            .replace(['-', '_'], " ");
        entry
            .fields
            .set_raw(NAME, name.trim_matches([' ', '.']).into());
    }
}
