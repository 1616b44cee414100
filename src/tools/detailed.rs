//! All that is known of one entry, as JSON.

use serde::Serialize;

use super::listed::ListedEntry;
use crate::catalog::{EntryView, Link, LinkFault};
use crate::git::Commit;
use crate::guards::GuardState;
use crate::memory::details::{EntryDetails, EntryState};
use crate::memory::versions::{EntryVersion, VersionOrigin};
use crate::model::{Fields, Time};
use crate::store::HistoryEvent;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DetailedEntry<'a> {
    #[serde(flatten)]
    entry: ListedEntry,
    /// As its file has them, unknown keys included.
    fields: &'a Fields,
    version: String,
    state: EntryState,
    why: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    guard_state: Option<GuardState>,
    links: Vec<DetailedLink<'a>>,
    backlinks: Vec<ListedEntry>,
    replaces: Vec<ListedEntry>,
    replaced_by: Vec<ListedEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a Commit>,
    versions: Vec<DetailedVersion<'a>>,
}

#[derive(Serialize)]
struct DetailedLink<'a> {
    name: &'a str,
    targets: Vec<ListedEntry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    dead: Option<LinkFault>,
}

/// It has either an `event` of history or a `commit`.
#[derive(Serialize)]
struct DetailedVersion<'a> {
    at: Time,
    #[serde(skip_serializing_if = "Option::is_none")]
    event: Option<HistoryEvent>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a Commit>,
    text: &'a str,
    fields: &'a Fields,
}

impl<'a> DetailedEntry<'a> {
    pub fn of(details: &'a EntryDetails) -> Self {
        Self {
            entry: ListedEntry::of(&details.view),
            fields: &details.view.fields,
            version: details.view.version(),
            state: details.state,
            why: &details.reasons,
            guard_state: details.guard,
            links: details.links.iter().map(DetailedLink::of).collect(),
            backlinks: listed(&details.backlinks),
            replaces: listed(&details.replaces),
            replaced_by: listed(&details.replaced_by),
            commit: details.commit(),
            versions: details.versions.iter().map(DetailedVersion::of).collect(),
        }
    }
}

impl<'a> DetailedLink<'a> {
    fn of(link: &'a Link) -> Self {
        Self {
            name: &link.name,
            targets: listed(&link.targets),
            dead: link.fault,
        }
    }
}

impl<'a> DetailedVersion<'a> {
    fn of(version: &'a EntryVersion) -> Self {
        let (event, commit) = match &version.origin {
            VersionOrigin::History { event, .. } => (Some(*event), None),
            VersionOrigin::Git(commit) => (None, Some(commit)),
        };
        Self {
            at: version.origin.time(),
            event,
            commit,
            text: &version.entry.text,
            fields: &version.entry.fields,
        }
    }
}

fn listed(views: &[EntryView]) -> Vec<ListedEntry> {
    views.iter().map(ListedEntry::of).collect()
}
