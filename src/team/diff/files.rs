//! Reads both versions of each file that differs.

use std::collections::HashMap;
use std::sync::Arc;

use super::changes::{DiffSide, OtherFileChange, SectionChange, UncomparedFile};
use super::snapshot::SnapshotContent;
use crate::config;
use crate::format::json::is_empty_value;
use crate::format::{Document, Layout, kind_of_key, text};
use crate::model::{Entry, FileRef, Id, JsonObject, clean_text};
use crate::store::PROJECT_MEMORY;

/// What the files that differ hold.
#[derive(Default)]
pub struct FileDifferences {
    pub old_entries: Vec<Arc<Entry>>,
    pub new_entries: Vec<Arc<Entry>>,
    pub sections: Vec<SectionChange>,
    pub unreadable_files: Vec<UncomparedFile>,
    other_files: Vec<OtherFile>,
}

/// A file that holds no entries, with its content before and after.
struct OtherFile {
    display_path: String,
    old: Option<Vec<u8>>,
    new: Option<Vec<u8>>,
}

impl FileDifferences {
    pub fn add(&mut self, file: &Arc<FileRef>, old: SnapshotContent, new: SnapshotContent) {
        match (old, new) {
            (_, SnapshotContent::Unreadable) => self.add_unreadable(file, 1, DiffSide::New),
            (SnapshotContent::Unreadable, _) => self.add_unreadable(file, 1, DiffSide::Old),
            (old, new) => self.add_readable(file, old.into_bytes(), new.into_bytes()),
        }
    }

    fn add_readable(&mut self, file: &Arc<FileRef>, old: Option<Vec<u8>>, new: Option<Vec<u8>>) {
        if !has_sections(file) && !Layout::of(&file.path).holds_entries() {
            self.other_files.push(OtherFile {
                display_path: file.display_path.clone(),
                old: old.map(normalize),
                new: new.map(normalize),
            });
            return;
        }
        let old = Document::parse(file.clone(), &old.unwrap_or_default());
        let new = Document::parse(file.clone(), &new.unwrap_or_default());
        match (old, new) {
            (_, Err(problem)) => self.add_unreadable(file, problem.line, DiffSide::New),
            (Err(problem), _) => self.add_unreadable(file, problem.line, DiffSide::Old),
            (Ok(old), Ok(new)) => self.add_documents(file, &old, &new),
        }
    }

    fn add_documents(&mut self, file: &FileRef, old: &Document, new: &Document) {
        self.old_entries.extend_from_slice(old.entries());
        self.new_entries.extend_from_slice(new.entries());
        if has_sections(file)
            && let Ok(old) = old.json()
            && let Ok(new) = new.json()
        {
            self.sections.extend(changed_sections(file, &old, &new));
        }
    }

    fn add_unreadable(&mut self, file: &FileRef, line: usize, broken_side: DiffSide) {
        self.unreadable_files.push(UncomparedFile {
            display_path: file.display_path.clone(),
            line,
            broken_side,
        });
    }

    /// Returns the entries of both sides. Where both have an id, the new entry counts.
    pub fn entries_by_id(&self) -> HashMap<Id, Arc<Entry>> {
        let entries = self.old_entries.iter().chain(&self.new_entries);
        entries.map(|entry| (entry.id, entry.clone())).collect()
    }

    /// Returns what became of the files that hold no entries, but for those only renamed.
    pub fn other_file_changes(&self) -> Vec<OtherFileChange> {
        let mut changes = Vec::new();
        for file in &self.other_files {
            let verb = match (&file.old, &file.new) {
                (None, Some(_)) if !self.is_renamed(file) => "added",
                (Some(_), None) if !self.is_renamed(file) => "removed",
                (Some(old), Some(new)) if old != new => "changed",
                _ => continue,
            };
            changes.push(OtherFileChange {
                display_path: file.display_path.clone(),
                verb,
            });
        }
        changes
    }

    /// Returns whether an added file's content was removed elsewhere, or the other way round.
    fn is_renamed(&self, file: &OtherFile) -> bool {
        self.other_files
            .iter()
            .any(|other| other.old == file.new && other.new == file.old)
    }
}

fn has_sections(file: &FileRef) -> bool {
    file.path == PROJECT_MEMORY || file.path == config::FILE
}

/// Evens out a text's encoding, line ends and outer white space. A binary file stays as it is.
fn normalize(bytes: Vec<u8>) -> Vec<u8> {
    let decoded = text::decode(&bytes);
    let is_binary = decoded.had_errors || decoded.text.contains('\0');
    if is_binary {
        bytes
    } else {
        clean_text(&decoded.text).into_bytes()
    }
}

fn changed_sections(file: &FileRef, old: &JsonObject, new: &JsonObject) -> Vec<SectionChange> {
    let removed_keys = old.keys().filter(|key| !new.contains_key(*key));
    let mut changes = Vec::new();
    for key in new.keys().chain(removed_keys) {
        let holds_entries = kind_of_key(key).is_some();
        if key == "$schema" || holds_entries {
            continue;
        }
        let old_value = old.get(key).filter(|value| !is_empty_value(value));
        let new_value = new.get(key).filter(|value| !is_empty_value(value));
        if old_value != new_value {
            changes.push(SectionChange {
                display_path: file.display_path.clone(),
                key: key.clone(),
                old: old_value.cloned(),
                new: new_value.cloned(),
            });
        }
    }
    changes
}
