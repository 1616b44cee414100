//! `agi-mcp search`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde::Deserialize;
use serde_json::{Value, json};

use super::filters::FilterArgs;
use super::globals::Globals;
use super::tool::FormatArgs;
use super::{input, output, row};
use crate::model::Result;
use crate::tools::ListedEntry;

#[derive(clap::Args)]
pub struct SearchArgs {
    /// Words, '"a phrase"', or `-` to read stdin
    #[arg(required = true)]
    query: Vec<String>,
    /// The most results to show [default: 10]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    filters: FilterArgs,
    #[command(flatten)]
    format: FormatArgs,
}

#[derive(Deserialize)]
struct SearchReply {
    results: Vec<ListedEntry>,
}

impl SearchArgs {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let arguments = self.tool_arguments(globals);
        self.format
            .call(globals, "search_memory", arguments, print_reply)
    }

    fn tool_arguments(&self, globals: &Globals) -> Result<Value> {
        let filters = self.filters.to_filter(globals)?;
        Ok(json!({
            "query": input::text(&self.query)?,
            "limit": self.limit,
            "kinds": filters.kinds,
            "tags": filters.tags,
            "files": filters.paths,
            "since": filters.since,
            "until": filters.until,
            "include_inactive": filters.include_inactive,
        }))
    }
}

fn print_reply(reply: SearchReply) -> Result<ExitCode> {
    let rows: Vec<String> = reply.results.iter().map(row::long).collect();
    output::print_or_note(&rows.join("\n\n"), "Nothing matches.")
}
