//! What a process keeps of one project between calls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::stores::Stores;
use crate::model::{Id, locked};
use crate::store::{Store, Watching, canonical};

/// How many subagent instances keep their stores open.
const MAX_INSTANCES: usize = 16;

/// Owns a project's caches and its watcher. Dropping it lets go of them.
pub struct Workspace {
    root: PathBuf,
    project: Arc<Store>,
    user: Option<Arc<Store>>,
    /// The most recently used last.
    instances: Mutex<Vec<(Id, Arc<Store>)>>,
    /// For each run that this process drives, what its agent did last.
    pub run_progress: Mutex<BTreeMap<Id, String>>,
}

impl Workspace {
    pub(super) fn new(root: &Path, user: Option<Arc<Store>>, watching: Watching) -> Self {
        Self {
            root: root.into(),
            project: Arc::new(Store::of_project(root, watching)),
            user,
            instances: Mutex::default(),
            run_progress: Mutex::default(),
        }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Returns the project's own store.
    pub fn store(&self) -> &Arc<Store> {
        &self.project
    }

    /// Returns the stores of a call that is made outside any instance.
    pub(super) fn stores(&self) -> Stores {
        // What lies in the project's store came with the repo, by whatever path it is reached.
        let projects = self.project.dir();
        let is_in_project = |folder: PathBuf| {
            folder.starts_with(&projects)
                || canonical(&folder).is_ok_and(|real| real.starts_with(&projects))
        };
        Stores {
            project: self.project.clone(),
            user: self.user.clone().filter(|user| !is_in_project(user.dir())),
            instance: None,
        }
    }

    pub(super) fn instance_store(&self, id: Id) -> Arc<Store> {
        let mut instances = locked(&self.instances);
        let store = match instances.iter().position(|(known, _)| *known == id) {
            Some(index) => instances.remove(index).1,
            None => Arc::new(Store::of_instance(&self.root, id)),
        };
        if instances.len() >= MAX_INSTANCES {
            instances.remove(0);
        }
        instances.push((id, store.clone()));
        store
    }
}
