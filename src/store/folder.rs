//! Reading every file of a folder at once.

use std::sync::Arc;

use rayon::iter::{IntoParallelRefIterator, ParallelIterator};

use super::cache::FileCache;
use super::fs::{self, MIN_PARALLEL_FILES, StatEntry, StoreDir};
use crate::format::Document;
use crate::model::Diagnostic;

/// The Markdown files below one folder of a store, sorted by path.
#[derive(Default)]
pub struct Folder {
    pub documents: Vec<Arc<Document>>,
    /// One for each file that could not be read.
    pub problems: Vec<Diagnostic>,
}

impl Folder {
    pub(super) fn read(dir: &StoreDir, cache: &FileCache, name: &str) -> Self {
        let mut folder = Self::default();
        let mut files = match fs::stat_folder(dir, name) {
            Ok(files) => files,
            Err(problem) => {
                folder.problems.push(problem);
                return folder;
            }
        };
        files.sort_unstable_by(|one, other| one.path.cmp(&other.path));
        let load = |file: &StatEntry| cache.load_listed(&file.path);
        let loaded: Vec<_> = if files.len() < MIN_PARALLEL_FILES {
            files.iter().filter_map(load).collect()
        } else {
            files.par_iter().filter_map(load).collect()
        };
        for file in loaded {
            match file.content {
                Ok(document) => folder.documents.push(document),
                Err(problem) => folder.problems.push(problem),
            }
        }
        folder
    }
}
