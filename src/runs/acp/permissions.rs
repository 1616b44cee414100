//! Answers to an agent's requests for permission. Nobody is there to ask, so doubt refuses.

use std::path::{Component, Path};
use std::sync::Arc;

use agent_client_protocol::v1::schema::{
    PermissionOption, PermissionOptionKind, RequestPermissionOutcome, SelectedPermissionOutcome,
    ToolCallUpdateFields, ToolKind,
};

use super::{SERVER, without_secrets};
use crate::model::excerpt;
use crate::runs::subagents::{Definition, Instance, PermissionMode};
use crate::store::FOLDER;
use crate::workspace::Call;

/// A call must pass every mode and every list.
pub struct Policy {
    pub instance: Option<Instance>,
    /// The instance's own, and those of the instances around it.
    pub definitions: Vec<Arc<Definition>>,
    pub modes: Vec<PermissionMode>,
}

impl Policy {
    /// The mode to put the agent in. A loose one stops it asking, and then no list or hook would
    /// apply. To some agents `dontAsk` means refusing.
    pub fn agent_mode(&self) -> PermissionMode {
        let has_limits = self.definitions.iter().any(|it| {
            let lists_all = it
                .tools
                .as_ref()
                .is_none_or(|tools| tools.iter().any(|it| it == "all"));
            !lists_all || !it.disallowed_tools.is_empty() || !it.hooks.is_empty()
        });
        match self.modes.iter().min() {
            Some(PermissionMode::Plan) => PermissionMode::Plan,
            Some(mode) if !has_limits && *mode != PermissionMode::DontAsk => *mode,
            _ => PermissionMode::Default,
        }
    }

    /// Never an "always" option: the agent would keep it beyond this run.
    pub fn decide(
        &self,
        call: &Call,
        tool_call: &ToolCallUpdateFields,
        options: &[PermissionOption],
    ) -> RequestPermissionOutcome {
        let offered = |kind| options.iter().find(|option| option.kind == kind);
        let granted = self.judge(call, tool_call).and_then(|()| {
            offered(PermissionOptionKind::AllowOnce)
                .ok_or("it could not be allowed just once".into())
        });
        let chosen = granted.map(Some).unwrap_or_else(|why| {
            let title = tool_call
                .title
                .as_deref()
                .or(tool_call.name.as_deref())
                .unwrap_or("a tool call");
            let title = excerpt(&without_secrets(title), 80);
            call.warn(format!("The agent was refused `{title}`: {why}."));
            offered(PermissionOptionKind::RejectOnce)
        });
        chosen.map_or(RequestPermissionOutcome::Cancelled, |option| {
            RequestPermissionOutcome::Selected(SelectedPermissionOutcome::new(
                option.option_id.clone(),
            ))
        })
    }

    fn judge(&self, call: &Call, tool_call: &ToolCallUpdateFields) -> Result<(), String> {
        let (own_tool, kind) = (own_tool(tool_call), tool_call.kind.unwrap_or_default());
        let is_listed = |definition: &Definition| match own_tool {
            Some(tool) => definition.allows(tool),
            None => lists_allow(
                definition.tools.as_deref(),
                &definition.disallowed_tools,
                kind,
                tool_call.name.as_deref(),
            ),
        };
        if let Some(definition) = self.definitions.iter().find(|it| !is_listed(it)) {
            return Err(format!(
                "the tool lists of `{}` do not allow it",
                definition.name
            ));
        }
        // The server that gets the call runs the hooks for it.
        if own_tool.is_some() {
            return Ok(());
        }
        if let Some(mode) = self
            .modes
            .iter()
            .find(|it| !mode_allows(**it, tool_call, call.root()))
        {
            return Err(format!("the permissionMode {mode} does not allow it"));
        }
        let Some(instance) = &self.instance else {
            return Ok(());
        };
        let name = tool_call
            .name
            .as_deref()
            .filter(|name| usual_names(kind).contains(name));
        let name = name
            .or(usual_names(kind).first().copied())
            .or(tool_call.name.as_deref());
        let input = tool_call.raw_input.clone().unwrap_or_default();
        let verdict = instance.ask_hooks(call, name.unwrap_or("unknown"), &input);
        verdict.map_err(|objection| objection.message)
    }
}

/// The tool of this server that a call is to. ACP has no field for that, and agents spell it in
/// their own ways. A command's title is the model's text, and so proves nothing.
fn own_tool(tool_call: &ToolCallUpdateFields) -> Option<&str> {
    let is_untyped = tool_call.kind.unwrap_or_default() == ToolKind::Other;
    let name = tool_call
        .name
        .as_deref()
        .or(tool_call.title.as_deref().filter(|_| is_untyped))?;
    let prefixes = [
        format!("mcp__{SERVER}__"),
        format!("mcp.{SERVER}."),
        format!("{SERVER}/"),
    ];
    let tool = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix));
    let tool = tool.or_else(|| name.strip_suffix(&format!(" ({SERVER} MCP Server)")))?;
    let is_word = tool.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
    (is_word && !tool.contains("__")).then_some(tool)
}

/// What definitions call the tools of a kind.
fn usual_names(kind: ToolKind) -> &'static [&'static str] {
    match kind {
        ToolKind::Read => &["Read"],
        ToolKind::Search => &["Grep", "Glob", "LS"],
        ToolKind::Edit | ToolKind::Delete | ToolKind::Move => {
            &["Edit", "Write", "MultiEdit", "NotebookEdit"]
        }
        ToolKind::Execute => &["Bash", "execute_command"],
        ToolKind::Fetch => &["WebFetch", "WebSearch"],
        _ => &[],
    }
}

/// For one of the agent's own tools. A rule with a pattern, such as `Bash(git:*)`, forbids the
/// whole tool and grants none of it.
fn lists_allow(
    tools: Option<&[String]>,
    disallowed: &[String],
    kind: ToolKind,
    name: Option<&str>,
) -> bool {
    let usual = usual_names(kind);
    let is_known_by_name = name.is_some_and(|name| usual.contains(&name));
    // A tool that an agent names in its own way goes by all the usual names of its kind.
    let aliases = usual
        .iter()
        .copied()
        .filter(|it| !is_known_by_name || *it == "execute_command");
    let names: Vec<_> = aliases.chain(name).map(str::to_lowercase).collect();
    let means_it = |listed: &str| listed == "all" || names.contains(&listed.to_lowercase());
    let forbids = |listed: &String| {
        let tool = listed
            .split(['(', '*'])
            .next()
            .unwrap_or_default()
            .trim()
            .to_lowercase();
        let is_prefix = listed.contains('*') || tool.starts_with("mcp__");
        names.is_empty()
            || means_it(&tool)
            || (is_prefix && names.iter().any(|it| it.starts_with(&tool)))
    };
    let grants = |tools: &[String]| {
        // A list of this server's tools alone says nothing against reading the project.
        let names_agents_tools = tools.iter().any(|it| it.starts_with(char::is_uppercase));
        tools.iter().any(|it| means_it(it))
            || (matches!(kind, ToolKind::Read | ToolKind::Search) && !names_agents_tools)
    };
    !disallowed.iter().any(forbids) && tools.is_none_or(grants)
}

fn mode_allows(mode: PermissionMode, tool_call: &ToolCallUpdateFields, root: &Path) -> bool {
    let places = tool_call.locations.as_deref().unwrap_or_default();
    let within: Option<Vec<_>> = places.iter().map(|it| within(root, &it.path)).collect();
    // An edit in these could run a command, or loosen the agent's own limits.
    let is_ordinary = |path: &String| {
        !path.starts_with('.') && !path.contains("/.git/") && !path.contains(FOLDER)
    };
    match (tool_call.kind.unwrap_or_default(), within) {
        (ToolKind::SwitchMode, _) => false,
        _ if mode == PermissionMode::BypassPermissions => true,
        (_, None) => false,
        _ if mode == PermissionMode::DontAsk => true,
        (ToolKind::Read | ToolKind::Search, Some(paths)) => !paths.is_empty(),
        (ToolKind::Edit | ToolKind::Delete | ToolKind::Move, Some(paths)) => {
            mode == PermissionMode::AcceptEdits
                && !paths.is_empty()
                && paths.iter().all(is_ordinary)
        }
        _ => false,
    }
}

/// Where `path` really leads, from `root`, unless that is outside it. The file need not exist yet.
fn within(root: &Path, path: &Path) -> Option<String> {
    let path = root.join(path);
    let existing = path.ancestors().find(|it| it.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    if rest.components().any(|part| part == Component::ParentDir) {
        return None;
    }
    let real = existing.canonicalize().ok()?.join(rest);
    let inner = real.strip_prefix(root.canonicalize().ok()?).ok()?;
    Some(inner.to_string_lossy().replace('\\', "/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_cover_an_agents_own_tools_by_name_or_kind() {
        use ToolKind::*;
        let list = |names: &str| {
            names
                .split_whitespace()
                .map(String::from)
                .collect::<Vec<_>>()
        };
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
            let verdict = lists_allow(Some(&list(tools)), &list(disallowed), kind, name);
            assert_eq!(
                verdict, is_allowed,
                "{tools} but {disallowed}: {kind:?} {name:?}"
            );
        }
    }
}
