//! `agi-mcp tag`

use std::process::ExitCode;

use serde_json::json;

use super::globals::Globals;
use super::output;
use super::style::{ID, PLAIN, paint};
use super::tool::report_failure;
use crate::memory::tagging;
use crate::model::field::TAGS;
use crate::model::{Id, Result};

#[derive(clap::Args)]
pub struct TagArgs {
    /// The entry. Without one, the tags in use are counted
    id: Option<Id>,
    /// Tags to add
    #[arg(value_name = "TAG")]
    added: Vec<String>,
    /// Tags to remove, as in db,ops
    #[arg(short, long = "remove", value_name = "TAG", requires = "id")]
    removed: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl TagArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let outcome = match self.id {
            Some(id) => self.change(globals, id),
            None => self.count(globals),
        };
        outcome.or_else(|error| report_failure(error, self.json))
    }

    fn change(&self, globals: &Globals, id: Id) -> Result<ExitCode> {
        let globals = globals.for_entry(id)?;
        let entry =
            globals.in_project(|call| tagging::tag(call, id, &self.added, &self.removed))?;
        let tags = entry.get(TAGS).unwrap_or_default();
        if self.json {
            let reply = json!({"success": true, "id": id, "tags": tags, "file": entry.file()});
            return output::print_json(&reply);
        }
        let id = paint(ID, id);
        if tags.is_empty() {
            return output::print_painted(&format!("{id} has no tags"));
        }
        output::print_painted(&format!("{id} is tagged {}", paint(PLAIN, tags.join(", "))))
    }

    fn count(&self, globals: &Globals) -> Result<ExitCode> {
        let counts = globals.in_project(tagging::counts)?;
        if self.json {
            return output::print_json(&json!({"success": true, "counts": counts}));
        }
        let lines: Vec<String> = counts
            .iter()
            .map(|(tag, count)| format!("{count:>6}  {}", paint(PLAIN, tag)))
            .collect();
        output::print_or_note(&lines.join("\n"), "No entry has a tag.")
    }
}
