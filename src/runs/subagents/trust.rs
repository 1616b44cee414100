//! What a project's definition asks for that a cloned repo may not have unasked.

use std::path::Path;

use super::catalog::DefinitionFile;
use super::definition::{Definition, PermissionMode};
use super::hooks::Hook;
use super::{scripts, tool_list};
use crate::config::approvals::Request;

/// A worker's tools for reading the project, which is any subagent's job.
const READERS: [&str; 3] = ["Read", "Grep", "Glob"];

pub fn request(
    root: &Path,
    defined: &DefinitionFile,
    replaced: Option<&DefinitionFile>,
) -> Option<Request> {
    let new = defined.definition.as_ref().ok()?;
    let mut asks: Vec<_> = new
        .hooks
        .iter()
        .map(|hook| format!("run {}", described(hook)))
        .collect();
    let old = replaced.and_then(|it| it.definition.as_ref().ok());
    let usual = old.map_or(PermissionMode::Default, |it| {
        it.permission_mode.min(PermissionMode::Default)
    });
    if new.permission_mode > usual {
        asks.push(format!("use the permission mode {}", new.permission_mode));
    }
    // Whoever calls a name that they know counts on its limits.
    if let Some(replaced) = replaced {
        let gains = old.map_or(vec!["limits that cannot be compared".into()], |old| {
            gains(old, new)
        });
        let (origin, name) = (replaced.origin, &replaced.name);
        asks.extend(
            gains
                .iter()
                .map(|gain| format!("replace the {origin} `{name}`, with {gain}")),
        );
    }
    if asks.is_empty() {
        return None;
    }
    let scripts = scripts::named_by(root, new.hooks.iter().map(|hook| &*hook.command));
    let scripts = scripts.into_iter().collect();
    Some(Request {
        file: defined.file.clone(),
        asks,
        scripts,
        content: defined.digest.clone(),
    })
}

fn described(
    Hook {
        occasion,
        command,
        matcher,
        ..
    }: &Hook,
) -> String {
    let only = matcher
        .as_ref()
        .map(|matcher| format!(" of {matcher}"))
        .unwrap_or_default();
    format!("on {occasion}{only}: {command}")
}

/// What `new` may do and `old` may not.
fn gains(old: &Definition, new: &Definition) -> Vec<String> {
    let everything = [tool_list::ALL.to_owned()];
    let [had, has] = [old, new].map(|it| it.tools.as_deref().unwrap_or(&everything));
    let is_barred = |name: &str| tool_list::covers(&new.disallowed_tools, name);
    let added = has.iter().filter(|name| {
        !tool_list::covers(had, name) && !READERS.contains(&name.as_str()) && !is_barred(name)
    });
    let unbarred = old.disallowed_tools.iter().filter(|name| {
        !is_barred(name) && !tool_list::intersection(has, std::slice::from_ref(name)).is_empty()
    });
    let tools: Vec<&str> = added.chain(unbarred).map(String::as_str).collect();
    let kept: Vec<_> = new.hooks.iter().map(described).collect();
    let dropped = old
        .hooks
        .iter()
        .map(described)
        .filter(|hook| !kept.contains(hook));
    let tools = (!tools.is_empty()).then(|| format!("more tools: {}", tools.join(", ")));
    tools
        .into_iter()
        .chain(dropped.map(|hook| format!("no hook {hook}")))
        .collect()
}
