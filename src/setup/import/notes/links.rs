//! Turns the names by which a note `supersedes` or `replaces` others into the ids of their entries.
//!
//! A name is an id of the source, or a file's name. It counts within the note's own folder.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::address::{file_name_of, folder_of, is_file};
use super::note::original_id;
use crate::model::field::REPLACES;
use crate::model::list_syntax::items_of;
use crate::model::{Entry, Id};
use crate::setup::import::source_file::is_markdown;

const SUPERSEDES: &str = "supersedes";

#[derive(PartialEq, Eq, Hash)]
struct NoteName {
    folder: String,
    name: String,
}

impl NoteName {
    /// Takes `[[a]]`, `A.md` and `a` for one name.
    fn new(address: &str, name: &str) -> Self {
        let mut name = Path::new(name.trim().trim_matches(['[', ']']));
        if is_markdown(name) {
            name = Path::new(name.file_stem().unwrap_or_default());
        }
        Self {
            folder: folder_of(address).into(),
            name: name.to_string_lossy().to_lowercase(),
        }
    }
}

#[derive(Default)]
pub struct NoteLinks {
    ids: HashMap<NoteName, Id>,
    /// What the notes of earlier imports supersede.
    superseded: HashSet<NoteName>,
}

/// What a note's links lead to.
#[derive(Default)]
pub struct LinkTargets {
    pub ids: Vec<Id>,
    pub unknown_names: Vec<String>,
}

impl NoteLinks {
    /// Takes in an entry of an earlier import.
    pub fn add_stored(&mut self, address: &str, entry: &Entry) {
        self.add(address, entry, entry.id);
        for name in superseded_names(entry) {
            self.superseded.insert(NoteName::new(address, &name));
        }
    }

    /// Makes the names of the note at `address` lead to `id`.
    pub fn add(&mut self, address: &str, note: &Entry, id: Id) {
        for name in names_of(address, note) {
            self.ids.insert(name, id);
        }
    }

    /// Returns whether a note of an earlier import supersedes this one.
    pub fn is_superseded(&self, address: &str, note: &Entry) -> bool {
        let names = names_of(address, note);
        names.iter().any(|name| self.superseded.contains(name))
    }

    pub fn targets_of(&self, address: &str, note: &Entry) -> LinkTargets {
        let id_of = |name: &str| self.ids.get(&NoteName::new(address, name)).copied();
        let mut targets = LinkTargets::default();
        for id in note.get(REPLACES).unwrap_or_default() {
            // If no note has this id, it means a memory of the project.
            targets.ids.push(id_of(&id.to_string()).unwrap_or(id));
        }
        for name in superseded_names(note) {
            // mulch puts the file's name before the id of a record in another file.
            let without_file = name.rsplit(':').next().unwrap_or_default();
            match id_of(&name).or_else(|| id_of(without_file)) {
                Some(id) => targets.ids.push(id),
                None => targets.unknown_names.push(name),
            }
        }
        targets
    }
}

fn names_of(address: &str, note: &Entry) -> Vec<NoteName> {
    let id = original_id(note).unwrap_or_else(|| note.id.to_string());
    let mut names = vec![NoteName::new(address, &id)];
    if is_file(address) {
        names.push(NoteName::new(address, file_name_of(address)));
    }
    names
}

fn superseded_names(note: &Entry) -> Vec<String> {
    let names = note.fields.find(SUPERSEDES).and_then(items_of);
    names.unwrap_or_default()
}
