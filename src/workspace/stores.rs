//! The stores that one call may use. This is the only list of scopes.

use std::sync::Arc;

use crate::model::{Error, Id, Result, Scope};
use crate::store::Store;

#[derive(Clone)]
pub struct Stores {
    pub(super) project: Arc<Store>,
    /// `None` where there is no home folder, or where the project is the home folder.
    pub(super) user: Option<Arc<Store>>,
    /// Set for a call that is made within a subagent instance.
    pub(super) instance: Option<(Id, Arc<Store>)>,
}

impl Stores {
    pub fn project(&self) -> &Arc<Store> {
        &self.project
    }

    pub fn user(&self) -> Option<&Arc<Store>> {
        self.user.as_ref()
    }

    /// Returns the store that this call's goals, journal entries and tasks go to.
    pub fn journal(&self) -> &Arc<Store> {
        match &self.instance {
            Some((_, store)) => store,
            None => &self.project,
        }
    }

    pub fn get(&self, scope: Scope) -> Result<&Arc<Store>> {
        match scope {
            Scope::Project => Ok(&self.project),
            Scope::Instance => Ok(self.journal()),
            Scope::User => self.user().ok_or_else(|| {
                Error::invalid(
                    "There is no user's folder apart from this project. Set AGI_MCP_HOME.",
                )
            }),
        }
    }

    /// Returns every store that this call reads, the project's first.
    pub fn visible(&self) -> impl Iterator<Item = &Arc<Store>> {
        let instance = self.instance.as_ref().map(|(_, store)| store);
        [Some(&self.project), self.user(), instance]
            .into_iter()
            .flatten()
    }
}
