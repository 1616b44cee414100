//! The store's files in one commit, or in the working tree.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::range::NamedCommit;
use crate::git::{Git, Objects};
use crate::model::limits::FILE_BYTES;
use crate::model::{Error, Result};
use crate::store::{FOLDER, Store, ignored_folder, is_editor_temp, within_store};

pub struct StoreSnapshot<'a> {
    /// For each path within the store, its name as a git object where it has one. A link has none.
    object_names: BTreeMap<String, Option<String>>,
    /// Set for the working tree.
    on_disk: Option<&'a Store>,
}

pub enum SnapshotContent {
    Absent,
    Bytes(Vec<u8>),
    /// A link, a special file, or one past the size limit.
    Unreadable,
}

impl SnapshotContent {
    pub fn into_bytes(self) -> Option<Vec<u8>> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Absent | Self::Unreadable => None,
        }
    }
}

impl<'a> StoreSnapshot<'a> {
    pub fn of_commit(git: &Git, commit: &NamedCommit) -> Result<Self> {
        let files = git
            .files_in_commit(&commit.object, FOLDER)
            .ok_or_else(missing_objects)?;
        let mut object_names = BTreeMap::new();
        for (display_path, file) in files {
            if let Some(path) = shared_path(&display_path)? {
                object_names.insert(path, file.is_regular.then_some(file.object));
            }
        }
        Ok(Self {
            object_names,
            on_disk: None,
        })
    }

    /// Lists the working tree, to be compared with `base`.
    pub fn of_working_tree(git: &Git, store: &'a Store, base: &Self) -> Result<Self> {
        let display_paths = git.unignored_files(FOLDER).ok_or_else(|| {
            Error::invalid("Git could not list the store's files. `git status` may say why.")
        })?;
        let mut object_names = BTreeMap::new();
        for display_path in &display_paths {
            if let Some(path) = shared_path(display_path)? {
                object_names.insert(path, None);
            }
        }
        if object_names.is_empty() && base.object_names.is_empty() {
            refuse_ignored_store(store)?;
        }
        refuse_sparse_checkout(git, store)?;

        // Only files that `base` has too are hashed, as no other can be unchanged.
        let to_hash: Vec<String> = object_names
            .keys()
            .filter(|path| base.object_names.contains_key(*path) && is_hashable(store, path))
            .cloned()
            .collect();
        let abs_paths: Vec<PathBuf> = to_hash.iter().map(|path| store.dir().join(path)).collect();
        // Without names, every file is read and compared, which is only slower.
        let names = git.object_names(&abs_paths).unwrap_or_default();
        for (path, name) in to_hash.into_iter().zip(names) {
            object_names.insert(path, Some(name));
        }
        Ok(Self {
            object_names,
            on_disk: Some(store),
        })
    }

    /// Returns the paths within the store, sorted.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.object_names.keys().map(String::as_str)
    }

    /// Returns whether the file is known to be the same in both, without reading it.
    pub fn has_same_object(&self, other: &Self, path: &str) -> bool {
        match (self.object_names.get(path), other.object_names.get(path)) {
            (Some(Some(name)), Some(Some(other_name))) => name == other_name,
            _ => false,
        }
    }

    pub fn read(&self, path: &str, objects: &mut Objects) -> Result<SnapshotContent> {
        let Some(object_name) = self.object_names.get(path) else {
            return Ok(SnapshotContent::Absent);
        };
        if let Some(store) = self.on_disk {
            return Ok(match store.read_bytes(path) {
                Ok(Some(bytes)) => SnapshotContent::Bytes(bytes),
                Ok(None) => SnapshotContent::Absent,
                Err(_) => SnapshotContent::Unreadable,
            });
        }
        let Some(object_name) = object_name else {
            return Ok(SnapshotContent::Unreadable);
        };
        let bytes = objects
            .read(object_name, FILE_BYTES + 1)
            .ok_or_else(missing_objects)?;
        if bytes.len() as u64 > FILE_BYTES {
            Ok(SnapshotContent::Unreadable)
        } else {
            Ok(SnapshotContent::Bytes(bytes))
        }
    }
}

fn is_hashable(store: &Store, path: &str) -> bool {
    store
        .metadata(path)
        .is_some_and(|metadata| metadata.is_file() && metadata.len() <= FILE_BYTES)
}

/// Fails if the store has files to share. Call it when git lists none.
fn refuse_ignored_store(store: &Store) -> Result<()> {
    let paths = store.paths("")?;
    if paths.iter().any(|path| ignored_folder(path).is_none()) {
        return Err(Error::invalid(format!(
            "Git ignores {FOLDER}, so it has no versions to compare. \
             `git check-ignore -v {FOLDER}/*` names the rule."
        )));
    }
    Ok(())
}

/// Fails if the checkout leaves out files of the store, which would show as removed.
fn refuse_sparse_checkout(git: &Git, store: &Store) -> Result<()> {
    for display_path in git.skipped_files(FOLDER) {
        if let Some(path) = within_store(&display_path)
            && store.metadata(path).is_none()
        {
            return Err(Error::invalid(format!(
                "This sparse checkout leaves out files of the store. \
                 Run `git sparse-checkout add {FOLDER}`, or compare two commits with A..B."
            )));
        }
    }
    Ok(())
}

/// Returns the path within the store, unless the file is one checkout's own or an editor's.
fn shared_path(display_path: &str) -> Result<Option<String>> {
    let Some(path) = within_store(display_path).filter(|path| !path.is_empty()) else {
        return Err(Error::invalid(format!(
            "{FOLDER} is a link, a file or a repository of its own, so this repository has no \
             versions of its files. Put the real folder here."
        )));
    };
    let is_shared = ignored_folder(path).is_none() && !is_editor_temp(path);
    Ok(is_shared.then(|| path.into()))
}

fn missing_objects() -> Error {
    Error::not_found(format!(
        "This clone lacks some versions of the store's files, and agi-mcp fetches nothing. \
         In a partial clone, `git diff REF -- {FOLDER}` fetches them."
    ))
}
