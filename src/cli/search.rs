//! `agi-mcp search`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::json;

use super::input::{self, Filters};
use super::tool::Format;
use super::{Globals, output, row};
use crate::model::Result;
use crate::tools::EntryView;

#[derive(clap::Args)]
pub struct Search {
    /// Words, '"a phrase"', or `-` to read stdin
    #[arg(required = true)]
    query: Vec<String>,
    /// The most results to show [default: 10]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    format: Format,
}

#[derive(Deserialize)]
struct Found {
    results: Vec<EntryView>,
}

impl Search {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let arguments = self.filters.query(globals).and_then(|query| {
            Ok(json!({
                "query": input::text(&self.query)?,
                "limit": self.limit,
                "kinds": query.kinds,
                "tags": query.tags,
                "files": query.files,
                "since": query.since,
                "until": query.until,
                "include_inactive": query.include_inactive,
            }))
        });
        self.format
            .call(globals, "search_memory", arguments, |Found { results }| {
                let rows = Vec::from_iter(results.iter().map(row::long));
                output::print_or_note(&rows.join("\n\n"), "Nothing matches.")
            })
    }
}
