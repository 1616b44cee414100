//! A file as entries. An edit is refused unless it reads back and leaves its neighbours alone.

use std::collections::HashMap;
use std::ops::Range;
use std::slice;
use std::sync::Arc;

use super::codec::{Codec, Edit, refused_edit};
use super::derived_ids::assign_ids;
use super::invalid_fields::report_invalid_fields;
use super::layout::Layout;
use super::sections::Sections;
use super::source::{Source, count_line_ends};
use super::{json_edit, json_parse};
use crate::model::{Code, Diagnostic, Entry, FileRef, Id, JsonObject};

#[derive(Clone, Debug)]
pub struct Document {
    pub file: Arc<FileRef>,
    pub layout: Layout,
    source: Source,
    entries: Vec<Arc<Entry>>,
    sections: Vec<Arc<Entry>>,
    notices: Vec<Diagnostic>,
}

/// A new entry's text and where it goes, checked to read back without a parse of the whole file.
struct Insertion {
    offset: usize,
    /// The line that holds `offset`.
    line: usize,
    text: String,
    entry: Entry,
    /// Where `entry` goes in the list of entries.
    index: usize,
}

impl Document {
    pub fn parse(file: Arc<FileRef>, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let source =
            Source::decode(bytes).map_err(|problem| problem.in_file(&file.display_path))?;
        Self::from_source(file, source)
    }

    pub fn from_source(file: Arc<FileRef>, source: Source) -> Result<Self, Diagnostic> {
        let in_file = |problem: Diagnostic| problem.in_file(&file.display_path);
        let layout = Layout::of(&file.path);
        let parsed = layout.parse(&source.text).map_err(in_file)?;
        let entries = assign_ids(&file, parsed.entries);
        let sections = assign_ids(&file, parsed.sections);
        let mut notices = parsed.notices.into_iter().map(in_file).collect();
        for entry in &entries {
            report_invalid_fields(entry, &source.text, &mut notices);
        }
        Ok(Self {
            file,
            layout,
            source,
            entries,
            sections,
            notices,
        })
    }

    /// Returns a file from outside any store, with entries that were found in it. It takes no edit.
    pub fn read_only(file: Arc<FileRef>, text: String, entries: Vec<Arc<Entry>>) -> Self {
        Self {
            file,
            layout: Layout::Plain,
            source: Source::new(text),
            entries,
            sections: Vec::new(),
            notices: Vec::new(),
        }
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// Returns the entries in the order of the file.
    pub fn entries(&self) -> &[Arc<Entry>] {
        &self.entries
    }

    /// Returns what the project memory holds beside its entries, as lines such as
    /// `build.test: cargo test`. They can be read and searched, but not edited one by one.
    pub fn sections(&self) -> &[Arc<Entry>] {
        &self.sections
    }

    /// Returns the entries of a notepad that another tool wrote, in which a dated entry keeps all
    /// the headings below it.
    pub fn imported_notepad_entries(&self) -> Result<Vec<Arc<Entry>>, Diagnostic> {
        let parsed = Sections::ImportedNotepad.parse(self.text())?;
        Ok(assign_ids(&self.file, parsed.entries))
    }

    /// Returns the warnings, which do not stop the file from being used.
    pub fn notices(&self) -> &[Diagnostic] {
        &self.notices
    }

    /// Returns the object that a JSON file holds.
    pub fn json(&self) -> Result<JsonObject, Diagnostic> {
        json_parse::parse_object(self.text()).map_err(|problem| self.in_this_file(problem))
    }

    /// Makes a JSON file hold `target`, touching only the values that differ.
    pub fn set_json(&mut self, target: &JsonObject) -> Result<(), Diagnostic> {
        let source = json_edit::rewrite(&self.source, target)
            .map_err(|problem| self.in_this_file(problem))?;
        *self = Self::from_source(self.file.clone(), source)?;
        Ok(())
    }

    /// Adds entries of one kind, or to a journal entries of any of its kinds.
    pub fn add(&mut self, new: &[Entry]) -> Result<(), Diagnostic> {
        if let [only] = new
            && let Some(insertion) = self.plan_append(only)
        {
            self.insert(insertion);
            return Ok(());
        }
        self.edit(Edit::Add(new))
    }

    pub fn update(&mut self, old: &Entry, new: &Entry) -> Result<(), Diagnostic> {
        self.edit(Edit::Update { old, new })
    }

    pub fn remove(&mut self, old: &[Arc<Entry>]) -> Result<(), Diagnostic> {
        let mut old = old.to_vec();
        old.sort_by_key(|entry| start_of(entry));
        self.edit(Edit::Remove(&old))
    }

    /// Makes the edit in the first of the codec's ways that reads back as intended.
    fn edit(&mut self, edit: Edit) -> Result<(), Diagnostic> {
        let candidates = match self.layout.codec() {
            Some(codec) => codec
                .candidate_splices(self.text(), edit)
                .map_err(|problem| self.in_this_file(problem))?,
            None => Vec::new(),
        };
        let untouched: Vec<&Entry> = self
            .entries
            .iter()
            .map(Arc::as_ref)
            .filter(|entry| !is_taken_away(entry, edit))
            .collect();
        for splices in candidates {
            let source = self.source.spliced(splices);
            if !source.decodes_the_same() {
                continue;
            }
            match Self::from_source(self.file.clone(), source) {
                Ok(edited) if edited.holds_exactly(&untouched, written_entries(edit)) => {
                    *self = edited;
                    return Ok(());
                }
                Err(problem) if problem.code == Code::LimitExceeded => return Err(problem),
                _ => {}
            }
        }
        let message = "this change would alter how the rest of the file reads, so it was not made";
        Err(self.in_this_file(refused_edit(line_to_blame(edit), message)))
    }

    /// Returns whether the entries are `untouched` in order, with `written` anywhere among them.
    fn holds_exactly(&self, untouched: &[&Entry], written: &[Entry]) -> bool {
        let mut unseen: HashMap<Id, &Entry> =
            written.iter().map(|entry| (entry.id, entry)).collect();
        let mut untouched = untouched.iter();
        for found in &self.entries {
            if unseen
                .get(&found.id)
                .is_some_and(|entry| entry.same_content(found))
            {
                unseen.remove(&found.id);
                continue;
            }
            let expected = untouched.next();
            if !expected.is_some_and(|entry| entry.same_content(found)) {
                return false;
            }
        }
        unseen.is_empty() && untouched.next().is_none()
    }

    /// Plans the common write: one entry after the last of its kind, or the last of a journal.
    /// Returns `None` if only a parse of the whole file could tell whether that is safe.
    fn plan_append(&self, new: &Entry) -> Option<Insertion> {
        let last_index = self
            .entries
            .iter()
            .rposition(|entry| self.layout == Layout::Journal || entry.kind == new.kind)?;
        let last = &self.entries[last_index];
        let with_line_ends = |text: &str| self.source.with_line_ends(text);
        let codec = self.layout.codec()?;
        let appended = codec.append(self.text(), last, new, &with_line_ends)?;

        let offset = appended.at;
        let line = last.location.line + count_line_ends(&self.text()[start_of(last)..offset]);
        let mut raw = appended.entry;
        raw.line += line - 1;
        raw.range = shifted(&raw.range, offset);
        if raw.written_id != Some(new.id) {
            return None;
        }
        let entry = raw.into_entry(new.id, &self.file);
        if !entry.same_content(new) {
            return None;
        }
        Some(Insertion {
            offset,
            line,
            text: appended.text,
            entry,
            index: last_index + 1,
        })
    }

    /// Inserts an entry, and moves the locations of all that follows it.
    fn insert(&mut self, insertion: Insertion) {
        self.source
            .text
            .insert_str(insertion.offset, &insertion.text);
        let added_lines = count_line_ends(&insertion.text);
        let is_later = |section: &&mut Arc<Entry>| start_of(section) >= insertion.offset;
        let later_sections = self.sections.iter_mut().filter(is_later);
        for later in self.entries[insertion.index..]
            .iter_mut()
            .chain(later_sections)
        {
            let location = &mut Arc::make_mut(later).location;
            location.line += added_lines;
            location.range = shifted(&location.range, insertion.text.len());
        }
        for notice in &mut self.notices {
            if notice.line >= insertion.line {
                notice.line += added_lines;
            }
        }
        self.entries
            .insert(insertion.index, Arc::new(insertion.entry));
    }

    fn in_this_file(&self, problem: Diagnostic) -> Diagnostic {
        problem.in_file(&self.file.display_path)
    }
}

/// Returns whether `edit` replaces or removes `entry`.
fn is_taken_away(entry: &Entry, edit: Edit) -> bool {
    match edit {
        Edit::Add(_) => false,
        Edit::Update { old, .. } => start_of(old) == start_of(entry),
        Edit::Remove(old) => old
            .binary_search_by_key(&start_of(entry), |removed| start_of(removed))
            .is_ok(),
    }
}

fn written_entries(edit: Edit<'_>) -> &[Entry] {
    match edit {
        Edit::Add(new) => new,
        Edit::Update { new, .. } => slice::from_ref(new),
        Edit::Remove(_) => &[],
    }
}

/// Returns the line that a refusal of `edit` names.
fn line_to_blame(edit: Edit) -> usize {
    match edit {
        Edit::Add(_) => 1,
        Edit::Update { old, .. } => old.location.line,
        Edit::Remove(old) => old.first().map_or(1, |entry| entry.location.line),
    }
}

fn start_of(entry: &Entry) -> usize {
    entry.location.range.start
}

fn shifted(range: &Range<usize>, distance: usize) -> Range<usize> {
    range.start + distance..range.end + distance
}
