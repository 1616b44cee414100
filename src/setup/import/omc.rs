//! The `.omc/` folder of oh-my-claudecode: a notepad, project memory and the states of modes.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::haul::{Item, Leaf, State};
use super::machine::AbsolutePathFilter;
use super::source::{self, SourceFile};
use super::{ImportBatch, ImportReport};
use crate::config::Config;
use crate::format::{Document, kind_of_key};
use crate::memory::notepad::{expiry, is_older};
use crate::memory::state::StateKey;
use crate::model::field::SOURCE;
use crate::model::{Entry, Kind, Time};
use crate::store::{NOTEPAD, PROJECT_MEMORY};

const FOLDER: &str = ".omc";
const MACHINE_KEYS: [&str; 6] = [
    "$schema",
    "version",
    "lastScanned",
    "projectRoot",
    "hotPaths",
    "directoryMap",
];

/// The folder at or in `path`, under its own name or another, or one of its two main files.
pub fn find(path: &Path) -> Option<PathBuf> {
    let is_notepad = |file: &Path| {
        let place = SourceFile {
            place: file.into(),
            name: String::new(),
        };
        let read = || place.parse(NOTEPAD, &mut ImportReport::default());
        let has_sections = |it: Document| it.text().to_lowercase().contains("## working");
        file.ends_with(NOTEPAD) && file.is_file() && read().is_some_and(has_sections)
    };
    let is_one = path
        .canonicalize()
        .is_ok_and(|whole| whole.ends_with(FOLDER))
        || path.ends_with(PROJECT_MEMORY)
        || path.join(PROJECT_MEMORY).is_file()
        || is_notepad(path)
        || is_notepad(&path.join(NOTEPAD));
    let inner = path.join(FOLDER);
    let has_inner = inner.symlink_metadata().is_ok_and(|it| it.is_dir());
    if has_inner {
        Some(inner)
    } else {
        is_one.then(|| path.into())
    }
}

pub fn read(path: &Path, config: &Config) -> ImportBatch {
    let mut reader = Reader {
        haul: ImportBatch::default(),
        machine: AbsolutePathFilter::default(),
    };
    let mut files = source::files(path, &mut reader.haul.report);
    // It names the project's folder, which the other files may mention.
    files.sort_by_key(|file| file.name != PROJECT_MEMORY);
    for file in files {
        let slot = StateKey::of_path(&file.name);
        if slot.is_none() && ![NOTEPAD, PROJECT_MEMORY].contains(&file.name.as_str()) {
            let why = "not a notepad, project memory or the state of a mode";
            reader.haul.report.leave_out(file.place.display(), why);
        } else if let Some(document) = file.parse(&file.name, &mut reader.haul.report) {
            match slot {
                Some(slot) => reader.state(slot, &document),
                None if file.name == NOTEPAD => reader.notepad(&document, expiry(config)),
                None => reader.project_memory(&document),
            }
        }
    }
    reader.haul
}

struct Reader {
    haul: ImportBatch,
    machine: AbsolutePathFilter,
}

impl Reader {
    fn item(&self, found: &Entry) -> Item {
        let fields = found
            .fields
            .iter()
            .map(|(key, value)| match value.as_str() {
                Some(text) => (key.to_owned(), self.machine.relative(text).into()),
                None => (key.to_owned(), value.clone()),
            });
        let text = self.machine.relative(&found.text);
        let entry = Entry {
            text,
            fields: fields.collect(),
            ..found.clone()
        };
        Item::new(found.path_and_line(), entry, None)
    }

    /// Each append there leaves copies of the earlier entries, from a `## <time>` heading on to the
    /// end of the section. A copy is cut short where its text had a heading of that level.
    fn notepad(&mut self, notepad: &Document, expiry: Time) {
        let mut earlier: HashMap<_, Vec<&Entry>> = HashMap::new();
        let mut haunted = None;
        for entry in notepad.entries() {
            if entry.time.is_some()
                && notepad.text()[entry.location.range.start..].starts_with("## ")
            {
                haunted = Some(entry.kind);
            }
            let peers = earlier.entry((entry.kind, entry.time)).or_default();
            let is_cut_from = |whole: &str| {
                let rest = whole.strip_prefix(&entry.text);
                rest.is_some_and(|rest| rest.is_empty() || rest.trim_start().starts_with("##"))
            };
            let original = peers.iter().find(|it| is_cut_from(&it.text));
            if let Some(original) = original.filter(|_| haunted == Some(entry.kind)) {
                let why = format!("a ghost copy of line {}", original.location.line);
                self.haul.report.leave_out(entry.path_and_line(), why);
                continue;
            }
            peers.push(entry);
            let mut item = self.item(entry);
            // It keeps the id that it had while it was fresh, so a later import knows it.
            if is_older(entry, expiry) {
                item.entry.kind = Kind::Observation;
                item.entry
                    .fields
                    .set(SOURCE, Some(format!("{FOLDER}/{NOTEPAD}")));
            }
            self.haul.items.push(item);
        }
    }

    fn project_memory(&mut self, document: &Document) {
        let mut sections = document.json().unwrap_or_default();
        let place = &document.file.display_path;
        if let Some(root) = sections.get("projectRoot").and_then(Value::as_str) {
            self.machine = AbsolutePathFilter::with_root(root);
        }
        for key in MACHINE_KEYS
            .iter()
            .filter(|key| sections.shift_remove(**key).is_some())
        {
            self.haul
                .report
                .leave_out(format!("{place}, {key}"), "a machine field");
        }
        sections.retain(|key, _| kind_of_key(key).is_none());
        self.machine
            .strip(&mut sections, place, &mut self.haul.report);
        add_leaves(place, Vec::new(), sections.into(), &mut self.haul.sections);
        for entry in document.entries() {
            let item = self.item(entry);
            self.haul.items.push(item);
        }
    }

    fn state(&mut self, slot: StateKey, document: &Document) {
        let (place, mut values) = (
            document.file.display_path.clone(),
            document.json().unwrap_or_default(),
        );
        self.machine
            .strip(&mut values, &place, &mut self.haul.report);
        self.haul.states.push(State {
            place,
            slot,
            values,
        });
    }
}

/// A null or an empty list is a blank that the scanner left, and says nothing.
fn add_leaves(file: &str, keys: Vec<String>, value: Value, leaves: &mut Vec<Leaf>) {
    match value {
        Value::Object(map) => map.into_iter().for_each(|(key, value)| {
            add_leaves(file, [&keys[..], &[key]].concat(), value, leaves);
        }),
        Value::Null => {}
        Value::Array(items) if items.is_empty() => {}
        value => leaves.push(Leaf {
            place: format!("{file}, {}", keys.join(".")),
            keys,
            value,
        }),
    }
}
