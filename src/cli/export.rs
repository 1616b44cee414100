//! `agi-mcp export`

use std::process::ExitCode;

use super::{Globals, output};
use crate::model::Result;
use crate::setup::export;

pub fn run(globals: &Globals) -> Result<ExitCode> {
    let entries = globals.in_project(export::entries)?;
    if entries.is_empty() {
        output::note("This project has no entries.");
        return Ok(ExitCode::SUCCESS);
    }
    let lines = entries.iter().map(|entry| export::line(entry).to_string());
    output::print(Vec::from_iter(lines).join("\n"))
}
