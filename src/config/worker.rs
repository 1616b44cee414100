//! The `worker` setting, which only the user's own config.json may hold.

use std::time::Duration;

use serde::Deserialize;

const USUAL_SECONDS: f64 = 1_800.0;

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum WorkerSetting {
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
    pub fn flaw(&self) -> Option<&'static str> {
        let Self::Acp(agent) = self else { return None };
        if agent
            .command
            .first()
            .is_none_or(|program| program.trim().is_empty())
        {
            return Some("its command must name a program");
        }
        agent
            .timeout_seconds
            .filter(|it| *it <= 0.0)
            .map(|_| "its timeoutSeconds must be above 0")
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
        let seconds = self.timeout_seconds.unwrap_or(USUAL_SECONDS);
        Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
    }
}
