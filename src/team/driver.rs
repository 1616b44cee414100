//! The git merge driver. Git hands over three temporary files, and takes the result from ours.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::{env, fs};

use crate::format::conflict_markers::DEFAULT_SIZE;
use crate::format::merge::{Conflict, Sides, merge, merge_ancestors};
use crate::git::Git;
use crate::model::{Error, Result};
use crate::store::FOLDER;
use crate::workspace::{Call, Workspaces};

/// How the driver merged a file.
pub enum Driven {
    ByEntry(Vec<Conflict>),
    /// It fell back on git's ordinary merge, for this reason.
    ByLine {
        is_clean: bool,
        reason: Error,
    },
}

/// Merges `files` into `files.ours`, by entry if possible and otherwise by line.
///
/// `path` is the file's, from the top of the repository, which is the current folder.
/// With `are_ancestors`, git is making up the base for another merge.
pub fn drive(
    workspaces: &Workspaces,
    files: Sides<&Path>,
    path: &str,
    are_ancestors: bool,
) -> Driven {
    let git = Git::at(Path::new("."));
    // This is git's `%L`, which the driver's command in older clones does not pass.
    let marker_size = git.marker_size(path).unwrap_or(DEFAULT_SIZE);
    // A driver that just fails leaves our side alone in the file, with no markers to warn of it.
    let attempt = catch_unwind(AssertUnwindSafe(|| {
        merge_by_entry(workspaces, files, path, are_ancestors, marker_size)
    }));
    let reason = match attempt {
        Ok(Ok(conflicts)) => return Driven::ByEntry(conflicts),
        Ok(Err(error)) => error,
        Err(_panic) => Error::internal("The merge panicked"),
    };
    let is_clean = git.merge_file(files.base, files.ours, files.theirs, marker_size);
    Driven::ByLine { is_clean, reason }
}

fn merge_by_entry(
    workspaces: &Workspaces,
    files: Sides<&Path>,
    path: &str,
    are_ancestors: bool,
    marker_size: usize,
) -> Result<Vec<Conflict>> {
    let (root, path_in_store) = match path.rsplit_once(&format!("{FOLDER}/")) {
        Some(parts) => parts,
        // The store is a repository of its own.
        None if env::current_dir().is_ok_and(|top| top.ends_with(FOLDER)) => ("..", path),
        None => ("", path),
    };
    // Opening the store refuses a newer format, whose entries this release might misread.
    let call = Call::open(workspaces.open(&Path::new(".").join(root)))?;
    let file = call.store().file_ref(path_in_store);

    let versions = read_versions(files)?;
    let versions = versions.as_ref().map(Vec::as_slice);
    if are_ancestors {
        write(files.ours, &merge_ancestors(&file, versions))?;
        return Ok(Vec::new());
    }
    let merged = merge(&file, versions, marker_size)?;
    write(files.ours, &merged.source.encode())?;
    Ok(merged.conflicts)
}

fn read_versions(files: Sides<&Path>) -> Result<Sides<Vec<u8>>> {
    let base = if files.base.exists() {
        read(files.base)?
    } else {
        Vec::new()
    };
    Ok(Sides {
        base,
        ours: read(files.ours)?,
        theirs: read(files.theirs)?,
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(|cause| Error::io("read", path.display(), &cause))
}

fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    fs::write(path, bytes).map_err(|cause| Error::io("write", path.display(), &cause))
}
