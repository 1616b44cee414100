//! The project's files as one call reads them.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::content::{FileContent, FileVersion};
use crate::store::FileStat;

/// Of the files that are kept for a second look. Parsed, each takes some ten times its size.
const MAX_KEPT_BYTES: usize = 8 << 20;

pub struct ProjectFiles {
    /// It is canonical.
    pub root: PathBuf,
    kept: RefCell<HashMap<String, Rc<FileContent>>>,
    kept_bytes: Cell<usize>,
}

impl ProjectFiles {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.into(),
            kept: RefCell::default(),
            kept_bytes: Cell::new(0),
        }
    }

    /// Returns what is at the path of a checked anchor.
    pub fn content(&self, path: &str) -> Rc<FileContent> {
        let mut kept = self.kept.borrow_mut();
        if let Some(content) = kept.get(path) {
            return content.clone();
        }
        if self.kept_bytes.get() > MAX_KEPT_BYTES {
            kept.clear();
            self.kept_bytes.set(0);
        }
        let content = Rc::new(FileContent::read(&self.root, path));
        let size = content.file().map_or(0, FileVersion::size);
        self.kept_bytes.set(self.kept_bytes.get() + size);
        kept.insert(path.into(), content.clone());
        content
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }
}

/// Returns a number that differs once the file has changed, come or gone. It is `None` for one
/// that changed too lately for its `stat` to show a further change.
pub fn stamp_of(abs_path: &Path) -> Option<u64> {
    const ABSENT: u64 = 0;
    const FOLDER: u64 = 1;
    match abs_path.metadata() {
        Err(_) => Some(ABSENT),
        Ok(metadata) if metadata.is_dir() => Some(FOLDER),
        Ok(metadata) => {
            let stat = FileStat::of(&metadata);
            (!stat.is_racy()).then(|| stat.fingerprint())
        }
    }
}
