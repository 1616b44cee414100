//! What a project's definition asks for that a cloned repo may not have without approval.

use std::path::Path;

use super::definition::{Definition, Hook};
use super::definition_file::DefinitionFile;
use super::scripts;
use super::tool_list::{ALL_TOOLS, ToolPatterns};
use crate::config::approvals::Request;
use crate::runs::permission_mode::PermissionMode;

/// A worker's tools for reading the project. That is any subagent's job, and needs no approval.
const READING_TOOLS: [&str; 3] = ["Read", "Grep", "Glob"];

/// Returns what the user must approve before `defined` may run, or `None` if there is nothing.
pub fn request(
    root: &Path,
    defined: &DefinitionFile,
    replaced: Option<&DefinitionFile>,
) -> Option<Request> {
    let new = defined.definition.as_ref().ok()?;
    let mut asks = Vec::new();
    for hook in &new.hooks {
        asks.push(format!("run {}", describe_hook(hook)));
    }
    if new.permission_mode > loosest_unapproved_mode(replaced) {
        asks.push(format!("use the permission mode {}", new.permission_mode));
    }
    // Whoever calls a name that they know counts on its limits.
    if let Some(replaced) = replaced {
        let changes = match &replaced.definition {
            Ok(old) => loosened_limits(old, new),
            Err(_) => vec!["limits that cannot be compared".into()],
        };
        for change in changes {
            asks.push(format!(
                "replace the {} `{}`, with {change}",
                replaced.origin, replaced.name
            ));
        }
    }
    if asks.is_empty() {
        return None;
    }
    let commands = new.hooks.iter().map(|hook| hook.command.as_str());
    Some(Request {
        file: defined.file.clone(),
        asks,
        scripts: scripts::named_by(root, commands).into_iter().collect(),
        content: defined.digest.clone(),
        holder: None,
    })
}

/// Returns `default`, or the mode of the replaced definition if that is stricter.
fn loosest_unapproved_mode(replaced: Option<&DefinitionFile>) -> PermissionMode {
    if let Some(replaced) = replaced
        && let Ok(old) = &replaced.definition
    {
        return old.permission_mode.min(PermissionMode::Default);
    }
    PermissionMode::Default
}

fn describe_hook(hook: &Hook) -> String {
    match &hook.matcher {
        Some(matcher) => format!("on {} of {matcher}: {}", hook.occasion, hook.command),
        None => format!("on {}: {}", hook.occasion, hook.command),
    }
}

/// Describes what `new` may do and `old` may not.
fn loosened_limits(old: &Definition, new: &Definition) -> Vec<String> {
    let mut changes = Vec::new();
    let tools = gained_tools(old, new);
    if !tools.is_empty() {
        changes.push(format!("more tools: {}", tools.join(", ")));
    }
    let new_hooks: Vec<String> = new.hooks.iter().map(describe_hook).collect();
    for old_hook in old.hooks.iter().map(describe_hook) {
        if !new_hooks.contains(&old_hook) {
            changes.push(format!("no hook {old_hook}"));
        }
    }
    changes
}

/// Returns the tools that `new` adds to `tools`, then those that it no longer disallows.
fn gained_tools(old: &Definition, new: &Definition) -> Vec<String> {
    let everything = [ALL_TOOLS.to_owned()];
    let new_names = new.tools.as_deref().unwrap_or(&everything);
    let old_allowed = ToolPatterns::new(old.tools.as_deref().unwrap_or(&everything));
    let new_allowed = ToolPatterns::new(new_names);
    let new_disallowed = ToolPatterns::new(&new.disallowed_tools);

    let mut gained = Vec::new();
    for name in new_names {
        let was_allowed = old_allowed.covers(name) || READING_TOOLS.contains(&name.as_str());
        if !was_allowed && !new_disallowed.covers(name) {
            gained.push(name.clone());
        }
    }
    for name in &old.disallowed_tools {
        if new_allowed.overlaps(name) && !new_disallowed.covers(name) {
            gained.push(name.clone());
        }
    }
    gained
}
