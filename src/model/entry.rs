//! One type for everything that is remembered.

use std::ops::Range;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::field::{Field, FieldType};
use super::{Diagnostic, Fields, Id, Kind, Time};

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
    /// Bytes of the decoded text.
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

/// Whose store a file is in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scope {
    #[default]
    Project,
    User,
    Instance,
}

impl Entry {
    /// A new entry, stamped now.
    pub fn new(kind: Kind, text: &str) -> Self {
        Self {
            time: Some(Time::next()),
            ..Self::undated(kind, text)
        }
    }

    pub fn undated(kind: Kind, text: &str) -> Self {
        let (fields, location) = Default::default();
        Self {
            id: Id::random(),
            kind,
            time: None,
            text: clean_text(text),
            fields,
            location,
        }
    }

    pub fn with<T: FieldType>(mut self, field: Field<T>, value: impl Into<Option<T>>) -> Self {
        self.fields.set(field, value.into());
        self
    }

    pub fn get<T: FieldType>(&self, field: Field<T>) -> Option<T> {
        self.fields.get(field)
    }

    /// Whether both say the same, whatever their ids and places.
    pub fn same_content(&self, other: &Self) -> bool {
        self.kind == other.kind
            && self.time == other.time
            && self.text == other.text
            && self.fields == other.fields
    }

    pub fn file(&self) -> &str {
        &self.location.file.display_path
    }

    /// `path:line`
    pub fn path_and_line(&self) -> String {
        format!("{}:{}", self.file(), self.location.line)
    }

    pub fn repeats_id_of(&self, first: &Self) -> Diagnostic {
        let message = format!(
            "the id {} is also that of the entry at {}",
            self.id,
            first.path_and_line()
        );
        self.diagnostic(message, "Delete the copy, or its id")
    }

    pub fn diagnostic(&self, message: impl Into<String>, fix: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.location.line, message, fix).in_file(self.file())
    }
}

/// Text as it is stored and compared: without outer blank space, and with `\n` line ends.
pub fn clean_text(text: &str) -> String {
    let text = text.trim();
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n")
    } else {
        text.into()
    }
}

/// `text` as it is, or its first `max_chars` characters and then `mark`.
pub fn cut_short(text: &str, max_chars: usize, mark: &str) -> String {
    match text.char_indices().nth(max_chars) {
        Some((end, _)) => format!("{}{mark}", &text[..end]),
        None => text.into(),
    }
}

/// `text` on one line of at most `max_chars` characters.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let spaced = text
        .split_whitespace()
        .flat_map(|word| [' '].into_iter().chain(word.chars()));
    let mut kept: Vec<char> = spaced.skip(1).take(max_chars + 1).collect();
    if kept.len() > max_chars {
        kept.truncate(max_chars.saturating_sub(1));
        kept.push('…');
    }
    kept.into_iter().collect()
}
