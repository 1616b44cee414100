//! `agi-mcp export`

use std::process::ExitCode;

use super::globals::Globals;
use super::{input, output};
use crate::model::Result;
use crate::setup::export;

#[derive(clap::Args)]
pub struct ExportArgs {
    /// Print your private memories of this clone instead
    #[arg(long, conflicts_with = "user")]
    private: bool,
    /// Print your own memories, which all your projects share, instead
    #[arg(long)]
    user: bool,
}

impl ExportArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let globals = if self.user {
            &globals.for_user_memories()
        } else {
            globals
        };
        let personal = input::scope(self.private, self.user);
        let entries = globals.in_project(|call| export::entries(call, personal))?;
        if entries.is_empty() {
            output::note(match personal {
                Some(scope) => format!("You have no {scope} memories."),
                None => "This project has no entries.".into(),
            });
            return Ok(ExitCode::SUCCESS);
        }
        let lines: Vec<String> = entries
            .iter()
            .map(|entry| export::line(entry).to_string())
            .collect();
        output::print_json_text(&lines.join("\n"))
    }
}
