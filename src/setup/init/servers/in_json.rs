//! The server's entry in a JSON config.

use serde_json::{Value, json};

use super::arguments::with_toolsets;
use crate::format::{Source, json};
use crate::model::{Client, Diagnostic, JsonObject};
use crate::setup::init::client_config::{
    EXPECTED_SERVERS, PROGRAM, get_or_insert, is_our_program, is_our_server, not_our_program,
    wrong_type,
};

/// Returns the name of our server's entry, if the config has one.
pub fn name_in(client: Client, config: &Source) -> Result<Option<String>, Diagnostic> {
    let mut document = json::parse_object(&config.text)?;
    Ok(our_name(servers_in(&mut document, client, config)?))
}

pub fn with_server(
    client: Client,
    config: &Source,
    toolsets: Option<&str>,
) -> Result<Option<Source>, Diagnostic> {
    let before = json::parse_object(&config.text)?;
    let mut document = before.clone();
    // OpenCode would add this at its first start, and so change a file that was just committed.
    if client == Client::OpenCode && before.is_empty() {
        document.insert("$schema".into(), "https://opencode.ai/config.json".into());
    }
    let servers = servers_in(&mut document, client, config)?;
    let name = our_name(servers).unwrap_or_else(|| PROGRAM.into());
    let entry = servers.entry(&name).or_insert_with(|| new_entry(client));
    if toolsets.is_some() && set_toolsets(entry, toolsets).is_none() {
        return Err(not_our_program(config, &name));
    }
    if document == before {
        return Ok(None);
    }
    json::rewrite(config, &document).map(Some)
}

fn servers_in<'a>(
    document: &'a mut JsonObject,
    client: Client,
    config: &Source,
) -> Result<&'a mut JsonObject, Diagnostic> {
    let key = client.servers_key();
    get_or_insert(document, key, json!({}))
        .as_object_mut()
        .ok_or_else(|| wrong_type(config, key, EXPECTED_SERVERS))
}

fn our_name(servers: &JsonObject) -> Option<String> {
    let (name, _) = servers
        .iter()
        .find(|(name, entry)| is_our_server(name, program_of(entry)))?;
    Some(name.clone())
}

fn program_of(entry: &Value) -> Option<&str> {
    let command = &entry["command"];
    command.as_str().or(command[0].as_str())
}

fn new_entry(client: Client) -> Value {
    match client {
        // An editor may start a server elsewhere than in the folder that it has open.
        Client::Cursor | Client::VsCode => {
            let args = ["serve", "--root", "${workspaceFolder}"];
            json!({"type": "stdio", "command": PROGRAM, "args": args})
        }
        Client::OpenCode => json!({"type": "local", "command": [PROGRAM, "serve"]}),
        _ => json!({"command": PROGRAM, "args": ["serve"]}),
    }
}

/// Returns `None` for an entry that does not run our program with a list of words.
fn set_toolsets(entry: &mut Value, toolsets: Option<&str>) -> Option<()> {
    if !is_our_program(program_of(entry)?) {
        return None;
    }
    let key = if entry["command"].is_array() {
        "command"
    } else {
        "args"
    };
    let words = get_or_insert(entry.as_object_mut()?, key, json!([]));
    let given = serde_json::from_value(words.clone()).ok()?;
    *words = with_toolsets(given, toolsets).into();
    Some(())
}
