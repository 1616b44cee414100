//! The variables with which git tells its hooks and aliases where their repository is.
//!
//! They are meant for the folder in which the hook starts. Passed on as they are, they would make
//! git take a project in a subfolder for the top, and give a submodule the wrong index.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::Git;
use super::repo_paths::RepoPaths;

const GIT_DIR: &str = "GIT_DIR";
const WORK_TREE: &str = "GIT_WORK_TREE";
const INDEX_FILE: &str = "GIT_INDEX_FILE";
/// These never pass as they are. The last four change what our arguments mean.
const REMOVED: [&str; 9] = [
    GIT_DIR,
    WORK_TREE,
    INDEX_FILE,
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_PREFIX",
    "GIT_CONFIG",
    "GIT_GLOB_PATHSPECS",
    "GIT_NOGLOB_PATHSPECS",
    "GIT_ICASE_PATHSPECS",
];
/// These pass only to the repository that they were set for.
const OF_ONE_REPOSITORY: [&str; 6] = [
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
    "GIT_GRAFT_FILE",
    "GIT_SHALLOW_FILE",
];

/// Where a repository is, in canonical paths.
struct RepositoryLocation {
    git_dir: PathBuf,
    /// `None` leaves it to the repository's config.
    work_tree: Option<PathBuf>,
}

impl Git<'_> {
    /// Leaves `command` with those of git's variables that hold for this folder.
    pub(super) fn adapt_environment(&self, command: &mut Command) {
        for name in REMOVED {
            command.env_remove(name);
        }
        let named = self.named_repository();
        if let Some(named) = &named {
            command.env(GIT_DIR, &named.git_dir);
            if let Some(work_tree) = &named.work_tree {
                command.env(WORK_TREE, work_tree);
            }
        }
        let is_set = |name| env::var_os(name).is_some();
        if !is_set(INDEX_FILE) && !OF_ONE_REPOSITORY.into_iter().any(is_set) {
            return;
        }

        let is_callers = named.is_some() || (!is_set(GIT_DIR) && self.holds_current_folder());
        if !is_callers {
            for name in OF_ONE_REPOSITORY {
                command.env_remove(name);
            }
        }
        if let Some(location) = named.or_else(|| self.found_repository())
            && let Some(index) = named_index(&location, is_callers)
        {
            command.env(INDEX_FILE, index);
        }
    }

    /// Returns whether this folder is in a repository, without running git.
    pub fn is_in_repository(&self) -> bool {
        self.checkout().is_some() || self.named_repository().is_some()
    }

    /// Returns the repository that `GIT_DIR` names, if this folder belongs to it.
    fn named_repository(&self) -> Option<RepositoryLocation> {
        let git_dir = canonical(env::var_os(GIT_DIR)?).filter(|folder| is_git_dir(folder))?;
        let found = self.found_repository();
        if found.as_ref().is_some_and(|own| own.git_dir == git_dir) {
            return found;
        }
        // What is left is a repository that is kept apart from its files.
        let folder = canonical(self.folder)?;
        let checkout = found.and_then(|own| own.work_tree);
        let work_tree = env::var_os(WORK_TREE).and_then(canonical);
        let belongs = if let Some(top) = &work_tree {
            folder.starts_with(top) && checkout.is_none_or(|own| top.starts_with(own))
        } else {
            checkout.is_none() && canonical(".")?.starts_with(&folder)
        };
        belongs.then_some(RepositoryLocation { git_dir, work_tree })
    }

    /// Returns the repository that a `.git` in or above this folder leads to.
    fn found_repository(&self) -> Option<RepositoryLocation> {
        let found = RepoPaths::find(self.folder)?;
        Some(RepositoryLocation {
            git_dir: canonical(found.git_dir)?,
            work_tree: Some(canonical(found.checkout)?),
        })
    }

    /// Returns whether the process was started in this folder's checkout.
    fn holds_current_folder(&self) -> bool {
        let Some(current) = canonical(".") else {
            return false;
        };
        Git::at(&current).checkout() == self.checkout().and_then(canonical).as_deref()
    }
}

/// Returns the index that `GIT_INDEX_FILE` names, if it is one of this repository. In a pre-commit
/// hook it holds what is being committed, which the usual index may not.
fn named_index(location: &RepositoryLocation, is_callers: bool) -> Option<PathBuf> {
    let named = env::var_os(INDEX_FILE).filter(|path| !path.is_empty())?;
    let top = location.work_tree.clone().or_else(|| canonical("."))?;
    let index = top.join(named);
    let folder = canonical(index.parent()?)?;
    let is_of_no_repository = folder.is_dir() && !is_git_dir(&folder);
    (folder == location.git_dir || (is_callers && is_of_no_repository)).then_some(index)
}

fn is_git_dir(folder: &Path) -> bool {
    folder.join("HEAD").exists()
}

fn canonical(path: impl AsRef<Path>) -> Option<PathBuf> {
    dunce::canonicalize(path).ok()
}
