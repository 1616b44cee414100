//! One tool call or command at work on a project.

use std::fmt::Display;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use super::policy::Policy;
use super::project::Workspace;
use super::stores::Stores;
use crate::config::approvals::{self, Request};
use crate::format::Document;
use crate::model::{CallControl, Code, Error, Id, NoControl, Result, Scope, Warnings};
use crate::store::{FileStat, NOTEPAD, PROJECT_MEMORY, Store, Txn, WriteCheck};

/// A file of this size is parsed in about the time that it takes to open the index.
const MAX_QUICKLY_PARSED_BYTES: u64 = 32 << 10;

pub struct Call {
    workspace: Arc<Workspace>,
    stores: Stores,
    policy: Policy,
    warnings: Arc<Warnings>,
    started: Instant,
    has_written: AtomicBool,
    pub control: Arc<dyn CallControl>,
    /// Set for a command such as `forget`, and never for a tool that an agent or a script calls.
    pub is_by_person: bool,
    /// Set for a hook. From then on, work that only refines the answer is left to a later call.
    pub soft_deadline: Option<Instant>,
}

impl Call {
    /// Reads the policy, and creates nothing. Fails only on a store of a newer format.
    pub fn open(workspace: Arc<Workspace>) -> Result<Self> {
        workspace.store().flush_late_appends();
        let stores = workspace.stores();
        if let Some(private) = &stores.private {
            private.store().flush_late_appends();
        }
        let warnings = Arc::<Warnings>::default();
        if let Some(problem) = workspace.store().left_out_problem() {
            warnings.add(problem);
        }
        let policy = Policy::read(workspace.root(), &stores, &warnings)?;
        Ok(Self {
            workspace,
            stores,
            policy,
            warnings,
            started: Instant::now(),
            has_written: AtomicBool::new(false),
            control: Arc::new(NoControl),
            is_by_person: false,
            soft_deadline: None,
        })
    }

    /// Opens another call on the same project and instance, for work that outlives this one.
    pub fn reopen(&self) -> Result<Self> {
        let mut call = Self::open(self.workspace.clone())?;
        call.stores.instance = self.stores.instance.clone();
        Ok(call)
    }

    /// Makes this a call within an instance, whose existence the caller has checked.
    pub fn enter(&mut self, instance: Id) {
        self.stores.instance = Some((instance, self.workspace.instance_index(instance)));
    }

    pub fn instance_id(&self) -> Option<Id> {
        self.stores.instance.as_ref().map(|(id, _)| *id)
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn root(&self) -> &Path {
        self.workspace.root()
    }

    /// Returns the project's own store.
    pub fn store(&self) -> &Arc<Store> {
        self.stores.project()
    }

    pub fn stores(&self) -> &Stores {
        &self.stores
    }

    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Reads a file of the project's store. What is doubtful in it becomes a warning.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Document>>> {
        let document = self.store().read(path)?;
        if let Some(document) = &document {
            for notice in document.notices() {
                self.warn(notice);
            }
        }
        Ok(document)
    }

    /// Reads a file of the clone's private store. All checkouts share it, so one that cannot be
    /// read fails none of them: it becomes a warning.
    pub fn read_private(&self, path: &str) -> Option<Arc<Document>> {
        let read = self.stores.private()?.read(path);
        let document = read.inspect_err(|problem| self.warn(problem)).ok()??;
        for notice in document.notices() {
            self.warn(notice);
        }
        Some(document)
    }

    /// Writes to the project's store. See [`Store::write`].
    pub fn write<T>(&self, change: impl FnMut(&mut Txn) -> Result<T>) -> Result<T> {
        self.write_to(self.store(), change)
    }

    /// Writes to the store that takes this checkout's local notepad. In a linked worktree that is
    /// the clone's private one, so that it outlives the worktree, unless it cannot be written.
    pub fn write_local<T>(&self, mut change: impl FnMut(&mut Txn) -> Result<T>) -> Result<T> {
        if self.workspace.project_clone().is_linked_worktree()
            && let Ok(private) = self.stores.get(Scope::Private)
        {
            match self.write_to(private, &mut change) {
                Err(error) if matches!(error.code, Code::Database | Code::PermissionDenied) => {
                    self.warn(format!(
                        "This stays in the worktree, and will be removed with it. To keep such \
                         notes, set AGI_MCP_HOME to a folder that can be written. {error}"
                    ));
                }
                written => return written,
            }
        }
        self.write(change)
    }

    /// A call that is cancelled before its first write, as while it waits for the lock, makes
    /// none. After that it makes them all, so that it is never left half done.
    pub fn write_to<T>(
        &self,
        store: &Store,
        mut change: impl FnMut(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        let allowed_secrets = &self.policy.config_or_defaults().allowed_secrets;
        let value = store.write(allowed_secrets, |txn| {
            if self.control.is_cancelled_early() && !self.has_written.load(Ordering::Relaxed) {
                return Err(Error::denied(
                    "The call was cancelled, so nothing was written.",
                ));
            }
            change(txn)
        })?;
        self.has_written.store(true, Ordering::Relaxed);
        Ok(value)
    }

    /// Refuses a credential in an argument that a write would not check in time: one that names a
    /// file, or that a message may quote.
    pub fn refuse_secret(&self, text: &str) -> Result<()> {
        let allowed_secrets = &self.policy.config_or_defaults().allowed_secrets;
        WriteCheck { allowed_secrets }.text(text)
    }

    /// Records the user's approval. Only a call by a person may lead here.
    pub fn approve(&self, requests: &[Request]) -> Result<()> {
        // Under a path such as `…/token`, a digest would be taken for a credential.
        let mut harmless: Vec<String> = requests.iter().map(Request::digest).collect();
        harmless.extend(requests.iter().map(|request| request.key(self.root())));
        self.stores.get(Scope::User)?.write(&harmless, |txn| {
            let mut record = txn.json(approvals::FILE)?.unwrap_or_default();
            for request in requests {
                request.add_to(&mut record, self.root());
            }
            txn.set_json(approvals::FILE, &record)
        })
    }

    /// Returns when the call began. It must see every edit that was made before then.
    pub fn started(&self) -> Instant {
        self.started
    }

    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    pub fn warn(&self, warning: impl Display) {
        self.warnings.add(warning);
    }

    /// A broken shared file is news to every caller, whether or not the call needs it.
    pub fn warn_of_broken_shared_files(&self) {
        for path in [NOTEPAD, PROJECT_MEMORY] {
            if !self.is_known_to_be_sound(path)
                && let Err(problem) = self.store().read(path)
            {
                self.warn(problem);
            }
        }
    }

    /// Spares a cold process the parsing of a large shared file that the index has read already.
    fn is_known_to_be_sound(&self, path: &str) -> bool {
        !self.store().is_cached(path)
            && self.store().metadata(path).is_some_and(|metadata| {
                metadata.len() > MAX_QUICKLY_PARSED_BYTES
                    && self
                        .stores
                        .project
                        .vouches_for(path, &FileStat::of(&metadata))
            })
    }

    pub fn take_warnings(&self) -> Vec<String> {
        self.warnings.take()
    }
}
