//! What a process keeps of one project between calls.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::clone::ProjectClone;
use super::stores::Stores;
use crate::index::{Area, Index, remove_orphans};
use crate::model::{Id, Kind, Result, Scope, locked};
use crate::search::Reranker;
use crate::store::{FOLDER, PROJECTS, Store, Watching, canonical};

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

impl ProcessState {
    /// Returns the user's store, unless it lies in the store of the project at `root`. What lies
    /// there came with the repo, by whatever path it is reached.
    fn user_apart_from(&self, root: &Path) -> Option<&Arc<Index>> {
        let user = self.user.as_ref()?;
        let folder = user.store().dir();
        let projects = root.join(FOLDER);
        let is_in_project = folder.starts_with(&projects)
            || canonical(&folder).is_ok_and(|real| real.starts_with(&projects));
        (!is_in_project).then_some(user)
    }
}

/// Owns a project's caches and its watcher. Dropping it lets go of them.
pub struct Workspace {
    root: PathBuf,
    clone: ProjectClone,
    project: Arc<Index>,
    docs: Index,
    /// `None` where the user has no folder apart from the project.
    private: Option<Arc<Index>>,
    process: Arc<ProcessState>,
    /// The most recently used last.
    instances: Mutex<Vec<(Id, Arc<Index>)>>,
    /// For each run that this process drives, what its agent did last.
    pub run_progress: Mutex<BTreeMap<Id, String>>,
}

impl Workspace {
    pub(super) fn new(root: &Path, clone: ProjectClone, process: Arc<ProcessState>) -> Self {
        let private_folder = process
            .user_apart_from(root)
            .map(|user| user.store().dir().join(PROJECTS).join(clone.key()));
        let mut store = Store::of_project(root, process.watching);
        if let Some(folder) = &private_folder
            && clone.is_linked_worktree()
        {
            store = store.with_history_in(folder);
        }
        let index_of = |store| Arc::new(Index::new(store, process.cache.as_deref()));
        let project = index_of(store);
        Self {
            root: root.into(),
            clone,
            docs: Index::of_docs(project.store().clone(), root, process.cache.as_deref()),
            project,
            private: private_folder.map(|folder| index_of(Store::of_private(&folder))),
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

    /// Returns the index of the project's documents. It is locked after those of the stores.
    pub fn docs_index(&self) -> &Index {
        &self.docs
    }

    /// Returns the clone that the project is in, whose key all its worktrees share.
    pub fn project_clone(&self) -> &ProjectClone {
        &self.clone
    }

    /// Returns the folder that is this user's, for this clone. It may not exist yet, and asking
    /// does not touch the disk. `None` where the user has no folder apart from the project.
    pub fn private_folder(&self) -> Option<PathBuf> {
        Some(self.private.as_ref()?.store().dir())
    }

    /// Returns whether the project has a store, even one that git left out, or private entries.
    pub fn has_memory(&self) -> bool {
        let has_entries = |folder: PathBuf| {
            let areas = Area::holding(Kind::ALL, Scope::Private);
            areas.iter().any(|area| folder.join(area.path()).exists())
        };
        self.store().exists()
            || self.store().left_out_problem().is_some()
            || self.private_folder().is_some_and(has_entries)
    }

    /// Returns the project's index and store in each other checkout of the clone. It opens none.
    pub fn other_checkouts(&self) -> Vec<Index> {
        let roots = self.clone.roots().into_iter();
        roots
            .filter(|root| *root != self.root)
            .map(|root| Store::of_project(&root, Watching::Off))
            .map(|store| Index::new(store, self.process.cache.as_deref()))
            .collect()
    }

    /// Removes the indexes of stores that are gone, such as those of removed worktrees.
    pub fn remove_orphaned_indexes(&self) -> Result<()> {
        if let Some(cache) = &self.process.cache {
            remove_orphans(cache)?;
        }
        Ok(())
    }

    /// Returns search by meaning, if this build has it.
    pub fn reranker(&self) -> Option<&dyn Reranker> {
        self.process.reranker.as_deref()
    }

    /// Returns the stores of a call that is made outside any instance.
    pub(super) fn stores(&self) -> Stores {
        Stores {
            project: self.project.clone(),
            private: self.private.clone(),
            user: self.process.user_apart_from(&self.root).cloned(),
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
