//! `--allow`: approves the memory tools ahead of their use, in each client's own settings.
//!
//! Each tool is named, as a rule for the whole server would cover those that start a worker. A rule
//! that a person has for a tool stays.

use std::path::Path;

use serde_json::{Value, json};

use super::client_config::{PROGRAM, get_or_insert, wrong_type};
use super::context::InitContext;
use super::project_file::{ProjectFile, json_in, parse_toml};
use super::report::SetupChange;
use super::servers::ServerConfig;
use super::toml_insert::{item_at, with_table};
use crate::format::{Source, json};
use crate::model::{Client, Diagnostic, JsonObject, Result};

pub fn add_rules(init: &mut InitContext) {
    if init.options.allowed_tools.is_empty() {
        return;
    }
    for client in init.requested_clients() {
        let outcome = add_for(init, client);
        init.report.record(outcome);
    }
}

/// Returns whether the client has a setting in the project for this.
pub fn takes_rules(client: Client) -> bool {
    !matches!(client, Client::Cursor | Client::VsCode)
}

/// Returns whether the project's settings have rules. `--allow` adds them together, so one tool of
/// each of the main toolsets stands for all.
pub fn has_rules(root: &Path, client: Client) -> bool {
    if allows_whole_server(root, client).unwrap_or(false) {
        return true;
    }
    [
        "remember",
        "notepad_read",
        "project_memory_read",
        "state_read",
    ]
    .into_iter()
    .any(|tool| matches!(plan_edit(root, client, &[tool]), Ok(None)))
}

/// Returns whether a person has a rule of their own for all of the server's tools.
fn allows_whole_server(root: &Path, client: Client) -> Result<bool> {
    let ServerConfig { file, name } = ServerConfig::find(root, client)?;
    let server = name.as_deref().unwrap_or(PROGRAM);
    let key = client.servers_key();
    if client == Client::Codex {
        let document = file.parse(|config| parse_toml(&config.text))?;
        return Ok(item_at(
            document.as_item(),
            &[key, server, "default_tools_approval_mode"],
        )
        .is_some());
    }
    let settings = json_in(root, client.hooks_path());
    let whole = [format!("mcp__{server}"), format!("mcp__{server}__*")];
    let mut rules = settings["permissions"]["allow"]
        .as_array()
        .into_iter()
        .flatten();
    Ok(settings[key][server]["trust"] == true
        || rules.any(|rule| whole.iter().any(|own| rule == own)))
}

fn add_for(init: &InitContext, client: Client) -> Result<Option<SetupChange>> {
    let Some((file, edited)) = plan_edit(init.root(), client, &init.options.allowed_tools)? else {
        return Ok(None);
    };
    let change = init.write_project_file(file, &edited, &format!("allowed tools for {client}"))?;
    Ok(Some(change))
}

fn plan_edit(root: &Path, client: Client, tools: &[&str]) -> Result<Option<(ProjectFile, Source)>> {
    if !takes_rules(client) {
        return Ok(None);
    }
    let ServerConfig { mut file, name } = ServerConfig::find(root, client)?;
    if client == Client::Claude {
        file = ProjectFile::read(root, client.hooks_path())?;
    }
    let rules = Rules {
        server: name.as_deref().unwrap_or(PROGRAM),
        tools,
    };
    let edited = file.parse(|config| match client {
        Client::Codex => rules.in_toml(config),
        _ => rules.in_json(client, &config),
    })?;
    Ok(edited.map(|edited| (file, edited)))
}

struct Rules<'a> {
    /// The name of the server's entry.
    server: &'a str,
    tools: &'a [&'a str],
}

impl Rules<'_> {
    fn in_json(&self, client: Client, config: &Source) -> Result<Option<Source>, Diagnostic> {
        let before = json::parse_object(&config.text)?;
        let mut document = before.clone();
        let server = self.server;
        match client {
            Client::Claude => {
                let prefix = format!("mcp__{server}__");
                self.add_to_list(config, &mut document, ["permissions", "allow"], &prefix)?;
            }
            Client::Gemini => {
                let prefix = format!("mcp_{server}_");
                self.add_to_list(config, &mut document, ["tools", "allowed"], &prefix)?;
            }
            _ => self.add_permissions(config, &mut document)?,
        }
        if document == before {
            return Ok(None);
        }
        json::rewrite(config, &document).map(Some)
    }

    /// In these clients, a rule that denies or asks wins over one in this list.
    fn add_to_list(
        &self,
        config: &Source,
        document: &mut JsonObject,
        [section, key]: [&str; 2],
        prefix: &str,
    ) -> Result<(), Diagnostic> {
        let Value::Object(settings) = get_or_insert(document, section, json!({})) else {
            return Err(wrong_type(config, section, "settings by name"));
        };
        let Value::Array(rules) = get_or_insert(settings, key, json!([])) else {
            return Err(wrong_type(config, key, "a list of tools"));
        };
        for tool in self.tools {
            let rule = Value::from(format!("{prefix}{tool}"));
            if !rules.contains(&rule) {
                rules.push(rule);
            }
        }
        Ok(())
    }

    /// In OpenCode the last rule that matches wins, so ours would override a person's.
    fn add_permissions(
        &self,
        config: &Source,
        document: &mut JsonObject,
    ) -> Result<(), Diagnostic> {
        let permission = get_or_insert(document, "permission", json!({}));
        if permission.is_string() {
            *permission = json!({"*": permission.take()});
        }
        let Value::Object(rules) = permission else {
            return Err(wrong_type(config, "permission", "rules by tool"));
        };
        for tool in self.tools {
            let name = format!("{}_{tool}", self.server);
            if !rules.keys().any(|pattern| singles_out(pattern, &name)) {
                rules.insert(name, "allow".into());
            }
        }
        Ok(())
    }

    fn in_toml(&self, mut config: Source) -> Result<Option<Source>, Diagnostic> {
        let (key, approve) = ("approval_mode", "\"approve\"");
        let path = [Client::Codex.servers_key(), self.server, "tools"];
        let document = parse_toml(&config.text)?;
        let Some(present) = item_at(document.as_item(), &path) else {
            let rule = |tool: &&str| (tool.to_string(), format!("{{ {key} = {approve} }}"));
            let rules: Vec<_> = self.tools.iter().map(rule).collect();
            return with_table(&config, &path, &rules).map(Some);
        };
        let mut has_changed = false;
        for tool in self.tools.iter().filter(|tool| present.get(tool).is_none()) {
            let path = [&path[..], &[tool]].concat();
            config = with_table(&config, &path, &[(key.into(), approve.into())])?;
            has_changed = true;
        }
        Ok(has_changed.then_some(config))
    }
}

/// Returns whether an OpenCode pattern, other than the one for all tools, may match the name.
fn singles_out(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split(['*', '?']);
    if pattern == "*" || !pieces.next().is_some_and(|start| name.starts_with(start)) {
        return false;
    }
    pattern == name || (pattern.contains(['*', '?']) && pieces.all(|piece| name.contains(piece)))
}
