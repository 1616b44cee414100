//! One type for everything that is remembered.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::{
    ADDS, COMMANDS, Field, FieldType, GUARD, MOVED_FROM, REPLACES, SCAFFOLDING, TOPIC,
};
use super::{Diagnostic, Fields, GuardMode, Id, Kind, Time, clean_text, word_enum};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub id: Id,
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    pub text: String,
    #[serde(default)]
    pub fields: Fields,
    #[serde(skip)]
    pub location: Location,
}

/// Where an entry was read from. An entry that is not stored yet has the default.
#[derive(Clone, Debug, Default)]
pub struct Location {
    pub file: Arc<FileRef>,
    pub line: usize,
    /// The entry's bytes within the file's decoded text.
    pub range: Range<usize>,
    /// False when the id is derived, because the entry was typed by hand.
    pub has_written_id: bool,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct FileRef {
    /// Relative to its store, with forward slashes.
    pub path: String,
    /// As replies and messages name it: relative to the project.
    pub display_path: String,
    pub scope: Scope,
}

word_enum!(
    /// Whose store a file is in.
    #[derive(Default)]
    Scope {
        #[default]
        Project = "project",
        /// This user's, for this clone and all its worktrees.
        Private = "private",
        User = "user",
        Instance = "instance",
    }
);

impl Scope {
    /// Returns whether the store is in the user's folder, where the team cannot see it.
    pub fn is_personal(self) -> bool {
        matches!(self, Self::Private | Self::User)
    }

    /// Turns the id that a typed entry has in the project into the one that it has in this store.
    pub fn own_id(self, derived: Id) -> Id {
        let store = match self {
            Self::Project => return derived,
            Self::User => "user",
            Self::Private => "private",
            Self::Instance => "instance",
        };
        Id::derive(&[store, &derived.to_string()])
    }
}

impl Entry {
    /// Returns a new entry with a random id and the current time.
    pub fn new(kind: Kind, text: &str) -> Self {
        Self {
            time: Some(Time::next()),
            ..Self::undated(kind, text)
        }
    }

    /// Returns a new entry with a random id and no time.
    pub fn undated(kind: Kind, text: &str) -> Self {
        Self {
            id: Id::random(),
            kind,
            time: None,
            text: clean_text(text),
            fields: Fields::default(),
            location: Location::default(),
        }
    }

    /// Sets a field, or removes it for `None` or an empty value.
    pub fn with<T: FieldType>(mut self, field: Field<T>, value: impl Into<Option<T>>) -> Self {
        self.fields.set(field, value.into());
        self
    }

    pub fn get<T: FieldType>(&self, field: Field<T>) -> Option<T> {
        self.fields.get(field)
    }

    pub fn scope(&self) -> Scope {
        self.location.file.scope
    }

    /// Returns the scope of a private or user memory, and `None` for any other entry.
    pub fn personal_scope(&self) -> Option<Scope> {
        Some(self.scope()).filter(|scope| self.kind == Kind::Memory && scope.is_personal())
    }

    /// Returns whether it was written from a template. Search and the briefing leave those out.
    pub fn is_scaffolding(&self) -> bool {
        self.get(SCAFFOLDING) == Some(true)
    }

    /// Returns the ids of the memories that it replaces. Outside the project, `replaces` may name a
    /// typed memory by the id that it had before the scope was mixed in, so each counts both ways.
    pub fn replaced_ids(&self) -> Vec<Id> {
        let mut ids = self.get(REPLACES).unwrap_or_default();
        let scope = self.location.file.scope;
        if scope != Scope::Project {
            let scoped: Vec<Id> = ids.iter().map(|id| scope.own_id(*id)).collect();
            ids.extend(scoped);
        }
        ids
    }

    /// Returns the id that a private or user memory had in the project. Other branches and
    /// worktrees may still hold that file, and this memory stands in its place there.
    pub fn moved_from(&self) -> Option<Id> {
        self.personal_scope().and_then(|_| self.get(MOVED_FROM))
    }

    /// Returns whether it replaces `older` within their scope, or is what `older` was moved to.
    pub fn supersedes(&self, older: &Self) -> bool {
        if self.scope() == older.scope() {
            self.id != older.id && self.replaced_ids().contains(&older.id)
        } else {
            older.scope() == Scope::Project && self.moved_from() == Some(older.id)
        }
    }

    /// Returns `once` or `always` if it is a guard.
    pub fn guard_mode(&self) -> Option<GuardMode> {
        self.get(GUARD)
            .filter(|mode| *mode != GuardMode::Off && self.kind.field_spec(GUARD.key).is_some())
    }

    /// Returns whether its `files` say where it is on guard, and not what it rests on. They are
    /// then bound to change, or may not exist yet.
    pub fn guards_its_files(&self) -> bool {
        let has = |field| {
            self.get(field)
                .is_some_and(|items: Vec<String>| !items.is_empty())
        };
        self.guard_mode().is_some() && (has(ADDS) || !has(COMMANDS))
    }

    /// Returns whether it is Working Memory dated `expiry` or earlier. Nothing else gets old.
    pub fn has_expired(&self, expiry: Time) -> bool {
        self.kind == Kind::Working && self.time.is_some_and(|time| time <= expiry)
    }

    /// Returns its topic as topics are compared, or `None` if it has none.
    pub fn topic_key(&self) -> Option<String> {
        Some(topic_key(&self.get(TOPIC)?)).filter(|key| !key.is_empty())
    }

    /// Returns whether both say the same, whatever their ids and locations.
    pub fn same_content(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.time == other.time
            && self.text == other.text
            && self.fields == other.fields
    }

    /// Returns a hash of all that [`Self::same_content`] compares.
    pub fn content_digest(&self) -> u64 {
        let mut fields: Vec<_> = self.fields.iter().collect();
        fields.sort_by_key(|(key, _)| *key);
        let content = serde_json::json!([self.kind, self.time, self.text, fields]);
        xxhash_rust::xxh3::xxh3_64(content.to_string().as_bytes())
    }

    /// Returns a token that changes with its content, by which a writer notices another's change.
    pub fn version(&self) -> String {
        format!("{:016x}", self.content_digest())
    }

    /// Returns the path of its file, as replies and messages show it.
    pub fn file(&self) -> &str {
        &self.location.file.display_path
    }

    /// Returns `path:line`.
    pub fn path_and_line(&self) -> String {
        format!("{}:{}", self.file(), self.location.line)
    }

    /// Returns the diagnostic for having the same id as `first`.
    pub fn repeats_id_of(&self, first: &Self) -> Diagnostic {
        let message = format!(
            "the id {} is also that of the entry at {}",
            self.id,
            first.path_and_line()
        );
        self.diagnostic(message, "Delete the copy, or its id")
    }

    /// Returns a diagnostic that points at this entry.
    pub fn diagnostic(&self, message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.location.line, message, fix).in_file(self.file())
    }
}

/// Returns a topic without its case and separators, so that `DB engine` is `db-engine`.
pub fn topic_key(topic: &str) -> String {
    let topic = topic.to_lowercase();
    let words: Vec<&str> = topic
        .split(|letter: char| letter.is_whitespace() || "-_".contains(letter))
        .filter(|word| !word.is_empty())
        .collect();
    words.join(" ")
}
