//! The groups of tools that `--tools` switches on and off.

use crate::agentapi;
use crate::model::word_enum;

word_enum!(Toolset {
    Core = "core",
    Notepad = "notepad",
    Project = "project",
    State = "state",
    Gotcha = "gotcha",
    Atlas = "atlas",
    Subagents = "subagents",
    Graph = "graph",
    AgentApi = "agentapi",
});

impl Toolset {
    /// Returns the toolsets that are on without `--tools`.
    pub fn defaults() -> Vec<Self> {
        let is_on = |toolset: &Self| *toolset != Self::AgentApi || agentapi::is_configured();
        Self::ALL.iter().copied().filter(is_on).collect()
    }

    /// Returns the environment variable that switches this toolset on, if it is off by default.
    pub(super) fn enabling_variable(self) -> Option<&'static str> {
        (self == Self::AgentApi).then_some(agentapi::URL_VARIABLE)
    }
}
