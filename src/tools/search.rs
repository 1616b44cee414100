//! `search_memory`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::context::ToolContext;
use super::listed::EntryView;
use super::paging::Pages;
use super::reply::Reply;
use super::table::{Effect, Tool, ToolInfo, Toolset};
use crate::anchors::AnchorChecker;
use crate::memory::Liveness;
use crate::memory::journal::Verdicts;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Error, Kind, Result, Time};
use crate::search::{self, Hit, Query};

const DEFAULT_LIMIT: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct Search {
    /// Words or "a phrase". Empty lists the newest.
    query: String,
    /// Default 10
    limit: Option<usize>,
    kinds: Option<Vec<Kind>>,
    tags: Option<Vec<String>>,
    files: Option<Vec<String>>,
    /// YYYY-MM-DD
    since: Option<String>,
    until: Option<String>,
    /// Also superseded, retracted and expired
    include_inactive: Option<bool>,
}

impl Tool for Search {
    const INFO: ToolInfo = ToolInfo::new(
        "search_memory",
        &[Toolset::Core],
        Effect::Reads,
        "Search all memories, notes, goals and the journal, best first. Use it before working out what may be known.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let (query, call) = (self.checked()?, context.call()?);
        let hits = search::search(call, &query)?;
        let (liveness, checker) = (Liveness::of(call), AnchorChecker::new(call));
        let verdicts = Verdicts::about(call, hits.iter().map(|hit| &hit.entry));
        Ok(Reply::Paged(Pages::new(
            hits,
            |hit| hit.entry.id.to_string(),
            move |page| {
                let results = page.iter().map(|Hit { entry, score }| EntryView {
                    score: Some((f64::from(*score) * 1000.0).round() / 1000.0),
                    ..EntryView::of(entry, &liveness, &checker, &verdicts)
                });
                json!({"results": Vec::from_iter(results)})
            },
        )))
    }
}

impl Search {
    fn checked(self) -> Result<Query> {
        if self.limit == Some(0) {
            return Err(Error::invalid("limit must be at least 1."));
        }
        if self.query.chars().count() > ENTRY_CHARS {
            let message = format!("A query may have {ENTRY_CHARS} characters. Send its key words.");
            return Err(Error::limit(message));
        }
        let since = bound("since", self.since, Time::parse)?;
        let until = bound("until", self.until, Time::parse_as_end)?;
        if since.zip(until).is_some_and(|(since, until)| since > until) {
            return Err(Error::invalid("since is later than until. Swap them."));
        }
        Ok(Query {
            kinds: self.kinds.unwrap_or_default(),
            tags: self.tags.unwrap_or_default(),
            files: self.files.unwrap_or_default(),
            since,
            until,
            include_inactive: self.include_inactive.unwrap_or_default(),
            by_meaning: true,
            ..Query::new(self.query, self.limit.unwrap_or(DEFAULT_LIMIT))
        })
    }
}

fn bound(name: &str, text: Option<String>, read: fn(&str) -> Option<Time>) -> Result<Option<Time>> {
    let wrong = || format!("{name} must be a date such as 2026-01-26 or 2026-01-26T09:30:00Z.");
    let text = text.filter(|text| !text.trim().is_empty());
    text.map(|text| read(&text).ok_or_else(|| Error::invalid(wrong())))
        .transpose()
}
