//! An entry as a result of a search, or a row of a list.

use serde::{Deserialize, Serialize};

use crate::anchors::Staleness;
use crate::catalog::{EntryView, Verdict};
use crate::model::field::{ADDS, COMMANDS, ERRORS, FILES, SOURCE, TAGS, TOPIC};
use crate::model::{GuardMode, Id, Kind, Scope, Time, excerpt};

const MAX_SUBJECT_CHARS: usize = 400;

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ListedEntry {
    pub id: Id,
    pub kind: Kind,
    /// What it is called, where its text does not say so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    pub file: String,
    pub line: usize,
    /// Set for a private or user memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub files: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub commands: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub errors: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guard: Option<GuardMode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adds: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub outcome: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale: Option<Staleness>,
    /// The present place of each of `files` whose code has moved.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moved_to: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub disputed_with: Vec<Id>,
    /// Set where `disputed_with` does not name them all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub disputed_with_count: Option<usize>,
    /// Set where `text` is only an excerpt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub whole_chars: Option<usize>,
}

impl ListedEntry {
    /// Describes an entry and its present state. Leaves `score` unset.
    pub fn of(entry: &EntryView) -> Self {
        let status = match entry.status {
            Some(status) => Some(status.name()),
            None if entry.is_live => None,
            None => Some("expired"),
        };
        let moved = entry.moved_anchors();
        Self {
            id: entry.id,
            kind: entry.kind,
            subject: entry
                .subject()
                .map(|subject| excerpt(&subject, MAX_SUBJECT_CHARS)),
            text: entry.text_or_properties().into_owned(),
            time: entry.time,
            file: entry.file().into(),
            line: entry.location.line,
            scope: entry.personal_scope(),
            score: None,
            source: entry.get(SOURCE),
            topic: entry.get(TOPIC),
            tags: entry.get(TAGS),
            files: entry.get(FILES),
            commands: entry.get(COMMANDS),
            errors: entry.get(ERRORS),
            guard: entry.guard_mode(),
            adds: entry.get(ADDS),
            status: status.map(String::from),
            outcome: entry.verdict,
            stale: entry.staleness(),
            moved_to: moved
                .iter()
                .map(|state| state.present().to_string())
                .collect(),
            disputed_with: entry.disputed_with.clone(),
            disputed_with_count: Some(entry.rival_count)
                .filter(|count| *count > entry.disputed_with.len()),
            whole_chars: None,
        }
    }
}
