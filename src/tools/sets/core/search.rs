//! `search_memory`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use crate::anchors::AnchorChecker;
use crate::memory::Liveness;
use crate::memory::journal::Verdicts;
use crate::model::limits::ENTRY_CHARS;
use crate::model::{Error, Kind, Result, Time};
use crate::search::{self, Hit, Query};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::listed::EntryView;
use crate::tools::paging::Pages;
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const DEFAULT_LIMIT: usize = 10;

#[derive(Deserialize, JsonSchema)]
pub struct SearchMemory {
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

impl Tool for SearchMemory {
    const INFO: ToolInfo = ToolInfo::new(
        "search_memory",
        &[Toolset::Core],
        Effect::Reads,
        "Search all memories, notes, goals and the journal, best first. Use it before working \
         out what may be known.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let query = self.into_query()?;
        let call = context.call()?;
        let hits = search::search(call, &query)?;
        let liveness = Liveness::of(call);
        let checker = AnchorChecker::new(call);
        let verdicts = Verdicts::about(call, hits.iter().map(|hit| &hit.entry));

        let view = move |hit: &Hit| EntryView {
            score: Some(round_score(hit.score)),
            ..EntryView::of(&hit.entry, &liveness, &checker, &verdicts)
        };
        let key = |hit: &Hit| hit.entry.id.to_string();
        let render = move |page: &[Hit]| {
            let results: Vec<EntryView> = page.iter().map(&view).collect();
            json!({"results": results})
        };
        Ok(Reply::Paged(Pages::new(hits, key, render)))
    }
}

impl SearchMemory {
    /// Validates the arguments and builds the query.
    fn into_query(self) -> Result<Query> {
        if self.limit == Some(0) {
            return Err(Error::invalid("limit must be at least 1."));
        }
        if self.query.chars().count() > ENTRY_CHARS {
            let message = format!("A query may have {ENTRY_CHARS} characters. Send its key words.");
            return Err(Error::limit(message));
        }
        let since = parse_date("since", self.since, Time::parse)?;
        let until = parse_date("until", self.until, Time::parse_as_end)?;
        if let (Some(since), Some(until)) = (since, until)
            && since > until
        {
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

/// Parses the date argument `name`. A blank one counts as absent.
fn parse_date(
    name: &str,
    text: Option<String>,
    parse: fn(&str) -> Option<Time>,
) -> Result<Option<Time>> {
    let Some(text) = text.filter(|text| !text.trim().is_empty()) else {
        return Ok(None);
    };
    match parse(&text) {
        Some(time) => Ok(Some(time)),
        None => Err(Error::invalid(format!(
            "{name} must be a date such as 2026-01-26 or 2026-01-26T09:30:00Z."
        ))),
    }
}

/// Rounds to three decimals.
fn round_score(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}
