//! Files of a project's store that git tracks, and has left off the disk.
//!
//! Such a file is absent but not new. One that was created in its place would delete the team's
//! entries at the next commit.

use std::sync::{Arc, Mutex};

use super::fs::{FileStat, StoreDir};
use super::layout::{FOLDER, ignored_folder, is_editor_temp};
use crate::git::{RepoPaths, SkippedPaths};
use crate::model::{Diagnostic, Scope, locked};

/// Follows git's index, and reads it again only once it has changed.
pub struct LeftOutCache {
    dir: Arc<StoreDir>,
    known: Mutex<Option<KnownIndex>>,
}

struct KnownIndex {
    stat: FileStat,
    left_out: Arc<LeftOut>,
}

impl LeftOutCache {
    pub fn new(dir: Arc<StoreDir>) -> Self {
        let known = Mutex::default();
        Self { dir, known }
    }

    /// Returns `None` for a store that no index of git's covers.
    pub fn current(&self) -> Option<Arc<LeftOut>> {
        if self.dir.scope() != Scope::Project {
            return None;
        }
        let repo = RepoPaths::find(self.dir.abs_path())?;
        let metadata = repo.index_file().metadata().ok()?;
        if !metadata.is_file() {
            return None;
        }
        let stat = FileStat::of(&metadata);
        let mut known = locked(&self.known);
        if let Some(known) = &*known
            && known.stat == stat
        {
            return Some(known.left_out.clone());
        }
        let is_racy = stat.is_racy();
        let folder = repo.path_from_top(self.dir.abs_path())?;
        let left_out = Arc::new(LeftOut {
            dir: self.dir.clone(),
            skipped: repo.skipped_in(&folder),
            repo,
        });
        *known = (!is_racy).then(|| KnownIndex {
            stat,
            left_out: left_out.clone(),
        });
        Some(left_out)
    }
}

pub struct LeftOut {
    dir: Arc<StoreDir>,
    repo: RepoPaths,
    skipped: SkippedPaths,
}

impl LeftOut {
    /// Returns what is wrong with the store as a whole, if any of it is left out.
    pub fn problem(&self) -> Option<Diagnostic> {
        if self.is_empty_submodule() {
            return Some(empty_submodule());
        }
        let SkippedPaths { files, folders, .. } = &self.skipped;
        let is_read = |path: &&String| ignored_folder(path).is_none() && !is_editor_temp(path);
        let mut paths = files.iter().chain(folders).filter(is_read);
        let first = paths.find(|path| path.is_empty() || self.is_absent(path))?;
        let message = format!(
            "{} leaves out files that git tracks, such as {}, so the memory in them is not read",
            self.checkout_name(),
            self.dir.display_path(first)
        );
        Some(Diagnostic::new(1, message, self.fix()).in_file(FOLDER))
    }

    /// Returns why a file must be taken neither for empty nor for new, if it is left out.
    pub fn problem_with(&self, path: &str) -> Option<Diagnostic> {
        if self.is_empty_submodule() {
            return Some(empty_submodule());
        }
        let SkippedPaths { files, folders, .. } = &self.skipped;
        let may_be_tracked = files.contains(path)
            || (ignored_folder(path).is_none()
                && folders.iter().any(|folder| path.starts_with(folder)));
        if !may_be_tracked || !self.is_absent(path) {
            return None;
        }
        let message = format!(
            "{} leaves this file out, and writing it would replace the one that git tracks",
            self.checkout_name()
        );
        Some(Diagnostic::new(1, message, self.fix()).in_file(self.dir.display_path(path)))
    }

    fn is_empty_submodule(&self) -> bool {
        self.skipped.is_submodule && self.dir.is_empty()
    }

    fn is_absent(&self, path: &str) -> bool {
        self.dir.abs_path().join(path).symlink_metadata().is_err()
    }

    fn checkout_name(&self) -> &'static str {
        if self.repo.has_sparse_patterns() {
            "this sparse checkout"
        } else {
            "this checkout"
        }
    }

    fn fix(&self) -> String {
        if !self.repo.has_sparse_patterns() {
            "Bring it back with `git checkout --ignore-skip-worktree-bits -- FILE`".into()
        } else if self.repo.checkout == self.dir.abs_path() {
            format!("Run `git -C {FOLDER} sparse-checkout disable` in the project's folder")
        } else {
            format!("Run `git sparse-checkout add {FOLDER}` in the project's folder")
        }
    }
}

/// Git refuses to fill a submodule's folder once anything is in it, so not even the lock may be.
fn empty_submodule() -> Diagnostic {
    let message = "this submodule is not checked out, so its memory is neither read nor written";
    let fix = format!("Run `git submodule update --init {FOLDER}` in the project's folder");
    Diagnostic::new(1, message, fix).in_file(FOLDER)
}
