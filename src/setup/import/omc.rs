//! Reads the `.omc/` folder of oh-my-claudecode: a notepad, project memory and the states of modes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::absolute_path_filter::AbsolutePathFilter;
use super::batch::{ImportBatch, ImportedEntry, ImportedState, ImportedValue};
use super::position::SourcePosition;
use super::source_file::{SourceFile, check_total_size, is_real_folder, list_files, parse_as};
use crate::config::Config;
use crate::format::{Document, kind_of_key};
use crate::memory::state::StateKey;
use crate::model::field::SOURCE;
use crate::model::{Entry, Kind, Result, Time};
use crate::store::{NOTEPAD, PROJECT_MEMORY};

const FOLDER: &str = ".omc";
/// The keys of project memory that are bookkeeping, or true of one machine only.
const MACHINE_KEYS: [&str; 6] = [
    "$schema",
    "version",
    "lastScanned",
    "projectRoot",
    "hotPaths",
    "directoryMap",
];

/// Returns what to import if `path` is such a folder, under any name, or holds one, or is one of
/// its two main files.
pub fn find(path: &Path) -> Option<PathBuf> {
    let inner = path.join(FOLDER);
    if is_real_folder(&inner) {
        return Some(inner);
    }
    let has_own_name = path
        .canonicalize()
        .is_ok_and(|real_path| real_path.ends_with(FOLDER));
    let is_omc = has_own_name
        || path.ends_with(PROJECT_MEMORY)
        || path.join(PROJECT_MEMORY).is_file()
        || is_notepad(path)
        || is_notepad(&path.join(NOTEPAD));
    is_omc.then(|| path.into())
}

/// Returns whether the file has both the name of a notepad and its Working Memory section.
fn is_notepad(path: &Path) -> bool {
    if !path.ends_with(NOTEPAD) || !path.is_file() {
        return false;
    }
    parse_as(path, NOTEPAD)
        .is_ok_and(|notepad| notepad.text().to_lowercase().contains("## working"))
}

pub fn read(path: &Path, config: &Config) -> Result<ImportBatch> {
    let mut reader = OmcReader::default();
    // Git ignores most of this folder, by the program's own design.
    let mut files = list_files(path, None, &mut reader.batch.report)?;
    for file in files.extract_if(.., |file| !is_wanted(file)) {
        let reason = "not a notepad, project memory or the state of a mode";
        reader.batch.report.leave_out(file.path.display(), reason);
    }
    check_total_size(path, &files)?;
    // Project memory goes first: it names the project's folder, which the other files may mention.
    files.sort_by_key(|file| file.name != PROJECT_MEMORY);
    for file in &files {
        reader.read_file(file, config);
    }
    Ok(reader.batch)
}

fn is_wanted(file: &SourceFile) -> bool {
    file.name == NOTEPAD || file.name == PROJECT_MEMORY || StateKey::of_path(&file.name).is_some()
}

#[derive(Default)]
struct OmcReader {
    batch: ImportBatch,
    path_filter: AbsolutePathFilter,
}

impl OmcReader {
    fn read_file(&mut self, file: &SourceFile, config: &Config) {
        let document = match parse_as(&file.path, &file.name) {
            Ok(document) => document,
            Err(problem) => {
                self.batch.report.skip_file(problem);
                return;
            }
        };
        if let Some(key) = StateKey::of_path(&file.name) {
            self.read_state(key, &document);
        } else if file.name == NOTEPAD {
            self.read_notepad(&document, config.working_memory_expiry());
        } else {
            self.read_project_memory(&document);
        }
    }

    /// Reads the notepad's entries without their ghost copies. Expired ones go to the journal.
    ///
    /// Each append by oh-my-claudecode leaves copies of the earlier entries, from a `## <time>`
    /// heading on to the end of the section.
    fn read_notepad(&mut self, notepad: &Document, expiry: Time) {
        let mut originals: HashMap<_, Vec<&Entry>> = HashMap::new();
        let mut section_with_copies = None;
        let file = SourcePosition::of_document(notepad);
        let entries = match notepad.imported_notepad_entries() {
            Ok(entries) => entries,
            Err(problem) => return self.batch.report.skip_file(problem),
        };
        for entry in &entries {
            let written = &notepad.text()[entry.location.range.start..];
            if entry.time.is_some() && written.starts_with("## ") {
                section_with_copies = Some(entry.kind);
            }
            let of_same_time = originals.entry((entry.kind, entry.time)).or_default();
            if section_with_copies == Some(entry.kind)
                && let Some(original) = of_same_time.iter().find(|other| is_copy_of(entry, other))
            {
                let reason = format!("a ghost copy of line {}", original.location.line);
                self.batch.report.leave_out(entry.path_and_line(), reason);
                continue;
            }
            of_same_time.push(entry);

            // It keeps the id that it had while it was fresh, so a later import knows it.
            let mut item = self.with_relative_paths(&file, entry);
            if entry.has_expired(expiry) {
                let source = format!("{FOLDER}/{NOTEPAD}");
                item.entry.kind = Kind::Observation;
                item.entry.fields.set(SOURCE, Some(source));
            }
            self.batch.items.push(item);
        }
    }

    fn read_project_memory(&mut self, document: &Document) {
        let origin = &document.file.display_path;
        let report = &mut self.batch.report;
        let mut sections = document.json().unwrap_or_default();
        if let Some(root) = sections.get("projectRoot").and_then(Value::as_str) {
            self.path_filter = AbsolutePathFilter::with_root(root);
        }
        for key in MACHINE_KEYS {
            if sections.shift_remove(key).is_some() {
                report.leave_out(format!("{origin}, {key}"), "a machine field");
            }
        }
        // Notes and directives are imported below, as entries.
        sections.retain(|key, _| kind_of_key(key).is_none());
        self.path_filter.strip(&mut sections, origin, report);
        let file = SourcePosition::of_document(document);
        self.add_values(&file, Vec::new(), sections.into());

        for entry in document.entries() {
            let item = self.with_relative_paths(&file, entry);
            self.batch.items.push(item);
        }
    }

    /// Adds each value below `keys` that is not an object.
    fn add_values(&mut self, file: &SourcePosition, keys: Vec<String>, value: Value) {
        match value {
            Value::Object(object) => {
                for (key, inner) in object {
                    let mut inner_keys = keys.clone();
                    inner_keys.push(key);
                    self.add_values(file, inner_keys, inner);
                }
            }
            // These are blanks that the scanner left, and say nothing.
            Value::Null => {}
            Value::Array(items) if items.is_empty() => {}
            value => self.batch.values.push(ImportedValue {
                origin: file.clone().at_part(keys.join(".")),
                keys,
                value,
            }),
        }
    }

    fn read_state(&mut self, key: StateKey, document: &Document) {
        let origin = document.file.display_path.clone();
        let mut values = document.json().unwrap_or_default();
        self.path_filter
            .strip(&mut values, &origin, &mut self.batch.report);
        self.batch.states.push(ImportedState {
            origin: SourcePosition::of_document(document),
            key,
            values,
        });
    }

    fn with_relative_paths(&self, file: &SourcePosition, found: &Entry) -> ImportedEntry {
        let fields = found.fields.iter().map(|(key, value)| {
            let value = match value {
                Value::String(text) => self.path_filter.make_relative(text).into(),
                other => other.clone(),
            };
            (key.to_owned(), value)
        });
        let entry = Entry {
            text: self.path_filter.make_relative(&found.text),
            fields: fields.collect(),
            ..found.clone()
        };
        let origin = file.narrowed(found.location.line, found.location.range.clone());
        ImportedEntry::new(origin, entry, None)
    }
}

/// Returns whether `entry` has the text of `original`. A copy is cut short where that text has a
/// `##` heading.
fn is_copy_of(entry: &Entry, original: &Entry) -> bool {
    let Some(cut_off) = original.text.strip_prefix(&entry.text) else {
        return false;
    };
    cut_off.is_empty() || cut_off.trim_start().starts_with("##")
}
