//! The command lines of the agent, and of the agi-mcp server that the agent starts.

use std::path::PathBuf;

use agent_client_protocol::v1::schema::{EnvVariable, McpServer, McpServerStdio};

use super::pipes::Pipes;
use crate::model::{Code, Error, Id, Result};
use crate::runs::command::program_command;
use crate::runs::worker::{DEPTH_VARIABLE, spawn_depth};
use crate::workspace::{Call, user_folder};

/// The name under which an agent gets this server.
pub const SERVER_NAME: &str = "agi-mcp";
const FORWARDED_VARIABLES: [&str; 2] = ["AGI_MCP_WATCH", "AGENTAPI_BASE_URL"];

pub fn spawn_agent(call: &Call, command_line: &[String]) -> Result<Pipes> {
    let program = command_line.first().map_or("", String::as_str);
    let mut command = program_command(program);
    command
        .args(command_line.iter().skip(1))
        .current_dir(call.root())
        .env(DEPTH_VARIABLE, child_depth());
    Pipes::spawn(&mut command).map_err(|cause| {
        let message = format!(
            "The agent `{program}` could not be started: {cause}. Install it, or correct \
             worker.command in the user's config.json."
        );
        Error::new(Code::Upstream, message)
    })
}

/// Returns how the agent is to start this server. The agent may give it a bare environment, so all
/// that it needs is spelled out.
pub fn mcp_server(call: &Call, instance: Option<Id>, server_flags: &[String]) -> Result<McpServer> {
    let program = current_program()?;

    let root = call.root().display().to_string();
    let mut args = vec!["serve".into(), "--root".into(), root];
    if let Some(id) = instance {
        args.extend(["--instance".into(), id.to_string()]);
    }
    args.extend_from_slice(server_flags);

    let mut env = vec![EnvVariable::new(DEPTH_VARIABLE, child_depth())];
    if let Some(folder) = user_folder() {
        env.push(EnvVariable::new(
            "AGI_MCP_HOME",
            folder.display().to_string(),
        ));
    }
    for name in FORWARDED_VARIABLES {
        if let Ok(value) = std::env::var(name) {
            env.push(EnvVariable::new(name, value));
        }
    }

    let server = McpServerStdio::new(SERVER_NAME, program);
    Ok(McpServer::Stdio(server.args(args).env(env)))
}

fn child_depth() -> String {
    (spawn_depth() + 1).to_string()
}

fn current_program() -> Result<PathBuf> {
    let program = std::env::current_exe().map_err(Error::internal)?;
    // Linux adds this suffix when the program has been upgraded while it runs.
    if let Some(path) = program.to_str()
        && let Some(upgraded) = path.strip_suffix(" (deleted)")
    {
        return Ok(upgraded.into());
    }
    Ok(program)
}
