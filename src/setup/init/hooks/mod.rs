//! Makes clients run `agi-mcp hook` at each event that memory can answer.

mod config;
mod events;
mod plugin;

use std::path::Path;

use super::context::InitContext;
use super::project_file::{ProjectFile, json_in};
use super::report::SetupChange;
use crate::format::{Source, json};
use crate::model::{Client, Result};

/// How much of the hook a client's project config has.
#[derive(PartialEq, Eq)]
pub enum HookSetup {
    Absent,
    /// It is as an earlier version set it up, or a person has removed these events.
    Partial {
        missing: Vec<&'static str>,
    },
    Whole,
}

pub fn install(init: &mut InitContext) {
    for client in init.requested_clients() {
        let outcome = install_for(init, client);
        init.report.record(outcome);
    }
}

fn install_for(init: &InitContext, client: Client) -> Result<Option<SetupChange>> {
    let file = ProjectFile::read(init.root(), client.hooks_path())?;
    let Some(edited) = completed(client, &file)? else {
        return Ok(None);
    };
    let change = init.write_project_file(file, &edited, &format!("hook for {client}"))?;
    Ok(Some(change))
}

/// Returns the file as it should be, or `None` if it is so.
fn completed(client: Client, file: &ProjectFile) -> Result<Option<Source>> {
    file.parse(|source| match client {
        Client::OpenCode => Ok(plugin::updated(&source)),
        _ => config::with_hooks(client, &source),
    })
}

pub fn hook_setup(root: &Path, client: Client) -> Result<HookSetup> {
    let file = ProjectFile::read(root, client.hooks_path())?;
    if completed(client, &file)?.is_none() {
        return Ok(HookSetup::Whole);
    }
    let mut missing = Vec::new();
    if client == Client::OpenCode {
        let is_absent = file.source()?.text.trim().is_empty();
        return Ok(if is_absent {
            HookSetup::Absent
        } else {
            HookSetup::Partial { missing }
        });
    }
    let document = file.parse(|source| json::parse_object(&source.text))?;
    let events = events::events_of(client);
    for event in events {
        if !config::runs_at(&document, event) {
            missing.push(event.name);
        }
    }
    if missing.len() == events.len() {
        return Ok(HookSetup::Absent);
    }
    Ok(HookSetup::Partial { missing })
}

/// Returns the file of the project whose settings keep the client from running any hook.
pub fn hooks_switched_off_in(root: &Path, client: Client) -> Option<&'static str> {
    let mut paths = vec![client.hooks_path()];
    if client == Client::Claude {
        paths.push(".claude/settings.local.json");
    }
    paths.into_iter().find(|path| {
        let settings = json_in(root, path);
        settings["disableAllHooks"] == true || settings["hooksConfig"]["enabled"] == false
    })
}
