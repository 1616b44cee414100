//! Registers the server in the project config of each MCP client.
//!
//! These files are committed, so they name the program and never its path.

use std::env;

use serde_json::{Value, json};
use toml_edit::Item;

use super::client_config::{PROGRAM, get_or_insert, is_our_program, wrong_type, wrong_type_at};
use super::context::InitContext;
use super::project_file::{ProjectFile, gap_after, parse_toml};
use super::report::SetupChange;
use crate::format::source::Splice;
use crate::format::{Source, json};
use crate::model::Client;
use crate::model::{Diagnostic, Result};

const EXPECTED_SERVERS: &str = "servers by name";
const TOML_SERVERS_KEY: &str = "mcp_servers";

pub fn register(init: &mut InitContext) {
    for client in init.requested_clients() {
        let outcome = register_with(init, client);
        init.report.record(outcome);
    }
    if !init.options.clients.is_empty() && !is_on_path() {
        init.report.warn(format!(
            "{PROGRAM} is not on your PATH, where clients will look for it. Add its folder to PATH."
        ));
    }
}

/// Adds the server to the first of the client's config files that exists, unless any has it.
fn register_with(init: &InitContext, client: Client) -> Result<Option<SetupChange>> {
    let mut edits = Vec::new();
    for path in client.config_paths() {
        let file = ProjectFile::read(init.root(), path)?;
        let Some(edited) = file.parse(|config| with_server(client, &config))? else {
            return Ok(None);
        };
        edits.push((file, edited));
    }
    let first_existing = edits.iter().position(|(file, _)| file.exists());
    let (file, edited) = edits.swap_remove(first_existing.unwrap_or(0));
    let change = init.write_project_file(file, &edited, &format!("server for {client}"))?;
    Ok(Some(change))
}

fn is_on_path() -> bool {
    let program = format!("{PROGRAM}{}", env::consts::EXE_SUFFIX);
    let path = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&path).any(|folder| folder.join(&program).is_file())
}

/// Returns the config with the server added, or `None` if it is there already.
fn with_server(client: Client, config: &Source) -> Result<Option<Source>, Diagnostic> {
    let in_cwd = json!({"command": PROGRAM, "args": ["serve"]});
    // An editor may start a server elsewhere than in the folder that it has open.
    let args = ["serve", "--root", "${workspaceFolder}"];
    let in_workspace = json!({"type": "stdio", "command": PROGRAM, "args": args});
    match client {
        Client::Claude | Client::Gemini => add_to_json(config, "mcpServers", in_cwd),
        Client::Cursor => add_to_json(config, "mcpServers", in_workspace),
        Client::VsCode => add_to_json(config, "servers", in_workspace),
        Client::OpenCode => {
            let local = json!({"type": "local", "command": [PROGRAM, "serve"]});
            add_to_json(config, "mcp", local)
        }
        Client::Codex => add_to_toml(config),
    }
}

/// Returns whether a server has our name or runs our program. It stays as a person set it up.
fn is_our_server(name: &str, program: Option<&str>) -> bool {
    name == PROGRAM || program.is_some_and(is_our_program)
}

fn add_to_json(config: &Source, key: &str, server: Value) -> Result<Option<Source>, Diagnostic> {
    let mut document = json::parse_object(&config.text)?;
    let Value::Object(servers) = get_or_insert(&mut document, key, json!({})) else {
        return Err(wrong_type(config, key, EXPECTED_SERVERS));
    };
    for (name, existing) in servers.iter() {
        let command = &existing["command"];
        let program = command.as_str().or(command[0].as_str());
        if is_our_server(name, program) {
            return Ok(None);
        }
    }
    servers.insert(PROGRAM.into(), server);
    json::rewrite(config, &document).map(Some)
}

/// Splices the text, since printing the parsed document again would change its line ends.
fn add_to_toml(config: &Source) -> Result<Option<Source>, Diagnostic> {
    let document = parse_toml(&config.text)?;
    let servers = document.get(TOML_SERVERS_KEY);
    if let Some(servers) = servers {
        let Some(table) = servers.as_table_like() else {
            let offset = servers.span().map(|span| span.start);
            return Err(wrong_type_at(
                config,
                offset,
                TOML_SERVERS_KEY,
                EXPECTED_SERVERS,
            ));
        };
        for (name, existing) in table.iter() {
            if is_our_server(name, existing.get("command").and_then(Item::as_str)) {
                return Ok(None);
            }
        }
    }
    let edited = config.spliced(vec![toml_splice(&config.text, servers)]);
    if !toml_has_server(&edited.text) {
        let message = "the server cannot be added here";
        return Err(Diagnostic::new(1, message, "Add it in an editor"));
    }
    Ok(Some(edited))
}

/// Returns the splice that adds the server: a table at the end, or a member of an inline table.
fn toml_splice(text: &str, servers: Option<&Item>) -> Splice {
    let command = format!("command = \"{PROGRAM}\"");
    let args = "args = [\"serve\"]";
    // No later header may add to an inline table.
    if let Some(servers) = servers
        && let Some(table) = servers.as_inline_table()
        && let Some(span) = servers.span()
    {
        let separator = if table.is_empty() { " " } else { "," };
        let member = format!(" {PROGRAM} = {{ {command}, {args} }}{separator}");
        let after_brace = span.start + 1;
        return Splice::insert(after_brace, member);
    }
    let gap = gap_after(text);
    let table = format!("{gap}[{TOML_SERVERS_KEY}.{PROGRAM}]\n{command}\n{args}\n");
    Splice::insert(text.len(), table)
}

fn toml_has_server(text: &str) -> bool {
    let Ok(document) = parse_toml(text) else {
        return false;
    };
    let servers = document.get(TOML_SERVERS_KEY);
    servers.is_some_and(|servers| servers.get(PROGRAM).is_some())
}

#[cfg(test)]
mod tests;
