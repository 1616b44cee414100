//! Starts the real server in a scratch project, for the examples to talk to.

#[path = "../../tests/it/support/client.rs"]
mod client;

use std::io;
use std::path::Path;
use std::process::Command;

pub use client::Client;
use tempfile::TempDir;

const AS_SERVER: &str = "AGI_MCP_EXAMPLE_SERVER";

/// `cargo run --example` does not build the `agi-mcp` binary, so an example starts itself again
/// to be the server.
pub fn start() -> io::Result<(TempDir, Client)> {
    if std::env::var_os(AS_SERVER).is_some() {
        std::process::exit(i32::from(agi_mcp::run() != std::process::ExitCode::SUCCESS));
    }
    let project = tempfile::tempdir()?;
    std::fs::create_dir(project.path().join(".agi-mcp"))?;
    let server = Client::start(&mut program(project.path()), client::Era::Legacy);
    Ok((project, server))
}

/// Returns a command that runs `agi-mcp` on the project, and touches nothing of the user's.
pub fn program(project: &Path) -> Command {
    let mut program = Command::new(std::env::current_exe().unwrap_or_default());
    program.arg("--root").arg(project).env(AS_SERVER, "1");
    program.env("AGI_MCP_HOME", project.join("user"));
    program.env("AGI_MCP_CACHE", project.join("cache"));
    program
}
