//! `agi-mcp init`

use std::process::ExitCode;

use super::globals::Globals;
use super::{input, output};
use crate::model::{Client, Result};
use crate::setup::init::{self, Options, SetupChange};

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
    /// Also prepare for a team: local Working Memory, a collapsed journal, and a CI check
    #[arg(long)]
    team: bool,
    /// List the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl InitArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let options = Options {
            clients: self.clients,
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
        for warning in &report.warnings {
            output::warn(warning);
        }
        for failure in &report.failures {
            output::fail(failure);
        }
        Ok(output::exit_code(report.failures.is_empty()))
    }
}

fn change_line(SetupChange { path, is_new, what }: &SetupChange) -> String {
    let action = if *is_new { "new" } else { "edited" };
    if what.is_empty() {
        format!("  {action:6}  {path}")
    } else {
        format!("  {action:6}  {path} ({what})")
    }
}
