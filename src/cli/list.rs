//! `agi-mcp list`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde_json::json;

use super::input::Filters;
use super::{Globals, output, row};
use crate::anchors::AnchorChecker;
use crate::memory::journal::Verdicts;
use crate::memory::{Liveness, in_order, topic_key};
use crate::model::field::{FILES, SCAFFOLDING, TAGS, TOPIC};
use crate::model::{Entry, Kind, Result, Scope};
use crate::search::{Filter, Query};
use crate::tools::{EntryView, Outcome};
use crate::workspace::Call;

#[derive(clap::Args)]
pub struct List {
    /// Only the newest N
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    filters: Filters,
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

impl List {
    pub fn run(self, globals: &Globals) -> Result<ExitCode> {
        let topic = self
            .topic
            .map(|it| topic_key(&Entry::undated(Kind::Memory, "").with(TOPIC, it)));
        let is_wanted = |entry: &Entry| {
            topic
                .as_ref()
                .is_none_or(|topic| topic.is_some() && *topic == topic_key(entry))
                && (!self.user || entry.location.file.scope == Scope::User)
        };
        let globals = &if self.user {
            globals.anywhere()
        } else {
            globals.clone()
        };
        let query = self.filters.query(globals);
        let mut rows = match globals.in_project(|call| Ok(rows(call, &query?, is_wanted))) {
            Err(error) if self.json => {
                return output::print_json(&Outcome::failure(&error).body)
                    .and(Ok(ExitCode::FAILURE));
            }
            rows => rows?,
        };
        let total = rows.len();
        rows.drain(
            ..self
                .limit
                .map_or(0, |limit| total.saturating_sub(limit.get())),
        );
        if self.json {
            return output::print_json(&json!({"success": true, "entries": rows, "total": total}));
        }
        let text = match self.long {
            true => Vec::from_iter(rows.iter().map(row::long)).join("\n\n"),
            false => Vec::from_iter(rows.iter().map(row::short)).join("\n"),
        };
        output::print_or_note(&text, "Nothing to list.")
    }
}

/// Oldest first, so that the newest stand next to the prompt.
fn rows(call: &Call, query: &Query, is_wanted: impl Fn(&Entry) -> bool) -> Vec<EntryView> {
    let contents = call.contents(if query.kinds.is_empty() {
        Kind::ALL
    } else {
        &query.kinds
    });
    contents.problems().for_each(|problem| call.warn(problem));
    let (filter, liveness) = (Filter::new(call, query), Liveness::of(call));
    let (checker, verdicts) = (AnchorChecker::new(call), Verdicts::among(&contents));
    (in_order(contents.entries()).iter())
        .filter(|entry| filter.admits(entry) && is_wanted(entry))
        .filter(|entry| query.include_inactive || entry.get(SCAFFOLDING) != Some(true))
        .map(|entry| EntryView {
            tags: entry.get(TAGS),
            files: entry.get(FILES),
            ..EntryView::of(entry, &liveness, &checker, &verdicts)
        })
        .collect()
}
