//! What a process was started with: its project, and the limits on its tools.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::toolset::Toolset;
use crate::model::{Id, Result, Zone};
use crate::workspace::{Call, Workspaces, find_root, find_root_within};

/// The methods that say which tools these options allow are in `availability.rs`.
#[derive(Clone)]
pub struct ServerOptions {
    pub workspaces: Arc<Workspaces>,
    pub root: Option<PathBuf>,
    /// Whether every call must stay within `root`.
    pub is_root_fixed: bool,
    pub toolsets: Vec<Toolset>,
    pub is_read_only: bool,
    /// The subagent instance that every call runs within.
    pub instance: Option<Id>,
    /// Whose days a search counts in.
    pub zone: Zone,
    /// See [`Call::is_by_person`].
    pub is_by_person: bool,
    /// The plugin starts a server in every project, and brings the hook along.
    pub is_from_plugin: bool,
}

impl ServerOptions {
    /// Returns options that allow every tool.
    pub fn everything(workspaces: Arc<Workspaces>, root: Option<PathBuf>) -> Self {
        Self {
            workspaces,
            root,
            is_root_fixed: false,
            toolsets: Toolset::ALL.into(),
            is_read_only: false,
            instance: None,
            zone: Zone::Utc,
            is_by_person: false,
            is_from_plugin: false,
        }
    }

    /// Finds the project to serve now, and keeps every later call within it.
    pub fn with_fixed_root(self) -> Result<Self> {
        let root = find_root(None, self.root.as_deref())?;
        Ok(Self {
            root: Some(root),
            is_root_fixed: true,
            ..self
        })
    }

    /// Switches all tools off unless the project has memory.
    pub fn for_plugin(mut self) -> Self {
        self.is_from_plugin = true;
        let has_memory = find_root(None, self.root.as_deref())
            .is_ok_and(|root| self.workspaces.open(&root).has_memory());
        if !has_memory {
            self.toolsets.clear();
        }
        self
    }

    /// Returns whether this is the plugin's server in a project with no memory.
    pub fn is_idle(&self) -> bool {
        self.is_from_plugin && self.toolsets.is_empty()
    }

    /// Returns the flags of `serve` that give another process these tools and no more.
    pub fn tool_flags(&self) -> Vec<String> {
        let names: Vec<_> = self.toolsets.iter().map(|toolset| toolset.name()).collect();
        let mut flags = vec!["--tools".into(), names.join(",")];
        if self.is_read_only {
            flags.push("--read-only".into());
        }
        flags
    }

    /// Opens a call on the default project.
    pub fn open_call(&self) -> Result<Call> {
        self.open_call_at(None)
    }

    /// Opens a call on the project of `working_directory`, or else on the default project.
    pub(super) fn open_call_at(&self, working_directory: Option<&Path>) -> Result<Call> {
        let root = match self.root.as_deref() {
            Some(served) if self.is_root_fixed => find_root_within(working_directory, served)?,
            root_flag => find_root(working_directory, root_flag)?,
        };
        let mut call = Call::open(self.workspaces.open(&root))?;
        call.is_by_person = self.is_by_person;
        Ok(call)
    }
}
