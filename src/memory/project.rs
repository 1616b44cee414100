//! One call's view of a project: its store, the user's, the settings, and what to warn of.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use crate::config::approvals::Request;
use crate::config::{self, Config, Settings};
use crate::format::Document;
use crate::model::{CallControl, Diagnostic, Error, Id, NoControl, Result, Scope};
use crate::store::{NOTEPAD, PROJECT_MEMORY, Store, Txn, canonical, locked, user_folder};

pub struct Project {
    pub root: PathBuf,
    pub store: Arc<Store>,
    /// `None` where there is no home folder, or where the project is the home folder.
    pub user: Option<Arc<Store>>,
    /// Set for a call that is made within a subagent instance.
    pub(super) instance: Option<(Id, Arc<Store>)>,
    pub control: Arc<dyn CallControl>,
    config: Config,
    /// The project's own `allowedSecrets`, approved or not.
    asked_secrets: Vec<String>,
    /// Set when a config.json cannot be understood; `config` then lacks what that file says.
    config_problem: Option<Diagnostic>,
    warnings: Mutex<Vec<String>>,
}

impl Project {
    /// Creates nothing. Fails only on a store of a newer format.
    pub fn open(root: &Path) -> Result<Self> {
        let store = Store::of_project(root);
        store.flush_late_appends();
        // What lies in the project's store came with the repo, by whatever path it is reached.
        let is_projects = |folder: &PathBuf| {
            folder.starts_with(store.dir())
                || canonical(folder).is_ok_and(|it| it.starts_with(store.dir()))
        };
        let user = user_folder()
            .filter(|it| !is_projects(it))
            .map(|it| Store::of_user(&it));
        let (mut notices, mut config_problem) = (Vec::new(), None);
        let mut settings_of = |store: Option<&Arc<Store>>| -> Result<Settings> {
            let document = store.map_or(Ok(None), |store| store.read(config::FILE));
            document
                .iter()
                .flatten()
                .try_for_each(|document| config::check_format(document))?;
            let read = document.and_then(|it| it.as_deref().map(Settings::read).transpose());
            let mut settings = read.unwrap_or_else(|problem| {
                notices.push(problem.clone());
                config_problem = Some(problem);
                None
            });
            notices.extend(
                settings
                    .iter_mut()
                    .flat_map(|settings| settings.notices.drain(..)),
            );
            Ok(settings.unwrap_or_default())
        };
        let (users, mut projects) = (settings_of(user.as_ref())?, settings_of(Some(&store))?);
        // A cloned repo may not loosen the secret filter unasked.
        let asked_secrets = std::mem::take(&mut projects.allowed_secrets);
        let config = Config::new(users, projects);
        let warnings = Mutex::new(notices.iter().map(ToString::to_string).collect());
        let (instance, control) = (None, Arc::new(NoControl));
        let mut project = Self {
            asked_secrets,
            root: root.into(),
            store,
            user,
            instance,
            control,
            config,
            config_problem,
            warnings,
        };
        if project
            .secrets_request()
            .is_some_and(|request| project.has_approved(&request))
        {
            project
                .config
                .allowed_secrets
                .extend_from_slice(&project.asked_secrets);
        }
        Ok(project)
    }

    pub fn secrets_request(&self) -> Option<Request> {
        Request::to_allow_secrets(self.store.display_path(config::FILE), &self.asked_secrets)
    }

    /// Makes this a call within an instance, whose existence the caller has checked.
    pub fn enter(&mut self, instance: Id) {
        self.instance = Some((instance, Store::of_instance(&self.root, instance)));
    }

    pub fn instance_id(&self) -> Option<Id> {
        self.instance.as_ref().map(|(id, _)| *id)
    }

    /// For a call that would do the wrong thing on a guess at the settings.
    pub fn config(&self) -> Result<&Config> {
        self.config_problem
            .clone()
            .map_or(Ok(&self.config), |problem| Err(problem.into()))
    }

    /// For a call that can do with the defaults while a config.json is broken.
    pub fn config_or_defaults(&self) -> &Config {
        &self.config
    }

    pub fn store_of(&self, scope: Scope) -> Result<&Store> {
        match scope {
            Scope::Project => Ok(&self.store),
            Scope::Instance => Ok(self.journal_store()),
            Scope::User => self.user.as_deref().ok_or_else(|| {
                Error::invalid(
                    "There is no user's folder apart from this project. Set AGI_MCP_HOME.",
                )
            }),
        }
    }

    /// Where this call's goals, journal entries and tasks go.
    pub fn journal_store(&self) -> &Store {
        self.instance
            .as_ref()
            .map_or(&self.store, |(_, store)| store)
    }

    pub fn write<T>(&self, change: impl FnMut(&mut Txn) -> Result<T>) -> Result<T> {
        self.write_to(&self.store, change)
    }

    pub fn write_to<T>(
        &self,
        store: &Store,
        change: impl FnMut(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        store.write(&self.config.allowed_secrets, change)
    }

    /// A file that the call needs. What is doubtful in it becomes a warning.
    pub fn read(&self, path: &str) -> Result<Option<Arc<Document>>> {
        let document = self.store.read(path)?;
        document
            .iter()
            .flat_map(|it| it.notices())
            .for_each(|notice| self.warn(notice));
        Ok(document)
    }

    pub fn warn(&self, warning: impl Display) {
        let warning = warning.to_string();
        let mut warnings = locked(&self.warnings);
        // The same file is often read twice in one call, and then its warnings are recent.
        if !warnings
            .iter()
            .rev()
            .take(100)
            .any(|known| *known == warning)
        {
            warnings.push(warning);
        }
    }

    /// A broken shared file is news to every caller, whether or not the call needs it.
    pub fn warn_of_broken_shared_files(&self) {
        let problems = [NOTEPAD, PROJECT_MEMORY].map(|path| self.store.read(path).err());
        problems
            .iter()
            .flatten()
            .for_each(|problem| self.warn(problem));
    }

    pub fn take_warnings(&self) -> Vec<String> {
        std::mem::take(&mut locked(&self.warnings))
    }
}
