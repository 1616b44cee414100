//! The files that hold new content until a rename puts it in place.

use std::fs::{self, Metadata};
use std::io::{self, Write};
use std::path::Path;

use tempfile::{NamedTempFile, TempPath};

use super::fault::{self, WriteStep};
use crate::store::fs::platform::sync_file;
use crate::store::fs::{StoreDir, open_options};

pub const TEMP_FOLDER: &str = "local/tmp";

/// Writes `bytes` to a new file in `folder`, with the permissions of the file that it replaces.
pub fn write(
    folder: &Path,
    bytes: &[u8],
    replaced: Option<&Metadata>,
) -> io::Result<NamedTempFile> {
    // Opened here and not by `tempfile`, whose files only their owner can read.
    let create = |path: &Path| open_options().write(true).create_new(true).open(path);
    let mut temp_file = tempfile::Builder::new().make_in(folder, create)?;
    if let Some(metadata) = replaced {
        let permissions = metadata.permissions();
        // A file system that gives all files one mode may refuse to set even that.
        if temp_file.as_file().metadata()?.permissions() != permissions {
            temp_file.as_file().set_permissions(permissions)?;
        }
    }
    fault::at(WriteStep::Write)?;
    temp_file.as_file_mut().write_all(bytes)?;
    Ok(temp_file)
}

/// Does the same, then syncs and closes the file.
pub fn write_synced(
    folder: &Path,
    bytes: &[u8],
    replaced: Option<&Metadata>,
) -> io::Result<TempPath> {
    let (file, temp_file) = write(folder, bytes, replaced)?.into_parts();
    fault::at(WriteStep::Sync)?;
    sync_file(&file)?;
    Ok(temp_file)
}

/// Removes what a crash left. Call with the lock held: no other write is then under way.
pub fn remove_leftovers(dir: &StoreDir) {
    if let Ok(located) = dir.locate(TEMP_FOLDER)
        && let Some(folder) = located.existing()
        && let Ok(listing) = fs::read_dir(folder)
    {
        for leftover in listing.flatten() {
            let _ = fs::remove_file(leftover.path());
        }
    }
}
