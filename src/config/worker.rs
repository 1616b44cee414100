//! The `worker` setting, which only the user's own config.json may hold.

use std::time::Duration;

use serde::Deserialize;

const DEFAULT_TIMEOUT_SECONDS: f64 = 1_800.0;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum WorkerSetting {
    /// The agent that made the call does the work itself.
    Host,
    Acp(Agent),
}

/// A coding agent that speaks the Agent Client Protocol.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Agent {
    pub command: Vec<String>,
    timeout_seconds: Option<f64>,
    pub permission_mode: Option<String>,
}

impl WorkerSetting {
    /// Fails with what is wrong, in words that follow "`worker` is wrong:".
    pub fn validate(&self) -> Result<(), &'static str> {
        let Self::Acp(agent) = self else {
            return Ok(());
        };
        let program = agent.command.first();
        if program.is_none_or(|program| program.trim().is_empty()) {
            return Err("its command must name a program");
        }
        if agent.timeout_seconds.is_some_and(|seconds| seconds <= 0.0) {
            return Err("its timeoutSeconds must be above 0");
        }
        Ok(())
    }

    pub fn into_agent(self) -> Option<Agent> {
        match self {
            Self::Host => None,
            Self::Acp(agent) => Some(agent),
        }
    }
}

impl Agent {
    pub fn time_limit(&self) -> Duration {
        let seconds = self.timeout_seconds.unwrap_or(DEFAULT_TIMEOUT_SECONDS);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}
