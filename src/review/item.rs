//! One item of the review.

use serde::Serialize;

use crate::anchors::{CodeExcerpt, Staleness};
use crate::catalog::LinkFault;
use crate::model::field::TOPIC;
use crate::model::{Entry, Id, Kind, Scope, cut_short};

const MAX_TEXT_CHARS: usize = 2_000;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ReviewItem {
    #[serde(flatten)]
    pub problem: Problem,
    /// What it is about. A broken file has none.
    pub entries: Vec<ReviewedEntry>,
    /// How to clear it, in the names of the tools.
    pub fix: String,
    /// No tool may clear it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub needs_person: bool,
}

#[derive(Serialize)]
#[serde(
    tag = "kind",
    rename_all = "camelCase",
    rename_all_fields = "camelCase"
)]
pub enum Problem {
    BrokenFile {
        file: String,
        message: String,
    },
    Dispute,
    /// Two memories on the same code with similar words.
    Contradiction {
        anchor: String,
    },
    /// It is live again because the file of the memory that replaced it was deleted.
    Returned {
        deleted: ReviewedEntry,
    },
    Stale {
        anchors: Vec<StaleCode>,
        /// What its `files` would be if it still holds, where they cannot just be hashed again.
        #[serde(skip)]
        files: Option<Vec<String>>,
    },
    Duplicate,
    DeadLink {
        /// What stands between the brackets.
        link: String,
        dead: LinkFault,
    },
    UnapprovedGuard {
        /// What it would always stop.
        targets: Vec<String>,
    },
    Moved {
        anchors: Vec<MovedCode>,
    },
}

#[derive(Serialize)]
pub struct ReviewedEntry {
    pub id: Id,
    pub kind: Kind,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub topic: Option<String>,
    pub file: String,
    pub line: usize,
    /// Set for a private or user memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scope: Option<Scope>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StaleCode {
    pub anchor: String,
    pub stale: Staleness,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moved_to: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub then: Option<CodeExcerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub now: Option<CodeExcerpt>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MovedCode {
    pub anchor: String,
    pub moved_to: String,
}

impl ReviewItem {
    pub(super) fn new<'a>(
        problem: Problem,
        entries: impl IntoIterator<Item = &'a Entry>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            problem,
            entries: entries.into_iter().map(ReviewedEntry::of).collect(),
            fix: fix.into(),
            needs_person: false,
        }
    }
}

impl ReviewedEntry {
    pub(super) fn of(entry: &Entry) -> Self {
        Self {
            id: entry.id,
            kind: entry.kind,
            text: cut_short(&entry.text_with_subject(), MAX_TEXT_CHARS, "…"),
            topic: entry.get(TOPIC),
            file: entry.file().into(),
            line: entry.location.line,
            scope: entry.personal_scope(),
        }
    }
}

impl Problem {
    pub fn title(&self) -> &'static str {
        match self {
            Self::BrokenFile { .. } => "Broken file",
            Self::Dispute => "Dispute",
            Self::Contradiction { .. } => "Possible contradiction",
            Self::Returned { .. } => "Live again",
            Self::Stale { .. } => "Stale",
            Self::Duplicate => "Near duplicates",
            Self::DeadLink { .. } => "Dead link",
            Self::UnapprovedGuard { .. } => "Guard that awaits approval",
            Self::Moved { .. } => "Moved",
        }
    }

    /// Returns what is the matter, a line for each fact, with the code that goes under that line.
    /// All of it may be stored text.
    pub fn details(&self) -> Vec<(String, Option<&CodeExcerpt>)> {
        let lines = match self {
            Self::Dispute | Self::Duplicate => Vec::new(),
            Self::BrokenFile { message, .. } => vec![message.clone()],
            Self::Contradiction { anchor } => vec![format!("They are about {anchor}")],
            Self::DeadLink { link, dead } => vec![format!("[[{link}]] {}", dead.explanation())],
            Self::Returned { deleted } => vec![format!(
                "{} replaced it, and {} was deleted. That said: {}",
                deleted.id, deleted.file, deleted.text
            )],
            Self::UnapprovedGuard { targets } => {
                vec![format!("It would always stop {}", targets.join(", and "))]
            }
            Self::Moved { anchors } => {
                let line = |code: &MovedCode| format!("{} is now {}", code.anchor, code.moved_to);
                anchors.iter().map(line).collect()
            }
            Self::Stale { anchors, .. } => {
                return anchors.iter().flat_map(StaleCode::details).collect();
            }
        };
        lines.into_iter().map(|line| (line, None)).collect()
    }
}

impl StaleCode {
    fn details(&self) -> Vec<(String, Option<&CodeExcerpt>)> {
        let anchor = &self.anchor;
        let state = match (self.stale, &self.moved_to) {
            (Staleness::Missing, _) => format!("{anchor} is missing"),
            (Staleness::Changed, None) => format!("{anchor} has changed"),
            (Staleness::Changed, Some(place)) => {
                format!("{anchor} has changed, and is now {place}")
            }
        };
        let mut details = vec![(state, None)];
        for (when, excerpt) in [("Then", &self.then), ("Now", &self.now)] {
            if let Some(excerpt) = excerpt {
                let part = if excerpt.is_partial { ", in part" } else { "" };
                let line = format!("{when}, from {}:{}{part}:", excerpt.path, excerpt.line);
                details.push((line, Some(excerpt)));
            }
        }
        details
    }
}
