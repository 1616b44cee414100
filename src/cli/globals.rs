//! What every command is given: the way to its project.

use std::path::PathBuf;
use std::sync::Arc;

use super::output;
use crate::catalog::Catalog;
use crate::model::{Id, Kind, Result};
use crate::workspace::{Call, Workspaces, find_root, user_folder};

#[derive(Clone)]
pub struct Globals {
    pub workspaces: Arc<Workspaces>,
    /// The `--root` flag.
    pub root: Option<PathBuf>,
}

impl Globals {
    /// Returns the root of the project that `--root` or the current folder names.
    pub fn project_root(&self) -> Result<PathBuf> {
        find_root(None, self.root.as_deref())
    }

    /// Returns the globals for work on the user's own memories, which needs no project. Where
    /// there is none, the user's folder stands in as a project that has no store.
    pub fn for_user_memories(&self) -> Self {
        let mut globals = self.clone();
        if self.root.is_none()
            && self.project_root().is_err()
            && let Some(folder) = user_folder()
            && std::fs::create_dir_all(&folder).is_ok()
        {
            globals.root = Some(folder);
        }
        globals
    }

    /// Returns the globals for work on one entry. One of the user's own memories is within reach
    /// even where there is no project.
    pub fn for_entry(&self, id: Id) -> Result<Self> {
        let for_user = self.for_user_memories();
        let has_no_project = for_user.root != self.root;
        let find = |call: &Call| Catalog::of(call).with_id(id, &[Kind::Memory]);
        if has_no_project && !for_user.in_project(find)?.is_empty() {
            return Ok(for_user);
        }
        Ok(self.clone())
    }

    pub fn open_call(&self) -> Result<Call> {
        let mut call = Call::open(self.workspaces.open(&self.project_root()?))?;
        call.is_by_person = true;
        Ok(call)
    }

    /// Runs `work` on the project, and then prints what it warned of.
    pub fn in_project<T>(&self, work: impl FnOnce(&Call) -> Result<T>) -> Result<T> {
        let call = self.open_call()?;
        let result = work(&call);
        for warning in call.take_warnings() {
            output::warn(&warning);
        }
        result
    }
}
