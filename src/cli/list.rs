//! `agi-mcp list`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde_json::json;

use super::filters::FilterArgs;
use super::globals::Globals;
use super::{output, row};
use crate::catalog::{Catalog, Filter, Listing};
use crate::model::{Result, Scope, topic_key};
use crate::tools::{ListedEntry, ToolOutcome};
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only the newest N
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    filters: FilterArgs,
    /// Only memories with this topic
    #[arg(long)]
    topic: Option<String>,
    /// Only your own memories, which all your projects share
    #[arg(long)]
    user: bool,
    /// Show each text whole, with its file and line
    #[arg(short, long)]
    long: bool,
    /// Print JSON, with each text whole
    #[arg(long)]
    json: bool,
}

impl ListArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let globals = if self.user {
            &globals.for_user_memories()
        } else {
            globals
        };
        let listed =
            globals.in_project(|call| self.listing(call, self.filters.to_filter(globals)?));
        match listed {
            Ok(listing) => self.print(&listing),
            Err(error) if self.json => {
                output::print_json(&ToolOutcome::failure(&error).body)?;
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(error),
        }
    }

    fn listing(&self, call: &Call, filter: Filter) -> Result<Listing> {
        let filter = Filter {
            paths: Filter::paths_of(call, &filter.paths),
            topic: self.topic.as_deref().map(topic_key),
            scope: self.user.then_some(Scope::User),
            include_scaffolding: filter.include_inactive,
            ..filter
        };
        let catalog = Catalog::of(call);
        catalog.warn_of_broken_files(&filter.kinds)?;
        catalog.list(&filter, self.limit.map_or(usize::MAX, NonZeroUsize::get))
    }

    /// Prints the oldest first, so that the newest stand next to the prompt.
    fn print(&self, listing: &Listing) -> Result<ExitCode> {
        let newest: Vec<ListedEntry> = listing.entries.iter().map(ListedEntry::of).collect();
        if self.json {
            let reply = json!({"success": true, "entries": newest, "total": listing.total()});
            return output::print_json(&reply);
        }
        let text = if self.long {
            let rows: Vec<String> = newest.iter().map(row::long).collect();
            rows.join("\n\n")
        } else {
            let rows: Vec<String> = newest.iter().map(row::short).collect();
            rows.join("\n")
        };
        output::print_or_note(&text, "Nothing to list.")
    }
}
