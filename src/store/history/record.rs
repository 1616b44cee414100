//! One line of history.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::model::{Entry, Id, JsonObject, Scope, Time, word_enum};

word_enum!(HistoryEvent {
    Added = "added",
    Replaced = "replaced",
    Pruned = "pruned",
    Forgotten = "forgotten",
    Cleared = "cleared",
    /// A memory went to another scope's store, where it lives on.
    Moved = "moved",
});

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    pub at: Time,
    pub event: HistoryEvent,
    /// Within the store.
    pub path: String,
    /// Set in a private folder's history, for a record that is about the store of a linked
    /// worktree. It is the project's root there.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub worktree: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(flatten)]
    pub body: RecordBody,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordBody {
    Entry(Entry),
    /// Top-level keys of a JSON file.
    Keys(JsonObject),
}

impl Record {
    pub fn new(event: HistoryEvent, path: &str, body: RecordBody) -> Self {
        Self {
            at: Time::now(),
            event,
            path: path.into(),
            worktree: None,
            reason: None,
            body,
        }
    }

    /// Returns whose files it is about, given the scope of the store whose history holds it.
    pub fn scope_in(&self, holder: Scope) -> Scope {
        match holder {
            Scope::Private if self.worktree.is_some() => Scope::Project,
            _ => holder,
        }
    }

    /// Returns the id that `restore` takes.
    pub fn id(&self) -> Id {
        match &self.body {
            RecordBody::Entry(entry) => entry.id,
            RecordBody::Keys(keys) => {
                Id::derive(&[&self.path, &Value::from(keys.clone()).to_string()])
            }
        }
    }
}
