//! An entry as `search` and `list` show it.

use serde::{Deserialize, Serialize};

use super::style::{ALERT, FAINT, ID, KIND, PLAIN, paint};
use crate::memory::Standing;
use crate::memory::anchors::{Checker, Staleness};
use crate::model::field::{FILES, SOURCE, TAGS, TOPIC};
use crate::model::{Entry, Id, Kind, Status, Time, excerpt};

const LINE_CHARS: usize = 100;

/// Its JSON is that of a search result.
#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    id: Id,
    kind: Kind,
    text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<Time>,
    file: String,
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    topic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tags: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale: Option<Staleness>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    disputed_with: Vec<Id>,
}

impl Row {
    pub fn of(entry: &Entry, standing: &Standing, checker: &Checker) -> Self {
        let expired = (!standing.is_live(entry)).then_some("expired");
        Self {
            id: entry.id,
            kind: entry.kind,
            text: entry.text.clone(),
            time: entry.time,
            file: entry.file().into(),
            line: entry.location.line,
            source: entry.get(SOURCE),
            topic: entry.get(TOPIC),
            tags: entry.get(TAGS),
            files: entry.get(FILES),
            status: standing.status(entry).map(Status::name).or(expired).map(String::from),
            stale: checker.verdict(entry),
            disputed_with: standing.disputed_with(entry.id).into(),
        }
    }

    /// Id, kind, date and the start of the text, in columns.
    pub fn short(&self) -> String {
        let columns = [
            paint(ID, format!("{:>12}", self.id)),
            paint(KIND, format!("{:11}", self.kind)),
            paint(FAINT, format!("{:10}", self.time.map_or("-".into(), Time::date))),
        ];
        let text = paint(PLAIN, excerpt(&self.text, LINE_CHARS));
        Vec::from_iter(columns.into_iter().chain(self.marks()).chain([text])).join("  ")
    }

    /// A heading, the whole text, and where it is.
    pub fn long(&self) -> String {
        let mut heading = vec![paint(ID, self.id), paint(KIND, self.kind)];
        heading.extend(self.time.map(|time| paint(FAINT, time.date())));
        heading.extend(
            self.topic.iter().map(|it| paint(PLAIN, format!("topic: {}", excerpt(it, LINE_CHARS)))),
        );
        heading.extend(self.marks());
        let text = paint(PLAIN, &self.text).replace('\n', "\n    ");
        let place = paint(FAINT, format!("{}:{}", self.file, self.line));
        format!("{}\n    {text}\n    {place}", heading.join("  "))
    }

    /// Reasons not to take the text at its word.
    fn marks(&self) -> impl Iterator<Item = String> {
        let status = self.status.clone().filter(|status| status != Status::Active.name());
        let stale = self.stale.as_ref().map(|why| format!("stale: {why}"));
        let rivals = self.disputed_with.iter().map(|id| format!("disputed with {id}"));
        status.into_iter().chain(stale).chain(rivals).map(|mark| paint(ALERT, format!("[{mark}]")))
    }
}
