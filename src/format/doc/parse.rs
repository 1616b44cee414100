//! A document's front matter and text, and the entries that are made of them.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::outline::sections_of;
use super::withhold::without_credentials;
use crate::format::document::Document;
use crate::format::single::note_and_front_matter;
use crate::format::source::{Source, count_line_ends};
use crate::model::field::{FILES, STATUS, TAGS, TITLE};
use crate::model::list_syntax::scalar_text;
use crate::model::{Diagnostic, Entry, Fields, FileRef, Id, Kind, Location, Status};

pub struct DocText {
    file: Arc<FileRef>,
    /// With its credentials withheld.
    pub text: String,
    /// The same lines, but those of the front matter are blank.
    pub body: String,
    /// What it would be as a memory, which is how other tools' keys are understood.
    note: Option<Entry>,
}

impl DocText {
    /// Fails only on bytes that are no text. Front matter that cannot be understood is text.
    pub fn decode(file: Arc<FileRef>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = without_credentials(&Source::decode(bytes)?.text);
        let mut body = text.clone();
        let mut note = None;
        if let Some((raw, matter)) = note_and_front_matter(&text) {
            let blank_lines = "\n".repeat(count_line_ends(&text[matter.clone()]));
            body.replace_range(matter, &blank_lines);
            note = Some(raw.into_entry(Id::random(), &file));
        }
        Ok(Self {
            file,
            text,
            body,
            note,
        })
    }

    /// Returns the paths and globs that its front matter scopes it to.
    pub fn scope(&self) -> Vec<String> {
        let files = self.note.as_ref().and_then(|note| note.get(FILES));
        files.unwrap_or_default()
    }

    /// Returns the status with which it says that it no longer holds.
    pub fn retirement(&self) -> Option<Status> {
        self.note.as_ref()?.retirement()
    }

    /// Makes an entry of each section. An id follows the path and the headings, so it outlasts an
    /// edit of the text.
    pub fn into_sections(self, files: &[String], status: Option<Status>) -> Document {
        let mut entries: Vec<Arc<Entry>> = Vec::new();
        let mut count_by_title: HashMap<String, usize> = HashMap::new();
        let (mut line, mut counted_to) = (1, 0);
        for section in sections_of(&self.body, &self.title()) {
            line += count_line_ends(&self.body[counted_to..section.range.start]);
            counted_to = section.range.start;
            let title = section.headings.join(" > ");
            let count = count_by_title.entry(title.clone()).or_default();
            *count += 1;
            let id = Id::derive(&[&self.file.path, &title, &count.to_string()]);
            let mut entry = self.entry(id, line, section.range, files, status);
            entry.fields.set(TITLE, Some(title));
            if entries.is_empty() {
                let description = self.named("description").unwrap_or_default();
                entry.fields.set_raw("description", description.into());
            }
            entries.push(Arc::new(entry));
        }
        Document::read_only(self.file, self.text, entries)
    }

    /// Makes one entry of all of it, or none if it has no text or no `files`.
    pub fn into_rule(self, files: &[String], status: Option<Status>) -> Document {
        let mut entries = Vec::new();
        let start = self.body.len() - self.body.trim_start().len();
        if start < self.body.len() && !files.is_empty() {
            let line = 1 + count_line_ends(&self.body[..start]);
            let id = Id::derive(&[&self.file.path]);
            let range = start..self.body.len();
            entries.push(Arc::new(self.entry(id, line, range, files, status)));
        }
        Document::read_only(self.file, self.text, entries)
    }

    fn entry(
        &self,
        id: Id,
        line: usize,
        range: Range<usize>,
        files: &[String],
        status: Option<Status>,
    ) -> Entry {
        let entry = Entry {
            id,
            kind: Kind::Doc,
            time: None,
            text: self.body[range.clone()].trim().into(),
            fields: Fields::default(),
            location: Location {
                file: self.file.clone(),
                line,
                range,
                has_written_id: false,
            },
        };
        entry
            .with(FILES, files.to_vec())
            .with(STATUS, status)
            .with(TAGS, self.note.as_ref().and_then(|note| note.get(TAGS)))
    }

    /// Returns its `title`, or else the name of its file.
    fn title(&self) -> String {
        self.named("title").unwrap_or_else(|| {
            let name = self.file.display_path.rsplit('/').next();
            let mut parts = name.unwrap_or_default().split('.');
            let stem = parts.find(|part| !part.is_empty());
            stem.unwrap_or_default().into()
        })
    }

    fn named(&self, key: &str) -> Option<String> {
        let text = scalar_text(self.note.as_ref()?.fields.find(key)?)?;
        (!text.trim().is_empty()).then_some(text)
    }
}
