//! Adds the hook to the events of a client's JSON config.

use serde_json::{Value, json};

use super::events::{HookEvent, events_of};
use crate::format::{Source, json};
use crate::model::{Client, Diagnostic, JsonObject};
use crate::setup::init::client_config::{get_or_insert, is_our_program, wrong_type};

/// The line is committed, so it must be silent for a teammate who lacks the program. Codex ties
/// its approval to this text, so it must never change.
const COMMAND: &str = "command -v agi-mcp >/dev/null 2>&1 && agi-mcp hook || true";
/// Copilot refuses a tool call whose hook exits with anything but 0.
const POWERSHELL_COMMAND: &str =
    "if (Get-Command agi-mcp -ErrorAction SilentlyContinue) { agi-mcp hook }; exit 0";
/// Cursor has one line for all shells, and goes on if the program is not found.
const PORTABLE_COMMAND: &str = "agi-mcp hook";
/// VS Code reads the first, and its Copilot harness the second.
const WINDOWS_KEYS: [&str; 2] = ["windows", "powershell"];

/// Returns the config with the hook at each of the client's events, or `None` if it is so already.
///
/// A hook goes after those that are there, since Codex ties its approval to a hook's position too.
pub fn with_hooks(client: Client, config: &Source) -> Result<Option<Source>, Diagnostic> {
    let before = json::parse_object(&config.text)?;
    let command = command_for(client, &before);
    let mut document = before.clone();
    if matches!(client, Client::Cursor | Client::VsCode) {
        get_or_insert(&mut document, "version", json!(1));
    }
    let Value::Object(events) = get_or_insert(&mut document, "hooks", json!({})) else {
        return Err(wrong_type(config, "hooks", "hooks by event"));
    };
    for event in events_of(client) {
        let Value::Array(hooks) = get_or_insert(events, event.name, json!([])) else {
            return Err(wrong_type(config, event.name, "a list of hooks"));
        };
        if our_command(hooks).is_none() {
            hooks.push(hook_for(client, event, command));
        }
        if client == Client::VsCode {
            add_windows_commands(hooks);
        }
    }
    if document == before {
        return Ok(None);
    }
    json::rewrite(config, &document).map(Some)
}

/// Returns whether the config runs `agi-mcp hook` at the event.
pub fn runs_at(document: &JsonObject, event: &HookEvent) -> bool {
    command_at(document, event).is_some()
}

fn command_at<'a>(document: &'a JsonObject, event: &HookEvent) -> Option<&'a str> {
    our_command(document.get("hooks")?[event.name].as_array()?)
}

/// Returns the line for new events. A person's own spelling, such as one with a path, is taken up,
/// unless it runs more than our program.
fn command_for(client: Client, document: &JsonObject) -> &str {
    let runs_only_ours = |line: &&str| !line.contains([';', '&', '|', '<', '>', '(', '`', '\n']);
    let own = events_of(client)
        .iter()
        .find_map(|event| command_at(document, event))
        .filter(runs_only_ours);
    match own {
        Some(line) => line,
        None if client == Client::Cursor => PORTABLE_COMMAND,
        None => COMMAND,
    }
}

fn hook_for(client: Client, event: &HookEvent, command: &str) -> Value {
    let mut entry = JsonObject::new();
    if let Some(matcher) = event.matcher {
        entry.insert("matcher".into(), matcher.into());
    }
    let hook = json!({"type": "command", "command": command});
    match client {
        Client::VsCode => return hook,
        Client::Cursor => entry.insert("command".into(), command.into()),
        _ => entry.insert("hooks".into(), json!([hook])),
    };
    entry.into()
}

fn add_windows_commands(hooks: &mut [Value]) {
    for hook in hooks {
        if hook["command"] == COMMAND
            && let Value::Object(hook) = hook
        {
            for key in WINDOWS_KEYS {
                get_or_insert(hook, key, POWERSHELL_COMMAND.into());
            }
        }
    }
}

/// Returns the first line that runs `agi-mcp hook`, among hooks or groups of them.
fn our_command(hooks: &[Value]) -> Option<&str> {
    hooks.iter().find_map(|hook| {
        let mut lines = ["command", "bash"]
            .into_iter()
            .filter_map(|key| hook[key].as_str());
        lines
            .find(|line| runs_our_hook(line))
            .or_else(|| our_command(hook["hooks"].as_array()?))
    })
}

/// A person's own spelling counts too, such as one with a path or with `--root`.
fn runs_our_hook(line: &str) -> bool {
    line.split([' ', '"', '\'', ';', '\\'])
        .skip_while(|word| !is_our_program(word))
        .any(|word| word == "hook")
}
