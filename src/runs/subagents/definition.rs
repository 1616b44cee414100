//! What a subagent is: a prompt, a model, and the limits that it works within.

use super::hooks::Hook;
use super::tool_list;
use crate::model::word_enum;

word_enum!(
/// From the tightest to the loosest.
PermissionMode {
    Plan = "plan",
    Default = "default",
    AcceptEdits = "acceptEdits",
    DontAsk = "dontAsk",
    BypassPermissions = "bypassPermissions",
});

#[derive(Clone, Debug)]
pub struct Definition {
    pub name: String,
    pub description: String,
    pub prompt: String,
    /// `inherit`, a family such as `haiku`, or a full id.
    pub model: String,
    pub permission_mode: PermissionMode,
    /// `None` allows all. The lists may name this server's tools and the worker's own.
    pub tools: Option<Vec<String>>,
    pub disallowed_tools: Vec<String>,
    pub hooks: Vec<Hook>,
    pub skills: Vec<String>,
    pub color: Option<String>,
}

impl Definition {
    /// For one of this server's tools.
    pub fn allows(&self, tool: &str) -> bool {
        self.tools
            .as_deref()
            .is_none_or(|names| tool_list::grants(names, tool))
            && !tool_list::bars(&self.disallowed_tools, tool)
    }
}
