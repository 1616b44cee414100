//! The worker that is a coding agent, spawned over the Agent Client Protocol. Only this folder
//! knows that protocol, and all of it blocks.
//!
//! A session reports progress to its project's `pace`, and stops when that is cancelled. What the
//! caller should know, such as a permission that was refused, becomes the project's warnings.

mod answer;
mod link;
mod permissions;
mod pipes;
mod session;
mod transcript;

pub use answer::{ask_for_json, ask_until_taken};
pub use session::{Assignment, Session};

use super::subagents::{MAX_DEPTH, PermissionMode};
use crate::config::Agent;
use crate::format::secrets;
use crate::model::{Code, Error, Result};
use crate::workspace::Call;

/// How many spawned agents stand above this process. An agent hands it down to whatever it starts,
/// so it also reaches an agi-mcp that the agent loads from its own settings.
const DEPTH: &str = "AGI_MCP_DEPTH";
/// The name under which an agent gets this server.
const SERVER: &str = "agi-mcp";

fn depth() -> usize {
    std::env::var(DEPTH)
        .ok()
        .and_then(|depth| depth.parse().ok())
        .unwrap_or(0)
}

/// The user's agent, if there is one. Fails if it may not be started from here.
pub fn configured(call: &Call) -> Result<Option<&Agent>> {
    let Some(agent) = &call.policy().config()?.agent else {
        return Ok(None);
    };
    if depth() >= MAX_DEPTH {
        return Err(Error::limit(format!(
            "Spawned agents nest at most {MAX_DEPTH} deep. Do this task yourself."
        )));
    }
    mode_of(agent).map(|_| Some(agent))
}

/// For tasks and the built-in subagents, whose mode nobody else has chosen.
fn mode_of(agent: &Agent) -> Result<PermissionMode> {
    agent
        .permission_mode
        .as_deref()
        .map_or(Ok(PermissionMode::Default), str::parse)
        .map_err(|why| {
            Error::invalid(format!(
                "worker.permissionMode in the user's config.json is wrong: {why}."
            ))
        })
}

fn failure(message: impl Into<String>) -> Error {
    Error::new(Code::Upstream, message)
}

/// What an agent said, fit to be stored: without the lines that hold a credential.
pub fn without_secrets(text: &str) -> String {
    const LEFT_OUT: &str = "[left out: it holds a credential]";
    let found: Vec<_> = secrets::find(text, &[]).collect();
    // A key's body is on lines of its own, which no rule knows.
    let key = found
        .iter()
        .filter(|it| it.kind.contains("private key"))
        .map(|it| it.line)
        .min();
    let lines = text.lines().zip(1..=key.unwrap_or(usize::MAX));
    let kept = lines.map(|(line, number)| {
        if found.iter().any(|it| it.line == number) {
            LEFT_OUT
        } else {
            line
        }
    });
    kept.collect::<Vec<_>>().join("\n")
}
