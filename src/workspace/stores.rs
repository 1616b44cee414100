//! The stores that one call may use, each with its index. This is the only list of scopes.

use std::sync::Arc;

use crate::index::Index;
use crate::model::{Error, Id, Result, Scope};
use crate::store::Store;

#[derive(Clone)]
pub struct Stores {
    pub(super) project: Arc<Index>,
    /// Its folder may not exist yet. It is `None` where `user` is.
    pub(super) private: Option<Arc<Index>>,
    /// `None` where there is no home folder, or where the project is the home folder.
    pub(super) user: Option<Arc<Index>>,
    /// Set for a call that is made within a subagent instance.
    pub(super) instance: Option<(Id, Arc<Index>)>,
}

impl Stores {
    pub fn project(&self) -> &Arc<Store> {
        self.project.store()
    }

    pub fn project_index(&self) -> &Index {
        &self.project
    }

    /// Returns the store in the clone's private folder, once something has been written there.
    pub fn private(&self) -> Option<&Arc<Store>> {
        self.existing_private().map(|index| index.store())
    }

    fn existing_private(&self) -> Option<&Arc<Index>> {
        self.private.as_ref().filter(|index| index.store().exists())
    }

    pub fn user(&self) -> Option<&Arc<Store>> {
        self.user.as_ref().map(|index| index.store())
    }

    /// Returns the store that this call's goals, journal entries and tasks go to.
    pub fn journal(&self) -> &Arc<Store> {
        self.journal_index().store()
    }

    fn journal_index(&self) -> &Index {
        match &self.instance {
            Some((_, index)) => index,
            None => &self.project,
        }
    }

    pub fn get(&self, scope: Scope) -> Result<&Arc<Store>> {
        self.index(scope).map(Index::store)
    }

    pub fn index(&self, scope: Scope) -> Result<&Index> {
        let index = match scope {
            Scope::Project => Some(&*self.project),
            Scope::Instance => Some(self.journal_index()),
            Scope::Private => self.private.as_deref(),
            Scope::User => self.user.as_deref(),
        };
        index.ok_or_else(|| {
            Error::invalid("There is no user's folder apart from this project. Set AGI_MCP_HOME.")
        })
    }

    /// Returns the index of every store that this call reads, the project's first. Whoever locks
    /// several does so in this order.
    pub fn indexes(&self) -> impl Iterator<Item = &Index> {
        let instance = self.instance.as_ref().map(|(_, index)| index);
        let private = self.existing_private();
        [Some(&self.project), private, self.user.as_ref(), instance]
            .into_iter()
            .flatten()
            .map(Arc::as_ref)
    }

    pub fn visible(&self) -> impl Iterator<Item = &Arc<Store>> {
        self.indexes().map(Index::store)
    }
}
