//! A walk through a folder of the store, in batches that threads can share out.
//!
//! It is `read_dir` and not `walkdir`, because only std's entries `stat` a file relative to its
//! open folder, which saves the system a look-up of the whole path for each file.

use std::fs::{self, DirEntry, ReadDir};
use std::io::ErrorKind;
use std::path::PathBuf;

use super::dir::StoreDir;
use super::names::spell_out;
use super::problems;
use crate::format::is_markdown;
use crate::model::Diagnostic;
use crate::store::layout::{LOCAL, is_editor_temp};

const BATCH_FILES: usize = 256;

/// Anything but a folder that could be listed.
pub struct WalkedFile {
    pub path: String,
    /// `None` for a folder that could not be listed, and for a name that is not UTF-8.
    pub dir_entry: Option<DirEntry>,
}

/// Follows no link, and leaves out editors' temporary files and `local/`. A batch holds its
/// folder open, so it never spans two.
pub struct FolderWalk {
    current: Option<OpenFolder>,
    pending: Vec<PendingFolder>,
}

struct OpenFolder {
    path: String,
    listing: ReadDir,
}

struct PendingFolder {
    path: String,
    abs_path: PathBuf,
}

impl FolderWalk {
    /// Starts at `folder`, or at the store's own folder for "". An absent folder is empty.
    pub fn new(dir: &StoreDir, folder: &str) -> Result<Self, Diagnostic> {
        let start = if folder.is_empty() {
            // Locating any child checks the way to the store itself.
            dir.locate(".gitignore")?;
            dir.abs_path().into()
        } else {
            dir.locate(folder)?.abs_path
        };
        let current = match fs::read_dir(start) {
            Ok(listing) => Some(OpenFolder {
                path: folder.into(),
                listing,
            }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => None,
            Err(cause) => {
                return Err(problems::unreadable(&cause).in_file(dir.display_path(folder)));
            }
        };
        let pending = Vec::new();
        Ok(Self { current, pending })
    }

    /// Lists the next files of `folder`, and makes it the current one unless it has ended.
    fn read_batch(&mut self, mut folder: OpenFolder) -> Vec<WalkedFile> {
        let mut batch = Vec::with_capacity(BATCH_FILES);
        while let Some(listed) = folder.listing.next() {
            let Ok(dir_entry) = listed else { continue };
            batch.extend(self.visit(&folder.path, dir_entry));
            if batch.len() == BATCH_FILES {
                self.current = Some(folder);
                break;
            }
        }
        batch
    }

    /// Returns a file to list. A folder is kept for later instead.
    fn visit(&mut self, folder: &str, dir_entry: DirEntry) -> Option<WalkedFile> {
        let name = dir_entry.file_name();
        let path = match name.to_str() {
            Some(name) => child_path(folder, name),
            None => child_path(folder, &spell_out(&name)),
        };
        if is_editor_temp(&path) || path == LOCAL {
            return None;
        }
        let is_folder = dir_entry.file_type().is_ok_and(|kind| kind.is_dir());
        if name.to_str().is_none() {
            let may_hold_entries = is_folder || is_markdown(&path);
            let dir_entry = None;
            return may_hold_entries.then_some(WalkedFile { path, dir_entry });
        }
        if is_folder {
            let abs_path = dir_entry.path();
            self.pending.push(PendingFolder { path, abs_path });
            return None;
        }
        let dir_entry = Some(dir_entry);
        Some(WalkedFile { path, dir_entry })
    }
}

impl Iterator for FolderWalk {
    type Item = Vec<WalkedFile>;

    fn next(&mut self) -> Option<Self::Item> {
        if let Some(folder) = self.current.take() {
            return Some(self.read_batch(folder));
        }
        let PendingFolder { path, abs_path } = self.pending.pop()?;
        let batch = match fs::read_dir(abs_path) {
            Ok(listing) => self.read_batch(OpenFolder { path, listing }),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Vec::new(),
            // One folder that cannot be listed costs one warning, not the whole walk.
            Err(_) => vec![WalkedFile {
                path,
                dir_entry: None,
            }],
        };
        Some(batch)
    }
}

fn child_path(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.into()
    } else {
        [folder, "/", name].concat()
    }
}
