//! What git tracks in a folder and does not put on the disk, as in a sparse checkout.
//!
//! Every call asks this, so it reads git's index itself. It runs git only for a sparse checkout
//! whose index does not list the folder's files one by one.

use std::collections::BTreeSet;
use std::{fs, io};

use super::Git;
use super::index_file::IndexReader;
use super::repo_paths::RepoPaths;
use crate::format::text::decode;

/// Its paths are relative to the folder that was asked about.
#[derive(Default)]
pub struct SkippedPaths {
    pub files: BTreeSet<String>,
    /// Folders whose files are not known. Each ends in `/`, or is empty for the folder itself.
    pub folders: Vec<String>,
    /// Whether the folder is a submodule, whose files this repository does not know.
    pub is_submodule: bool,
}

impl RepoPaths {
    /// Returns whether this is a sparse checkout, or once was.
    pub fn has_sparse_patterns(&self) -> bool {
        self.git_dir.join("info/sparse-checkout").exists()
    }

    /// `folder` is from the top of the checkout, and empty for the top itself.
    pub fn skipped_in(&self, folder: &str) -> SkippedPaths {
        let prefix = match folder {
            "" => String::new(),
            _ => format!("{folder}/"),
        };
        let read = self.read_skipped(&prefix);
        let has_all_files = read.as_ref().is_ok_and(|read| read.folders.is_empty());
        let mut skipped = read.unwrap_or_default();
        if self.has_sparse_patterns() && (!has_all_files || self.has_split_index()) {
            let listed = Git::at(&self.checkout).skipped_files(&format!("./{prefix}"));
            if !listed.is_empty() {
                let files = listed.iter().filter_map(|path| path.strip_prefix(&prefix));
                skipped.files = files.map(String::from).collect();
                skipped.folders.clear();
            }
        }
        skipped
    }

    fn read_skipped(&self, prefix: &str) -> io::Result<SkippedPaths> {
        let mut skipped = SkippedPaths::default();
        let mut index = IndexReader::open(self)?;
        if !index.can_skip_files() && !self.checkout.join(".gitmodules").exists() {
            return Ok(skipped);
        }
        let prefix = prefix.as_bytes();
        while let Some(entry) = index.next_entry()? {
            let is_folder = entry.path.ends_with(b"/");
            match entry.path.strip_prefix(prefix) {
                Some(_) if !entry.is_skipped => {}
                Some(path) if is_folder => skipped.folders.push(decode(path).text.into()),
                Some(path) => {
                    skipped.files.insert(decode(path).text.into());
                }
                None if entry.path > prefix => break,
                None if is_folder && prefix.starts_with(entry.path) => {
                    skipped.folders.push(String::new());
                }
                None if prefix.strip_suffix(b"/") == Some(entry.path) => {
                    skipped.is_submodule = entry.is_submodule;
                }
                None => {}
            }
        }
        Ok(skipped)
    }

    /// A split index keeps most of its entries in another file.
    pub(super) fn has_split_index(&self) -> bool {
        let Ok(listing) = fs::read_dir(&self.git_dir) else {
            return false;
        };
        let mut names = listing.flatten().map(|item| item.file_name());
        names.any(|name| name.as_encoded_bytes().starts_with(b"sharedindex."))
    }
}
