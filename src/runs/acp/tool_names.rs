//! Which tool an agent's tool call is to, in the names that definitions use.

use agent_client_protocol::v1::schema::{ToolCallUpdateFields, ToolKind};

use super::launch::SERVER_NAME;

/// Stands for any tool that runs commands, whatever the agent calls it.
const EXECUTE_COMMAND: &str = "execute_command";

/// Returns the tool of this server that a call is to, if it is to one. ACP has no field for that,
/// and agents spell it in their own ways.
pub fn server_tool(tool_call: &ToolCallUpdateFields) -> Option<&str> {
    let name = match &tool_call.name {
        Some(name) => name,
        None if tool_call.kind.unwrap_or_default() == ToolKind::Other => {
            tool_call.title.as_ref()?
        }
        // A command's title is the model's text, and so proves nothing.
        None => return None,
    };
    let tool = name
        .strip_prefix(&format!("mcp__{SERVER_NAME}__"))
        .or_else(|| name.strip_prefix(&format!("mcp.{SERVER_NAME}.")))
        .or_else(|| name.strip_prefix(&format!("{SERVER_NAME}/")))
        .or_else(|| name.strip_suffix(&format!(" ({SERVER_NAME} MCP Server)")))?;
    let is_snake_case = tool.chars().all(|c| c.is_ascii_lowercase() || c == '_');
    (is_snake_case && !tool.contains("__")).then_some(tool)
}

/// One of the agent's own tools, as opposed to one of this server's.
pub struct AgentTool<'a> {
    pub kind: ToolKind,
    pub name: Option<&'a str>,
}

impl<'a> AgentTool<'a> {
    pub fn of(tool_call: &'a ToolCallUpdateFields) -> Self {
        Self {
            kind: tool_call.kind.unwrap_or_default(),
            name: tool_call.name.as_deref(),
        }
    }

    /// Returns the name that hooks are given: a usual one, if the tool's kind has any.
    pub fn name_for_hooks(&self) -> &str {
        let first_usual_name = usual_names(self.kind).first().copied();
        self.name_if_usual()
            .or(first_usual_name)
            .or(self.name)
            .unwrap_or("unknown")
    }

    /// Whether a definition's two lists let the tool through. An item with a pattern, such as
    /// `Bash(git:*)`, forbids the whole tool and grants none of it.
    pub fn is_allowed_by(&self, tools: Option<&[String]>, disallowed: &[String]) -> bool {
        if disallowed.iter().any(|item| self.is_forbidden_by(item)) {
            return false;
        }
        tools.is_none_or(|tools| self.is_granted_by(tools))
    }

    fn is_granted_by(&self, tools: &[String]) -> bool {
        if tools.iter().any(|item| self.is_named_by(item)) {
            return true;
        }
        // A list of this server's tools alone says nothing against reading the project.
        let lists_agent_tools = tools
            .iter()
            .any(|item| item.starts_with(char::is_uppercase));
        matches!(self.kind, ToolKind::Read | ToolKind::Search) && !lists_agent_tools
    }

    fn is_forbidden_by(&self, item: &str) -> bool {
        let aliases = self.lowercase_aliases();
        if aliases.is_empty() {
            // A tool of which nothing is known could be the forbidden one.
            return true;
        }
        let before_pattern = item.split(['(', '*']).next().unwrap_or_default();
        let stem = before_pattern.trim().to_lowercase();
        let is_prefix = item.contains('*') || stem.starts_with("mcp__");
        self.is_named_by(&stem) || (is_prefix && aliases.iter().any(|name| name.starts_with(&stem)))
    }

    fn is_named_by(&self, item: &str) -> bool {
        item == "all" || self.lowercase_aliases().contains(&item.to_lowercase())
    }

    /// Returns all the names that a list may use for the tool. One that the agent names in its own
    /// way goes by all the usual names of its kind.
    fn lowercase_aliases(&self) -> Vec<String> {
        let mut aliases = Vec::new();
        for &usual_name in usual_names(self.kind) {
            if self.name_if_usual().is_none() || usual_name == EXECUTE_COMMAND {
                aliases.push(usual_name.to_lowercase());
            }
        }
        if let Some(name) = self.name {
            aliases.push(name.to_lowercase());
        }
        aliases
    }

    fn name_if_usual(&self) -> Option<&str> {
        self.name
            .filter(|name| usual_names(self.kind).contains(name))
    }
}

/// Returns what definitions call the tools of a kind.
fn usual_names(kind: ToolKind) -> &'static [&'static str] {
    match kind {
        ToolKind::Read => &["Read"],
        ToolKind::Search => &["Grep", "Glob", "LS"],
        ToolKind::Edit | ToolKind::Delete | ToolKind::Move => {
            &["Edit", "Write", "MultiEdit", "NotebookEdit"]
        }
        ToolKind::Execute => &["Bash", EXECUTE_COMMAND],
        ToolKind::Fetch => &["WebFetch", "WebSearch"],
        _ => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(names: &str) -> Vec<String> {
        names.split_whitespace().map(String::from).collect()
    }

    #[test]
    fn lists_cover_an_agents_own_tools_by_name_or_kind() {
        use ToolKind::{Edit, Execute, Fetch, Other, Read};
        for (tools, disallowed, kind, name, is_allowed) in [
            ("Bash", "", Execute, Some("run_shell_command"), true),
            ("execute_command", "", Execute, Some("Bash"), true),
            ("Bash(git:*)", "", Execute, None, false),
            ("Edit", "", Edit, Some("Write"), false),
            ("think", "", Read, None, true),
            ("Bash", "", Read, None, false),
            ("all", "bash", Execute, None, false),
            ("all", "Bash(rm:*)", Execute, Some("Bash"), false),
            ("all", "Web*", Fetch, None, false),
            ("all", "mcp__db", Other, Some("mcp__db__query"), false),
            ("all", "Bash", Other, None, false),
            ("all", "Bash", Edit, None, true),
        ] {
            let tool = AgentTool { kind, name };
            assert_eq!(
                tool.is_allowed_by(Some(&list(tools)), &list(disallowed)),
                is_allowed,
                "{tools} but {disallowed}: {kind:?} {name:?}"
            );
        }
    }
}
