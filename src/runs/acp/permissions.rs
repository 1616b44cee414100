//! Answers to an agent's requests for permission. Nobody is there to ask, so doubt means no.

use std::path::Path;
use std::sync::Arc;

use agent_client_protocol::v1::schema::{
    PermissionOption, PermissionOptionKind, RequestPermissionOutcome, SelectedPermissionOutcome,
    ToolCallContent, ToolCallUpdateFields, ToolKind,
};

use super::redact::without_secrets;
use super::tool_names::{AgentTool, server_tool};
use crate::model::{LinkPolicy, RepoPath, Result, excerpt};
use crate::runs::permission_mode::PermissionMode;
use crate::runs::subagents::{self, Definition, Instance, Origin};
use crate::store::FOLDER;
use crate::workspace::Call;

/// What a spawned agent may do. A tool call must pass every mode and every definition.
pub struct AgentLimits {
    /// The instance that the agent is, or works within.
    pub instance: Option<Instance>,
    /// The definitions of the instance's ancestors, and last its own.
    pub definitions: Vec<Arc<Definition>>,
    modes: Vec<PermissionMode>,
}

impl AgentLimits {
    /// Returns the limits of an agent that is `subagent`. One that is no subagent has `user_mode`,
    /// within the limits of the instance that `call` was made in.
    pub fn new(
        call: &Call,
        subagent: Option<&Instance>,
        user_mode: PermissionMode,
    ) -> Result<Self> {
        let instance = match (subagent, call.instance_id()) {
            (Some(subagent), _) => Some(subagent.clone()),
            (None, Some(caller_id)) => Some(Instance::find(call, caller_id)?),
            (None, None) => None,
        };
        let definitions = match &instance {
            Some(instance) => instance.definitions(call)?,
            None => Vec::new(),
        };
        let mut modes = Vec::new();
        for definition in &definitions {
            match subagents::find(call, &definition.name) {
                Ok(found) if found.defined.origin == Origin::BuiltIn => modes.push(user_mode),
                _ => modes.push(definition.permission_mode),
            }
        }
        if subagent.is_none() {
            modes.push(user_mode);
        }
        Ok(Self {
            instance,
            definitions,
            modes,
        })
    }

    /// Returns the mode to put the agent in.
    pub fn agent_mode(&self) -> PermissionMode {
        let has_lists_or_hooks = self
            .definitions
            .iter()
            .any(|definition| definition.has_lists_or_hooks());
        match self.modes.iter().min() {
            Some(PermissionMode::Plan) => PermissionMode::Plan,
            // To some agents `dontAsk` means refusing.
            Some(PermissionMode::DontAsk) | None => PermissionMode::Default,
            // A loose mode stops the agent asking, and then no list or hook would apply.
            Some(_) if has_lists_or_hooks => PermissionMode::Default,
            Some(strictest) => *strictest,
        }
    }

    /// Picks one of `options`, and warns of a refusal. Returns `None` if it refuses and no option
    /// does. An agent may keep an "always" beyond this run, so it never allows in that way, and
    /// refuses in that way only if it must.
    pub fn decide(
        &self,
        call: &Call,
        tool_call: &ToolCallUpdateFields,
        options: &[PermissionOption],
    ) -> Option<RequestPermissionOutcome> {
        let why_refused = match self.check(call, tool_call) {
            Ok(()) => match select(options, PermissionOptionKind::AllowOnce) {
                Some(allowed) => return Some(allowed),
                None => "it could not be allowed just once".into(),
            },
            Err(why) => why,
        };
        let title = tool_call.title.as_deref().or(tool_call.name.as_deref());
        let title = excerpt(&without_secrets(title.unwrap_or("a tool call")), 80);
        call.warn(format!("The agent was refused `{title}`: {why_refused}."));
        select(options, PermissionOptionKind::RejectOnce)
            .or_else(|| select(options, PermissionOptionKind::RejectAlways))
    }

    /// Fails with the reason if the tool lists, the modes or the hooks refuse the call.
    fn check(&self, call: &Call, tool_call: &ToolCallUpdateFields) -> Result<(), String> {
        if let Some(tool) = server_tool(tool_call) {
            // The server that gets the call runs the hooks for it.
            return self.check_lists(|definition| definition.allows(tool));
        }
        let tool = AgentTool::of(tool_call);
        self.check_lists(|definition| {
            tool.is_allowed_by(definition.tools.as_deref(), &definition.disallowed_tools)
        })?;
        for &mode in &self.modes {
            if !mode_allows(mode, tool_call, call.root()) {
                return Err(format!("the permissionMode {mode} does not allow it"));
            }
        }
        if let Some(instance) = &self.instance {
            let input = tool_call.raw_input.clone().unwrap_or_default();
            instance
                .run_pre_tool_hooks(call, tool.name_for_hooks(), &input)
                .map_err(|objection| objection.message)?;
        }
        Ok(())
    }

    fn check_lists(&self, allows: impl Fn(&Definition) -> bool) -> Result<(), String> {
        for definition in &self.definitions {
            if !allows(definition) {
                let name = &definition.name;
                return Err(format!("the tool lists of `{name}` do not allow it"));
            }
        }
        Ok(())
    }
}

/// Returns the outcome that selects the option of this kind, if the agent offers one.
fn select(
    options: &[PermissionOption],
    kind: PermissionOptionKind,
) -> Option<RequestPermissionOutcome> {
    let option = options.iter().find(|option| option.kind == kind)?;
    let selected = SelectedPermissionOutcome::new(option.option_id.clone());
    Some(RequestPermissionOutcome::Selected(selected))
}

fn mode_allows(mode: PermissionMode, tool_call: &ToolCallUpdateFields, root: &Path) -> bool {
    let kind = tool_call.kind.unwrap_or_default();
    if kind == ToolKind::SwitchMode {
        return false;
    }
    if mode == PermissionMode::BypassPermissions {
        return true;
    }
    let Some(paths) = paths_in_project(tool_call, root) else {
        return false;
    };
    if mode == PermissionMode::DontAsk {
        return true;
    }
    if paths.is_empty() {
        return false;
    }
    match kind {
        ToolKind::Read | ToolKind::Search => true,
        ToolKind::Edit | ToolKind::Delete | ToolKind::Move => {
            mode == PermissionMode::AcceptEdits && !paths.iter().any(is_protected)
        }
        _ => false,
    }
}

/// Returns where the call's paths really lead, or `None` if one leads out of the project.
fn paths_in_project(tool_call: &ToolCallUpdateFields, root: &Path) -> Option<Vec<RepoPath>> {
    let mut paths = Vec::new();
    for location in tool_call.locations.iter().flatten() {
        paths.push(&location.path);
    }
    // `locations` is optional, and a diff names its file itself.
    for content in tool_call.content.iter().flatten() {
        if let ToolCallContent::Diff(diff) = content {
            paths.push(&diff.path);
        }
    }
    paths
        .into_iter()
        .map(|path| RepoPath::resolve(root, path, LinkPolicy::FollowAllowingNew).ok())
        .collect()
}

/// Whether an edit there could run a command, or loosen the agent's own limits.
fn is_protected(path: &RepoPath) -> bool {
    let path = path.to_string().replace('\\', "/");
    path.starts_with('.') || path.contains("/.git/") || path.contains(FOLDER)
}
