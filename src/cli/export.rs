//! `agi-mcp export`

use std::process::ExitCode;

use super::globals::Globals;
use super::output;
use crate::model::Result;
use crate::setup::export;

pub fn run(globals: &Globals) -> Result<ExitCode> {
    let entries = globals.in_project(export::entries)?;
    if entries.is_empty() {
        output::note("This project has no entries.");
        return Ok(ExitCode::SUCCESS);
    }
    let lines: Vec<String> = entries
        .iter()
        .map(|entry| export::line(entry).to_string())
        .collect();
    output::print_json_text(&lines.join("\n"))
}
