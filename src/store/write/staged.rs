//! One file within a write: the bytes that were read, and what is to take their place.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::format::{Document, Layout};
use crate::model::Diagnostic;
use crate::store::cache::FileCache;
use crate::store::fs::{FileSnapshot, StoreDir};
use crate::store::layout::is_shared;
use crate::store::load::LoadedFile;

/// Editors truncate a file, or move it away, before they write it. A write waits this long for
/// the rest if the file should have content, and briefly if it may just be new.
const KNOWN_FILE_TIMEOUT: Duration = Duration::from_millis(1_000);
const NEW_FILE_TIMEOUT: Duration = Duration::from_millis(200);

pub struct StagedFile {
    pub path: String,
    /// `None` if there was no such file.
    pub before: Option<FileSnapshot>,
    content: StagedContent,
    is_edited: bool,
    is_write_forced: bool,
}

enum StagedContent {
    Missing,
    Parsed(Arc<Document>),
    Broken(Diagnostic),
    /// Bytes that may hold conflict markers, and so are not parsed.
    Merged(Vec<u8>),
}

impl StagedFile {
    /// Always reads the bytes: a cache is never written back, and only saves parsing them.
    pub fn read(dir: &StoreDir, cache: &FileCache, path: &str) -> Result<Self, Diagnostic> {
        let known = cache.get(path);
        let before = read_after_save(dir, path, should_have_content(path, known.as_ref()))?;
        let content = match &before {
            Some(snapshot) => {
                match LoadedFile::parse(dir, path, snapshot, known.as_ref()).content {
                    Ok(document) => StagedContent::Parsed(document),
                    Err(problem) => StagedContent::Broken(problem),
                }
            }
            None => StagedContent::Missing,
        };
        Ok(Self {
            path: path.into(),
            before,
            content,
            is_edited: false,
            is_write_forced: false,
        })
    }

    pub fn document(&self) -> Result<Option<&Arc<Document>>, Diagnostic> {
        match &self.content {
            StagedContent::Missing | StagedContent::Merged(_) => Ok(None),
            StagedContent::Parsed(document) => Ok(Some(document)),
            StagedContent::Broken(problem) => Err(problem.clone()),
        }
    }

    /// Returns the document to change, starting from `empty` if there is none.
    pub fn edit(
        &mut self,
        empty: impl FnOnce() -> Result<Document, Diagnostic>,
    ) -> Result<&mut Document, Diagnostic> {
        if self.document()?.is_none() {
            self.content = StagedContent::Parsed(Arc::new(empty()?));
        }
        let StagedContent::Parsed(document) = &mut self.content else {
            unreachable!("it was filled above")
        };
        self.is_edited = true;
        Ok(Arc::make_mut(document))
    }

    pub fn overwrite(&mut self, bytes: Vec<u8>) {
        self.content = StagedContent::Merged(bytes);
        self.is_edited = true;
    }

    pub fn delete(&mut self) {
        self.content = StagedContent::Missing;
        self.is_edited = true;
    }

    /// Has the file written even if its bytes stay the same.
    pub fn force_write(&mut self) {
        self.is_write_forced = true;
    }

    /// Returns the bytes to write, or `None` if the file is to go.
    pub fn after(&self) -> Option<Cow<'_, [u8]>> {
        match &self.content {
            StagedContent::Parsed(document) => Some(document.source().encode()),
            StagedContent::Merged(bytes) => Some(bytes.into()),
            StagedContent::Missing | StagedContent::Broken(_) => None,
        }
    }

    /// Returns whether text added at the file's end would still make sense behind this change.
    pub fn takes_appends(&self) -> bool {
        self.path.ends_with(".md")
    }

    pub fn is_changed(&self) -> bool {
        if self.is_write_forced && self.after().is_some() {
            return true;
        }
        let before = self.before.as_ref().map(|before| before.bytes.as_slice());
        self.is_edited && self.after().as_deref() != before
    }
}

fn should_have_content(path: &str, known: Option<&LoadedFile>) -> bool {
    // The cache does not keep these, but they exist only to hold entries.
    if matches!(Layout::of(path), Layout::Single(_) | Layout::Journal) {
        return true;
    }
    known
        .and_then(LoadedFile::document)
        .is_some_and(|document| !document.text().is_empty())
}

/// Reads a file, and waits first if an editor seems to be in the middle of saving it.
fn read_after_save(
    dir: &StoreDir,
    path: &str,
    should_have_content: bool,
) -> Result<Option<FileSnapshot>, Diagnostic> {
    let timeout = if should_have_content {
        KNOWN_FILE_TIMEOUT
    } else {
        NEW_FILE_TIMEOUT
    };
    let started = Instant::now();
    loop {
        let snapshot = dir.snapshot(path)?;
        let is_being_saved = match &snapshot {
            Some(snapshot) => snapshot.bytes.is_empty() && snapshot.stat().age() < timeout,
            None => should_have_content && is_shared(path) && started.elapsed() < NEW_FILE_TIMEOUT,
        };
        if !is_being_saved || started.elapsed() > timeout {
            return Ok(snapshot);
        }
        std::thread::sleep(Duration::from_millis(5));
    }
}
