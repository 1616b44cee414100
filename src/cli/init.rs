//! `agi-mcp init`

use std::process::ExitCode;

use super::{Globals, input, output};
use crate::model::Result;
use crate::setup::init::{self, Client, Options, SetupChange};

#[derive(clap::Args)]
pub struct Init {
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

impl Init {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let options = Options {
            clients: self.clients,
            team: self.team,
            dry_run: self.dry_run,
        };
        let (root, report) =
            globals.in_project(|call| Ok((call.root().to_owned(), init::run(call, &options))))?;
        if !report.changes.is_empty() {
            let verb = if options.dry_run {
                "Would change"
            } else {
                "Changed"
            };
            let lines = Vec::from_iter(report.changes.iter().map(line)).join("\n");
            output::print(format!("{verb} in {}:\n{lines}", root.display()))?;
        } else if report.failures.is_empty() {
            output::print(format!("Nothing to change in {}.", root.display()))?;
        }
        report
            .warnings
            .iter()
            .for_each(|warning| output::warn(warning));
        report.failures.iter().for_each(output::fail);
        Ok(if report.failures.is_empty() {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        })
    }
}

fn line(SetupChange { path, is_new, what }: &SetupChange) -> String {
    let how = if *is_new { "new" } else { "edited" };
    let what = if what.is_empty() {
        String::new()
    } else {
        format!(" ({what})")
    };
    format!("  {how:6}  {path}{what}")
}
