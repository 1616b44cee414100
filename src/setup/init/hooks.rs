//! Makes clients run `agi-mcp hook` when a conversation starts or was compacted.

use serde_json::{Value, json};

use super::client_config::{get_or_insert, is_our_program, wrong_type};
use super::context::InitContext;
use super::project_file::ProjectFile;
use super::report::SetupChange;
use crate::format::{Source, json};
use crate::model::Client;
use crate::model::{Diagnostic, Result};

/// The line is committed, so it must be silent for a teammate who lacks the program.
const COMMAND: &str = "command -v agi-mcp >/dev/null 2>&1 && agi-mcp hook || true";
const EVENT: &str = "SessionStart";

struct HookEdit {
    file: ProjectFile,
    edited: Source,
}

pub fn install(init: &mut InitContext) {
    let clients = init.requested_clients();
    let has_claude = clients.contains(&Client::Claude) || is_installed(init, Client::Claude);
    for client in clients {
        // VS Code runs Claude Code's hooks as well as its own, and would brief twice.
        if client == Client::VsCode && has_claude {
            continue;
        }
        let outcome = install_for(init, client);
        init.report.record(outcome);
    }
    if has_claude
        && is_installed(init, Client::VsCode)
        && let Some(path) = Client::VsCode.hooks_path()
    {
        init.report.warn(format!(
            "VS Code also runs Claude Code's hook, and so gets the briefing twice. Delete {path}."
        ));
    }
}

fn install_for(init: &InitContext, client: Client) -> Result<Option<SetupChange>> {
    let Some(HookEdit { file, edited }) = plan_edit(init, client)? else {
        return Ok(None);
    };
    let change = init.write_project_file(file, &edited, &format!("hook for {client}"))?;
    Ok(Some(change))
}

fn is_installed(init: &InitContext, client: Client) -> bool {
    matches!(plan_edit(init, client), Ok(None))
}

/// Returns the edit that adds the hook, or `None` if the client has the hook or takes none.
fn plan_edit(init: &InitContext, client: Client) -> Result<Option<HookEdit>> {
    let Some(path) = client.hooks_path() else {
        return Ok(None);
    };
    let file = ProjectFile::read(init.root(), path)?;
    let edited = file.parse(|config| with_hook(&config, hook_for(client)))?;
    Ok(edited.map(|edited| HookEdit { file, edited }))
}

/// Returns the hook in the client's form. It has no matcher, so it runs for every kind of start,
/// compaction included.
fn hook_for(client: Client) -> Value {
    let hook = json!({"type": "command", "command": COMMAND});
    if client == Client::VsCode {
        hook
    } else {
        json!({"hooks": [hook]})
    }
}

/// Returns the config with the hook added, or `None` if it is there already.
fn with_hook(config: &Source, hook: Value) -> Result<Option<Source>, Diagnostic> {
    let mut document = json::parse_object(&config.text)?;
    let Value::Object(events) = get_or_insert(&mut document, "hooks", json!({})) else {
        return Err(wrong_type(config, "hooks", "hooks by event"));
    };
    let Value::Array(hooks) = get_or_insert(events, EVENT, json!([])) else {
        return Err(wrong_type(config, EVENT, "a list of hooks"));
    };
    if hooks.iter().any(runs_our_hook) {
        return Ok(None);
    }
    hooks.push(hook);
    json::rewrite(config, &document).map(Some)
}

/// Returns whether a hook, or any in a group of hooks, runs `agi-mcp hook`.
///
/// A person's own spelling counts too, such as one with a path or with `--root`.
fn runs_our_hook(hook: &Value) -> bool {
    let command = hook["command"].as_str().unwrap_or_default();
    let mut words_from_program = command
        .split([' ', '"', '\'', ';', '\\'])
        .skip_while(|word| !is_our_program(word));
    if words_from_program.any(|word| word == "hook") {
        return true;
    }
    let group = hook["hooks"].as_array();
    group.is_some_and(|group| group.iter().any(runs_our_hook))
}
