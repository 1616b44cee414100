//! `agi-mcp init`

use std::process::ExitCode;

use super::globals::Globals;
use super::tool_limits::{Toolsets, parse_toolsets};
use super::{input, output};
use crate::model::{Client, Result};
use crate::setup::init::{self, NextSteps, Options, SetupChange};
use crate::tools::{Toolset, memory_tool_names};

#[derive(clap::Args)]
pub struct InitArgs {
    /// Register the server and its hook in these clients' project configs, as in claude,cursor
    #[arg(
        long = "client",
        value_name = "LIST",
        value_delimiter = ',',
        ignore_case = true
    )]
    #[arg(value_parser = input::one_of(Client::ALL, Client::name))]
    clients: Vec<Client>,
    /// Let those clients use the memory tools without asking; never one that starts a worker or
    /// reaches the network
    #[arg(long, requires = "clients")]
    allow: bool,
    /// The toolsets that the server offers those clients, with commas between them, or `all`
    #[arg(long, value_name = "SETS", value_parser = parse_toolsets, requires = "clients")]
    tools: Option<Toolsets>,
    /// Also prepare for a team: local Working Memory, a collapsed journal, and a CI check
    #[arg(long)]
    team: bool,
    /// List the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl InitArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let mut allowed_tools = Vec::new();
        if self.allow {
            let toolsets = self.tools.as_ref().map_or(Toolset::ALL, |chosen| &chosen.0);
            allowed_tools = memory_tool_names(toolsets);
        }
        let options = Options {
            clients: self.clients,
            toolsets: self.tools.as_ref().map(flag_value),
            allowed_tools,
            team: self.team,
            dry_run: self.dry_run,
        };
        let (root, report) =
            globals.in_project(|call| Ok((call.root().to_owned(), init::run(call, &options))))?;
        let root = root.display();
        if !report.changes.is_empty() {
            let verb = if options.dry_run {
                "Would change"
            } else {
                "Changed"
            };
            let lines: Vec<String> = report.changes.iter().map(change_line).collect();
            output::print_lines(&[format!("{verb} in {root}:")])?;
            output::print_lines(&lines)?;
        } else if report.failures.is_empty() {
            output::print_lines(&[format!("Nothing to change in {root}.")])?;
        }
        if !report.next_steps.is_empty() {
            output::print_lines(&step_lines(&report.next_steps))?;
        }
        for warning in &report.warnings {
            output::warn(warning);
        }
        for failure in &report.failures {
            output::fail(failure);
        }
        Ok(output::exit_code(report.failures.is_empty()))
    }
}

fn flag_value(Toolsets(chosen): &Toolsets) -> String {
    let mut names = Vec::new();
    for toolset in Toolset::ALL
        .iter()
        .filter(|toolset| chosen.contains(toolset))
    {
        names.push(toolset.name());
    }
    if names.len() == Toolset::ALL.len() {
        return "all".into();
    }
    names.join(",")
}

fn step_lines(next_steps: &[NextSteps]) -> Vec<String> {
    let mut lines = Vec::new();
    for NextSteps { client, steps } in next_steps {
        lines.extend([String::new(), format!("Next, for {client}:")]);
        for (index, step) in steps.iter().enumerate() {
            lines.push(format!("  {}. {step}", index + 1));
        }
    }
    lines
}

fn change_line(SetupChange { path, is_new, what }: &SetupChange) -> String {
    let action = if *is_new { "new" } else { "edited" };
    if what.is_empty() {
        format!("  {action:6}  {path}")
    } else {
        format!("  {action:6}  {path} ({what})")
    }
}
