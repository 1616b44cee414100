//! Which of the registered tools a process offers.
//!
//! This is apart from `options.rs` because tools use the options, and the registry uses the tools.

use super::info::Effect;
use super::options::ServerOptions;
use super::registry::{RegisteredTool, TOOLS};
use super::toolset::Toolset;
use crate::model::{Error, Result, excerpt};
use crate::runs::subagents::Confinement;

/// Returns the tools of these sets that touch nothing but memory.
pub fn memory_tool_names(toolsets: &[Toolset]) -> Vec<&'static str> {
    let mut names = Vec::new();
    for RegisteredTool { info, .. } in &TOOLS {
        // A step that is submitted moves a run on, which may start its worker or its hooks.
        let moves_a_run = info.effect != Effect::Reads
            && info
                .toolsets
                .iter()
                .any(|set| matches!(set, Toolset::Atlas | Toolset::Subagents));
        let is_chosen = info.toolsets.iter().any(|set| toolsets.contains(set));
        if is_chosen && !info.is_open_world && !moves_a_run {
            names.push(info.name);
        }
    }
    names
}

impl ServerOptions {
    /// Returns the tools that both the flags and the process's instance allow.
    pub fn tools(&self) -> impl Iterator<Item = &'static RegisteredTool> {
        let confinement = self.confinement();
        TOOLS.iter().filter(move |tool| {
            self.includes(tool)
                && match &confinement {
                    Ok(None) => true,
                    Ok(Some(confinement)) => confinement.allows(tool.info.name),
                    // An instance whose limits cannot be read gets no tools.
                    Err(_) => false,
                }
        })
    }

    /// Returns whether `--tools` and `--read-only` allow the tool.
    pub fn includes(&self, tool: &RegisteredTool) -> bool {
        let toolsets = tool.info.toolsets;
        let is_switched_on = toolsets.iter().any(|set| self.toolsets.contains(set));
        is_switched_on && (!self.is_read_only || tool.info.effect == Effect::Reads)
    }

    /// Looks a tool up by name. Fails if there is no such tool, or if it is switched off.
    pub(super) fn tool(&self, name: &str) -> Result<&'static RegisteredTool> {
        match RegisteredTool::named(name) {
            Some(tool) if self.includes(tool) => Ok(tool),
            Some(tool) => Err(self.switched_off_error(tool)),
            None => Err(self.unknown_tool_error(name)),
        }
    }

    fn confinement(&self) -> Result<Option<Confinement>> {
        let Some(instance) = self.instance else {
            return Ok(None);
        };
        Confinement::of(&self.open_call()?, instance).map(Some)
    }

    fn unknown_tool_error(&self, name: &str) -> Error {
        let names: Vec<_> = self.tools().map(|tool| tool.info.name).collect();
        Error::not_found(format!(
            "There is no tool `{}`. Use one of: {}.",
            excerpt(name, 60),
            names.join(", ")
        ))
    }

    fn switched_off_error(&self, tool: &RegisteredTool) -> Error {
        let name = tool.info.name;
        if self.is_idle() {
            return Error::denied(format!(
                "`{name}` is switched off, as this project has no store. The user can start one \
                 with `agi-mcp init`, and then restart the client."
            ));
        }
        for toolset in tool.info.toolsets {
            if !self.toolsets.contains(toolset)
                && let Some(variable) = toolset.enabling_variable()
            {
                return Error::denied(format!(
                    "`{name}` is switched off. Set {variable}, or name its toolset, as in \
                     `agi-mcp --tools {toolset} call {name}`."
                ));
            }
        }
        Error::denied(format!(
            "`{name}` is switched off by --tools or --read-only. Start agi-mcp without that \
             flag to use it."
        ))
    }
}
