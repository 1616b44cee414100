//! `agi-mcp move`

use std::process::ExitCode;

use serde_json::json;

use super::globals::Globals;
use super::style::{ID, PLAIN, paint};
use super::tool::report_failure;
use super::{input, output};
use crate::memory::moving;
use crate::model::{Id, Result, Scope};

#[derive(clap::Args)]
pub struct MoveArgs {
    /// The memory, as `agi-mcp list` shows it
    id: Id,
    /// project: committed; private: yours, in this clone; user: yours, in every project
    #[arg(value_parser = input::one_of(&[Scope::Project, Scope::Private, Scope::User], Scope::name))]
    scope: Scope,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl MoveArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let moved = match globals.in_project(|call| moving::move_to(call, self.id, self.scope)) {
            Ok(moved) => moved,
            Err(error) => return report_failure(error, self.json),
        };
        if self.json {
            let reply =
                json!({"success": true, "id": moved.id, "scope": self.scope, "file": moved.file()});
            return output::print_json(&reply);
        }
        let mut text = format!(
            "{} is in {}",
            paint(ID, self.id),
            paint(PLAIN, moved.file())
        );
        if moved.id != self.id {
            text += &format!("\nIts id is now {}", paint(ID, moved.id));
        }
        output::print_painted(&text)
    }
}
