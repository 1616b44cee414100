//! Registers the server in the project config of each MCP client.
//!
//! These files are committed, so they name the program and never its path.

mod arguments;
mod in_json;
mod in_toml;

use std::path::Path;

use super::context::InitContext;
use super::project_file::ProjectFile;
use super::report::SetupChange;
use crate::format::Source;
use crate::model::{Client, Diagnostic, Result};

/// The config that has a client's entry for our server, or would get it.
pub struct ServerConfig {
    pub file: ProjectFile,
    /// The entry's name, which a person may have chosen. `None` if there is no entry yet.
    pub name: Option<String>,
}

impl ServerConfig {
    /// Without an entry in any of the client's files, it is the first of them that exists.
    pub fn find(root: &Path, client: Client) -> Result<Self> {
        let mut files = Vec::new();
        for path in client.config_paths() {
            let file = ProjectFile::read(root, path)?;
            let name = file.parse(|config| match client {
                Client::Codex => in_toml::name_in(&config),
                _ => in_json::name_in(client, &config),
            })?;
            if name.is_some() {
                return Ok(Self { file, name });
            }
            files.push(file);
        }
        let first_existing = files.iter().position(ProjectFile::exists);
        let file = files.swap_remove(first_existing.unwrap_or(0));
        Ok(Self { file, name: None })
    }
}

pub fn register(init: &mut InitContext) {
    for client in init.requested_clients() {
        let outcome = register_with(init, client);
        init.report.record(outcome);
    }
}

fn register_with(init: &InitContext, client: Client) -> Result<Option<SetupChange>> {
    let ServerConfig { file, name } = ServerConfig::find(init.root(), client)?;
    let toolsets = init.options.toolsets.as_deref();
    let Some(edited) = file.parse(|config| with_server(client, &config, toolsets))? else {
        return Ok(None);
    };
    let what = if name.is_some() { "toolsets" } else { "server" };
    let change = init.write_project_file(file, &edited, &format!("{what} for {client}"))?;
    Ok(Some(change))
}

/// Returns the config with the server in it, or `None` if it is so already. But for its `--tools`,
/// an entry stays as a person set it up.
fn with_server(
    client: Client,
    config: &Source,
    toolsets: Option<&str>,
) -> Result<Option<Source>, Diagnostic> {
    match client {
        Client::Codex => in_toml::with_server(config, toolsets),
        _ => in_json::with_server(client, config, toolsets),
    }
}

#[cfg(test)]
mod tests;
