//! Starts the real server in a scratch project, for the examples to talk to.

#[path = "../../tests/it/support/client.rs"]
mod client;

use std::io;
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
    let mut server = Command::new(std::env::current_exe()?);
    server.arg("--root").arg(project.path()).env(AS_SERVER, "1");
    server.env("AGI_MCP_HOME", project.path().join("user"));
    server.env("AGI_MCP_CACHE", project.path().join("cache"));
    Ok((project, Client::start(&mut server, client::Era::Legacy)))
}
