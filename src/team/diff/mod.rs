//! What changed in memory between two states of the repository, entry by entry.

mod lines;
mod markdown;
mod pairing;
mod range;
mod snapshot;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

pub use markdown::markdown;
use pairing::Pairing;
use range::Range;
use serde_json::{Map, Value};
use snapshot::{Content, Snapshot};

use crate::config;
use crate::format::{Document, Layout, Source, kind_of_key};
use crate::git::{Git, Objects};
use crate::model::field::{REPLACES, STATUS};
use crate::model::{Entry, Error, FileRef, Id, Kind, Result, Status, clean_text};
use crate::store::{PROJECT_MEMORY, Store};
use crate::workspace::Call;

pub struct Changes {
    range: Range,
    entries: Vec<Change>,
    /// The memories that a `Change::Replaced` names, where they could be found.
    replaced: HashMap<Id, Arc<Entry>>,
    sections: Vec<Section>,
    /// Files that hold no entries, each with what became of it.
    others: Vec<(String, &'static str)>,
    broken: Vec<Broken>,
}

enum Change {
    Added(Arc<Entry>),
    Changed { old: Arc<Entry>, new: Arc<Entry> },
    Replaced { old: Vec<Id>, new: Arc<Entry> },
    Retracted(Arc<Entry>),
    Removed(Arc<Entry>),
}

/// A top-level key of project-memory.json or config.json.
struct Section {
    file: String,
    key: String,
    old: Option<Value>,
    new: Option<Value>,
}

/// A file that cannot be understood on one side, and so is not taken for empty.
struct Broken {
    file: String,
    line: usize,
    is_new_side: bool,
}

pub fn diff(call: &Call, typed: &str) -> Result<Changes> {
    let (git, store) = (Git::at(call.root()), call.store());
    let range = Range::parse(&git, typed)?;
    let before = Snapshot::of_commit(&git, &range.from)?;
    let after = match &range.to {
        Some(commit) => Snapshot::of_commit(&git, commit)?,
        None => Snapshot::of_working_tree(&git, store, &before)?,
    };
    let mut objects = git
        .objects()
        .map_err(|cause| Error::io("run", "git", &cause))?;

    let mut found = Found::default();
    let paths: BTreeSet<&String> = before.files.keys().chain(after.files.keys()).collect();
    for path in paths
        .into_iter()
        .filter(|path| !before.has_same(&after, path))
    {
        let sides = [
            before.read(path, &mut objects)?,
            after.read(path, &mut objects)?,
        ];
        found.add(store.file_ref(path), sides);
    }
    let Found {
        old,
        new,
        sections,
        others,
        broken,
    } = found;
    let mut replaced = old
        .iter()
        .chain(&new)
        .map(|it| (it.id, it.clone()))
        .collect();
    let entries = classify(Pairing::of(old, new));
    find_replaced(&entries, &mut replaced, store, &before, &mut objects)?;
    Ok(Changes {
        range,
        entries,
        replaced,
        sections,
        others: without_renames(others),
        broken,
    })
}

/// What the files that differ hold.
#[derive(Default)]
struct Found {
    old: Vec<Arc<Entry>>,
    new: Vec<Arc<Entry>>,
    sections: Vec<Section>,
    others: Vec<OtherFile>,
    broken: Vec<Broken>,
}

/// A name, and its content before and after.
type OtherFile = (String, [Option<Vec<u8>>; 2]);

impl Found {
    fn add(&mut self, file: Arc<FileRef>, sides: [Content; 2]) {
        let has_sections = [PROJECT_MEMORY, config::FILE].contains(&file.path.as_str());
        let mut broken = |line, is_new_side| {
            self.broken.push(Broken {
                file: file.display_path.clone(),
                line,
                is_new_side,
            });
        };
        let [old, new] = match sides {
            [_, Content::Unreadable] => return broken(1, true),
            [Content::Unreadable, _] => return broken(1, false),
            sides => sides.map(|it| {
                if let Content::Bytes(it) = it {
                    Some(it)
                } else {
                    None
                }
            }),
        };
        if !has_sections && !Layout::of(&file.path).holds_entries() {
            let plain = |bytes: Vec<u8>| {
                Source::decode(&bytes).map_or(bytes, |it| clean_text(&it.text).into_bytes())
            };
            return self
                .others
                .push((file.display_path.clone(), [old.map(plain), new.map(plain)]));
        }
        let parse = |it: Option<Vec<u8>>| Document::parse(file.clone(), &it.unwrap_or_default());
        let (old, new) = match (parse(old), parse(new)) {
            (_, Err(problem)) => return broken(problem.line, true),
            (Err(problem), _) => return broken(problem.line, false),
            (Ok(old), Ok(new)) => (old, new),
        };
        self.old.extend_from_slice(old.entries());
        self.new.extend_from_slice(new.entries());
        if has_sections && let (Ok(old), Ok(new)) = (old.json(), new.json()) {
            self.sections.extend(changed_sections(&file, &old, &new));
        }
    }
}

fn changed_sections<'a>(
    file: &'a FileRef,
    old: &'a Map<String, Value>,
    new: &'a Map<String, Value>,
) -> impl Iterator<Item = Section> {
    let says_something = |it: &&Value| {
        !(it.is_null() || **it == Value::Object(Map::new()) || **it == Value::Array(Vec::new()))
    };
    let keys = new
        .keys()
        .chain(old.keys().filter(|key| !new.contains_key(*key)));
    keys.filter(|key| *key != "$schema" && kind_of_key(key).is_none())
        .filter_map(move |key| {
            let [old, new] = [old, new].map(|side| side.get(key).filter(says_something).cloned());
            (old != new).then(|| Section {
                file: file.display_path.clone(),
                key: key.clone(),
                old,
                new,
            })
        })
}

fn without_renames(files: Vec<OtherFile>) -> Vec<(String, &'static str)> {
    let has = |sides: [Option<&Vec<u8>>; 2]| {
        files
            .iter()
            .any(|(_, other)| other.each_ref().map(Option::as_ref) == sides)
    };
    let fates = files.iter().filter_map(|(file, sides)| {
        let fate = match sides {
            [None, Some(new)] if !has([Some(new), None]) => "added",
            [Some(old), None] if !has([None, Some(old)]) => "removed",
            [Some(old), Some(new)] if old != new => "changed",
            _ => return None,
        };
        Some((file.clone(), fate))
    });
    fates.collect()
}

fn classify(
    Pairing {
        pairs,
        removed,
        added,
    }: Pairing,
) -> Vec<Change> {
    let is_retracted = |entry: &Entry| entry.get(STATUS) == Some(Status::Retracted);
    let replaces = |entry: &Entry| {
        entry
            .get(REPLACES)
            .filter(|_| entry.kind == Kind::Memory)
            .unwrap_or_default()
    };
    let superseded: HashSet<Id> = added.iter().flat_map(|new| replaces(new)).collect();
    let mut changes = Vec::new();
    for new in added {
        let old = replaces(&new);
        changes.extend(is_retracted(&new).then(|| Change::Retracted(new.clone())));
        if !old.is_empty() {
            changes.push(Change::Replaced { old, new });
        // One that came and was replaced within the range is shown with its successor alone.
        } else if !is_retracted(&new) && !superseded.contains(&new.id) {
            changes.push(Change::Added(new));
        }
    }
    for (old, new) in pairs
        .into_iter()
        .filter(|(old, new)| !old.same_content(new))
    {
        changes.push(match is_retracted(&new) && !is_retracted(&old) {
            true => Change::Retracted(new),
            false => Change::Changed { old, new },
        });
    }
    changes.extend(removed.into_iter().map(Change::Removed));
    changes
}

/// A replaced memory's file is untouched. Its name most often has its id; failing that, all are read.
fn find_replaced(
    changes: &[Change],
    known: &mut HashMap<Id, Arc<Entry>>,
    store: &Store,
    before: &Snapshot,
    objects: &mut Objects,
) -> Result<()> {
    let named = changes.iter().flat_map(|change| match change {
        Change::Replaced { old, .. } => &old[..],
        _ => &[],
    });
    let mut wanted: HashSet<Id> = named
        .copied()
        .filter(|id| !known.contains_key(id))
        .collect();
    let memories = before
        .files
        .keys()
        .filter(|it| Layout::of(it) == Layout::Single(Kind::Memory));
    let (likely, rest): (Vec<_>, Vec<_>) = memories.partition(|path| {
        path.split(['/', '-', '.'])
            .any(|part| part.parse().is_ok_and(|id| wanted.contains(&id)))
    });
    for path in likely.into_iter().chain(rest) {
        if wanted.is_empty() {
            break;
        }
        if let Content::Bytes(bytes) = before.read(path, objects)?
            && let Ok(document) = Document::parse(store.file_ref(path), &bytes)
        {
            let found = document
                .entries()
                .iter()
                .filter(|entry| wanted.remove(&entry.id));
            known.extend(found.map(|entry| (entry.id, entry.clone())));
        }
    }
    Ok(())
}
