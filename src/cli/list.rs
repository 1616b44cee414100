//! `agi-mcp list`

use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde_json::json;

use super::filters::FilterArgs;
use super::globals::Globals;
use super::{output, row};
use crate::anchors::AnchorChecker;
use crate::memory::journal::{Verdicts, is_scaffolding};
use crate::memory::{Liveness, in_order, topic_key};
use crate::model::field::{FILES, TAGS, TOPIC};
use crate::model::{Entry, Kind, Result, Scope};
use crate::search::{Filter, Query};
use crate::tools::{EntryView, Outcome};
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
        let listed = globals.in_project(|call| {
            let query = self.filters.to_query(globals)?;
            Ok(self.matching_entries(call, &query))
        });
        match listed {
            Ok(entries) => self.print(&entries),
            Err(error) if self.json => {
                output::print_json(&Outcome::failure(&error).body)?;
                Ok(ExitCode::FAILURE)
            }
            Err(error) => Err(error),
        }
    }

    /// Returns the entries oldest first, so that the newest stand next to the prompt.
    fn matching_entries(&self, call: &Call, query: &Query) -> Vec<EntryView> {
        let kinds = if query.kinds.is_empty() {
            Kind::ALL
        } else {
            &query.kinds
        };
        let contents = call.contents(kinds);
        for problem in contents.problems() {
            call.warn(problem);
        }
        let filter = Filter::new(call, query);
        let liveness = Liveness::of(call);
        let checker = AnchorChecker::new(call);
        let verdicts = Verdicts::among(&contents);
        let topic = self.topic.as_deref().map(TopicFilter::new);
        in_order(contents.entries())
            .iter()
            .filter(|entry| filter.admits(entry))
            .filter(|entry| topic.as_ref().is_none_or(|topic| topic.admits(entry)))
            .filter(|entry| !self.user || entry.location.file.scope == Scope::User)
            .filter(|entry| query.include_inactive || !is_scaffolding(entry))
            .map(|entry| EntryView {
                tags: entry.get(TAGS),
                files: entry.get(FILES),
                ..EntryView::of(entry, &liveness, &checker, &verdicts)
            })
            .collect()
    }

    fn print(&self, entries: &[EntryView]) -> Result<ExitCode> {
        let total = entries.len();
        let limit = self.limit.map_or(total, NonZeroUsize::get);
        let newest = &entries[total.saturating_sub(limit)..];
        if self.json {
            let reply = json!({"success": true, "entries": newest, "total": total});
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

/// The `--topic` flag, in the form in which topics are compared.
struct TopicFilter {
    /// `None` for a topic without any word, which matches nothing.
    key: Option<String>,
}

impl TopicFilter {
    fn new(topic: &str) -> Self {
        let memory = Entry::undated(Kind::Memory, "").with(TOPIC, topic.to_owned());
        Self {
            key: topic_key(&memory),
        }
    }

    fn admits(&self, entry: &Entry) -> bool {
        self.key.is_some() && self.key == topic_key(entry)
    }
}
