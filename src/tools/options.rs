//! Which tools a process offers, and on which project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::table::{Effect, RegisteredTool, TOOLS, Toolset};
use crate::model::{Error, Id, Result, excerpt};
use crate::runs::subagents::Confinement;
use crate::workspace::{Call, Workspaces, find_root, find_root_within};

/// What a process was started with.
#[derive(Clone)]
pub struct ServerOptions {
    pub workspaces: Arc<Workspaces>,
    pub root: Option<PathBuf>,
    /// Whether no call may leave `root`.
    pub is_root_fixed: bool,
    pub toolsets: Vec<Toolset>,
    pub is_read_only: bool,
    /// Makes every call one within this subagent instance.
    pub instance: Option<Id>,
}

impl ServerOptions {
    pub fn everything(workspaces: Arc<Workspaces>, root: Option<PathBuf>) -> Self {
        Self {
            workspaces,
            root,
            is_root_fixed: false,
            toolsets: Toolset::ALL.into(),
            is_read_only: false,
            instance: None,
        }
    }

    pub fn tools(&self) -> impl Iterator<Item = &'static RegisteredTool> {
        let confinement = self
            .instance
            .map(|id| Confinement::of(&self.open_call()?, id));
        let is_allowed = move |name| {
            confinement
                .as_ref()
                .is_none_or(|it| it.as_ref().is_ok_and(|it| it.allows(name)))
        };
        TOOLS
            .iter()
            .filter(move |spec| self.includes(spec) && is_allowed(spec.info.name))
    }

    pub fn includes(&self, spec: &RegisteredTool) -> bool {
        spec.info
            .toolsets
            .iter()
            .any(|toolset| self.toolsets.contains(toolset))
            && (!self.is_read_only || spec.info.effect == Effect::Reads)
    }

    /// Fails with what to do if there is no such tool, or if it is switched off.
    pub(super) fn tool(&self, name: &str) -> Result<&'static RegisteredTool> {
        let Some(spec) = RegisteredTool::named(name) else {
            let names = Vec::from_iter(self.tools().map(|spec| spec.info.name)).join(", ");
            let name = excerpt(name, 60);
            return Err(Error::not_found(format!(
                "There is no tool `{name}`. Use one of: {names}."
            )));
        };
        if self.includes(spec) {
            return Ok(spec);
        }
        let mut absent = spec
            .info
            .toolsets
            .iter()
            .filter(|it| !self.toolsets.contains(it));
        Err(Error::denied(
            match absent.find_map(|it| Some((it, it.switch()?))) {
                Some((toolset, variable)) => format!(
                    "`{name}` is switched off. Set {variable}, or name its toolset, as in \
                 `agi-mcp --tools {toolset} call {name}`."
                ),
                None => format!(
                    "`{name}` is switched off by --tools or --read-only. Start agi-mcp without that \
                 flag to use it."
                ),
            },
        ))
    }

    /// The flags of `serve` that give another process these tools and no more.
    pub fn tool_flags(&self) -> Vec<String> {
        let names: Vec<_> = self.toolsets.iter().map(|toolset| toolset.name()).collect();
        let read_only = self.is_read_only.then(|| "--read-only".into());
        ["--tools".into(), names.join(",")]
            .into_iter()
            .chain(read_only)
            .collect()
    }

    /// The project of a call that names none.
    pub fn open_call(&self) -> Result<Call> {
        self.open_call_at(None)
    }

    /// Settles which project is served, and keeps every call within it.
    pub fn with_fixed_root(self) -> Result<Self> {
        let root = find_root(None, self.root.as_deref())?;
        Ok(Self {
            root: Some(root),
            is_root_fixed: true,
            ..self
        })
    }

    pub(super) fn open_call_at(&self, asked: Option<&Path>) -> Result<Call> {
        let root = match self.root.as_deref() {
            Some(served) if self.is_root_fixed => find_root_within(asked, served)?,
            flag => find_root(asked, flag)?,
        };
        Call::open(self.workspaces.open(&root))
    }
}
