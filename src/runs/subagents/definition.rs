//! What a subagent is: a prompt, a model, and the limits that it works within.

use std::time::Duration;

use regex::Regex;

use super::tool_list::{self, ALL_TOOLS, ToolPatterns};
use crate::model::word_enum;
use crate::runs::permission_mode::PermissionMode;

/// The name that asks for a subagent to be chosen. No definition may have it.
pub const AUTO: &str = "auto";
/// The `model` that leaves the worker's own in place.
pub const INHERIT_MODEL: &str = "inherit";

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub description: String,
    pub prompt: String,
    /// `inherit`, a family such as `haiku`, or a full id.
    pub model: String,
    pub permission_mode: PermissionMode,
    /// `None` allows all. Both lists may name this server's tools and the worker's own.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub hooks: Vec<Hook>,
    pub skills: Vec<String>,
    pub color: Option<String>,
}

impl Definition {
    /// Whether the tool lists allow one of this server's tools.
    pub fn allows(&self, tool: &str) -> bool {
        let is_granted = match &self.tools {
            Some(tools) => ToolPatterns::new(tools).grants(tool),
            None => true,
        };
        is_granted && !tool_list::forbids(&self.disallowed_tools, tool)
    }

    /// Whether it sets any limit besides its permission mode.
    pub fn has_lists_or_hooks(&self) -> bool {
        let grants_all = match &self.tools {
            Some(tools) => tools.iter().any(|tool| tool == ALL_TOOLS),
            None => true,
        };
        !grants_all || !self.disallowed_tools.is_empty() || !self.hooks.is_empty()
    }
}

word_enum!(
    /// The kind of event that a hook runs on.
    Occasion {
        PreToolUse = "PreToolUse",
        PostToolUse = "PostToolUse",
        SubagentStart = "SubagentStart",
        SubagentStop = "SubagentStop",
    }
);

#[derive(Clone, Debug)]
pub struct Hook {
    pub occasion: Occasion,
    /// Matches the tool's name, or the subagent's when it starts or stops. `None` matches all.
    pub matcher: Option<Regex>,
    pub command: String,
    pub time_limit: Duration,
}
