//! A memory server for coding agents that keeps its state in plain Markdown and JSON.
//!
//! The interface is the program's: its tools, commands and files. docs/architecture.md maps the code.

mod activity;
mod agentapi;
mod anchors;
mod briefing;
mod catalog;
mod cli;
mod config;
mod docs;
mod format;
#[cfg(any(fuzzing, test))]
pub mod fuzzing;
mod git;
mod guards;
mod hook;
mod index;
mod mcp;
mod memory;
mod model;
mod reasoning;
mod rendering;
mod review;
mod runs;
mod search;
mod serving;
mod setup;
mod shell;
mod store;
mod syntax;
mod team;
mod tools;
mod triggers;
mod ui;
mod unasked;
mod workspace;

/// Runs the `agi-mcp` command with this process's arguments.
pub fn run() -> std::process::ExitCode {
    cli::run()
}
