//! One file within a write: the bytes that were read, and what is to take their place.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::disk::{FileSnapshot, FileStat};
use super::txn::is_shared;
use super::{Store, locked};
use crate::format::Document;
use crate::model::Diagnostic;

/// Editors truncate a file, or move it away, before they write it. A write waits this long for
/// the rest if it knew the file with content, and briefly if it only sees that it is new.
const KNOWN_FILE_PATIENCE: Duration = Duration::from_millis(1_000);
const NEW_FILE_PATIENCE: Duration = Duration::from_millis(200);

pub struct Staged {
    pub path: String,
    pub before: Option<FileSnapshot>,
    pub must_be_written: bool,
    content: Content,
    is_touched: bool,
}

enum Content {
    Missing,
    Parsed(Arc<Document>),
    Broken(Diagnostic),
    /// Bytes that may hold conflict markers, and so are not parsed.
    Merged(Vec<u8>),
}

impl Staged {
    /// Always reads the bytes: a cache is never written back.
    pub fn read(store: &Store, path: &str) -> Result<Self, Diagnostic> {
        let known = locked(&store.cache).get(path).cloned();
        let had_content = known
            .as_ref()
            .is_some_and(|it| it.content.as_ref().is_ok_and(has_text));
        let patience = if had_content {
            KNOWN_FILE_PATIENCE
        } else {
            NEW_FILE_PATIENCE
        };
        let started = Instant::now();
        let before = loop {
            let before = store.snapshot(path)?;
            let is_being_saved = match &before {
                Some(read) => {
                    read.bytes.is_empty() && FileStat::of(&read.metadata).age() < patience
                }
                None => had_content && is_shared(path) && started.elapsed() < NEW_FILE_PATIENCE,
            };
            if !is_being_saved || started.elapsed() > patience {
                break before;
            }
            std::thread::sleep(Duration::from_millis(5));
        };
        let content = match before
            .as_ref()
            .map(|read| store.parse(path, read, known.as_ref()))
        {
            Some(cached) => cached.content.map_or_else(Content::Broken, Content::Parsed),
            None => Content::Missing,
        };
        Ok(Self {
            path: path.into(),
            before,
            must_be_written: false,
            content,
            is_touched: false,
        })
    }

    pub fn document(&self) -> Result<Option<&Arc<Document>>, Diagnostic> {
        match &self.content {
            Content::Missing | Content::Merged(_) => Ok(None),
            Content::Parsed(document) => Ok(Some(document)),
            Content::Broken(problem) => Err(problem.clone()),
        }
    }

    pub fn edit(
        &mut self,
        empty: impl FnOnce() -> Result<Document, Diagnostic>,
    ) -> Result<&mut Document, Diagnostic> {
        if matches!(self.content, Content::Missing | Content::Merged(_)) {
            self.content = Content::Parsed(Arc::new(empty()?));
        }
        match &mut self.content {
            Content::Parsed(document) => {
                self.is_touched = true;
                Ok(Arc::make_mut(document))
            }
            Content::Broken(problem) => Err(problem.clone()),
            Content::Missing | Content::Merged(_) => unreachable!("it was filled above"),
        }
    }

    pub fn overwrite(&mut self, bytes: Vec<u8>) {
        (self.content, self.is_touched) = (Content::Merged(bytes), true);
    }

    pub fn delete(&mut self) {
        (self.content, self.is_touched) = (Content::Missing, true);
    }

    /// `None` if the file is to go.
    pub fn after(&self) -> Option<Cow<'_, [u8]>> {
        match &self.content {
            Content::Merged(bytes) => Some(bytes.into()),
            _ => Some(self.document().ok()??.source().encode()),
        }
    }

    /// Whether text added at the file's end would still make sense behind this change.
    pub fn takes_appends(&self) -> bool {
        self.path.ends_with(".md")
    }

    pub fn is_changed(&self) -> bool {
        let differs = || self.after().as_deref() != self.before.as_ref().map(|it| &*it.bytes);
        (self.must_be_written && self.after().is_some()) || (self.is_touched && differs())
    }
}

fn has_text(document: &Arc<Document>) -> bool {
    !document.text().is_empty()
}
