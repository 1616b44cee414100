//! `agi-mcp list`

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde_json::json;

use super::filters::FilterArgs;
use super::globals::Globals;
use super::tool::report_failure;
use super::{input, output, row};
use crate::catalog::{Catalog, DeadLink, Filter, Listing};
use crate::model::{Id, Kind, Result, topic_key};
use crate::tools::ListedEntry;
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
    /// Only your private memories of this clone
    #[arg(long, conflicts_with = "user")]
    private: bool,
    /// Only entries whose code has changed or gone
    #[arg(long)]
    stale: bool,
    /// Only memories that another one disputes
    #[arg(long)]
    disputed: bool,
    /// Only entries with a link that leads to nothing live; a warning names each
    #[arg(long)]
    dead_links: bool,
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
            Err(error) => report_failure(error, self.json),
        }
    }

    fn listing(&self, call: &Call, filter: Filter) -> Result<Listing> {
        let mut filter = Filter {
            paths: Filter::paths_of(call, &filter.paths),
            topic: self.topic.as_deref().map(topic_key),
            scope: input::scope(self.private, self.user),
            include_docs: filter.kinds.contains(&Kind::Doc),
            include_scaffolding: filter.include_inactive,
            ..filter
        };
        if self.private && filter.kinds.is_empty() {
            filter.kinds = vec![Kind::Memory];
        }
        let catalog = Catalog::of(call);
        catalog.warn_of_broken_files(&filter.kinds)?;
        if self.disputed {
            filter.ids = Some(catalog.disputed()?.iter().map(|view| view.id).collect());
        }
        if self.dead_links {
            filter.ids = Some(with_dead_links(call, &catalog, &filter)?);
        }
        if self.stale {
            filter.ids = Some(catalog.stale(&filter)?.iter().map(|view| view.id).collect());
        }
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

/// Returns the entries that pass the filter and have dead links, and warns of those links.
fn with_dead_links(call: &Call, catalog: &Catalog, filter: &Filter) -> Result<Vec<Id>> {
    let wanted: HashSet<Id> = catalog.all(filter)?.iter().map(|view| view.id).collect();
    let mut ids = Vec::new();
    for DeadLink { from, name, fault } in catalog.dead_links()? {
        if wanted.contains(&from.id) {
            call.warn(format!(
                "[[{name}]] in {} {}.",
                from.id,
                fault.explanation()
            ));
            ids.push(from.id);
        }
    }
    Ok(ids)
}
