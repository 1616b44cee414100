//! Which worker a run gets, by the user's config.

use super::permission_mode::PermissionMode;
use crate::config::{Agent, SettingKey};
use crate::model::{Error, Result, Status, word_enum};
use crate::workspace::Call;

/// How deep subagents, and spawned agents, may nest.
pub const MAX_DEPTH: usize = 3;
/// Holds the number of spawned agents above this process. An agent passes it on to whatever it
/// starts, so it also reaches an agi-mcp that the agent loads from its own settings.
pub const DEPTH_VARIABLE: &str = "AGI_MCP_DEPTH";

word_enum!(
    /// Who does the thinking: the calling agent, or one that is spawned for the run.
    Worker { Host = "host", Acp = "acp" }
);

impl Worker {
    /// Returns the worker that a new run gets.
    pub fn configured(call: &Call) -> Result<Self> {
        match configured_agent(call)? {
            Some(_) => Ok(Self::Acp),
            None => Ok(Self::Host),
        }
    }

    /// Returns the status of this worker's runs while a step is due.
    pub(super) fn busy_status(self) -> Status {
        match self {
            Self::Host => Status::Waiting,
            Self::Acp => Status::Running,
        }
    }
}

/// Returns the user's agent, if there is one. Fails if it may not be started from here.
pub fn configured_agent(call: &Call) -> Result<Option<&Agent>> {
    let Some(agent) = &call.policy().config_for(SettingKey::Worker)?.agent else {
        return Ok(None);
    };
    if spawn_depth() >= MAX_DEPTH {
        return Err(Error::limit(format!(
            "Spawned agents nest at most {MAX_DEPTH} deep. Do this task yourself."
        )));
    }
    // Fails on a misspelt mode before a run is started with it.
    configured_mode(agent)?;
    Ok(Some(agent))
}

/// Returns the user's `worker.permissionMode`. It applies to tasks and to the built-in subagents,
/// whose mode nobody else has chosen.
pub fn configured_mode(agent: &Agent) -> Result<PermissionMode> {
    let Some(mode) = &agent.permission_mode else {
        return Ok(PermissionMode::Default);
    };
    mode.parse().map_err(|why| {
        Error::invalid(format!(
            "worker.permissionMode in the user's config.json is wrong: {why}."
        ))
    })
}

/// Returns the number of spawned agents above this process.
pub fn spawn_depth() -> usize {
    let depth = std::env::var(DEPTH_VARIABLE).unwrap_or_default();
    depth.parse().unwrap_or(0)
}
