//! The parts that this process has indexed. A search sees only those of its own call's contents.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::part::Shard;
use crate::format::Document;
use crate::memory::Contents;
use crate::model::{FileRef, Scope, locked};

/// A project has up to eight. Those that were searched longest ago make room.
const MAX_PARTS: usize = 64;

/// A folder or shared file as replies name it, and the project that the name is relative to.
#[derive(PartialEq)]
struct Key(Option<PathBuf>, String);

impl Key {
    fn of_file(root: &Path, file: &FileRef) -> Self {
        Self(
            (file.scope != Scope::User).then(|| root.into()),
            file.display_path.clone(),
        )
    }

    fn of_folder_with(root: &Path, file: &FileRef) -> Self {
        let Self(root, mut shown) = Self::of_file(root, file);
        let below = file
            .path
            .split_once('/')
            .map_or(0, |(_, below)| below.len());
        shown.truncate(shown.len() - below);
        Self(root, shown)
    }
}

/// Brings the parts of `contents` up to date, and lends them to `read`.
pub fn with_parts<T>(
    root: &Path,
    contents: &Contents,
    read: impl FnOnce(&[&Shard]) -> tantivy::Result<T>,
) -> tantivy::Result<T> {
    static PARTS: Mutex<Vec<(Key, Shard)>> = Mutex::new(Vec::new());
    let mut known = locked(&PARTS);
    // A part is off the list while it changes, so that a failure leaves none half done.
    let mut current = Vec::new();
    let mut take = |key: Key, revision, documents: &mut dyn Iterator<Item = &Arc<Document>>| {
        let place = known.iter().position(|(it, _)| *it == key);
        let mut part = place.map(|place| known.remove(place).1).unwrap_or_default();
        if part.revision.is_none() || part.revision != revision {
            part.update(documents)?;
            part.revision = revision;
        }
        current.push((key, part));
        tantivy::Result::Ok(())
    };
    for document in &contents.shared {
        take(
            Key::of_file(root, &document.file),
            None,
            &mut [document].into_iter(),
        )?;
    }
    for folder in &contents.folders {
        if let Some(first) = folder.documents().next() {
            let key = Key::of_folder_with(root, &first.file);
            take(key, Some(folder.revision()), &mut folder.documents())?;
        }
    }
    let result = read(&Vec::from_iter(current.iter().map(|(_, part)| part)));
    known.extend(current);
    let excess = known.len().saturating_sub(MAX_PARTS);
    known.drain(..excess);
    result
}
