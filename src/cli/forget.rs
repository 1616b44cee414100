//! `agi-mcp forget`

use std::collections::HashSet;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::json;

use super::globals::Globals;
use super::style::{ID, PLAIN, paint};
use super::tool::{FormatArgs, call_for_all_pages, report_failure};
use super::{input, output};
use crate::model::{Id, Result};
use crate::tools::ToolOutcome;

#[derive(clap::Args)]
pub struct ForgetArgs {
    /// As `agi-mcp list` or `agi-mcp search` shows them
    #[arg(value_name = "ID", required = true, value_delimiter = ',')]
    ids: Vec<Id>,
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
    id: Id,
    message: String,
    file: String,
}

impl ForgetArgs {
    /// An id that fails does not keep the others from being forgotten.
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let reason = match input::optional_text(self.reason.as_slice()) {
            Ok(reason) => reason,
            Err(error) => return report_failure(error, self.format.json),
        };
        let joins_replies = self.format.json && self.ids.len() > 1;
        let mut replies = Vec::new();
        let mut is_success = true;
        let mut seen = HashSet::new();
        for &id in self.ids.iter().filter(|id| seen.insert(**id)) {
            let mut outcome = self.forget(globals, id, reason.as_deref());
            is_success &= !outcome.is_error;
            if joins_replies {
                outcome.body["id"] = id.into();
                replies.push(outcome.body);
            } else {
                self.format.print(outcome, print_reply)?;
            }
        }
        if joins_replies {
            output::print_json(&json!({"success": is_success, "results": replies}))?;
        }
        Ok(output::exit_code(is_success))
    }

    fn forget(&self, globals: &Globals, id: Id, reason: Option<&str>) -> ToolOutcome {
        let arguments = json!({"id": id, "reason": reason, "purge": self.purge});
        match globals.for_entry(id) {
            Ok(globals) => call_for_all_pages(&globals, "forget_memory", &arguments),
            Err(error) => ToolOutcome::failure(&error),
        }
    }
}

fn print_reply(reply: ForgetReply) -> Result<ExitCode> {
    let id = paint(ID, reply.id);
    let file = paint(PLAIN, reply.file);
    let message = paint(PLAIN, reply.message);
    output::print_painted(&format!("{message}: {id} ({file})"))
}
