//! The projects that a process has open.

use std::path::Path;
use std::sync::{Arc, Mutex};

use super::clone::ProjectClone;
use super::discover::user_folder;
use super::project::{ProcessState, Workspace};
use crate::index::Index;
use crate::model::locked;
use crate::search::reranker;
use crate::store::{Store, Watching, cache_folder};

/// Each open project costs a watcher and a cache. Agents that take a new worktree for each task
/// would otherwise add to them without end.
const MAX_WORKSPACES: usize = 8;

pub struct Workspaces {
    process: Arc<ProcessState>,
    /// The most recently used last.
    open: Mutex<Vec<Arc<Workspace>>>,
}

impl Workspaces {
    /// For a process that lives on, and so follows its stores with a watcher.
    pub fn for_server() -> Self {
        Self::new(Watching::On)
    }

    /// For a process that makes a call or two.
    pub fn for_command() -> Self {
        Self::new(Watching::Off)
    }

    fn new(watching: Watching) -> Self {
        let cache = cache_folder().ok();
        let user = user_folder().map(|folder| {
            Arc::new(Index::new(
                Store::of_user(&folder, watching),
                cache.as_deref(),
            ))
        });
        let reranker = reranker(watching == Watching::On);
        Self {
            process: Arc::new(ProcessState {
                watching,
                cache,
                user,
                reranker,
            }),
            open: Mutex::default(),
        }
    }

    /// Returns the user's own store, which needs no project.
    pub fn user_store(&self) -> Option<&Arc<Store>> {
        self.process.user.as_ref().map(|index| index.store())
    }

    /// Returns the workspace of the project at `root`, and lets go of those that were deleted or
    /// used longest ago. It creates nothing on disk.
    pub fn open(&self, root: &Path) -> Arc<Workspace> {
        let clone = ProjectClone::of(root);
        let mut open = locked(&self.open);
        // A worktree may have been removed, and another clone put in its place.
        open.retain(|known| known.root() != root || *known.project_clone() == clone);
        let workspace = match open.iter().position(|known| known.root() == root) {
            Some(index) => open.remove(index),
            None => Arc::new(Workspace::new(root, clone, self.process.clone())),
        };
        open.retain(|other| other.root().is_dir());
        // One that a call or a run still holds is not closed, or it would soon be open twice.
        let is_idle = |other: &Arc<Workspace>| Arc::strong_count(other) == 1;
        while open.len() >= MAX_WORKSPACES
            && let Some(oldest) = open.iter().position(is_idle)
        {
            open.remove(oldest);
        }
        open.push(workspace.clone());
        workspace
    }
}
