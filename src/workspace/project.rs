//! What a process keeps of one project between calls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::stores::Stores;
use crate::index::Index;
use crate::model::{Id, locked};
use crate::search::Reranker;
use crate::store::{Store, Watching, canonical};

/// How many subagent instances keep their stores open.
const MAX_INSTANCES: usize = 16;

/// What all the workspaces of a process have in common.
pub struct ProcessState {
    pub watching: Watching,
    /// Where indexes are kept. `None` if the user has no cache folder.
    pub cache: Option<PathBuf>,
    pub user: Option<Arc<Index>>,
    pub reranker: Option<Box<dyn Reranker>>,
}

/// Owns a project's caches and its watcher. Dropping it lets go of them.
pub struct Workspace {
    root: PathBuf,
    project: Arc<Index>,
    process: Arc<ProcessState>,
    /// The most recently used last.
    instances: Mutex<Vec<(Id, Arc<Index>)>>,
    /// For each run that this process drives, what its agent did last.
    pub run_progress: Mutex<BTreeMap<Id, String>>,
}

impl Workspace {
    pub(super) fn new(root: &Path, process: Arc<ProcessState>) -> Self {
        let store = Store::of_project(root, process.watching);
        Self {
            root: root.into(),
            project: Arc::new(Index::new(store, process.cache.as_deref())),
            process,
            instances: Mutex::default(),
            run_progress: Mutex::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the project's own store.
    pub fn store(&self) -> &Arc<Store> {
        self.project.store()
    }

    /// Returns search by meaning, if this build has it.
    pub fn reranker(&self) -> Option<&dyn Reranker> {
        self.process.reranker.as_deref()
    }

    /// Returns the stores of a call that is made outside any instance.
    pub(super) fn stores(&self) -> Stores {
        // What lies in the project's store came with the repo, by whatever path it is reached.
        let projects = self.store().dir();
        let is_in_project = |folder: PathBuf| {
            folder.starts_with(&projects)
                || canonical(&folder).is_ok_and(|real| real.starts_with(&projects))
        };
        Stores {
            project: self.project.clone(),
            user: self
                .process
                .user
                .clone()
                .filter(|user| !is_in_project(user.store().dir())),
            instance: None,
        }
    }

    /// An instance's store is small and short-lived, so its index is kept in memory.
    pub(super) fn instance_index(&self, id: Id) -> Arc<Index> {
        let mut instances = locked(&self.instances);
        let index = match instances.iter().position(|(known, _)| *known == id) {
            Some(position) => instances.remove(position).1,
            None => Arc::new(Index::new(Store::of_instance(&self.root, id), None)),
        };
        if instances.len() >= MAX_INSTANCES {
            instances.remove(0);
        }
        instances.push((id, index.clone()));
        index
    }
}
