//! `agi-mcp forget`

use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Value, json};

use super::globals::Globals;
use super::style::{ID, PLAIN, paint};
use super::tool::FormatArgs;
use super::{input, output};
use crate::catalog::Catalog;
use crate::model::{Id, Kind, Result};

#[derive(clap::Args)]
pub struct ForgetArgs {
    /// As `agi-mcp list` or `agi-mcp search` shows it
    id: Id,
    /// Why it no longer holds
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
    /// Erase the text for good, from history too
    #[arg(long)]
    purge: bool,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Deserialize)]
struct ForgetReply {
    message: String,
    file: String,
}

impl ForgetArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        // One of the user's own memories can be forgotten even where there is no project.
        let user_globals = globals.for_user_memories();
        let has_no_project = user_globals.root != globals.root;
        let globals = if has_no_project && self.names_memory_in(&user_globals)? {
            &user_globals
        } else {
            globals
        };
        let arguments = self.tool_arguments();
        self.format
            .call(globals, "forget_memory", arguments, |reply| {
                self.print(&reply)
            })
    }

    fn names_memory_in(&self, globals: &Globals) -> Result<bool> {
        globals.in_project(|call| {
            Ok(!Catalog::of(call)
                .with_id(self.id, &[Kind::Memory])?
                .is_empty())
        })
    }

    fn tool_arguments(&self) -> Result<Value> {
        let reason = input::optional_text(self.reason.as_slice())?;
        Ok(json!({"id": self.id, "reason": reason, "purge": self.purge}))
    }

    fn print(&self, reply: &ForgetReply) -> Result<ExitCode> {
        let id = paint(ID, self.id);
        let file = paint(PLAIN, &reply.file);
        let message = paint(PLAIN, &reply.message);
        output::print_painted(&format!("{message}: {id} ({file})"))
    }
}
