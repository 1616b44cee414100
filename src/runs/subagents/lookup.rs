//! Which definition a name means. The project's replaces the user's, which replaces a built-in.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::definition::Definition;
use super::definition_file::{BUILT_IN, DefinitionFile, FOLDER, Origin, defined_in};
use super::parse::slug;
use super::trust;
use crate::config::approvals::Request;
use crate::model::{Error, Result, excerpt};
use crate::store::Store;
use crate::workspace::Call;

/// The definition that a name means.
pub struct Subagent {
    pub defined: Arc<DefinitionFile>,
    /// The definition of the same name that this one hides.
    pub replaced: Option<Arc<DefinitionFile>>,
}

impl Subagent {
    /// Returns what it needs the user to approve, with its scripts as they are now.
    pub fn request(&self, call: &Call) -> Option<Request> {
        if self.defined.origin != Origin::Project {
            return None;
        }
        trust::request(call.root(), &self.defined, self.replaced.as_deref())
    }

    /// Returns the definition. One that is broken or not approved fails, and never falls back on
    /// the one that it replaces.
    pub fn runnable(&self, call: &Call) -> Result<Arc<Definition>> {
        let definition = self.defined.definition.clone()?;
        if let Some(request) = self.request(call)
            && !call.policy().has_approved(&request)
        {
            return Err(Error::denied(format!(
                "The subagent `{}` in {} is not approved as it is now. It asks to {}. Ask the user \
                 to review it by running `agi-mcp trust` in {}.",
                definition.name,
                self.defined.file,
                excerpt(&request.asks.join("; "), 200),
                call.root().display()
            )));
        }
        Ok(definition)
    }
}

/// Returns all subagents, sorted by name.
pub fn all(call: &Call) -> Vec<Subagent> {
    visible_to(call).into_values().collect()
}

pub fn find(call: &Call, name: &str) -> Result<Subagent> {
    let mut subagents = visible_to(call);
    if let Some(user) = call.stores().user() {
        warn_of_unreadable_files(call, user);
    }
    warn_of_unreadable_files(call, call.store());

    if let Some(subagent) = subagents.remove(&slug(name)) {
        return Ok(subagent);
    }
    let names: Vec<String> = subagents.into_keys().collect();
    Err(Error::not_found(format!(
        "There is no subagent `{}`. Use one of: {}.",
        excerpt(name, 60),
        excerpt(&names.join(", "), 600)
    )))
}

/// Returns the definition of that name as it is now, if it may run.
pub fn runnable(call: &Call, name: &str) -> Result<Arc<Definition>> {
    find(call, name)?.runnable(call)
}

/// Returns all that may run where there is no project: the built-in ones and the user's.
pub fn runnable_anywhere(user: Option<&Store>) -> Vec<Arc<Definition>> {
    built_in_and_users(user)
        .into_values()
        .filter_map(|subagent| subagent.defined.definition.clone().ok())
        .collect()
}

/// Returns all that may run in the project.
pub fn all_runnable(call: &Call) -> Vec<Arc<Definition>> {
    all(call)
        .iter()
        .filter_map(|subagent| subagent.runnable(call).ok())
        .collect()
}

/// A file or folder that could not be opened may hold a definition of any name.
fn warn_of_unreadable_files(call: &Call, store: &Store) {
    for problem in store.read_folder(FOLDER).problems {
        call.warn(problem);
    }
}

fn visible_to(call: &Call) -> BTreeMap<String, Subagent> {
    let mut subagents = built_in_and_users(call.stores().user().map(Arc::as_ref));
    overlay(&mut subagents, &defined_in(call.store(), Origin::Project));
    subagents
}

fn built_in_and_users(user: Option<&Store>) -> BTreeMap<String, Subagent> {
    let mut subagents = BTreeMap::new();
    overlay(&mut subagents, BUILT_IN.as_slice());
    if let Some(user) = user {
        overlay(&mut subagents, &defined_in(user, Origin::User));
    }
    subagents
}

/// Adds `files`, each in place of the subagent of its name. Of duplicates, the first is taken.
fn overlay(subagents: &mut BTreeMap<String, Subagent>, files: &[Arc<DefinitionFile>]) {
    for same_name in files.chunk_by(|a, b| a.name == b.name) {
        let defined = same_name[0].clone();
        let replaced = subagents
            .remove(&defined.name)
            .map(|earlier| earlier.defined);
        subagents.insert(defined.name.clone(), Subagent { defined, replaced });
    }
}
