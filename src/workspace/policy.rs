//! The settings that a call runs under: both config files, and what the user has approved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::stores::Stores;
use crate::config::approvals::{self, Request};
use crate::config::{self, Config, SettingKey, Settings};
use crate::model::{Diagnostic, Result, Scope, Warnings};
use crate::store::Store;

/// It is read again for each call, so that an edit of a config file counts at once.
pub struct Policy {
    root: PathBuf,
    /// Holds the record of approvals.
    user: Option<Arc<Store>>,
    config: Config,
    /// What cannot be understood of the config files, and so is missing from `config`.
    problems: Vec<ConfigProblem>,
    /// The project's own `allowedSecrets`, approved or not.
    secrets_request: Option<Request>,
    warnings: Arc<Warnings>,
}

pub struct ConfigProblem {
    /// Whose file it is.
    pub scope: Scope,
    pub diagnostic: Diagnostic,
    /// The setting whose value is wrong, or `None` if the whole file is.
    key: Option<SettingKey>,
}

impl Policy {
    /// Fails only on a store of a newer format.
    pub(super) fn read(root: &Path, stores: &Stores, warnings: &Arc<Warnings>) -> Result<Self> {
        let mut problems = Vec::new();
        let users = match stores.user() {
            Some(user) => read_settings(user, warnings, &mut problems)?,
            None => Settings::default(),
        };
        let mut projects = read_settings(stores.project(), warnings, &mut problems)?;
        // A cloned repo may not loosen the secret filter unasked.
        let asked_secrets = std::mem::take(&mut projects.allowed_secrets);
        let config_path = stores.project().display_path(config::FILE);
        let mut policy = Self {
            root: root.into(),
            user: stores.user().cloned(),
            config: Config::new(users, projects),
            problems,
            secrets_request: Request::to_allow_secrets(config_path, &asked_secrets),
            warnings: warnings.clone(),
        };
        if let Some(request) = &policy.secrets_request
            && policy.has_approved(request)
        {
            policy.config.allowed_secrets.extend(asked_secrets);
        }
        Ok(policy)
    }

    /// Returns the settings, unless any of them is wrong.
    pub fn config(&self) -> Result<&Config> {
        match self.problems.first() {
            Some(problem) => Err(problem.diagnostic.clone().into()),
            None => Ok(&self.config),
        }
    }

    /// Returns the settings, for a call that would do the wrong thing on a guess at `key`.
    pub fn config_for(&self, key: SettingKey) -> Result<&Config> {
        let hides_key = |problem: &&ConfigProblem| problem.key.is_none_or(|wrong| wrong == key);
        match self.problems.iter().find(hides_key) {
            Some(problem) => Err(problem.diagnostic.clone().into()),
            None => Ok(&self.config),
        }
    }

    /// Returns the settings, with defaults in place of what a broken config file says.
    pub fn config_or_defaults(&self) -> &Config {
        &self.config
    }

    pub fn problems(&self) -> &[ConfigProblem] {
        &self.problems
    }

    /// Returns the project's request to let texts through the secret filter, if it makes one.
    pub fn secrets_request(&self) -> Option<Request> {
        self.secrets_request.clone()
    }

    /// A record of approvals that cannot be read approves nothing.
    pub fn has_approved(&self, request: &Request) -> bool {
        let Some(user) = &self.user else { return false };
        let record = match user.read(approvals::FILE) {
            Ok(Some(document)) => document.json(),
            Ok(None) => return false,
            Err(problem) => Err(problem),
        };
        match record {
            Ok(record) => request.is_in(&record, &self.root),
            Err(problem) => {
                self.warnings.add(problem);
                false
            }
        }
    }
}

/// Reads one store's config file. What is broken gives the defaults, and adds to `problems`.
fn read_settings(
    store: &Store,
    warnings: &Warnings,
    problems: &mut Vec<ConfigProblem>,
) -> Result<Settings> {
    let mut report = |key, diagnostic: Diagnostic| {
        warnings.add(&diagnostic);
        problems.push(ConfigProblem {
            scope: store.scope(),
            diagnostic,
            key,
        });
    };
    let settings = match store.read_following_users_link(config::FILE) {
        Ok(Some(document)) => {
            config::check_format(&document)?;
            Settings::read(&document)
        }
        Ok(None) => Ok(Settings::default()),
        Err(unreadable) => Err(unreadable),
    };
    match settings {
        Ok(settings) => {
            for (key, diagnostic) in &settings.errors {
                report(Some(*key), diagnostic.clone());
            }
            for notice in &settings.notices {
                warnings.add(notice);
            }
            Ok(settings)
        }
        Err(diagnostic) => {
            report(None, diagnostic);
            Ok(Settings::default())
        }
    }
}
