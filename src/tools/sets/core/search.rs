//! `search_memory`

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::whole_texts::whole_texts;
use crate::catalog::{Catalog, Filter, Hit, Query};
use crate::model::limits::{ENTRY_CHARS, REPLY_CHARS};
use crate::model::{Error, Id, Kind, Result, Time, cut_short};
use crate::search::{asks_for_newest, best_passage};
use crate::tools::context::ToolContext;
use crate::tools::info::{Effect, ToolInfo};
use crate::tools::listed::ListedEntry;
use crate::tools::paging::{Pages, json_chars};
use crate::tools::reply::Reply;
use crate::tools::tool::Tool;
use crate::tools::toolset::Toolset;

const DEFAULT_LIMIT: usize = 10;
/// A longer memory comes as an excerpt.
const WHOLE_MEMORY_CHARS: usize = 2_000;
const EXCERPT_CHARS: usize = 600;
/// One hit must fit a reply.
const MAX_HIT_CHARS: usize = REPLY_CHARS - 1_000;
const MAX_LABEL_CHARS: usize = 200;
const MAX_LIST_ITEMS: usize = 20;

#[derive(Deserialize, JsonSchema)]
pub struct SearchMemory {
    /// Words or "a phrase". Empty lists the newest.
    query: Option<String>,
    /// Get these whole; needs no query
    ids: Option<Vec<Id>>,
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
        "Search all memories, notes, goals, the journal and the repo's docs, best first. Use it \
         before working out what may be known.",
    )
    .paged();

    fn run(self, context: &ToolContext) -> Result<Reply> {
        let mut query = self.into_query()?;
        let call = context.call()?;
        query.filter.paths = Filter::paths_of(call, &query.filter.paths);
        query.filter.zone = context.caller.options.zone;
        if query.filter.ids.is_some() {
            return whole_texts(call, query);
        }
        let hits = Catalog::of(call).search(&query)?;

        let words = query.text;
        let listed = move |hit: &Hit| {
            let mut listed = ListedEntry {
                score: Some(round_score(hit.score)),
                ..ListedEntry::of(&hit.view)
            };
            cut_to_fit(&mut listed, &words);
            listed
        };
        let key = |hit: &Hit| hit.view.id.to_string();
        let render = move |page: &[Hit]| {
            let results: Vec<ListedEntry> = page.iter().map(&listed).collect();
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
        // Some models fill in every argument, a list with an empty one.
        let ids = self.ids.filter(|ids| !ids.is_empty());
        if self.query.is_none() && ids.is_none() {
            return Err(Error::invalid(
                "Give a query, or ids. An empty query lists the newest.",
            ));
        }
        let text = self.query.unwrap_or_default();
        let default_limit = ids.as_ref().map_or(DEFAULT_LIMIT, Vec::len);
        if text.chars().count() > ENTRY_CHARS {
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
        let kinds = self.kinds.unwrap_or_default();
        let has_words = !asks_for_newest(&text);
        let filter = Filter {
            include_docs: kinds.contains(&Kind::Doc) || (kinds.is_empty() && has_words),
            include_sections: kinds.contains(&Kind::Section) || has_words,
            kinds,
            tags: self.tags.unwrap_or_default(),
            paths: self.files.unwrap_or_default(),
            ids,
            since,
            until,
            include_inactive: self.include_inactive.unwrap_or_default(),
            ..Filter::default()
        };
        Ok(Query {
            text,
            limit: self.limit.unwrap_or(default_limit),
            filter,
            by_meaning: true,
        })
    }
}

/// Returns the length up to which a hit's text is returned whole.
fn most_whole_chars(kind: Kind) -> usize {
    match kind {
        Kind::Doc => EXCERPT_CHARS,
        Kind::Memory => WHOLE_MEMORY_CHARS,
        _ => ENTRY_CHARS,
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

/// Shortens a hit that would not fit a reply: first its fields, then its text.
fn cut_to_fit(hit: &mut ListedEntry, words: &str) {
    let is_too_long = |hit: &ListedEntry| json_chars(&json!(hit)) > MAX_HIT_CHARS;
    let chars = hit.text.chars().count();
    let has_long_text = chars > most_whole_chars(hit.kind);
    if has_long_text {
        hit.text = best_passage(&hit.text, words, EXCERPT_CHARS);
        hit.whole_chars = Some(chars);
    }
    if !is_too_long(hit) {
        return;
    }
    let mut labels: Vec<&mut String> = hit.source.iter_mut().chain(&mut hit.topic).collect();
    let lists = [
        &mut hit.tags,
        &mut hit.files,
        &mut hit.commands,
        &mut hit.errors,
    ];
    for list in lists.into_iter().flatten() {
        if list.len() > MAX_LIST_ITEMS {
            list.truncate(MAX_LIST_ITEMS);
            list.push("…".into());
        }
        labels.extend(list);
    }
    for label in labels {
        *label = cut_short(label, MAX_LABEL_CHARS, "…");
    }
    if !has_long_text && is_too_long(hit) {
        hit.text = best_passage(&hit.text, words, EXCERPT_CHARS);
        hit.whole_chars = Some(chars);
    }
}

/// Rounds to three decimals.
fn round_score(score: f32) -> f64 {
    (f64::from(score) * 1000.0).round() / 1000.0
}
